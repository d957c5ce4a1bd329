"""Which statement of one list stands for which of another."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel, LCSseq

_LEAST_LIKENESS = 0.5  # of two statements, to be taken for one that was edited
_MOST_PAIRINGS = 2500
_likeness = Indel.normalized_similarity
Keys = list[tuple[str, ...]]  # the tokens of each statement


def paired(keys: Keys, other_keys: Keys) -> Iterator[tuple[int | None, int | None]]:
    """Positions, in order, with None for a statement that has no counterpart."""
    at = other_at = 0
    for start, other_start, size in LCSseq.editops(keys, other_keys).as_matching_blocks():
        yield from _paired_by_likeness(keys, range(at, start), other_keys, range(other_at, other_start))
        at, other_at = start + size, other_start + size
        yield from zip(range(start, at), range(other_start, other_at), strict=True)


def _paired_by_likeness(
    keys: Keys, own: range, other_keys: Keys, others: range
) -> Iterator[tuple[int | None, int | None]]:
    in_step = zip(own, others, strict=False)
    if len(own) == len(others) and all(
        _likeness(keys[at], other_keys[other]) >= _LEAST_LIKENESS or len(own) == 1 for at, other in in_step
    ):
        yield from zip(own, others, strict=True)
        return
    few = len(own) * len(others) <= _MOST_PAIRINGS
    next_other = others.start
    for at in own:
        rest = range(next_other, others.stop if few else next_other)
        likeness = {other: _likeness(keys[at], other_keys[other]) for other in rest}
        best = max(likeness, key=likeness.__getitem__, default=None)
        later = (_likeness(keys[n], other_keys[best]) for n in own if n > at and best is not None)
        if best is None or likeness[best] < max(_LEAST_LIKENESS, *later, 0):
            yield at, None
        else:
            yield from ((None, skipped) for skipped in range(next_other, best))
            yield at, best
            next_other = best + 1
    yield from ((None, skipped) for skipped in range(next_other, others.stop))
