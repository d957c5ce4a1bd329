"""The files that a patch reads, and the places in them that it would replace."""

import re
from functools import lru_cache
from typing import NamedTuple

from clonegate.java.facts.declared import Declaration, FieldFacts, FileFacts, Member, MethodFacts, Place, TypeFacts
from clonegate.java.rewriting.code import Code
from clonegate.java.rewriting.files import JavaFile
from clonegate.java.rewriting.members import node_of
from clonegate.java.rewriting.mentions import (
    has_own_class,
    imported_packages,
    may_mean_a_type_of,
    may_set,
    names_indirectly,
    refers_to,
    searches_members,
)
from clonegate.java.rewriting.stretches import Outcome, Stretch, whole_body
from clonegate.java.source import reason_to_skip
from clonegate.java.words import alone
from clonegate.project.project import Project
from clonegate.records.patches import Declined
from clonegate.refactor.patches.conditions import Failed, Refusal

_SEARCHED = (".java", ".xml", ".kt", ".properties")
_parsed = lru_cache(maxsize=64)(JavaFile)


class Site(NamedTuple):
    stretch: Stretch
    method: MethodFacts
    outcome: Outcome

    @property
    def owner(self) -> TypeFacts:
        return self.method.owner

    @property
    def place(self) -> Place:
        return self.method.path, self.stretch.start

    @property
    def is_whole_method(self) -> bool:
        """But perhaps for a last statement that returns the result as it is."""
        return self.stretch.whole or (
            self.stretch.does_all_of_its_method and self.outcome.type == self.method.return_type
        )

    @property
    def label(self) -> str:
        return label_of(self.method)


def label_of(method: MethodFacts) -> str:
    return f"`{method.owner.name}.{method.name}`" if method.owner.name else f"`{method.name}`"


def members_of(facts: TypeFacts) -> list[Member]:
    return [*facts.methods, *facts.fields]


def site_of(stretch: Stretch, method: MethodFacts) -> Site:
    if isinstance(stretch.outcome, Declined):
        raise Refusal(*stretch.outcome)
    return Site(stretch, method, stretch.outcome)


class Sources:
    """Without `searching`, the rest of the repository is taken not to interfere, and is not read."""

    def __init__(self, project: Project, searching: bool) -> None:
        self.project, self.searching = project, searching
        self._files: dict[str, JavaFile] = {}
        self.quiet: dict[TypeFacts, bool] = {}

    def file(self, path: str) -> JavaFile:
        if path not in self._files:
            self._files[path] = self._read(path)
        return self._files[path]

    def facts(self, path: str) -> FileFacts:
        if facts := self.project.files.facts(path):
            return facts
        raise Refusal(Failed.FILE, f"{path} cannot be read")

    def code(self, method: MethodFacts) -> Code:
        return _code(self.file(method.path), method)

    def body(self, method: MethodFacts) -> Site:
        if method.has_body and (stretch := whole_body(self.code(method))):
            return site_of(stretch, method)
        raise Refusal(Failed.KIND, f"{label_of(method)} has no statements")

    def is_named_indirectly(self, member: Member) -> bool:
        texts = self._holding(member.name, member.path).values()
        return any(names_indirectly(text, member.name) for text in texts) or self.may_be_searched_for(member)

    def may_be_searched_for(self, member: Member) -> bool:
        """By code that has its class: as a literal, or from `getClass()` there or in a class above."""
        own = {each.path for each in self.project.hierarchy.lineage(member.owner)}
        literal = f"{member.owner.name}.class".encode(self.project.files.encoding, "replace")
        texts = self._holding("getDeclared", member.path).items()
        near = (text for path, text in texts if literal in text or (path in own and has_own_class(text)))
        return any(searches_members(text, isinstance(member, FieldFacts)) for text in near)

    def is_referred_to(self, member: Declaration) -> bool:
        """By `::`, which a new overload can make ambiguous."""
        return any(refers_to(text, member.name) for text in self._holding(member.name, member.path).values())

    def is_used_elsewhere(self, name: str, own_path: str) -> bool:
        """Whether production code may assign a field of that name, or call a setter of that name."""
        texts = self._holding(name, own_path)
        others = (path for path in texts if path != own_path and path.endswith(".java"))
        return any(may_set(texts[path], name) for path in others if not self.project.modules.source_set(path).test)

    def heirs_that_use(self, name: str, home: TypeFacts) -> list[TypeFacts]:
        """The types in which a new member of that name would come into scope, and that have the name already."""
        heirs, word = [], re.compile(rb"%b\s*\(" % alone(name).encode())
        interfaces: set[TypeFacts] = set()
        for path, text in self._holding(name, home.path).items():
            facts = self.project.files.facts(path) if path.endswith(".java") and word.search(text) else None
            imported = any(f"{home.qualified_name}.{each}".encode() in text for each in ("*", f"{name};"))
            heirs += [
                each
                for each in (facts.types if facts else ())
                if facts and word.search(facts.source, each.start_byte, each.end_byte)
                if imported or home in self.project.hierarchy.ancestors(each)
            ]
            declaring = (each for each in (facts.types if facts else ()) if each.kind == "interface")
            interfaces.update(each for each in declaring if any(method.name == name for method in each.methods))
        return heirs + self._heirs_with(interfaces, home)

    def _heirs_with(self, interfaces: set[TypeFacts], home: TypeFacts) -> list[TypeFacts]:
        """They have an interface's method without naming it."""
        hierarchy = self.project.hierarchy
        others = interfaces.difference(hierarchy.lineage(home))
        heirs = hierarchy.subtypes(home) if others and self.searching else []
        return [home] if heirs is None else [each for each in heirs if not others.isdisjoint(hierarchy.ancestors(each))]

    def would_hide_a_type(self, name: str, package: str, own_path: str) -> bool:
        texts = self._holding(name, own_path).items()
        return any(may_mean_a_type_of(text, name, package) for path, text in texts if path.endswith((".java", ".kt")))

    def packages_imported_under(self, folder: str) -> set[str]:
        return _imported_packages(self.project, f"{folder}/" if folder else "")

    def _holding(self, name: str, own_path: str) -> dict[str, bytes]:
        if not self.searching:
            return {own_path: self.file(own_path).content}
        word = name.encode(self.project.files.encoding, "replace")
        return {path: text for path, text in _read_all(self.project, "", _SEARCHED).items() if word in text}

    def _read(self, path: str) -> JavaFile:
        content, encoding = self.project.files.read(path), self.project.files.encoding
        if content is None:
            raise Refusal(Failed.FILE, f"{path} cannot be read")
        if not "{\n".encode(encoding).endswith(b"{\n"):
            raise Refusal(Failed.FILE, f"files in {encoding} are not rewritten")
        file = _parsed(path, content, encoding)
        if file.has_errors:
            problem = "conflict markers" if b"\n<<<<<<< " in content else "syntax errors"
            raise Refusal(Failed.FILE, f"{path} has {problem}")
        return file

    def writable(self, path: str) -> JavaFile:
        file = self.file(path)
        generated = any("Generated" in each.annotations for each in self.facts(path).types)
        if generated or reason_to_skip(file.content, file.source.decode()):
            raise Refusal(Failed.FILE, f"{path} is generated code")
        return file


@lru_cache(maxsize=256)
def _code(file: JavaFile, method: MethodFacts) -> Code:
    return Code(file, node_of(file, method))


@lru_cache(maxsize=4)
def _read_all(project: Project, prefix: str, suffixes: tuple[str, ...]) -> dict[str, bytes]:
    paths = [path for path in project.files.paths if path.startswith(prefix) and path.endswith(suffixes)]
    return project.files.tree.read_all(paths)


@lru_cache(maxsize=16)
def _imported_packages(project: Project, prefix: str) -> set[str]:
    return set().union(*map(imported_packages, _read_all(project, prefix, (".java",)).values()))
