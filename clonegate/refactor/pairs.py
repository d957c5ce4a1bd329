"""What differs between the two sides of a clone once their names are resolved, and what their shared code needs."""

from collections.abc import Iterator
from functools import cached_property

from clonegate.java.comparing.contrast import Difference, contrast
from clonegate.java.facts.declared import FieldFacts, MethodFacts
from clonegate.java.facts.type_names import is_plain_type, is_same_but_for_raw, names_in, unqualified
from clonegate.java.facts.values import is_shareable, on_one_line
from clonegate.project.names import FieldAnswer
from clonegate.project.project import Project
from clonegate.project.types import TypeAnswer
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.refactor.sides import Side, is_logger

_DEEPEST_HELPER = 3


class Pair:
    def __init__(self, here: Side, there: Side, callers: tuple["Pair", ...] = ()) -> None:
        """`callers` are the pairs through which this one is being compared, as their helpers."""
        self.here, self.there, self.project, self._callers = here, there, here.project, callers
        self.contrast = contrast(here.method, there.method, (here.extent, there.extent))

    def turned(self) -> "Pair":
        return Pair(self.there, self.here)

    def shares(self, name: str) -> bool:
        """Whether it stands anywhere outside the differences."""
        return name.rpartition(".")[2] in self.contrast.shared_words

    @property
    def inputs(self) -> list[str]:
        """The locals that the shared part of a block takes from its method."""
        return list(filter(self.shares, self.here.flow.takes))

    @cached_property
    def results(self) -> list[str]:
        """What later code on either side reads of a block, by its name here."""
        theirs = (self.contrast.names.get(name, name) for name in self.there.flow.gives)
        return list(dict.fromkeys([*self.here.flow.gives, *theirs]))

    @property
    def other_result(self) -> list[Difference]:
        """Of blocks that return from methods whose results have other types."""
        own, other = self.here.facts, self.there.facts
        returns = any(side.flow.returns or side.flow.exit == "return" for side in (self.here, self.there))
        if not (own and other and returns) or self.here.flow.in_lambda or self.there.flow.in_lambda:
            return []
        return list(self._type_difference(own.return_type, own, other.return_type, other))

    @cached_property
    def differences(self) -> list[Difference]:
        """Those in the text that matter, and those that the same text hides."""
        written = (each for each in self.contrast.differences if not self._means_the_same(each))
        found = [*written, *self._other_constants(), *self._other_types(), *self._other_signature()]
        found += self._other_locals()
        return list({each[:3]: each for each in reversed(found)}.values())[::-1]

    @cached_property
    def fields(self) -> dict[str, tuple[FieldAnswer, FieldAnswer]]:
        """Those that both sides name, other than constants whose values differ."""
        both = {
            name: (own, self.there.fields[name]) for name, own in self.here.fields.items() if name in self.there.fields
        }
        return {name: pair for name, pair in both.items() if self.shares(name) and not self._are_other_constants(*pair)}

    @cached_property
    def twin_helpers(self) -> dict[str, "Pair"]:
        """The methods that each side has a copy of, and calls."""
        twins = {}
        for name, (own, other) in self._separate_helpers.items():
            if (
                len(own) == len(other) == 1
                and own[0].has_body
                and other[0].has_body
                and len(self._callers) < _DEEPEST_HELPER
            ):
                here, there = (Side.of_helper(self.project, facts) for facts in (own[0], other[0]))
                pair = Pair(here, there, (*self._callers, self))
                if not pair.differences and not pair.other_helpers:
                    twins[name] = pair
        return twins

    @cached_property
    def other_helpers(self) -> list[str]:
        """The methods that both sides call by one name, and that are not the same code."""
        return [name for name in self._separate_helpers if name not in self.twin_helpers]

    def with_twins(self) -> Iterator["Pair"]:
        yield self
        for twin in self.twin_helpers.values():
            yield from twin.with_twins()

    @cached_property
    def _separate_helpers(self) -> dict[str, tuple[tuple[MethodFacts, ...], tuple[MethodFacts, ...]]]:
        """Less those that call back into the pairs being compared, which are alike if all else is."""
        compared = [((pair.here.facts,), (pair.there.facts,)) for pair in self._callers if not pair.here.span]
        shared = (name for name in self.here.helpers if name in self.there.helpers and self.shares(name))
        both = {name: (self.here.helpers[name].target or (), self.there.helpers[name].target or ()) for name in shared}
        return {name: pair for name, pair in both.items() if pair[0] != pair[1] and pair not in compared}

    def _means_the_same(self, difference: Difference) -> bool:
        """As `LIMIT` and `Limits.LIMIT` may, or `10` and a constant that is 10."""
        kind, here, there = difference[:3]
        if kind == "type":
            return "var" in (here, there) or self._is_same_type(here, there)
        if kind == "expression":
            return self._is_same_call(here, there)
        if kind != "value":
            return False
        own, other = (
            side.fields.get(name.removeprefix("this.")) for side, name in ((self.here, here), (self.there, there))
        )
        if (is_logger(here) and is_logger(there)) or (own and other and own.same_as(other)):
            return True
        if any(answer and answer.target and not is_shareable(answer.target) for answer in (own, other)):
            return False
        return (self._value(own) or here) == (self._value(other) or there) and here != there

    def _is_same_type(self, here: str, there: str) -> bool:
        """However fully its names are written."""
        if not is_same_but_for_raw(unqualified(here), unqualified(there)):
            return False
        names, places = self.project.names, (self.here.method.place, self.there.method.place)
        both = zip(names_in(here), names_in(there), strict=False)
        return all(a == b or names.type(a, places[0]).same_as(names.type(b, places[1])) for a, b in both)

    def _is_same_call(self, here: str, there: str) -> bool:
        """One static method, with and without its class before it."""
        for side, short, long in ((self.here, here, there), (self.there, there, here)):
            answer = side.helpers.get(short.partition("(")[0])
            if answer and answer.name and long == f"{answer.name.split('.')[-2]}.{short}":
                return True
        return False

    def _value(self, answer: FieldAnswer | None) -> str | None:
        field = answer.target if answer else None
        return self.project.names.constant_value(field) if field and field.constant else None

    def _are_other_constants(self, own: FieldAnswer, other: FieldAnswer) -> bool:
        if own.same_as(other) is not False:
            return False
        if own.target is None or other.target is None:
            return True
        if not (own.target.constant or other.target.constant):
            return False
        return self._value(own) is None or self._value(own) != self._value(other)

    def _other_constants(self) -> Iterator[Difference]:
        for name, own in self.here.fields.items():
            if (other := self.there.fields.get(name)) and self.shares(name) and name not in self.fields:
                values = (self._shown(name, answer) for answer in (own, other))
                yield Difference("value", next(values), next(values))

    def _shown(self, name: str, answer: FieldAnswer) -> str:
        field = answer.target
        if field and field.initializer and "final" in field.modifiers and "." not in name:
            return f"{field.owner.name}.{name}"
        return f"{field.owner.name}.{field.name}" if field else answer.name

    def _other_types(self) -> Iterator[Difference]:
        for name, own in self.here.types.items():
            other = self.there.types.get(name)
            for difference in self._other_meaning(own, other) if other and self.shares(name) else ():
                yield from [difference] if name in self.here.uses.types else self._static_calls(name, difference)
        for own_field, other_field in self._field_pairs():
            yield from self._type_difference(own_field.type, own_field, other_field.type, other_field)

    def _static_calls(self, receiver: str, types: Difference) -> Iterator[Difference]:
        """No type parameter can stand for a class whose static methods are called."""
        for name in dict.fromkeys(call.name for call in self.here.uses.calls if call.receiver == receiver):
            if self.shares(name):
                yield Difference("expression", f"{types.here}.{name}", f"{types.there}.{name}")

    def _other_meaning(self, own: TypeAnswer, other: TypeAnswer) -> Iterator[Difference]:
        if own.same_as(other) is not False or "variable" in (own.origin, other.origin):
            return
        names = own.name, other.name
        if own.name == other.name:
            here, there = (side.source_set.module.name for side in (self.here, self.there))
            names = f"{here}/{own.name}", f"{there}/{own.name}"
        elif own.target and other.target and own.target.nested_name != other.target.nested_name:
            names = own.target.nested_name, other.target.nested_name
        yield Difference("type", *names)

    def _field_pairs(self) -> Iterator[tuple[FieldFacts, FieldFacts]]:
        values = (each for each in self.contrast.differences if each.kind == "value")
        names = [(name, name) for name in self.fields]
        for pair in (*names, *((each.here.removeprefix("this."), each.there.removeprefix("this.")) for each in values)):
            own, other = self.here.fields.get(pair[0]), self.there.fields.get(pair[1])
            if own and other and own.target and other.target and own.target is not other.target:
                yield own.target, other.target

    def _type_difference(
        self, written: str, own: FieldFacts | MethodFacts, other_written: str, other: FieldFacts | MethodFacts
    ) -> Iterator[Difference]:
        if not is_same_but_for_raw(unqualified(written), unqualified(other_written)):
            yield Difference("type", on_one_line(written), on_one_line(other_written))
            return
        names = self.project.names
        for name, other_name in zip(names_in(written), names_in(other_written), strict=False):
            yield from self._other_meaning(names.type(name, own.place), names.type(other_name, other.place))

    def _other_locals(self) -> Iterator[Difference]:
        """One parameter stands for two locals only if they have one type."""
        own, other = self.here.facts, self.there.facts
        for each in (each for each in self.contrast.differences if each.kind == "value"):
            written, other_written = self.here.locals.get(each.here), self.there.locals.get(each.there)
            if own and other and written and other_written and not is_plain_type(written):
                yield from self._type_difference(written, own, other_written, other)

    def _other_signature(self) -> Iterator[Difference]:
        """The types of the result and of what comes in, which the bodies do not show."""
        own, other = self.here.facts, self.there.facts
        if own is None or other is None:
            return
        if not self.here.span:
            yield from self._type_difference(own.return_type, own, other.return_type, other)
        coming_in = self.there.flow.takes if self.there.span else [parameter.name for parameter in other.parameters]
        for name in coming_in:
            written, other_written = (
                self.here.locals.get(self.contrast.names.get(name, "")),
                self.there.locals.get(name),
            )
            if written and other_written and self.shares(self.contrast.names[name]):
                yield from self._type_difference(written, own, other_written, other)


def pair_of(project: Project, method: Method, match: Match) -> Pair | None:
    """None where a syntax error hides the class around either side."""
    owner, other_owner = project.files.type_at(method.place), project.files.type_at(match.method.place)
    if owner is None or other_owner is None:
        return None
    span, other_span = (match.block.span, match.block.match_span) if match.block else (None, None)
    return Pair(Side(project, method, owner, span), Side(project, match.method, other_owner, other_span))
