"""The runs of statements that two sides share, of which one may make a plainer helper than their whole bodies."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.variables import variables_of
from clonegate.project.sides import Side
from clonegate.records.methods import Span
from clonegate.refactor.pairs import Pair

LEAST_TOKENS = 16
LEAST_LIKENESS = 0.55  # of the statements that begin and end a run
# In shared tokens, what a run loses by each statement that is edited, and by each gap of statements with no match.
EDIT_COST, GAP_COST = 10, 25
MOST_WEIGHED, MOST_TRIED, MOST_STATEMENTS = 12, 2, 150
MOST_INPUTS, MOST_RESULTS = 6, 1


class _Step(NamedTuple):
    """Two statements that are alike."""

    span: Span
    other_span: Span
    worth: int


def shared_runs(pair: Pair, least: int, avoided: tuple[set[int], set[int]] | None = None) -> Iterator[Pair]:
    """The most promising with `least` tokens in common, few inputs, and one result or one early exit at most.

    With `avoided`, only those that have no gap and none of these lines.
    """
    lists = _alike_siblings(pair) if avoided is None else _unbroken(pair, avoided)
    runs = sorted(
        (run for steps in lists for run in _runs(steps) if run.span.size >= least), key=lambda run: -run.worth
    )
    if not runs:
        return iter(())
    results, other_results = _result_counter(pair.here), _result_counter(pair.there)
    few_results = (run for run in runs if max(results(run.span), other_results(run.other_span)) <= MOST_RESULTS)
    parts = (run for run in islice(few_results, MOST_WEIGHED) if run[:2] != (pair.here.extent, pair.there.extent))
    plain = (
        Pair(here, there)
        for run in parts
        if _is_plain(here := pair.here.cut_to(run.span)) and _is_plain(there := pair.there.cut_to(run.other_span))
    )
    return islice(plain, MOST_TRIED)


def _result_counter(side: Side) -> Callable[[Span], int]:
    """Of the locals that a span declares and later code uses. It is much quicker than a block's whole flow."""
    last_uses = {variable: at for at, variable in enumerate(variables_of(analysed(side.method))) if variable}
    return lambda span: sum(span.start <= variable < span.end <= last for variable, last in last_uses.items())


def _is_plain(side: Side) -> bool:
    flow = side.flow
    few = len(flow.takes) <= MOST_INPUTS and len(flow.gives) + bool(flow.exits) <= MOST_RESULTS
    return few and not (flow.calls_constructor or flow.rethrows) and (flow.has_plain_exit or not flow.exits)


def _unbroken(pair: Pair, avoided: tuple[set[int], set[int]]) -> Iterator[list[_Step]]:
    def is_free(side: Side, span: Span, lines: set[int]) -> bool:
        offsets = analysed(side.method).lines
        first, last = (side.method.code_line + offsets[at] for at in (span.start, span.end - 1))
        return lines.isdisjoint(range(first, last + 1))

    for steps in _alike_siblings(pair):
        run: list[_Step] = []
        for step in steps:
            if is_free(pair.here, step.span, avoided[0]) and is_free(pair.there, step.other_span, avoided[1]):
                if run and (run[-1].span.end, run[-1].other_span.end) != (step.span.start, step.other_span.start):
                    yield run
                    run = []
                run.append(step)
        yield from [run] if run else []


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
    comparison = pair.comparison
    tokens = sorted({(word.token, other.token) for word, other in comparison.counterparts.items()})
    own, others = [at for at, _ in tokens], [at for _, at in tokens]
    other_lists = [[(span, _among(others, span)) for span in spans] for spans in _statements(pair.there)]
    for spans in _statements(pair.here):
        own_list = [(span, aligned) for span in spans if (aligned := _among(own, span)).size]
        for other_list in other_lists:
            steps = []
            for span, aligned in own_list:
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
