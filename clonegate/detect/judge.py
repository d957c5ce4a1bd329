"""The one place where a pair gets its score, type and block, and where the settings say whether it is reported."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Flag, auto
from typing import NamedTuple

import numpy as np

from clonegate.config import Settings
from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Evidence, Pairs, block_in, rating_in, scores_in
from clonegate.java.modifiers import is_private
from clonegate.model.bundle import Model
from clonegate.policy.budgets import are_apart
from clonegate.records.methods import Method

ALIKE_THROUGHOUT = 0.75  # token similarity
IDIOM_TOKENS = 50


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

    @property
    def threshold(self) -> float:
        return threshold_of(self.evidence.model, self.settings)

    @property
    def sure_threshold(self) -> float:
        return sure_threshold_of(self.evidence.model, self.settings)

    def sure_only(self) -> "Judge":
        """The same judge, silent on doubtful pairs."""
        return self._replace(settings=replace(self.settings, threshold=self.sure_threshold))

    def clones(self, pairs: Pairs, seek: Seek = Seek.ANYTHING) -> dict[int, list[Clone]]:
        """By position in `pairs`, what is reported: the whole methods, or else their blocks, longest first."""
        found = (
            {at: [clone] for at, clone in self._wholes(pairs) if self._is_reported(clone)}
            if Seek.WHOLES in seek
            else {}
        )
        rest = np.delete(np.arange(len(pairs.firsts)), [at for at, [clone] in found.items() if clone.sure])
        blocks: dict[int, list[Clone]] = {}
        for direction, others in ((Seek.BLOCKS, pairs.keep(rest)), (Seek.TURNED_BLOCKS, pairs.keep(rest).turned())):
            for at, clone in self._blocks(others, self.threshold) if direction in seek else ():
                if self._is_reported(clone) and not _is_idiom(clone):
                    blocks.setdefault(int(rest[at]), []).append(clone if direction is Seek.BLOCKS else clone.turned())
        for at, clones in blocks.items():
            # A doubt never hides what is sure: neither whole methods a block, nor one block another.
            found[at] = [clone for clone in clones if clone.sure] or found.get(at, clones)
        return dict(sorted(found.items()))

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
        passing = np.flatnonzero(scores_in(rows) >= self.threshold)
        clones, loose = {}, []
        for at, pair, row in zip(passing.tolist(), pairs.keep(passing).listed(), rows[passing].tolist(), strict=True):
            if all(method.kind != "initializer" for method in pair):
                score, kind, similarity = rating_in(row)
                clones[at] = Clone(*pair, score, kind, sure=score >= self.sure_threshold)
                loose += [at] if kind in ("T3", "T4") and similarity < ALIKE_THROUGHOUT else []
        # Methods that owe their likeness to one pasted block are better shown, and advised on, as that block.
        for at, longest in self._longest_blocks(pairs.keep(np.array(loose, np.int64))).items():
            clones[loose[at]] = clones[loose[at]]._replace(type=longest.type, block=longest.block)
        yield from clones.items()

    def _longest_blocks(self, pairs: Pairs) -> dict[int, Clone]:
        """Sought from both sides, so that the order of a pair changes nothing."""
        found = [*self._blocks(pairs, 0), *((at, clone.turned()) for at, clone in self._blocks(pairs.turned(), 0))]
        return dict(sorted(found, key=lambda entry: _block_rank(entry[1])))

    def _blocks(self, pairs: Pairs, least: float) -> Iterator[tuple[int, Clone]]:
        positions, rows = self.evidence.of_blocks(pairs)
        passing = scores_in(rows) >= least
        positions, rows = positions[passing], rows[passing]
        for at, pair, row in zip(positions.tolist(), pairs.keep(positions).listed(), rows.tolist(), strict=True):
            score, kind, _ = rating_in(row)
            sure = score >= self.sure_threshold
            yield at, Clone(*pair, score, kind, block_in(row, pair), scored_whole=False, sure=sure)


def _block_rank(clone: Clone) -> tuple[int, bool, bool, int]:
    assert clone.block is not None
    block = clone.block
    is_body = block.whole_match or block.whole_method
    return block.span.size + block.match_span.size, is_body, block.whole_match, -int(clone.type[1])


def _is_idiom(clone: Clone) -> bool:
    """A few statements are worth reporting only because the match could be called in their place."""
    is_out_of_reach = clone.match.path != clone.method.path and is_private(clone.match)
    return is_out_of_reach and clone.spans[0].size < IDIOM_TOKENS
