"""How many methods of a tree hold a term, though its segments also hold blobs of other trees."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from clonegate.index.segment import Segment
from clonegate.ragged import Array, locate


class Tally:
    """A mostly live segment is counted from its postings and corrected; a mostly dead one, blob by blob."""

    def __init__(self, copies_by_segment: Mapping[Segment, Array]) -> None:
        """For each slot of each segment, at how many paths its blob stands."""
        self._mostly_live: list[Segment] = []
        blobs: dict[int, list[Array]] = defaultdict(list)
        for segment, copies in copies_by_segment.items():
            if np.count_nonzero(copies) * 2 > len(copies):
                self._mostly_live.append(segment)
                copies = copies - 1
            slots = np.flatnonzero(copies)
            bounds = segment.terms.offsets[segment.arrays["first_rows"][np.stack([slots, slots + 1])]]
            for weight, start, end in zip(copies[slots].tolist(), *bounds.tolist(), strict=True):
                blobs[weight].append(segment.terms.values[start:end])
        # The terms of the blobs that the postings count wrongly, ascending, by what each of them adds to a count.
        self._corrections = {weight: np.concatenate(terms) for weight, terms in blobs.items()}
        for terms in self._corrections.values():
            terms.sort()

    def counts(self, terms: Array) -> Array:
        """`terms` must be distinct and ascend."""
        counts = np.zeros(len(terms), np.int64)
        for weight, held in self._corrections.items():
            counts += weight * (held.searchsorted(terms, "right") - held.searchsorted(terms))
        for segment in self._mostly_live:
            entries, offsets = locate(segment.arrays["vocabulary"], terms), segment.postings.offsets
            counts += np.where(entries < 0, 0, offsets[entries + 1] - offsets[entries])
        return counts
