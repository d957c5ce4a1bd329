"""The runs of statements that two sides share, of which one may make a plainer helper than their whole bodies."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.comparing.comparison import compared
from clonegate.java.variables import variables_of
from clonegate.records.methods import Span
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sides import Side

LEAST_TOKENS = 16
LEAST_LIKENESS = 0.55  # of the statements that begin and end a run
# In shared tokens, what a run loses by each statement that is edited, and by each gap of statements with no match.
EDIT_COST, GAP_COST = 6, 25
MOST_WEIGHED, MOST_TRIED, MOST_STATEMENTS = 16, 3, 150
MOST_INPUTS, MOST_RESULTS = 6, 1


class _Step(NamedTuple):
    """Two statements that are alike."""

    span: Span
    other_span: Span
    worth: int


def shared_runs(pair: Pair) -> Iterator[Pair]:
    """The most promising of those with few inputs, and one result or one early exit at most."""
    runs = sorted((run for steps in _alike_siblings(pair) for run in _runs(steps)), key=lambda run: -run.worth)
    last_uses = {variable: at for at, variable in enumerate(variables_of(analysed(pair.here.method))) if variable}

    def results(span: Span) -> int:
        return sum(span.start <= variable < span.end <= last for variable, last in last_uses.items())

    few_results = (run for run in runs if results(run.span) <= MOST_RESULTS)
    parts = (run for run in islice(few_results, MOST_WEIGHED) if run[:2] != (pair.here.extent, pair.there.extent))
    plain = (
        Pair(here, there)
        for run in parts
        if _is_plain(here := _block(pair.here, run.span)) and _is_plain(there := _block(pair.there, run.other_span))
    )
    return islice(plain, MOST_TRIED)


def _block(side: Side, span: Span) -> Side:
    return Side(side.project, side.method, side.owner, span)


def _is_plain(side: Side) -> bool:
    flow = side.flow
    few = len(flow.takes) <= MOST_INPUTS and len(flow.gives) + bool(flow.exit) <= MOST_RESULTS
    return few and not (flow.calls_constructor or flow.rethrows)


def _runs(steps: list[_Step]) -> Iterator[_Step]:
    gaps = [
        GAP_COST * (before.span.end < step.span.start or before.other_span.end < step.other_span.start)
        for before, step in zip([steps[0], *steps], steps, strict=False)
    ]
    totals = list(accumulate((step.worth - gap for step, gap in zip(steps, gaps, strict=True)), initial=0))
    for first, (span, other_span, _) in enumerate(steps):
        for last, step in enumerate(steps[first:], first):
            if (worth := totals[last + 1] - totals[first] + gaps[first]) >= LEAST_TOKENS:
                yield _Step(Span(span.start, step.span.end), Span(other_span.start, step.other_span.end), worth)


def _alike_siblings(pair: Pair) -> Iterator[list[_Step]]:
    """For each list of statements here and each there, those that the comparison aligns."""
    comparison = compared(pair.here.method, pair.there.method, (pair.here.extent, pair.there.extent))
    tokens = sorted({(word.token, other.token) for word, other in comparison.counterparts.items()})
    own, others = [at for at, _ in tokens], [at for _, at in tokens]
    other_lists = [[(span, _among(others, span)) for span in spans] for spans in _statements(pair.there)]
    for spans in _statements(pair.here):
        for other_list in other_lists:
            steps = []
            for span, aligned in ((span, _among(own, span)) for span in spans):
                for other_span, other_aligned in other_list:
                    shared = min(aligned.end, other_aligned.end) - max(aligned.start, other_aligned.start)
                    if 2 * shared >= LEAST_LIKENESS * (span.size + other_span.size):
                        apart = max(span.size, other_span.size) - shared
                        steps.append(_Step(span, other_span, shared - apart - EDIT_COST * (apart > 0)))
                        break
            if steps:
                yield steps


def _among(tokens: list[int], span: Span) -> Span:
    return Span(bisect_left(tokens, span.start), bisect_left(tokens, span.end))


def _statements(side: Side) -> Iterator[list[Span]]:
    room = MOST_STATEMENTS
    for siblings in analysed(side.method).statements:
        if inside := [span for span in siblings if side.extent.start <= span.start and span.end <= side.extent.end]:
            if room > 0:
                yield inside[:room]
            room -= len(inside)
