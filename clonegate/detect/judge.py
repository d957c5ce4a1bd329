"""The one place where a pair gets its score, type and block, and where the settings say whether it is reported."""

from collections.abc import Iterator
from enum import Flag, auto
from typing import NamedTuple

import numpy as np

from clonegate.config import Settings
from clonegate.detect.classify import Pair
from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Evidence, Pairs, block_in, rating_in, scores_in
from clonegate.detect.hints import LEAST_HELPER_TOKENS
from clonegate.detect.surroundings import Counts, discounted, lowered
from clonegate.java.idioms import are_plain
from clonegate.java.modifiers import is_private
from clonegate.model.bundle import Model
from clonegate.policy.budgets import are_apart
from clonegate.ragged import Array
from clonegate.records.methods import Method

ALIKE_THROUGHOUT = 0.75  # token similarity
IDIOM_TOKENS = 50
LEAST_EVERYDAY_SCORE = 0.5
SHORT_OF_SURE = 0.1  # how far below the sure level the score of a hint stays
PAIRS_AT_ONCE = 2000  # bounds the memory for their terms


class Seek(Flag):
    """What a search suspects of its pairs, so that the rest need not be worked out."""

    WHOLES = auto()
    BLOCKS = auto()  # of the first method, in the second
    TURNED_BLOCKS = auto()
    ANYTHING = WHOLES | BLOCKS | TURNED_BLOCKS


def threshold_of(model: Model, settings: Settings) -> float:
    return settings.threshold or model.threshold


def sure_threshold_of(model: Model, settings: Settings) -> float:
    """A threshold that a team has set is the only level: all that is reported counts."""
    return settings.threshold or model.sure_threshold


class Judge(NamedTuple):
    evidence: Evidence
    settings: Settings
    counts: Counts | None = None  # of the tree that the pairs stand in; without one, nothing is known to be common

    @property
    def threshold(self) -> float:
        return threshold_of(self.evidence.model, self.settings)

    @property
    def sure_threshold(self) -> float:
        return sure_threshold_of(self.evidence.model, self.settings)

    @property
    def least_helper_tokens(self) -> int:
        """A helper below the default `min-tokens` can still get a note, unless the team asked for less noise."""
        least = self.settings.min_tokens
        return least if self.settings.threshold or least > Settings().min_tokens else min(least, LEAST_HELPER_TOKENS)

    def sure_only(self) -> "Judge":
        """The same judge, silent on doubtful pairs."""
        return self._replace(settings=self.settings._replace(threshold=self.sure_threshold))

    def clones(self, pairs: Pairs, seek: Seek = Seek.ANYTHING) -> dict[int, list[Clone]]:
        """By position in `pairs`, what is reported: the whole methods, or else their blocks, longest first."""
        found = (
            {at: [clone] for at, clone in self._wholes(pairs) if self._is_reported(clone)}
            if Seek.WHOLES in seek
            else {}
        )
        rest = np.delete(np.arange(len(pairs.firsts)), [at for at, [clone] in found.items() if clone.sure])
        blocks: dict[int, list[Clone]] = {}
        for direction in seek & ~Seek.WHOLES:
            for at, clone in self._blocks(pairs.keep(rest), direction, self.threshold):
                if self._is_reported(clone):
                    blocks.setdefault(int(rest[at]), []).append(clone)
        for at, clones in blocks.items():
            # A doubt never hides what is sure: neither whole methods a block, nor one block another.
            found[at] = [clone for clone in clones if clone.sure] or found.get(at, clones)
        return dict(sorted(found.items()))

    def inline_clones(self, pairs: Pairs) -> list[Clone]:
        """Of the first methods that are helpers, those whose logic stands in their second. Asked only of new code."""
        found = self.evidence.of_inline(pairs)
        pairs = pairs.keep(np.array([each.at for each in found], np.int64))
        scores = np.array([each.rating.score for each in found])
        rated = {at: score for at, _, score in self._reaching(self.threshold, pairs, scores)}
        hinted = self._hinted(pairs, np.array([each.hint for each in found]))
        lenient = self._replace(settings=self.settings._replace(min_tokens=self.least_helper_tokens))
        clones = []
        for at, (each, pair) in enumerate(zip(found, pairs.listed(), strict=True)):
            score = max(0 if self.objection(*pair) else rated.get(at, 0), hinted.get(at, 0))
            clone = Clone(*pair, score, each.rating.type, each.block, False, score >= self.sure_threshold)
            clones += [clone] if score >= self.threshold and lenient._is_reported(clone) else []
        return clones

    def score(self, pair: Pair) -> float:
        """Of the whole methods, reported or not."""
        pairs = Pairs.of([pair])
        return next(self._reaching(0, pairs, scores_in(self.evidence.of_wholes(pairs))))[2]

    def objection(self, one: Method, other: Method) -> str | None:
        """Why the two are never reported, however alike they are."""
        if one.overlaps(other):
            return "they are the same method, or one encloses the other"
        if (size := min(one.token_count, other.token_count)) < self.settings.min_tokens:
            return f"one has {size} tokens, and `min-tokens` is {self.settings.min_tokens}"
        if are_apart(one.path, other.path, self.settings):
            return "`apart` lists their paths as copies on purpose"
        return None

    def _is_reported(self, clone: Clone) -> bool:
        is_repeat = clone.method == clone.match and not clone.scored_whole
        return clone.type in self.settings.types and (is_repeat or not self.objection(clone.method, clone.match))

    def _wholes(self, pairs: Pairs) -> Iterator[tuple[int, Clone]]:
        rows = self.evidence.of_wholes(pairs)
        clones, loose = {}, []
        for at, pair, score in self._reaching(self.threshold, pairs, scores_in(rows)):
            _, kind, similarity = rating_in(rows[at].tolist())
            is_faint = score < min(LEAST_EVERYDAY_SCORE, self.sure_threshold) and similarity < ALIKE_THROUGHOUT
            if all(method.kind != "initializer" for method in pair) and not (is_faint and _are_everyday(*pair)):
                clones[at] = Clone(*pair, score, kind, sure=score >= self.sure_threshold)
                loose += [at] if kind in ("T3", "T4") and similarity < ALIKE_THROUGHOUT else []
        # Methods that owe their likeness to one pasted block are better shown, and advised on, as that block.
        for at, longest in self._longest_blocks(pairs.keep(np.array(loose, np.int64))).items():
            clones[loose[at]] = clones[loose[at]]._replace(type=longest.type, block=longest.block)
        yield from clones.items()

    def _hinted(self, pairs: Pairs, log_odds: Array) -> dict[int, float]:
        """By position, the scores of the hints that make a note. A team with one level has no notes."""
        if self.settings.threshold:
            return {}
        scores = discounted(np.full(len(log_odds), self.threshold), -log_odds)
        scores = np.minimum(scores, max(self.sure_threshold - SHORT_OF_SURE, self.threshold)).round(3)
        # That an idiom is common is no reason to write it once more, so only a dispute lowers these.
        return {at: score for at, _, score in self._replace(counts=None)._reaching(self.threshold, pairs, scores)}

    def _reaching(self, least: float, pairs: Pairs, scores: Array) -> Iterator[tuple[int, Pair, float]]:
        """Each pair whose score reaches `least` even once its surroundings are weighed, with that score."""
        model, hopeful = self.evidence.model, np.flatnonzero(scores >= least)
        for start in range(0, len(hopeful), PAIRS_AT_ONCE):
            some = hopeful[start : start + PAIRS_AT_ONCE]
            final = scores[some]
            if self.counts or model.disputes.size:
                final = lowered(model, final, pairs.keep(some).shared_terms(), self.counts)
            some, final = some[final >= least], final[final >= least]
            yield from zip(some.tolist(), pairs.keep(some).listed(), final.tolist(), strict=True)

    def _longest_blocks(self, pairs: Pairs) -> dict[int, Clone]:
        """Sought from both sides, so that the order of a pair changes nothing."""
        found = [*self._blocks(pairs, Seek.BLOCKS, 0), *self._blocks(pairs, Seek.TURNED_BLOCKS, 0)]
        return dict(sorted(found, key=lambda entry: _block_rank(entry[1])))

    def _blocks(self, pairs: Pairs, direction: Seek, least: float) -> Iterator[tuple[int, Clone]]:
        """Each clone faces the way of its pair. With a `least` of 0, even idioms."""
        pairs = pairs.turned() if direction is Seek.TURNED_BLOCKS else pairs
        positions, rows = self.evidence.of_blocks(pairs)
        for number, pair, score in self._reaching(least, pairs.keep(positions), scores_in(rows)):
            at, row = int(positions[number]), rows[number].tolist()
            clone = Clone(*pair, score, rating_in(row).type, block_in(row, pair), False, score >= self.sure_threshold)
            if not least or not _is_idiom(clone):
                yield at, clone.turned() if direction is Seek.TURNED_BLOCKS else clone


def _block_rank(clone: Clone) -> tuple[int, bool, bool, int]:
    assert clone.block is not None
    block = clone.block
    is_body = block.whole_match or block.whole_method
    return block.span.size + block.match_span.size, is_body, block.whole_match, -int(clone.type[1])


def _are_everyday(one: Method, other: Method) -> bool:
    """The forest has seen far more true rewrites of such helpers than a repository holds, and overrates faint ones."""
    return one.parameters == other.parameters and are_plain(one.parameters)


def _is_idiom(clone: Clone) -> bool:
    """A few statements are worth reporting only because the match could be called in their place."""
    is_out_of_reach = clone.match.path != clone.method.path and is_private(clone.match)
    return is_out_of_reach and clone.spans[0].size < IDIOM_TOKENS
