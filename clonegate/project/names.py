"""Which type, field or methods a name means at a place."""

from collections.abc import Callable
from typing import TypeVar

from clonegate.java.facts.declared import FieldFacts, Member, MethodFacts, Place, TypeFacts
from clonegate.java.facts.type_names import simple_name
from clonegate.java.facts.values import parts_of_value
from clonegate.project.answers import Answer
from clonegate.project.files import Files
from clonegate.project.hierarchy import Hierarchy
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.project.types import TypeAnswer, Types

FieldAnswer = Answer[FieldFacts]
MethodsAnswer = Answer[tuple[MethodFacts, ...]]
Found = TypeVar("Found")
_DEEPEST_CONSTANT, _LONGEST_VALUE = 6, 2000


class Names:
    def __init__(self, files: Files, types: Types, hierarchy: Hierarchy) -> None:
        self._files = files
        self._types = types
        self._hierarchy = hierarchy
        self._fields: dict[tuple[str, Place], FieldAnswer] = {}
        self._values: dict[FieldFacts, str | None] = {}

    def type(self, written: str, place: Place) -> TypeAnswer:
        return self._types.resolve(written, place)

    def is_plainly_the_same(self, name: str, place: Place, other_place: Place) -> bool:
        return self._types.is_plainly_the_same(name, place[0], other_place[0])

    def field(self, name: str, place: Place) -> FieldAnswer:
        """Of a name that is no local: `total`, `this.total` or `Limits.MOST`."""
        if (name, place) not in self._fields:
            self._fields[name, place] = self._field(name, place)
        return self._fields[name, place]

    def _field(self, name: str, place: Place) -> FieldAnswer:
        qualifier, _, last = name.rpartition(".")
        if not qualifier:
            return self._unqualified(name, place, self.field_of)
        around = self._files.type_at(place)
        if qualifier == "this":
            return self.field_of(around, last) if around else Answer("unknown")
        holder = self.field(qualifier, place).target
        owner = self.type(holder.type, holder.place) if holder else self.type(qualifier, place)
        if owner.target:
            return self.field_of(owner.target, last)
        return Answer("external", name=f"{owner.name}.{last}") if owner.origin == "external" else Answer("unknown")

    def methods(self, name: str, place: Place) -> MethodsAnswer:
        """The overloads among which a call without a receiver chooses."""
        return self._unqualified(name, place, self.methods_of)

    def field_of(self, owner: TypeFacts, name: str) -> FieldAnswer:
        for above in self._hierarchy.lineage(owner):
            for field in above.fields:
                if field.name == name and _is_member(field, owner):
                    return Answer("repository", field, f"{above.qualified_name}.{name}")
        return Answer("unknown", certain=not self._hierarchy.external_ancestors(owner))

    def methods_of(self, owner: TypeFacts, name: str) -> MethodsAnswer:
        """Its own and the inherited ones, less those that are overridden."""
        found: dict[tuple[str, ...], MethodFacts] = {}
        for above in self._hierarchy.lineage(owner):
            for method in above.methods:
                if method.name == name and not method.constructor and _is_member(method, owner):
                    found.setdefault(parameter_types(method), method)
        certain = not self._hierarchy.external_ancestors(owner)
        if found:
            methods = tuple(found.values())
            return Answer("repository", methods, f"{methods[0].owner.qualified_name}.{name}", certain)
        if name in OBJECT_METHODS:
            return Answer("external", name=f"java.lang.Object.{name}", certain=certain)
        return Answer("unknown", certain=certain)

    def result_of(self, owner: TypeFacts, name: str) -> tuple[str, Place] | None:
        """The type that a method or a field gives, or the field for which Lombok may write an accessor."""
        if methods := self.methods_of(owner, name).target:
            is_one = len({method.return_type for method in methods}) == 1
            return (methods[0].return_type, methods[0].place) if is_one else None
        bare = name.removeprefix("get").removeprefix("set").removeprefix("is")
        field = self.field_of(owner, name).target or self.field_of(owner, bare[:1].lower() + bare[1:]).target
        return (field.type, field.place) if field else None

    def constant_value(self, field: FieldFacts, depth: int = 0) -> str | None:
        """The tokens of a final field's initializer, with the repository's other constants filled in."""
        if field.initializer is None or "final" not in field.modifiers or depth > _DEEPEST_CONSTANT:
            return None
        if field not in self._values:
            self._values[field] = None  # what a cycle of constants finds
            parts = parts_of_value(field.initializer)
            value = " ".join(self._filled_in(part, field, depth) for part in parts)
            self._values[field] = value if len(value) <= _LONGEST_VALUE else " ".join(parts)
        return self._values[field]

    def _filled_in(self, part: str, field: FieldFacts, depth: int) -> str:
        other = self.field(part, field.place).target if part[0].isupper() else None
        value = self.constant_value(other, depth + 1) if other and other.constant else None
        if value is None:
            return part
        return value if len(parts_of_value(value)) == 1 or part == field.initializer else f"( {value} )"

    def _unqualified(
        self, name: str, place: Place, look_in: Callable[[TypeFacts, str], Answer[Found]]
    ) -> Answer[Found]:
        file, innermost = self._files.facts(place[0]), self._files.type_at(place)
        certain = True
        for around in innermost.enclosing if innermost else ():
            answer = look_in(around, name)
            if answer.origin != "unknown":
                return answer._replace(certain=certain and answer.certain)
            certain &= answer.certain
        imports = [each for each in file.imports if each.static] if file else []
        homes = [
            each.name.rpartition(".")[0] for each in imports if each.name.endswith(f".{name}") and not each.wildcard
        ]
        on_demand = not homes
        external = []
        for home in homes or [each.name for each in imports if each.wildcard]:
            owner = self._types.qualified(home, place[0]).target
            if owner and (answer := look_in(owner, name)).target:
                return answer._replace(certain=certain and answer.certain and len(homes) < 2)
            external += [] if owner else [f"{home}.{name}"]
        if external and (certain or not on_demand):
            return Answer("external", name="|".join(sorted(external)), certain=certain)
        return Answer("unknown", certain=certain)


def parameter_types(method: MethodFacts) -> tuple[str, ...]:
    """By their simple names, without type arguments."""
    return tuple(simple_name(parameter.type) for parameter in method.parameters)


def _is_member(member: Member, heir: TypeFacts) -> bool:
    owner = member.owner
    if owner is heir:
        return True
    if member.visibility == "private" or (member.visibility == "package" and owner.package != heir.package):
        return False
    return not (isinstance(member, MethodFacts) and member.static and owner.kind == "interface")
