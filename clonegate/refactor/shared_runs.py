"""Where two methods differ too much for one helper, a run of their statements may still make one."""

from collections.abc import Iterator
from itertools import count, islice

from rapidfuzz.distance import Indel

from clonegate.java.analysis import analysed
from clonegate.java.roles import Role
from clonegate.records.methods import Span
from clonegate.refactor.pairs import Pair
from clonegate.refactor.parameters import Parameters, parameters_for
from clonegate.refactor.sides import Side

LEAST_TOKENS, LEAST_SHARE = 28, 0.25  # of the smaller side
LEAST_SHARE_WITH_EXIT = 0.45  # a helper that must say when to return has to be worth it
LIKENESSES = (0.75, 1.0)  # of paired statements: edited ones make longer runs, and the same ones plainer helpers
MOST_TRIED, MOST_TRIMMED, MOST_STATEMENTS = 4, 3, 150
MOST_INPUTS, MOST_RESULTS = 6, 1
Run = tuple[Span, Span]
Statement = tuple[tuple[str, ...], Span]


def shared_run(pair: Pair) -> tuple[Pair, Parameters] | None:
    """The longest that a plain helper could hold: with few inputs, and one result or one early exit at most."""
    size = min(pair.here.part.token_count, pair.there.part.token_count)
    own, others = _statements(pair.here), _statements(pair.there)
    for likeness in LIKENESSES:
        runs = {run for run in _runs(own, others, likeness) if run[0].size >= max(LEAST_TOKENS, LEAST_SHARE * size)}
        longest = sorted(runs, key=lambda run: (-run[0].size, run))[: MOST_TRIED * MOST_TRIMMED**2]
        sides = ((_block(pair.here, span), _block(pair.there, other_span)) for span, other_span in longest)
        for here, there in islice((both for both in sides if all(_is_plain(side, size) for side in both)), MOST_TRIED):
            run = Pair(here, there)
            parameters = parameters_for(run) if len(run.results) <= MOST_RESULTS else None
            if parameters and (len(parameters.functions) <= 1 or parameters.may_be_rewordings):
                return run, parameters
    return None


def _block(side: Side, span: Span) -> Side:
    return Side(side.project, side.method, side.owner, span)


def _is_plain(side: Side, whole_size: int) -> bool:
    flow = side.flow
    if flow.exit and (flow.gives or side.part.token_count < LEAST_SHARE_WITH_EXIT * whole_size):
        return False
    return not flow.calls_constructor and len(flow.takes) <= MOST_INPUTS and len(flow.gives) <= MOST_RESULTS


def _runs(own: list[Statement], others: list[Statement], likeness: float) -> Iterator[Run]:
    """Of sibling statements that are alike one by one, each also less a few at either end."""
    alike = {
        (at, other_at)
        for at, (key, _) in enumerate(own)
        for other_at, (other_key, _) in enumerate(others)
        if key and Indel.normalized_similarity(key, other_key, score_cutoff=likeness)
    }
    for at, other_at in (start for start in alike if (start[0] - 1, start[1] - 1) not in alike):
        size = next(step for step in count() if (at + step, other_at + step) not in alike)
        for first in range(min(MOST_TRIMMED, size)):
            for last in range(max(size - MOST_TRIMMED, first), size):
                yield (
                    Span(own[at + first][1].start, own[at + last][1].end),
                    Span(others[other_at + first][1].start, others[other_at + last][1].end),
                )


def _statements(side: Side) -> list[Statement]:
    """Each with its tokens, masked. An empty entry ends every list of siblings."""
    analysis, within = analysed(side.method), side.extent
    masked = [
        "" if role >= Role.LOCAL or role is Role.CONSTANT else token
        for token, role in zip(analysis.tokens, analysis.scoped_roles, strict=True)
    ]
    found: list[Statement] = []
    for siblings in analysis.statements:
        inside = (span for span in siblings if within.start <= span.start and span.end <= within.end)
        found += ((tuple(token for token in masked[slice(*span)] if token != "final"), span) for span in inside)
        found.append(((), within))
    return found[:MOST_STATEMENTS]
