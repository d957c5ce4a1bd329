"""What keeps two sides from being one helper, and the lines that it touches."""

from typing import NamedTuple

from clonegate.java.comparing.comparison import compared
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


def obstacles_of(pair: Pair) -> Obstacles:
    words = pair.contrast.words
    used = {word.text for word in pair.contrast.shared}
    # A type that only stands in the signature or in a difference, or is primitive, is a difference like any other.
    blocking = (each for each in generics_of(pair) if each.way == "none" and not each.names.isdisjoint(used))
    generics = [each for each in blocking if not any(map(is_plain_type, each.type[:2]))]
    state = []
    if not pair.is_one_class:
        needs = needs_of([pair], None)
        state = [*needs.assigned, *["this"] * needs.this]
    names = {name for each in generics for name in each.names}.union(state)
    comparison = compared(pair.here.method, pair.there.method, (pair.here.extent, pair.there.extent))
    tied = {
        word for word in words if word.text in names and (word.variable is not None or word in pair.contrast.shared)
    }
    steps = [each for each in pair.differences if each.kind != "value"]
    step_lines = (
        {line for each in steps for first, last in each.lines for line in range(first, last + 1)},
        {line for each in steps for first, last in each.lines_there for line in range(first, last + 1)},
    )
    types = list({each.type.key: each.type for each in generics}.values())
    return Obstacles(types, state, comparison.lines_with(tied), step_lines)
