"""Search, screen, classify: the clones of some methods among all the methods of a tree."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from clonegate.config import Settings
from clonegate.detect.blocks import SharedBlock, shared_blocks
from clonegate.detect.classify import Pair, cached_profile, classify, type_of
from clonegate.detect.screen import screen
from clonegate.index.search import Candidates, search, search_fingerprints
from clonegate.index.tree import Index
from clonegate.model.bundle import Model
from clonegate.parallel import batches_of, map_batches
from clonegate.ragged import Array
from clonegate.records.clones import CloneType
from clonegate.records.methods import Method, places_of

ALIGNMENTS_IN_A_BATCH = 500
ALIKE_THROUGHOUT = 0.75  # token similarity


class Clone(NamedTuple):
    method: Method
    match: Method
    score: float
    type: CloneType
    shared: SharedBlock | None = None  # where only a block is alike


def threshold_of(model: Model, settings: Settings) -> float:
    return settings.threshold or model.threshold


@dataclass(frozen=True)
class Detector:
    index: Index
    model: Model
    settings: Settings
    hidden: Sequence[int] = ()  # methods that are never whole matches

    @cached_property
    def method(self) -> Callable[[int], Method]:
        return lru_cache(maxsize=None)(self.index.method)

    def whole_candidates(self, queries: Array) -> Candidates:
        large = self.index.column("token_counts", queries) >= self.settings.min_tokens
        queries = queries[large & ~self.index.column("is_initializer", queries)]
        return search(self.index, queries, self.settings.min_tokens, partial(screen, self.index), self.hidden)

    def block_candidates(self, queries: Array) -> Candidates:
        queries = queries[self.index.column("token_counts", queries) >= self.settings.min_tokens]
        return search_fingerprints(self.index, queries, self.settings.min_tokens)

    def whole_pairs(self, queries: Array) -> list[Pair]:
        """The pairs worth classifying as whole methods, each once."""
        pairs = self._pairs(self.whole_candidates(queries))
        return list({places_of(*pair): pair for pair in reversed(pairs)}.values())[::-1]

    def whole_clones(self, queries: Array) -> list[Clone]:
        pairs = self.whole_pairs(queries)
        judged = zip(pairs, classify(self.model, pairs), strict=True)
        return self._passing(Clone(*pair, score, kind) for pair, (score, kind) in judged)

    def block_pairs(self, queries: Array, known: Iterable[Clone]) -> list[tuple[Pair, SharedBlock]]:
        """The blocks worth classifying, leaving out pairs that are known as whole clones."""
        taken = {places_of(clone.method, clone.match) for clone in known}
        pairs = [pair for pair in self._pairs(self.block_candidates(queries)) if places_of(*pair) not in taken]
        return [(pair, shared) for pair, blocks in zip(pairs, align(pairs), strict=True) for shared in blocks]

    def block_clones(self, queries: Array, known: Iterable[Clone]) -> list[Clone]:
        """A pair of methods can come more than once: from each side, and with several blocks."""
        found = self.block_pairs(queries, known)
        judged = classify(self.model, [(shared.block, shared.match_block) for _, shared in found])
        return self._passing(
            Clone(*pair, score, kind, shared) for (pair, shared), (score, kind) in zip(found, judged, strict=True)
        )

    def _pairs(self, candidates: Candidates) -> list[Pair]:
        numbers = zip(candidates.queries.tolist(), candidates.matches.tolist(), strict=True)
        pairs = ((self.method(query), self.method(match)) for query, match in numbers)
        return [(method, match) for method, match in pairs if not method.overlaps(match)]

    def _passing(self, clones: Iterable[Clone]) -> list[Clone]:
        threshold = threshold_of(self.model, self.settings)
        return [clone for clone in clones if clone.score >= threshold]


def narrowed(clone: Clone) -> Clone:
    """Whole methods that owe their likeness to one pasted block are better shown, and advised on, as that block."""
    sides = map(cached_profile, (clone.method, clone.match))
    if clone.type in ("T1", "T2") or type_of(*sides)[1] >= ALIKE_THROUGHOUT:
        return clone
    for shared in shared_blocks(clone.method, clone.match)[:1]:
        kind, _ = type_of(cached_profile(shared.block), cached_profile(shared.match_block))
        return clone._replace(type=kind, shared=shared)
    return clone


def align(pairs: Sequence[Pair]) -> list[list[SharedBlock]]:
    """The blocks that each pair shares."""
    batches = batches_of(pairs, ALIGNMENTS_IN_A_BATCH)
    return [blocks for batch in map_batches(_align, batches, "looking for pasted blocks") for blocks in batch]


def _align(pairs: Sequence[Pair]) -> list[list[SharedBlock]]:
    return [shared_blocks(*pair) for pair in pairs]
