"""What differs between the two sides of a clone once their names are resolved."""

import re
from collections.abc import Iterator
from functools import cached_property

from clonegate.java.analysis import analysed_code
from clonegate.java.comparing.comparison import Compared, compared
from clonegate.java.comparing.contrast import Difference, contrast
from clonegate.java.comparing.member_uses import MemberUse, member_uses
from clonegate.java.facts.declared import FieldFacts
from clonegate.java.facts.values import is_shareable
from clonegate.project.names import FieldAnswer
from clonegate.project.namesakes import UnlikeType, compare_helpers, compare_values, is_one_field, unlike_types
from clonegate.project.project import Project
from clonegate.project.sides import Side, Written, is_logger
from clonegate.records.clones import Match
from clonegate.records.methods import LARGEST_ADVISED, Method

_TYPE_NAME = r"\b(?:\w+\.)*([A-Z]\w*[a-z]\w*)"


class Pair:
    def __init__(self, here: Side, there: Side) -> None:
        self.here, self.there, self.project = here, there, here.project
        self.places = here.method.place, there.method.place
        self.is_one_class = here.owner is there.owner
        self.contrast = contrast(here.method, there.method, (here.extent, there.extent))

    @property
    def comparison(self) -> Compared:
        return compared(self.here.method, self.there.method, (self.here.extent, self.there.extent))

    def turned(self) -> "Pair":
        return Pair(self.there, self.here)

    def shares(self, name: str) -> bool:
        """Whether a member or a type stands anywhere outside the differences."""
        return name.rpartition(".")[2] in self._shared_names

    @cached_property
    def shared_locals(self) -> set[str]:
        written = {word.text for word in self.contrast.shared if word.variable is not None}
        return written | (self._harmless_tokens & self.here.locals.keys())

    @cached_property
    def member_uses(self) -> list[MemberUse]:
        """Of the shared code."""
        return list(dict.fromkeys(member_uses(self.contrast.words, self.contrast.shared)))

    @cached_property
    def shared_size(self) -> int:
        return len({word.token for word in self.contrast.shared})

    @property
    def inputs(self) -> list[str]:
        """The locals that the shared part of a block takes from its method."""
        return [name for name in self.here.flow.takes if name in self.shared_locals]

    @cached_property
    def results(self) -> list[str]:
        """What later code on either side reads of a block, by its name here."""
        theirs = (self.contrast.names.get(name, name) for name in self.there.flow.gives)
        return list(dict.fromkeys([*self.here.flow.gives, *theirs]))

    @property
    def is_same(self) -> bool:
        return not (self.unlike_types or self.other_helpers) and all(map(self.has_one_value, self.differences))

    def is_on_both_sides(self, unlike: UnlikeType) -> bool:
        """A type may differ in one place, and be common to both sides in another."""
        is_written = unlike.simple in self.there.types and self.shares(unlike.simple)
        return is_written and bool(self.project.names.type(unlike.simple, self.places[1]).same_as(unlike.own))

    def has_one_value(self, difference: Difference) -> bool:
        """As `10` and a constant that is 10 have. A call may do for both, but a helper keeps them apart."""
        if difference.kind != "value" or not difference.lines:
            return False
        own, other = self._fields_of(difference)
        if any(answer and answer.target and not is_shareable(answer.target) for answer in (own, other)):
            return False
        values = self._value(own) or difference.here, self._value(other) or difference.there
        return values[0] == values[1] and bool(own or other)

    @cached_property
    def differences(self) -> list[Difference]:
        """Those in the text that matter, other than types, and the constants that only have one name."""
        written = (each for each in self.contrast.differences if each.kind != "type" and each not in self._harmless)
        constants = (Difference("value", _shown(own), _shown(other)) for own, other in self._other_constants.values())
        return [*written, *constants]

    @cached_property
    def unlike_types(self) -> list[UnlikeType]:
        """Those that the shared code writes, and those of its variables and its result."""
        found = (each for both in self._types_in_step() for each in unlike_types(self.project, *both))
        return list({each.key: each for each in found if not self._is_inherited_variable(each)}.values())

    @cached_property
    def fields(self) -> dict[str, tuple[FieldAnswer, FieldAnswer]]:
        """Those that the shared code takes from its class or imports, other than constants whose values differ."""
        names = (name for name in self._shared_fields if "." not in name or name in self._fields_apart)
        return {name: self._both(name) for name in names if name not in self._other_constants}

    @cached_property
    def other_helpers(self) -> list[str]:
        """The methods that both sides call by one name, and that do not do the same."""
        return [] if self.is_one_class else list(filter(self._is_other_helper, self.here.helpers))

    def _is_other_helper(self, name: str) -> bool:
        own, other = self.here.helpers[name], self.there.helpers.get(name)
        if other is None or not self.shares(name) or own.same_as(other) is not False:
            return bool(other and self.shares(name) and bool(own.target) != bool(other.target))
        seen = {self.here.facts} if self.here.facts and not self.here.span else set()
        return not (own.target and other.target) or bool(compare_helpers(self.project, own.target, other.target, seen))

    @cached_property
    def _shared_names(self) -> set[str]:
        return {word.text for word in self.contrast.shared if word.variable is None} | self._harmless_tokens

    @cached_property
    def _shared_fields(self) -> list[str]:
        return [name for name in self.here.fields if name in self.there.fields and self.shares(name)]

    @cached_property
    def _harmless(self) -> list[Difference]:
        return [each for each in self.contrast.differences if each.kind != "type" and self._means_the_same(each)]

    @cached_property
    def _harmless_tokens(self) -> set[str]:
        return {token for each in self._harmless for token in analysed_code(each.here).tokens}

    def _means_the_same(self, difference: Difference) -> bool:
        """As `LIMIT` and `Limits.LIMIT` may."""
        kind, here, there = difference[:3]
        if here == there or not (here and there):
            return False
        if kind != "value":
            return self._are_only_qualified_apart(here, there) or self._is_same_call(here, there)
        if is_logger(here) and is_logger(there):
            return True
        if here.rpartition(".")[2] != there.rpartition(".")[2]:
            return False
        own, other = self._fields_of(difference)
        return bool(own and other and own.same_as(other))

    def _fields_of(self, value: Difference) -> Iterator[FieldAnswer | None]:
        for side, name in ((self.here, value.here), (self.there, value.there)):
            yield side.field(name) if name.removeprefix("this.") in side.fields and name not in side.locals else None

    def _are_only_qualified_apart(self, here: str, there: str) -> bool:
        if re.sub(_TYPE_NAME, r"\1", here) != re.sub(_TYPE_NAME, r"\1", there):
            return False
        names, (place, other_place) = self.project.names, self.places
        both = zip(re.finditer(_TYPE_NAME, here), re.finditer(_TYPE_NAME, there), strict=False)
        return all(names.type(a[0], place).same_as(names.type(b[0], other_place)) for a, b in both if a[0] != b[0])

    def _is_same_call(self, here: str, there: str) -> bool:
        """One static method, with and without its class before it."""
        for side, short, long in ((self.here, here, there), (self.there, there, here)):
            answer = side.helpers.get(short.partition("(")[0]) if long.endswith(f".{short}") else None
            if answer and answer.name and long == f"{answer.name.split('.')[-2]}.{short}":
                return True
        return False

    def _value(self, answer: FieldAnswer | None) -> str | None:
        field = answer.target if answer else None
        return self.project.names.constant_value(field) if field and field.constant else None

    def _both(self, name: str) -> tuple[FieldAnswer, FieldAnswer]:
        return self.here.field(name), self.there.field(name)

    @cached_property
    def _fields_apart(self) -> list[str]:
        names = () if self.is_one_class else self._shared_fields
        apart = (name for name in names if not is_one_field(self.project, name, self.places))
        return [name for name in apart if self.here.field(name).same_as(self.there.field(name)) is False]

    @cached_property
    def _other_constants(self) -> dict[str, tuple[FieldAnswer, FieldAnswer]]:
        return {name: self._both(name) for name in self._fields_apart if self._are_other_constants(*self._both(name))}

    def _are_other_constants(self, own: FieldAnswer, other: FieldAnswer) -> bool:
        if own.target is None or other.target is None:
            return True
        are_constants = own.target.constant or other.target.constant
        return are_constants and compare_values(self.project, own.target, other.target) != "same"

    def _types_in_step(self) -> Iterator[tuple[Written, Written]]:
        here, there, (place, other_place) = self.here, self.there, self.places
        for each in self.contrast.differences:
            if each.kind == "type":
                yield (each.here, place), (each.there, other_place)
            elif each.here.endswith(".class") and each.there.endswith(".class") and each.kind == "value":
                # It may decide the type of a lambda's parameter.
                is_telling = any(not here.locals.get(name) for name in self.shared_locals)
                both = (each.here.removesuffix(".class"), place), (each.there.removesuffix(".class"), other_place)
                yield from [both] * is_telling
        for name, other_name in self._variables_in_step():
            if (written := here.type_of(name)) and (other_written := there.type_of(other_name)):
                yield written, other_written
        own, other = here.facts, there.facts
        if own and other and (not here.span or (here.flow.returns and not here.flow.in_lambda)):
            yield (own.return_type or "void", place), (other.return_type or "void", other_place)
        if not self.is_one_class:
            thrown = [name for name in own.throws if name in other.throws] if own and other else []
            named = (name for name in here.types if name in there.types and self.shares(name))
            yield from (((name, place), (name, other_place)) for name in (*named, *thrown))

    def _variables_in_step(self) -> Iterator[tuple[str, str]]:
        carried = {
            *self.shared_locals,
            *self.results,
            *(n for each in self.differences for n in (each.gives, *each.inner)),
        }
        yield from ((own, theirs) for theirs, own in self.contrast.names.items() if own in carried)
        yield from (each[1:3] for each in self.differences if each.kind == "value" and each.lines and _are_names(each))
        if not self.is_one_class:
            yield from ((f"this.{name}", f"this.{name}") for name in self._shared_fields if "." not in name)

    def _is_inherited_variable(self, unlike: UnlikeType) -> bool:
        """A type variable of one side's superclass already stands for the type that the subclass writes."""
        sides = (unlike.own, self.here.owner, self.there.owner), (unlike.other, self.there.owner, self.here.owner)
        ancestors = self.project.hierarchy.ancestors
        return any(answer.origin == "variable" and owner in ancestors(heir) for answer, owner, heir in sides)


def _are_names(difference: Difference) -> bool:
    return all(text.replace(".", "_").isidentifier() for text in difference[1:3])


def _shown(answer: FieldAnswer) -> str:
    field: FieldFacts | None = answer.target
    return f"{field.owner.name}.{field.name}" if field else answer.name


def pair_of(project: Project, method: Method, match: Match) -> Pair | None:
    """None where a syntax error hides the class around either side, or where either is too large."""
    if max(method.token_count, match.method.token_count) > LARGEST_ADVISED:
        return None
    owner, other_owner = project.files.type_at(method.place), project.files.type_at(match.method.place)
    if owner is None or other_owner is None:
        return None
    span, other_span = match.block.spans if match.block else (None, None)
    return Pair(Side(project, method, owner, span), Side(project, match.method, other_owner, other_span))
