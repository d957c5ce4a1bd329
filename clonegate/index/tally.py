"""How many methods of a tree hold a term, though its segments also hold blobs of other trees."""

from collections.abc import Mapping

import numpy as np

from clonegate.index.segment import Segment
from clonegate.ragged import Array, Ragged, locate, offsets_of


class Tally:
    """A mostly live segment is counted from its postings and corrected; a mostly dead one, blob by blob."""

    def __init__(self, copies_by_segment: Mapping[Segment, Array]) -> None:
        """For each slot of each segment, at how many paths its blob stands."""
        self._mostly_live: list[Segment] = []
        blobs: list[Array] = []
        weights = [np.zeros(0, np.int64)]
        for segment, copies in copies_by_segment.items():
            if np.count_nonzero(copies) * 2 > len(copies):
                self._mostly_live.append(segment)
                copies = copies - 1
            slots = np.flatnonzero(copies)
            bounds = segment.terms.offsets[segment.arrays["first_rows"][np.stack([slots, slots + 1])]]
            blobs += (segment.terms.values[start:end] for start, end in bounds.T.tolist())
            weights.append(copies[slots])
        # The terms of each blob that the postings count wrongly, and what each of them adds to a count.
        self._blobs = Ragged(offsets_of(list(map(len, blobs))), np.concatenate([np.zeros(0, np.uint32), *blobs]))
        self._weights = np.concatenate(weights)

    def counts(self, terms: Array) -> Array:
        """`terms` must be distinct and ascend."""
        positions = maybe_among(terms, self._blobs.values)
        found = locate(terms, self._blobs.values[positions])
        owners = np.searchsorted(self._blobs.offsets, positions[found >= 0], "right") - 1
        counts: Array = np.bincount(found[found >= 0], self._weights[owners], len(terms)).astype(np.int64)
        for segment in self._mostly_live:
            entries, offsets = locate(segment.arrays["vocabulary"], terms), segment.postings.offsets
            counts += np.where(entries < 0, 0, offsets[entries + 1] - offsets[entries])
        return counts


def maybe_among(wanted: Array, held: Array) -> Array:
    """Positions in `held`. Most values are not wanted, and a table of low bits drops them faster than a search."""
    asked = np.zeros(1 << 16, bool)
    asked[wanted.astype(np.uint16)] = True
    return np.flatnonzero(asked[held.astype(np.uint16)])
