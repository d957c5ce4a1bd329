"""The pairs that a scan puts to the judge. They are remembered, so an unchanged tree is not searched again."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from clonegate.detect.pipeline import Detector, each_pair_once
from clonegate.detect.sifting import hopeful
from clonegate.index.search import Candidates
from clonegate.model.sieves import Sieves, sieves_for
from clonegate.ragged import Array
from clonegate.scan.memo import Memo


@dataclass(frozen=True)
class Shortlists:
    detector: Detector
    queries: Array  # the methods to search from; test code and production code never match each other
    memo: Memo

    def wholes(self) -> Candidates:
        """Each query's best first."""
        return self._remembered("wholes", self._wholes)

    def blocks(self) -> Candidates:
        return self._remembered("blocks", self._blocks)

    def _wholes(self) -> Candidates:
        found = self.detector.whole_candidates(self.queries)
        pairs, positions = each_pair_once(found)
        return found.keep(hopeful(self.detector, self._sieves.wholes, pairs)[positions]) if self._sieves else found

    def _blocks(self) -> Candidates:
        found = self.detector.block_candidates(self.queries)
        return found.keep(hopeful(self.detector, self._sieves.blocks, found)) if self._sieves else found

    @cached_property
    def _sieves(self) -> Sieves | None:
        return sieves_for(self.detector.model)

    def _remembered(self, kind: str, search: Callable[[], Candidates]) -> Candidates:
        def rows_of(missing: Array) -> tuple[Array, Array]:
            found = search()
            # A first row of zeros, so that finding nothing is remembered too.
            rows = np.pad(np.stack([found.queries, found.matches], axis=1), ((1, 0), (0, 0))).astype(np.int32)
            return np.repeat(missing, len(rows)), rows

        _, rows = self.memo.candidates.get(self._key(kind), rows_of)
        queries, matches = rows[1:].T.astype(np.int64)
        return Candidates(queries, matches, np.zeros(len(queries)))

    def _key(self, kind: str) -> Array:
        """A search sees the files in their order and which are tests, but not their paths."""
        index = self.detector.index
        arrays = (index.listing.keys, index.listing.in_tests, index.states, self.queries)
        asked = f"{kind} {len(index.listing)} {self.detector.settings.min_tokens} {self.detector.judge.threshold}"
        content = b"".join([asked.encode(), *(array.tobytes() for array in arrays)])
        return np.frombuffer(blake2b(content, digest_size=8).digest(), np.uint64)
