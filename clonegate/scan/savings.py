"""Which lines a refactoring would remove from each member of a group, and which members differ only in values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from clonegate.java.analysis import analysed
from clonegate.java.templates import Step, is_local, steps_of
from clonegate.records.parts import Part

MOST_VALUES = 4  # that a reviewer would let a helper take; a statement with a further one stays where it is
LEAST_STEPS = 3  # fewer, among code that differs, are boilerplate that nobody would extract
NEW_HELPER_LINES = 3  # its signature, its closing brace, and the call left in the first member


class Member(NamedTuple):
    part: Part
    match: int  # the position of the member that it is linked to, which comes earlier
    is_rewrite: bool


class Saving(NamedTuple):
    family: int  # the position of the first member that is the same but for values
    lines: list[int]  # counting that of the signature as 0


def savings_of(members: Sequence[Member], has_helper: bool) -> list[Saving]:
    """The first member stays, and saves nothing."""
    steps = [steps_of(member.part) for member in members]
    firsts: dict[tuple[str, ...], int] = {}
    families = [firsts.setdefault(tuple(step.shape for step in own), at) for at, own in enumerate(steps)]
    savings, owed = [Saving(0, [])], 0 if has_helper else NEW_HELPER_LINES
    for at, member in enumerate(members[1:], 1):
        other = families[at] if families[at] != at else member.match
        if families[at] != at and not member.part.block and not _swaps(steps[at], steps[other]):
            lines, owed = sorted(set(analysed(member.part.method).lines))[1:], 0  # the whole method can go
        elif families[at] == at and member.is_rewrite:
            lines, owed = _lines_of(steps[at])[1 : len(_lines_of(steps[other]))], 0
        else:
            lines = _shared_lines(steps[at], steps[other])
        savings.append(Saving(families[at], lines))
    for saving in reversed(savings):
        paid = min(owed, len(saving.lines))
        del saving.lines[:paid]
        owed -= paid
    return savings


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


def _swaps(steps: Sequence[Step], others: Sequence[Step]) -> set[tuple[str, str]]:
    """Variables are not among them, since a helper takes those as parameters anyway."""
    slots = (
        pair for step, other in zip(steps, others, strict=True) for pair in zip(step.slots, other.slots, strict=True)
    )
    return {(a.text, b.text) for a, b in slots if a.text != b.text and not (a.is_variable and b.is_variable)}


def _shared_lines(steps: Sequence[Step], others: Sequence[Step]) -> list[int]:
    """Each run of shared steps shrinks to a call. Around one gap, a helper can take the gap as a lambda."""
    runs = list(_shared_runs(steps, others))
    if len(runs) > 2 or (len(runs) == 2 and sum(map(_weight, runs)) < LEAST_STEPS):
        runs = [run for run in map(_balanced, runs) if _weight(run) >= LEAST_STEPS]
    shared = {id(step) for run in runs for step in run}
    staying = set(_lines_of([step for step in steps if id(step) not in shared]))
    return sorted({line for run in runs for line in _lines_of(run)[1:]} - staying)


def _shared_runs(steps: Sequence[Step], others: Sequence[Step]) -> Iterator[list[Step]]:
    values: set[tuple[str, str]] = set()
    shapes = ([step.shape for step in side] for side in (steps, others))
    for start, other_start, size in LCSseq.editops(*shapes).as_matching_blocks():
        run: list[Step] = []
        for step, other in zip(steps[start : start + size], others[other_start:], strict=False):
            if len(more := values | _swaps([step], [other])) <= MOST_VALUES:
                values = more
                run.append(step)
            elif run:
                yield run
                run = []
        if run:
            yield run


def _balanced(run: Sequence[Step]) -> list[Step]:
    """Without the braces whose other half lies outside the run."""
    kept: list[Step] = []
    opened: list[Step] = []
    for step in run:
        if step.depth_change > 0:
            opened.append(step)
        elif step.depth_change == 0:
            kept.append(step)
        elif opened:
            kept += (opened.pop(), step)
    return kept


def _weight(run: Sequence[Step]) -> int:
    return sum(step.depth_change >= 0 for step in run)


def _lines_of(steps: Sequence[Step]) -> list[int]:
    return sorted({line for step in steps for line in step.lines})
