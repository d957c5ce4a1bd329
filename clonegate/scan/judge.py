"""Candidate pairs to links, asking the model only about pairs that the memo lacks."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from clonegate.detect.blocks import SharedBlock
from clonegate.detect.classify import Judgement, Pair, classify
from clonegate.detect.pipeline import Detector, align, threshold_of
from clonegate.gate.findings import pair_id
from clonegate.index.search import Candidates
from clonegate.ragged import Array, distinct
from clonegate.records.clones import CLONE_TYPES
from clonegate.records.methods import Lines, Method
from clonegate.records.scan import Link, Part
from clonegate.scan.memo import Memo, method_key, pair_keys

SCORE_STEPS = 1000  # scores have three decimals
# A row is a score and a type; for a block, also its first and last line on each side, counted from the method's.
NO_BLOCK = (0, 0, 0, 0, 0, 0)


@dataclass(frozen=True)
class Judge:
    detector: Detector
    memo: Memo

    def whole_links(self, found: Candidates) -> list[Link]:
        one, other = self._keys(found.queries), self._keys(found.matches)
        keys = pair_keys(np.minimum(one, other), np.maximum(one, other))
        firsts = np.sort(np.unique(_unordered(found), return_index=True)[1])  # a pair often comes from both sides
        found, keys = found.keep(firsts), keys[firsts]
        positions, rows = self.memo.wholes.get(keys, partial(self._classify_wholes, found))
        return self._links(found, positions, rows)

    def block_links(self, found: Candidates) -> list[Link]:
        keys = pair_keys(self._keys(found.queries), self._keys(found.matches))
        positions, rows = self.memo.blocks.get(keys, partial(self._classify_blocks, found))
        return self._links(found, positions, rows)

    @cached_property
    def _method_keys(self) -> Array:
        return np.zeros(len(self.detector.index), np.uint64)

    def _keys(self, numbers: Array) -> Array:
        unknown = distinct(numbers[self._method_keys[numbers] == 0])
        self._method_keys[unknown] = [method_key(self.detector.method(number)) for number in unknown.tolist()]
        return self._method_keys[numbers]

    def _pairs(self, found: Candidates, positions: Array) -> list[Pair]:
        method = self.detector.method
        numbers = zip(found.queries[positions].tolist(), found.matches[positions].tolist(), strict=True)
        return [(method(query), method(match)) for query, match in numbers]

    def _classify_wholes(self, found: Candidates, positions: Array) -> tuple[Array, Array]:
        judged = classify(self.detector.model, self._pairs(found, positions))
        return positions, np.array([_row(judgement) for judgement in judged], np.int32)

    def _classify_blocks(self, found: Candidates, positions: Array) -> tuple[Array, Array]:
        pairs = self._pairs(found, positions)
        aligned = align(pairs)
        # Most blocks are found from both sides.
        blocks = {_sides(shared): (shared.block, shared.match_block) for shares in aligned for shared in shares}
        judged = dict(zip(blocks, map(_row, classify(self.detector.model, list(blocks.values()))), strict=True))
        rows = [
            [(*judged[_sides(s)], *_span(s.block, one), *_span(s.match_block, other)) for s in shares] or [NO_BLOCK]
            for (one, other), shares in zip(pairs, aligned, strict=True)
        ]
        return np.repeat(positions, list(map(len, rows))), np.array([row for own in rows for row in own], np.int32)

    def _links(self, found: Candidates, positions: Array, rows: Array) -> list[Link]:
        passing = rows[:, 0] / SCORE_STEPS >= threshold_of(self.detector.model, self.detector.settings)
        pairs = self._pairs(found, positions[passing])
        return [
            Link(
                pair_id(one, other),
                _part(one, spans[:2]),
                _part(other, spans[2:]),
                CLONE_TYPES[kind],
                score / SCORE_STEPS,
            )
            for (one, other), (score, kind, *spans) in zip(pairs, rows[passing].tolist(), strict=True)
            if not one.overlaps(other)
        ]


def _unordered(found: Candidates) -> Array:
    return np.asarray(np.minimum(found.queries, found.matches) << 32 | np.maximum(found.queries, found.matches))


def _sides(shared: SharedBlock) -> frozenset[Method]:
    return frozenset((shared.block, shared.match_block))


def _row(judgement: Judgement) -> tuple[int, int]:
    return round(judgement.score * SCORE_STEPS), CLONE_TYPES.index(judgement.type)


def _span(block: Method, method: Method) -> tuple[int, int]:
    return block.start_line - method.start_line, block.end_line - method.start_line


def _part(method: Method, span: list[int]) -> Part:
    return Part(method, Lines(*(method.start_line + line for line in span)) if span else None)
