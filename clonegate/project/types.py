"""Which type a name means at a place, and which types a type extends. Each needs the other."""

from collections.abc import Iterator

from clonegate.java.facts.declared import FileFacts, Place, TypeFacts
from clonegate.java.facts.type_names import element_of
from clonegate.java.roles import PRIMITIVES
from clonegate.project.answers import Answer
from clonegate.project.files import Files, folder_of, inside
from clonegate.project.jdk import has_type
from clonegate.project.modules import Modules

TypeAnswer = Answer[TypeFacts]
UNKNOWN: TypeAnswer = Answer("unknown")
_MOST_ANCESTORS, _DEEPEST_LOOKUP, _MOST_NAMESAKES = 100, 30, 8


class Types:
    def __init__(self, files: Files, modules: Modules) -> None:
        self._files = files
        self._modules = modules
        self._supertypes: dict[TypeFacts, list[TypeAnswer]] = {}
        self._in_packages: dict[tuple[str, str, str], TypeAnswer | None] = {}
        self._resolved: dict[tuple[str, Place], TypeAnswer] = {}
        self._imports: dict[tuple[str, FileFacts], TypeAnswer] = {}
        self._lineages: dict[TypeFacts, list[TypeFacts]] = {}
        self._depth = 0  # of supertypes being resolved, during which an answer may be incomplete

    def resolve(self, written: str, place: Place) -> TypeAnswer:
        """Type arguments and array brackets are left aside."""
        if (written, place) not in self._resolved:
            facts = self._files.facts(place[0])
            found = self._resolve(element_of(written), facts, facts.type_at(place[1]), place) if facts else UNKNOWN
            self._resolved[written, place] = found
        return self._resolved[written, place]

    def is_plainly_the_same(self, name: str, path: str, other_path: str) -> bool:
        """Whether the imports of two files show that a name means one type in both. That spares reading its file."""
        files, first = (self._files.facts(path), self._files.facts(other_path)), name.partition(".")[0]
        if not (files[0] and files[1]) or any(each.name == first for file in files if file for each in file.types):
            return False
        own, other = files[0].imported.get(first), files[1].imported.get(first)
        namesakes = len(self._files.named(f"{first}.java"))
        if own is None and other is None:
            return first in PRIMITIVES or (not namesakes and bool(has_type("java.lang", first)))
        return own == other and (
            namesakes < 2 or self._modules.source_set(path) == self._modules.source_set(other_path)
        )

    def qualified(self, name: str, path: str) -> TypeAnswer:
        """A name as an import gives it, seen from that file."""
        parts = name.split(".")
        for count in range(1, len(parts)):
            if found := self._in_package(".".join(parts[:count]), parts[count], path):
                return self._nested(found, parts[count + 1 :])
        return Answer("external", name=name)

    def supertypes(self, facts: TypeFacts) -> list[TypeAnswer]:
        """The direct ones that are written, the superclass first."""
        if facts not in self._supertypes:
            written = [name for name in (facts.superclass, *facts.interfaces) if name]
            file = self._files.facts(facts.path)
            if file is None or self._depth > _DEEPEST_LOOKUP:
                return [UNKNOWN] * len(written)
            self._supertypes[facts] = [UNKNOWN] * len(written)  # what a cycle of inheritance finds
            self._depth += 1
            self._supertypes[facts] = [self._resolve(element_of(n), file, facts.outer, facts.place) for n in written]
            self._depth -= 1
        return self._supertypes[facts]

    def lineage(self, facts: TypeFacts) -> list[TypeFacts]:
        """The type and its ancestors in the repository: classes before interfaces, nearer ones first."""
        if facts in self._lineages:
            return self._lineages[facts]
        found = [facts]
        for known in found:
            above = (answer.target for answer in self.supertypes(known) if answer.target)
            found += [each for each in above if each not in found and len(found) < _MOST_ANCESTORS]
        found.sort(key=lambda each: each is not facts and each.kind == "interface")
        return found if self._depth else self._lineages.setdefault(facts, found)

    def _resolve(self, name: str, file: FileFacts, around: TypeFacts | None, place: Place) -> TypeAnswer:
        if name in PRIMITIVES or name == "void":
            return Answer("external", name=name)
        first, *rest = name.split(".")
        if rest and first[:1].islower():
            return self.qualified(name, file.path)
        return self._nested(self._in_scope(first, file, around, place) or self._imported(first, file), rest)

    def _in_scope(self, name: str, file: FileFacts, innermost: TypeFacts | None, place: Place) -> TypeAnswer | None:
        for around in innermost.enclosing if innermost else ():
            method = next((each for each in around.methods if each.holds(place)), None)
            for declaring in (method, around):
                if declaring and name in declaring.type_parameters:
                    return Answer("variable", name=f"{declaring.path}:{declaring.start_byte}:{name}")
            local = (each for each in file.types if each.local and each.name == name and each.outer is around)
            if found := next((each for each in local if method and method.holds(each.place)), None):
                return _own(found)
            if found := self._member_type(around, name):
                return _own(found)
        return next((_own(top) for top in file.types if top.outer is None and top.name == name), None)

    def _imported(self, name: str, file: FileFacts) -> TypeAnswer:
        if (name, file) in self._imports:
            return self._imports[name, file]
        found = self._from_outside(name, file)
        return found if self._depth else self._imports.setdefault((name, file), found)

    def _from_outside(self, name: str, file: FileFacts) -> TypeAnswer:
        if single := file.imported.get(name):
            return self.qualified(single, file.path)
        if found := self._in_package(file.package, name, file.path):
            return found
        homes = []
        for answer in self._on_demand(name, file):
            if answer.certain:
                return answer
            homes.append(answer.name)
        # With no home in sight it is inherited, generated, or shares a file with a type of another name.
        return Answer("external", name="|".join(sorted(homes)), certain=False) if homes else UNKNOWN

    def _on_demand(self, name: str, file: FileFacts) -> Iterator[TypeAnswer]:
        for home in (*(imported.name for imported in file.imports if imported.wildcard), "java.lang"):
            listed = has_type(home, name)
            if found := self._in_package(home, name, file.path):
                if found.target is None or found.target.visibility == "public":
                    yield found
            elif outer := self.qualified(home, file.path).target:
                yield from [_own(member)] if (member := self._member_type(outer, name)) else []
            elif listed or (listed is None and not self._is_own_package(home, file.path)):
                yield Answer("external", name=f"{home}.{name}", certain=bool(listed))

    def _is_own_package(self, package: str, path: str) -> bool:
        return bool(self._files.in_folder(inside(self._modules.source_set(path).root, package.replace(".", "/"))))

    def _nested(self, answer: TypeAnswer, names: list[str]) -> TypeAnswer:
        for name in names:
            if answer.origin == "external":
                homes = "|".join(f"{home}.{name}" for home in answer.name.split("|"))
                answer = Answer("external", name=homes, certain=answer.certain)
            else:
                member = answer.target and self._member_type(answer.target, name)
                answer = _own(member) if member else UNKNOWN
        return answer

    def _member_type(self, owner: TypeFacts, name: str) -> TypeFacts | None:
        if own := next((member for member in owner.types if member.name == name), None):
            return own
        inherited = (member for above in self.lineage(owner) for member in above.types if member.name == name)
        return next((member for member in inherited if member.visibility != "private"), None)

    def _in_package(self, package: str, name: str, path: str) -> TypeAnswer | None:
        """A top-level type of the repository that the file may see."""
        key = package, name, folder_of(path)
        if key not in self._in_packages:
            found = self._declaring(package, name, path)
            if len(found) > 1:  # the same class in several modules: the nearest one on the class path wins
                root = self._modules.source_set(path).root
                own = [each for each in found if self._modules.source_set(each.path).root == root]
                found = own or [each for each in found if self._modules.can_see(path, each.path)] or found
            self._in_packages[key] = None if not found else _own(found[0]) if len(found) == 1 else UNKNOWN
        return self._in_packages[key]

    def _declaring(self, package: str, name: str, path: str) -> list[TypeFacts]:
        namesakes = self._files.named(f"{name}.java")
        ending = "/" + inside(package.replace(".", "/"), f"{name}.java")
        # A file need not be in the folder of its package, but nearly all are.
        likely = [each for each in namesakes if f"/{each}".endswith(ending) or folder_of(each) == folder_of(path)]
        if not package:
            likely = [each for each in likely if folder_of(each) == folder_of(path)]
        elif not likely and len(namesakes) <= _MOST_NAMESAKES and not package.startswith("java."):
            likely = namesakes
        files = (self._files.facts(each) for each in likely)
        return [
            found
            for file in files
            if file and file.package == package and self._modules.can_see(path, file.path) is not False
            for found in file.types
            if found.outer is None and found.name == name
        ]


def _own(found: TypeFacts) -> TypeAnswer:
    return Answer("repository", found, found.qualified_name)
