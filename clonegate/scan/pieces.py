"""Of the statements that a copy shares with its match, the pieces that a helper could take over."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from clonegate.java.templates import Local, Step, locals_of
from clonegate.records.parts import Part

MOST_VALUES = 4  # that a reviewer would let a helper take; a statement with a further one stays where it is
LEAST_STEPS = 3  # fewer, among code that differs, are boilerplate that nobody would extract
MOST_RESULTS = 1  # locals that a helper can hand back
MOST_LAMBDA_PARAMETERS = 2  # as far as the standard functional interfaces go

Shape = tuple[str, ...]
Run = Sequence[Step]


class Piece(NamedTuple):
    shape: Shape  # the same in every copy that one helper serves
    lines: list[int]  # that go; the first of each run stays, as the call


def pieces_of(part: Part, steps: Run, others: Run) -> Iterator[Piece]:
    runs, variables = list(_shared_runs(steps, others)), locals_of(part)
    is_all = len(runs) == 1 and len(runs[0]) == len(steps)
    if (is_all and _results(runs[0], variables) <= MOST_RESULTS) or _surround_a_lambda(runs, steps, variables):
        helpers = [runs]
    else:
        stretches = (stretch for run in runs for stretch in _closed_stretches(run))
        helpers = [[found] for stretch in stretches if (found := _with_one_result(stretch, variables))]
    for helper in helpers:
        taken = [step for run in helper for step in run]
        spans = {step.span for step in taken}
        staying = lines_of([step for step in steps if step.span not in spans])
        yield Piece(shape_of(taken), sorted({line for run in helper for line in lines_of(run)[1:]}.difference(staying)))


def shape_of(steps: Run) -> Shape:
    return tuple(step.shape for step in steps)


def lines_of(steps: Run) -> list[int]:
    return sorted({line for step in steps for line in step.lines})


def _shared_runs(steps: Run, others: Run) -> Iterator[Run]:
    values: set[tuple[str, str]] = set()
    for start, other_start, size in LCSseq.editops(shape_of(steps), shape_of(others)).as_matching_blocks():
        run: list[Step] = []
        for step, other in zip(steps[start : start + size], others[other_start:], strict=False):
            if len(more := values | _swaps(step, other)) <= MOST_VALUES:
                values = more
                run.append(step)
            elif run:
                yield run
                run = []
        if run:
            yield run


def _swaps(step: Step, other: Step) -> set[tuple[str, str]]:
    """Variables are not among them, since a helper takes those as parameters anyway."""
    slots = zip(step.slots, other.slots, strict=True)
    return {(a.text, b.text) for a, b in slots if a.text != b.text and not (a.is_variable and b.is_variable)}


def _surround_a_lambda(runs: Sequence[Run], steps: Run, variables: Sequence[Local]) -> bool:
    """Whether one helper could take two runs, and the gap between them as a lambda."""
    if len(runs) != 2:
        return False
    before, after = runs
    start, end = before[-1].span.end, after[0].span.start
    gap = [step for step in steps if start <= step.span.start < end]
    given = (local for local in variables if before[0].span.start <= local.declared < start)
    return (
        _weight([*before, *after]) >= max(LEAST_STEPS, _weight(gap))
        and _is_closed([*before, *gap, *after])
        and sum(any(start <= use < end for use in local.uses) for local in given) <= MOST_LAMBDA_PARAMETERS
        and all(_results(run, variables) <= MOST_RESULTS for run in (gap, [*before, *after]) if run)
    )


def _closed_stretches(run: Run) -> Iterator[Run]:
    """The run, cut at each brace whose other half lies outside it."""
    is_closed = [not step.depth_change for step in run]
    opened = []
    for at, step in enumerate(run):
        if step.depth_change > 0:
            opened.append(at)
        elif step.depth_change < 0 and opened:
            is_closed[opened.pop()] = is_closed[at] = True
    for is_kept, positions in groupby(range(len(run)), is_closed.__getitem__):
        if is_kept:
            yield [run[at] for at in positions]


def _with_one_result(stretch: Run, variables: Sequence[Local]) -> Run | None:
    """Its longest start or end that is worth a helper. The set-up of a query leaves too many locals behind."""
    cuts = [at for at, depth in enumerate(accumulate(step.depth_change for step in stretch), 1) if not depth]
    bounds = [*((0, cut) for cut in cuts), *((cut, len(stretch)) for cut in cuts[:-1])]
    runs = (stretch[start:end] for start, end in sorted(bounds, key=lambda bound: bound[0] - bound[1]))
    return next((run for run in runs if _weight(run) >= LEAST_STEPS and _results(run, variables) <= MOST_RESULTS), None)


def _results(run: Run, variables: Sequence[Local]) -> int:
    """How many of its locals the code after it uses."""
    start, end = run[0].span.start, run[-1].span.end
    return sum(start <= local.declared < end <= local.uses[-1] for local in variables if local.uses)


def _is_closed(run: Run) -> bool:
    return sum(map(len, _closed_stretches(run))) == len(run)


def _weight(run: Run) -> int:
    return sum(step.depth_change >= 0 for step in run)
