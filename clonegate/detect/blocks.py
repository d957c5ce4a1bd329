"""Runs of whole statements that two methods share, whatever their names and literals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from clonegate.java.statements import Span, cut_block, statement_lists
from clonegate.java.tokens import lex
from clonegate.model.profile import shape_of
from clonegate.records import Block, Lines, Method

BLOCK_TOKENS = 100
LEAST_BODY_TOKENS = 24  # the shortest run that is sure to share a fingerprint
SEED_TOKENS = 16
MOST_SEED_PLACES = 6  # a seed that recurs more often belongs to a table
MOST_GAPS = 4
LONGEST_GAP = 40  # tokens: a statement or two
RESUME_TOKENS = 7
MOST_CHAINS = 4
WHOLE_SHARE = 0.8  # a run that is this much of both methods is left to the comparison of whole methods


class SharedBlock(NamedTuple):
    block: Method
    match_block: Method
    whole_match: bool

    def reversed(self) -> "SharedBlock":
        return SharedBlock(self.match_block, self.block, False)

    def as_lines(self) -> Block:
        lines, match_lines = (Lines(side.start_line, side.end_line) for side in (self.block, self.match_block))
        return Block(lines, match_lines, self.whole_match)


class _Run(NamedTuple):
    start: int
    match_start: int
    size: int


def shared_blocks(method: Method, match: Method) -> list[SharedBlock]:
    """Longest first."""
    shape, match_shape = _shape(method.code), _shape(match.code)
    body_size = len(match_shape) - _body_start(match.code)
    least = min(BLOCK_TOKENS, max(body_size, LEAST_BODY_TOKENS)) * 0.7
    found = []
    for chain in _chains(shape, match_shape):
        if sum(run.size for run in chain) < least:
            continue
        span = _snap(method, [Span(run.start, run.start + run.size) for run in chain])
        match_span = _snap(match, [Span(run.match_start, run.match_start + run.size) for run in chain])
        if not (span and match_span):
            continue
        whole_match = _is_whole_body(match, match_span) and span.size >= WHOLE_SHARE * match_span.size
        if whole_match and _is_whole_body(method, span):
            continue
        shares = (span.size / (len(shape) - _body_start(method.code)), match_span.size / body_size)
        enough = LEAST_BODY_TOKENS if whole_match else BLOCK_TOKENS
        if min(shares) < WHOLE_SHARE and max(span.size, match_span.size) >= enough:
            found.append(SharedBlock(cut_block(method, span), cut_block(match, match_span), whole_match))
    return sorted(found, key=lambda shared: -shared.block.token_count)


@lru_cache(maxsize=1024)
def _shape(code: str) -> str:
    return shape_of(lex(code))


@lru_cache(maxsize=1024)
def _body_start(code: str) -> int:
    return _shape(code).find(shape_of(["{"])) + 1


@lru_cache(maxsize=256)
def _statements(code: str) -> list[list[Span]]:
    return statement_lists(code)


@lru_cache(maxsize=16)
def _seed_places(shape: str) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at in range(len(shape) - SEED_TOKENS + 1):
        places[shape[at : at + SEED_TOKENS]].append(at)
    return places


def _chains(shape: str, match_shape: str) -> Iterator[list[_Run]]:
    """The longest equal runs, each joined with the runs that resume after short gaps on either side of it."""
    taken: list[Span] = []
    for seed in sorted(_equal_runs(shape, match_shape), key=lambda run: (-run.size, run)):
        middle = seed.start + seed.size // 2
        if len(taken) == MOST_CHAINS:
            return
        if any(span.start <= middle < span.end for span in taken):
            continue
        after = _resumptions(shape, match_shape, seed.start + seed.size, seed.match_start + seed.size)
        backwards = _resumptions(
            shape[::-1], match_shape[::-1], len(shape) - seed.start, len(match_shape) - seed.match_start
        )
        before = [_Run(len(shape) - at - size, len(match_shape) - to - size, size) for at, to, size in backwards]
        chain = [*reversed(before), seed, *after]
        taken.append(Span(chain[0].start, chain[-1].start + chain[-1].size))
        yield chain


def _equal_runs(shape: str, match_shape: str) -> Iterator[_Run]:
    places = _seed_places(shape)
    for match_start in range(len(match_shape) - SEED_TOKENS + 1):
        starts = places.get(match_shape[match_start : match_start + SEED_TOKENS], ())
        for start in starts if len(starts) <= MOST_SEED_PLACES else ():
            if not (start and match_start and shape[start - 1] == match_shape[match_start - 1]):
                yield _Run(start, match_start, _equal_length(shape, match_shape, start, match_start))


def _equal_length(shape: str, match_shape: str, start: int, match_start: int) -> int:
    size = 0
    for step in (64, 8, 1):
        while len(piece := shape[start + size : start + size + step]) == step and match_shape.startswith(
            piece, match_start + size
        ):
            size += step
    return size


def _resumptions(shape: str, match_shape: str, at: int, match_at: int) -> Iterator[_Run]:
    for _ in range(MOST_GAPS):
        best, best_gain = None, 0.0
        for start in range(at, min(at + LONGEST_GAP, len(shape) - RESUME_TOKENS) + 1):
            piece = shape[start : start + RESUME_TOKENS]
            if (match_start := match_shape.find(piece, match_at, match_at + LONGEST_GAP + RESUME_TOKENS)) >= 0:
                run = _Run(start, match_start, _equal_length(shape, match_shape, start, match_start))
                # Masked code is so alike that a short run beyond a wide gap is chance.
                gain = run.size - RESUME_TOKENS + 1 - (start - at + match_start - match_at) / 2
                if gain > best_gain:
                    best, best_gain = run, gain
        if best is None:
            return
        yield best
        at, match_at = best.start + best.size, best.match_start + best.size


def _snap(method: Method, matched: Sequence[Span]) -> Span | None:
    """The run of sibling statements in which matched tokens most outnumber the others."""
    marks = [-1] * len(_shape(method.code))
    for span in matched:
        marks[span.start : span.end] = [1] * span.size
    totals = [0, *accumulate(marks)]
    best, best_gain = None, 0
    for siblings in _statements(method.code):
        start = 0
        for number, statement in enumerate(siblings):
            if number == 0 or totals[statement.start] <= totals[start]:
                start = statement.start
            if (gain := totals[statement.end] - totals[start]) > best_gain:
                best, best_gain = Span(start, statement.end), gain
    return best


def _is_whole_body(method: Method, span: Span) -> bool:
    """A final `return` may be missing, since a pasted body has to lose it."""
    body = _statements(method.code)[0]
    if not body or method.kind != "method" or span.start != body[0].start:
        return False
    last = body[-1]
    returns = _shape(method.code)[last.start] == shape_of(["return"])
    return span.end == last.end or (returns and span.end == last.start and last.size < span.size / 2)
