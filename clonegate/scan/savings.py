"""Which lines a refactoring would remove from each member of a group, and which members differ only in values."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.modifiers import is_private, is_static
from clonegate.java.templates import is_local, steps_of
from clonegate.records.parts import Part
from clonegate.scan.pieces import Shape, lines_of, pieces_of, shape_of

NEW_HELPER_LINES = 3  # its signature, its closing brace, and the call left in the first member


class Member(NamedTuple):
    part: Part
    match: int  # the position of the member that it is linked to, which comes earlier
    is_rewrite: bool


class Saving(NamedTuple):
    family: int  # the position of the first member that is the same but for values
    lines: list[int]  # counting that of the signature as 0


def savings_of(members: Sequence[Member], has_helper: bool) -> list[Saving]:
    """The first member stays, and saves nothing. Each different piece that is shared needs a helper of its own."""
    steps = [steps_of(member.part) for member in members]
    firsts: dict[Shape, int] = {}
    families = [firsts.setdefault(shape_of(own), at) for at, own in enumerate(steps)]
    savings, owed = [Saving(0, [])], {shape_of(steps[0]): 0} if has_helper else {}
    for at, (part, match, is_rewrite) in enumerate(members[1:], 1):
        other = families[at] if families[at] != at else match
        lines = []
        if families[at] != at and _can_go(part, members[other].part):
            lines = sorted(set(analysed(part.method).lines))[1:]
        elif families[at] == at and is_rewrite:
            lines = lines_of(steps[at])[1 : len(lines_of(steps[other]))]
        else:
            for shape, removed in pieces_of(part, steps[at], steps[other]):
                debt = owed.get(shape, NEW_HELPER_LINES)
                owed[shape] = max(debt - len(removed), 0)
                lines += removed[debt:]
        savings.append(Saving(families[at], sorted(lines)))
    return savings


def _can_go(part: Part, first: Part) -> bool:
    """Its callers can turn to the first of its family, or it can inherit that. Any other stays, to make a call."""
    method, heading = part.method, (first.method.name, first.method.parameters)
    is_replaceable = is_private(method) or is_static(method) or (method.name, method.parameters) == heading
    return not part.block and is_replaceable and not values_of([part, first])


def values_of(parts: Sequence[Part]) -> list[tuple[str, ...]]:
    """For members of one family, a row each: the values in which they differ. A renamed local is none."""
    slots = [[slot for step in steps_of(part) for slot in step.slots] for part in parts]
    columns = {tuple(slot.text for slot in column): column for column in zip(*slots, strict=True)}
    uses = Counter(use for texts in columns for use in enumerate(texts))
    swaps = Counter(map(frozenset, columns))

    def is_renamed_local(texts: tuple[str, ...]) -> bool:
        is_one_to_one = all(uses[use] == 1 for use in enumerate(texts)) and swaps[frozenset(texts)] == 1
        return is_one_to_one and all(map(is_local, parts, columns[texts]))

    return list(zip(*(texts for texts in columns if len(set(texts)) > 1 and not is_renamed_local(texts)), strict=True))
