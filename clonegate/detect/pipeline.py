"""Search, screen, judge: the clones of some methods among all the methods of a tree."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from clonegate.config import Settings
from clonegate.detect.blocks import BLOCK_TOKENS
from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Pairs
from clonegate.detect.judge import Judge, Seek
from clonegate.detect.screen import screen
from clonegate.index.search import Candidates, search, search_fingerprints, search_hosts
from clonegate.index.tree import Index
from clonegate.model.bundle import Model
from clonegate.ragged import Array, run_starts
from clonegate.records.methods import Method, places_of


class Detector:
    def __init__(self, index: Index, judge: Judge) -> None:
        self.index, self.judge = index, judge
        self.method: Callable[[int], Method] = lru_cache(maxsize=None)(index.method)

    @property
    def settings(self) -> Settings:
        return self.judge.settings

    @property
    def model(self) -> Model:
        return self.judge.evidence.model

    def whole_candidates(self, queries: Array, hidden: Sequence[int] = (), within: range | None = None) -> Candidates:
        """The last two limit the matches, as in `search`."""
        queries = queries[self.index.are_comparable(queries, self.settings.min_tokens)]
        return search(self.index, queries, self.settings.min_tokens, partial(screen, self.index), hidden, within)

    def block_candidates(self, queries: Array) -> Candidates:
        queries = queries[self.index.column("token_counts", queries) >= self.settings.min_tokens]
        # The index holds each of a method's fingerprints once, so it cannot tell which repeat a block of their own.
        long = queries[self.index.column("token_counts", queries) >= 2 * BLOCK_TOKENS]
        found = search_fingerprints(self.index, queries, self.settings.min_tokens)
        return Candidates.join([found, Candidates(long, long, np.zeros(len(long)))])

    def host_candidates(self, helpers: Array, hidden: Sequence[int]) -> Candidates:
        helpers = helpers[self.index.column("token_counts", helpers) >= self.judge.least_helper_tokens]
        return search_hosts(self.index, helpers, hidden) if len(helpers) else Candidates.join([])

    def whole_clones(self, found: Candidates) -> list[Clone]:
        return self._judged(each_pair_once(found)[0], Seek.WHOLES)

    def block_clones(self, found: Candidates, wholes: Iterable[Clone]) -> list[Clone]:
        """Of the pairs that are not sure among `wholes`. A pair can come from each side, and with several blocks."""
        if taken := {places_of(clone.method, clone.match) for clone in wholes if clone.sure}:
            pairs = Pairs(self.method, found.queries, found.matches).listed()
            found = found.keep(np.array([places_of(*pair) not in taken for pair in pairs], bool))
        return self._judged(found, Seek.BLOCKS)

    def inline_clones(self, found: Candidates) -> list[Clone]:
        return self.judge.inline_clones(Pairs(self.method, found.queries, found.matches, self.index.terms))

    def _judged(self, found: Candidates, seek: Seek) -> list[Clone]:
        by_pair = self.judge.clones(Pairs(self.method, found.queries, found.matches, self.index.terms), seek)
        return [clone for clones in by_pair.values() for clone in clones]


def each_pair_once(found: Candidates) -> tuple[Candidates, Array]:
    """A pair often comes from both sides. Its first stays, and each candidate gets the position of that."""
    unordered = np.minimum(found.queries, found.matches) << 32 | np.maximum(found.queries, found.matches)
    order = np.argsort(unordered, kind="stable")
    starts = run_starts(unordered[order])
    firsts = np.empty(len(order), np.int64)
    firsts[order] = order[starts][np.cumsum(starts) - 1]
    is_first = firsts == np.arange(len(order))
    return found.keep(is_first), (np.cumsum(is_first) - 1)[firsts]
