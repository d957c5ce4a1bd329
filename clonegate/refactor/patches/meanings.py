"""What a name in shared code stands for at a place. Two names are interchangeable if their keys are equal."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Literal, NamedTuple

from clonegate.java.facts.declared import FieldFacts, Member, MethodFacts, Place, TypeFacts
from clonegate.java.facts.type_names import names_in
from clonegate.java.rewriting.atoms import Atom, Kind
from clonegate.project.names import parameter_types
from clonegate.project.project import Project
from clonegate.refactor.patches import lombok

Sort = Literal["type", "variable", "field", "logger", "method", "foreign", "inherited", "unknown"]
_UNCHECKED = frozenset(
    f"java.lang.{name}"
    for name in """RuntimeException Error IllegalArgumentException IllegalStateException NumberFormatException
    NullPointerException ClassCastException UnsupportedOperationException IndexOutOfBoundsException SecurityException
    ArrayIndexOutOfBoundsException ArithmeticException""".split()
)


class Meaning(NamedTuple):
    """`foreign` is a static member of a type outside the repository; `inherited`, any member that is not written."""

    sort: Sort
    key: Hashable
    members: tuple[Member, ...] = ()  # the field, or the overloads that a call may choose
    holder: TypeFacts | None = None  # the class around the code whose `this` it needs
    type: TypeFacts | None = None
    name: str = ""  # qualified, if an import can bring it

    @property
    def field(self) -> FieldFacts | None:
        return next((member for member in self.members if isinstance(member, FieldFacts)), None)

    @property
    def methods(self) -> list[MethodFacts]:
        return [member for member in self.members if isinstance(member, MethodFacts)]


class Scope:
    def __init__(self, project: Project, place: Place) -> None:
        self.project, self.place = project, place
        owner = project.files.type_at(place)
        assert owner is not None
        self.owner = owner
        self._known: dict[Hashable, Meaning] = {}

    def meaning(self, atom: Atom) -> Meaning:
        key = atom.kind, atom.text, atom.arguments, atom.enclosed
        if key not in self._known:
            self._known[key] = self._meaning(atom)
        return self._known[key]

    def type(self, name: str) -> Meaning:
        answer = self.project.names.type(name, self.place)
        if answer.origin == "variable":
            method = self.project.files.method_at(self.place)
            if method and name in method.type_parameters:
                return Meaning("variable", method.type_parameters.index(name))
            return Meaning("variable", answer.name, holder=self._around(lambda each: name in each.type_parameters))
        if answer.origin != "unknown":
            name = answer.name if answer.certain else ""
            return Meaning("type", answer.target or answer.name, type=answer.target, name=name)
        head, _, rest = name.partition(".")
        outer = self.type(head) if rest else None
        if outer is None and name[0].isupper() and self._can_only_be_of_its_package():
            return Meaning("type", (self.project.modules.source_set(self.owner.path).root, self.owner.package, name))
        return Meaning("type", (outer.key, rest)) if outer and outer.sort == "type" else self._unknown(name)

    def type_key(self, written: str) -> Hashable:
        """Of a type with its arguments, or of a list of type parameters."""
        names = names_in(written)
        form = re.sub(r"[\w$.]+", lambda word: "T" if word[0] in names else word[0], written.replace("...", "[]"))
        return "".join(form.split()), tuple(self.type(name).key for name in names)

    def thrown_key(self, exceptions: Iterable[str]) -> frozenset[Hashable]:
        return frozenset(map(self.type_key, exceptions))

    def is_unchecked(self, exception: str) -> bool:
        meaning = self.type(exception)
        above = self.project.hierarchy.external_ancestors(meaning.type) if meaning.type else [meaning.key]
        return not _UNCHECKED.isdisjoint(above)

    def _meaning(self, atom: Atom) -> Meaning:
        if atom.kind is Kind.THIS or (atom.enclosed and atom.kind is not Kind.TYPE):
            return self._unknown(atom.text)._replace(holder=self.owner if atom.kind is Kind.THIS else None)
        if atom.kind is Kind.TYPE:
            return self.type(atom.text)
        if atom.kind is Kind.NEW:
            return self._created(self.type(atom.text))
        if atom.kind is Kind.LABEL:
            constant = self._simple_name(atom.text)
            return constant if constant.sort in ("field", "foreign") else Meaning("type", atom.text)
        if atom.qualifier not in ("", "this"):
            return self._qualified(atom)
        return self._call(atom) if atom.kind is Kind.CALL else self._simple_name(atom.text)

    def _created(self, created: Meaning) -> Meaning:
        if created.type is None or created.type.in_static_context:
            return created
        outer = created.type.outer
        return created._replace(
            holder=self._around(lambda each: outer in self.project.hierarchy.lineage(each)) or self.owner
        )

    def _simple_name(self, text: str) -> Meaning:
        name, answer = text.rpartition(".")[2], self.project.names.field(text, self.place)
        field = answer.target
        holder = self._around(lambda each: self.project.names.field_of(each, name).target is not None)
        if text == name and self._may_be_captured(name, holder):
            return self._unknown(text)._replace(holder=self.owner)
        logging = self._around(lambda each: lombok.logger_type(each, name) is not None or each is holder)
        if logging and (logger := lombok.logger_type(logging, name)):
            return Meaning("logger", (logging, name), type=logging, name=logger)
        if field:
            if self._may_be_hidden(holder):
                return self._unknown(text)._replace(holder=None if field.static else holder)
            return Meaning("field", field, (field,), None if field.static else holder)
        if answer.origin == "external" and self._is_imported(answer.name):
            return Meaning("foreign", answer.name, name=answer.name)
        if (named_type := self.type(name)).type or (named_type.name and text == name):
            return named_type
        if answer.origin == "external":
            return Meaning("foreign", answer.name)
        return named_type if named_type.sort == "type" and name[0].isupper() else self._inherited(name)

    def _qualified(self, atom: Atom) -> Meaning:
        qualifier, name = self.type(atom.qualifier), atom.simple_name
        if self.project.names.field(atom.text.replace("::", ".").partition(".")[0], self.place).target:
            return self._unknown(atom.text)._replace(holder=self.owner)
        if atom.kind is Kind.NAME and (nested := self.type(atom.text)).type:
            return nested
        if qualifier.sort != "type":
            return self.type(atom.text) if atom.kind is Kind.NAME else self._unknown(atom.text)
        if qualifier.type is None:
            return Meaning("foreign", f"{qualifier.key}.{name}")
        if atom.kind is Kind.NAME and (field := self.project.names.field_of(qualifier.type, name).target):
            return Meaning("field", field, (field,))
        overloads = self._fitting(self.project.names.methods_of(qualifier.type, name).target or (), atom)
        if atom.kind is Kind.CALL and overloads:
            return Meaning("method", self._key_of(overloads), overloads)
        return Meaning("foreign", (qualifier.key, name), type=qualifier.type)

    def _call(self, atom: Atom) -> Meaning:
        name = atom.simple_name
        for around in self.owner.enclosing[:1] if atom.qualifier else self.owner.enclosing:
            answer = self.project.names.methods_of(around, name)
            overloads = self._fitting(answer.target or (), atom)
            lineage = self.project.hierarchy.lineage(around)
            generating = next((each for each in lineage if lombok.may_generate(each, name)), None)
            if (overloads or generating or answer.origin != "unknown") and self._may_be_hidden(around):
                return self._unknown(name)._replace(holder=around)
            if overloads:
                holder = None if all(method.static for method in overloads) else around
                return Meaning("method", self._key_of(overloads), overloads, holder)
            if generating and not generating.type_parameters:
                return Meaning("inherited", (generating, name), holder=around)
            if answer.origin == "external":
                return Meaning("inherited", answer.name, holder=around)
            if generating or answer.target:
                return self._unknown(name)._replace(holder=around)
        return self._inherited(name) if atom.qualifier else self._imported_call(atom)

    def _imported_call(self, atom: Atom) -> Meaning:
        answer = self.project.names.methods(atom.text, self.place)
        if overloads := self._fitting(answer.target or (), atom):
            return Meaning("method", self._key_of(overloads), overloads)
        if answer.origin == "external":
            return Meaning("foreign", answer.name, name=answer.name if self._is_imported(answer.name) else "")
        return self._inherited(atom.text)

    def _inherited(self, name: str) -> Meaning:
        """From outside the repository. It is the same member in all classes below the one that brings it in."""
        hierarchy = self.project.hierarchy
        outside = sorted(hierarchy.external_ancestors(self.owner))
        lineage = hierarchy.lineage(self.owner)
        bringing = [each for each in lineage if sorted(hierarchy.external_ancestors(each)) == outside][-1]
        if not outside or bringing.type_parameters or self.owner.outer or self._has_static_wildcard():
            return self._unknown(name)._replace(holder=self.owner)
        return Meaning("inherited", (bringing, name), holder=self.owner)

    def _fitting(self, overloads: tuple[MethodFacts, ...], atom: Atom) -> tuple[MethodFacts, ...]:
        fitting = (method for method in overloads if atom.arguments is None or method.takes(atom.arguments))
        return tuple(method for method in fitting if self.project.access.to_member(method, self.place) is not False)

    def _key_of(self, overloads: tuple[MethodFacts, ...]) -> Hashable:
        """An override stands for what it overrides, since the object decides which one runs."""
        return frozenset((self._overridden(method), method.return_type, method.throws) for method in overloads)

    def _overridden(self, method: MethodFacts) -> MethodFacts:
        if method.static or method.visibility == "private":
            return method
        ancestors = self.project.hierarchy.ancestors(method.owner)
        is_one_package = all(each.package == method.owner.package for each in ancestors if each.kind == "class")
        inherited = ("public", "protected", "package") if is_one_package else ("public", "protected")
        above = (each for owner in reversed(ancestors) for each in owner.methods if each.name == method.name)
        alike = (each for each in above if parameter_types(each) == parameter_types(method) and not each.static)
        return next((each for each in alike if each.visibility in inherited), method)

    def _may_be_captured(self, name: str, holder: TypeFacts | None) -> bool:
        """A local of the method around an anonymous class hides the fields further out."""
        inner = self.owner.enclosing[: self.owner.enclosing.index(holder) if holder else None]
        for each in (each for each in inner if each.local and each.outer):
            facts, method = (
                self.project.files.facts(each.path),
                self.project.files.method_at((each.path, each.start_byte - 1)),
            )
            start = (method or each.outer or each).start_byte
            if facts and re.search(
                rb"[\w>\](,]\s*\b%b\s*[=;,:)-]" % re.escape(name.encode()), facts.source[start : each.start_byte]
            ):
                return True
        return False

    def _may_be_hidden(self, holder: TypeFacts | None) -> bool:
        """By a member that a class further in inherits from outside the repository."""
        inner = self.owner.enclosing[: self.owner.enclosing.index(holder)] if holder else []
        return any(map(self.project.hierarchy.external_ancestors, inner))

    def _can_only_be_of_its_package(self) -> bool:
        """Of a type that is neither imported nor in sight: it is generated, or shares a file with another."""
        around = self.owner.enclosing
        lineage = (each for outer in around for each in self.project.hierarchy.lineage(outer))
        return not any(map(self.project.hierarchy.external_ancestors, around)) and not any(
            map(lombok.adds_types, lineage)
        )

    def _is_imported(self, qualified: str) -> bool:
        facts = self.project.files.facts(self.place[0])
        return facts is not None and any(each.name == qualified and not each.wildcard for each in facts.imports)

    def _has_static_wildcard(self) -> bool:
        facts = self.project.files.facts(self.place[0])
        return facts is not None and any(each.static and each.wildcard for each in facts.imports)

    def _around(self, test: Callable[[TypeFacts], bool]) -> TypeFacts | None:
        return next(filter(test, self.owner.enclosing), None)

    def _unknown(self, text: str) -> Meaning:
        """Whatever it is, it is the same throughout one class."""
        return Meaning("unknown", (self.owner, text))
