"""What keeps two sides from being one helper, and the lines that it touches."""

from typing import NamedTuple

from clonegate.java.comparing.contrast import lines_in
from clonegate.java.facts.type_names import is_plain_type
from clonegate.project.namesakes import UnlikeType
from clonegate.refactor.generics import generics_of
from clonegate.refactor.needs import needs_of
from clonegate.refactor.pairs import Pair

BothLines = tuple[set[int], set[int]]


class Obstacles(NamedTuple):
    types: list[UnlikeType]  # for which no type parameter will do
    state: list[str]  # the fields of its own class that the code sets, and `this`
    tied_lines: BothLines  # that use any of those
    step_lines: BothLines  # that differ in more than values

    @property
    def all_lines(self) -> BothLines:
        return self.tied_lines[0] | self.step_lines[0], self.tied_lines[1] | self.step_lines[1]


def state_of(pair: Pair) -> list[str]:
    needs = None if pair.is_one_class else needs_of([pair], None)
    return [*needs.assigned, *["this"] * needs.this] if needs else []


def obstacles_of(pair: Pair) -> Obstacles:
    words = pair.contrast.words
    used = {word.text for word in pair.contrast.shared}
    # A type that only stands in the signature or in a difference, or is primitive, is a difference like any other.
    blocking = (each for each in generics_of(pair) if each.way == "none" and not each.names.isdisjoint(used))
    generics = [each for each in blocking if not any(map(is_plain_type, each.type[:2]))]
    state = state_of(pair)
    names = {name for each in generics for name in each.names}.union(state)
    comparison = pair.comparison
    tied = {
        word for word in words if word.text in names and (word.variable is not None or word in pair.contrast.shared)
    }
    step_lines = lines_in(each for each in pair.differences if each.kind != "value")
    types = list({each.type.key: each.type for each in generics}.values())
    return Obstacles(types, state, comparison.lines_with(tied), step_lines)
