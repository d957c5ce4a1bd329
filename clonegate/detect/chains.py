"""Aligns two strings the way a paste leaves them: long equal runs, with few and short gaps between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Prefix

SEED = 16
STRIDE = 8  # between the seeds tried, so that every equal run of LEAST_ANCHOR holds one
LEAST_ANCHOR = SEED + STRIDE
MOST_SEED_PLACES = 6  # a seed that recurs more often belongs to a table
MOST_CHAINS = 4
RESUME = 7
LONGEST_GAP = 40  # tokens: a statement or two
LONGEST_SLIP = 4  # a gap so short is no statement but a changed operand, such as `list.size()` for `count`
MOST_GAPS = 2  # in a chain, apart from slips; with more, unrelated code lines up
PIECE = 256  # compared at once
MOST_RESUMPTIONS = 5  # on each side of the anchor


class Run(NamedTuple):
    start: int
    match_start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size

    @property
    def match_end(self) -> int:
        return self.match_start + self.size


class _Step(NamedTuple):
    run: Run
    is_gap: bool


def chains(text: str, match_text: str) -> Iterator[list[Run]]:
    """The longest equal runs, each joined with the runs that resume on either side of it. The cost is near linear."""
    return _chains_from(_anchors(text, match_text), text, match_text)


def repeats(text: str, least_distance: int) -> Iterator[list[Run]]:
    """The chains of a string with an earlier part of itself, cut so that the two parts do not overlap."""
    pieces = range(0, len(text) - least_distance - SEED, STRIDE)
    if all(text.find(text[at : at + SEED], at + least_distance) < 0 for at in pieces):  # most end here, and quickly
        return
    anchors = (run for run in _anchors(text, text) if run.start - run.match_start >= least_distance)
    for chain in _chains_from(anchors, text, text):
        cut = (run._replace(size=min(run.size, chain[0].start - run.match_start)) for run in chain)
        if kept := [run for run in cut if run.size > 0]:
            yield kept


def _chains_from(anchors: Iterable[Run], text: str, match_text: str) -> Iterator[list[Run]]:
    taken: list[range] = []
    for anchor in sorted(anchors, key=lambda run: (-run.size, run)):
        if len(taken) == MOST_CHAINS:
            return
        if not any(anchor.start + anchor.size // 2 in covered for covered in taken):
            chain = _extended(text, match_text, anchor)
            taken.append(range(chain[0].start, chain[-1].end))
            yield chain


@lru_cache(maxsize=64)
def _seed_places(text: str) -> dict[str, list[int]]:
    places = defaultdict(list)
    for at in range(len(text) - SEED + 1):
        places[text[at : at + SEED]].append(at)
    return places


def _anchors(text: str, match_text: str) -> Iterator[Run]:
    places, backwards = _seed_places(text), (text[::-1], match_text[::-1])
    ends: dict[int, int] = {}  # of the last run on each diagonal
    for match_at in range(0, len(match_text) - SEED + 1, STRIDE):
        starts = places.get(match_text[match_at : match_at + SEED], ())
        for at in starts if len(starts) <= MOST_SEED_PLACES else ():
            if at >= ends.get(at - match_at, 0):
                back = _equal_length(*backwards, len(text) - at, len(match_text) - match_at)
                run = Run(at - back, match_at - back, back + _equal_length(text, match_text, at, match_at))
                ends[at - match_at] = run.end
                if run.size >= LEAST_ANCHOR:
                    yield run


def _equal_length(text: str, match_text: str, start: int, match_start: int) -> int:
    size = 0
    while True:
        piece, other = (
            text[start + size : start + size + PIECE],
            match_text[match_start + size : match_start + size + PIECE],
        )
        if piece != other or len(piece) < PIECE:
            return size + Prefix.similarity(piece, other)
        size += PIECE


def _extended(text: str, match_text: str, anchor: Run) -> list[Run]:
    """The gaps allowed go to whichever side of the anchor they gain the most."""
    length, match_length = len(text), len(match_text)
    after = _resumptions(text, match_text, anchor.end, anchor.match_end)
    before = _resumptions(text[::-1], match_text[::-1], length - anchor.start, match_length - anchor.match_start)
    if not (before or after):
        return [anchor]
    choices = ((_within(before, gaps), _within(after, MOST_GAPS - gaps)) for gaps in range(MOST_GAPS + 1))
    left, right = max(choices, key=lambda sides: sum(run.size for side in sides for run in side))
    return [*(Run(length - run.end, match_length - run.match_end, run.size) for run in reversed(left)), anchor, *right]


def _within(steps: list[_Step], gaps: int) -> list[Run]:
    spent = accumulate(int(step.is_gap) for step in steps)
    return [step.run for step, count in zip(steps, spent, strict=True) if count <= gaps]


def _resumptions(text: str, match_text: str, at: int, match_at: int) -> list[_Step]:
    steps: list[_Step] = []
    while len(steps) < MOST_RESUMPTIONS and (run := _resumption(text, match_text, at, match_at)):
        steps.append(_Step(run, max(run.start - at, run.match_start - match_at) > LONGEST_SLIP))
        at, match_at = run.end, run.match_end
    return steps


def _resumption(text: str, match_text: str, at: int, match_at: int) -> Run | None:
    window = match_text[match_at : match_at + LONGEST_GAP + RESUME]
    best, best_gain = None, 0.0
    ends: dict[int, int] = {}
    for start in range(at, min(at + LONGEST_GAP, len(text) - RESUME) + 1) if len(window) >= RESUME else ():
        if (skipped := window.find(text[start : start + RESUME])) >= 0 and start >= ends.get(start - skipped, 0):
            size = _equal_length(text, match_text, start, match_at + skipped)
            ends[start - skipped] = start + size
            # Masked code is so alike that a short run beyond a wide gap is chance.
            if (gain := size - RESUME + 1 - (start - at + skipped) / 2) > best_gain:
                best, best_gain = Run(start, match_at + skipped, size), gain
    return best
