"""Which segments are rewritten, so that the cache stays small and no one check pays for all of it."""

from collections.abc import Iterator, Mapping

import numpy as np

from clonegate.index.segment import BLOB_WEIGHT, Segment
from clonegate.ragged import Array

# About 120 MB on disk, or 1.5 million lines. Making a segment takes three times its size in memory.
FULL_WEIGHT = 8_000_000
MOST_SEGMENTS = 8  # of under half that
# Blobs of other branches and older commits are kept, newest first, up to this share of the tree's own weight.
SPARE_SHARE = 0.2
LEAST_SPARE_WEIGHT = 400_000


def thinned(live: Mapping[Segment, Array]) -> Iterator[tuple[Segment, Array]]:
    """The segments to rewrite, each with the slots to keep. `live` marks the tree's blobs, oldest segment first."""
    weights = {segment: _blob_weights(segment) for segment in live}
    live_weight = sum(int(weights[segment][marks].sum()) for segment, marks in live.items())
    limit = max(int(live_weight * SPARE_SHARE), LEAST_SPARE_WEIGHT)
    if sum(segment.weight for segment in live) - live_weight <= limit:
        return
    allowance, dropped = limit // 2, {}
    for segment, marks in reversed(list(live.items())):
        newest_first = np.flatnonzero(~marks)[::-1]
        spent = np.cumsum(weights[segment][newest_first])
        dropped[segment] = newest_first[spent > allowance]
        allowance -= int(spent[-1]) if len(spent) else 0
    budget = FULL_WEIGHT
    for segment in sorted(live, key=lambda segment: -weights[segment][dropped[segment]].sum() / segment.weight):
        if len(dropped[segment]) and budget > 0:
            budget -= segment.weight
            yield segment, np.delete(np.arange(segment.blob_count), dropped[segment])


def smallest_run(segments: list[Segment]) -> list[Segment]:
    """The small segments, up to the first that outweighs them twice over: each blob is rewritten rarely."""
    run: list[Segment] = []
    for segment in sorted(segments, key=lambda segment: segment.weight):
        weight = sum(member.weight for member in run)
        are_few_left = len(segments) - len(run) <= MOST_SEGMENTS // 2
        if weight + segment.weight > FULL_WEIGHT or (are_few_left and segment.weight > 2 * weight):
            break
        run.append(segment)
    return run if len(run) > 1 else []


def _blob_weights(segment: Segment) -> Array:
    return np.diff(segment.terms.offsets[segment.arrays["first_rows"]]) + BLOB_WEIGHT
