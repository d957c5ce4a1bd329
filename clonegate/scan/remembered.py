"""The model's evidence with the memo around it, so that a scan asks only about pairs that it has not seen."""

import numpy as np

from clonegate.detect.evidence import BLOCK_COLUMNS, RATING_COLUMNS, Evidence, Pairs
from clonegate.model.bundle import Model
from clonegate.ragged import Array, distinct
from clonegate.scan.memo import Memo, method_key, pair_keys

NO_BLOCK = -1  # fills the row that remembers a pair with no shared block


class RememberedEvidence(Evidence):
    """For the methods of one index."""

    def __init__(self, model: Model, memo: Memo, method_count: int) -> None:
        super().__init__(model)
        self._memo, self._fresh = memo, Evidence(model)
        self._method_keys = np.zeros(method_count, np.uint64)

    def of_wholes(self, pairs: Pairs) -> Array:
        one, other = self._keys(pairs)
        keys = pair_keys(np.minimum(one, other), np.maximum(one, other))
        _, rows = self._memo.wholes.get(keys, lambda missing: (missing, self._fresh.of_wholes(pairs.keep(missing))))
        return rows.reshape(-1, RATING_COLUMNS)

    def of_blocks(self, pairs: Pairs) -> tuple[Array, Array]:
        def compute(missing: Array) -> tuple[Array, Array]:
            found, rows = self._fresh.of_blocks(pairs.keep(missing))
            without = np.delete(missing, found)
            fillers = np.full((len(without), BLOCK_COLUMNS), NO_BLOCK, np.int32)
            return np.concatenate([missing[found], without]), np.concatenate([rows, fillers])

        one, other = self._keys(pairs)
        # Two equal methods of one file have one key, but a method with itself is another question.
        positions, rows = self._memo.blocks.get(pair_keys(one, other * (pairs.firsts != pairs.seconds)), compute)
        is_block = rows[:, 0] != NO_BLOCK
        return positions[is_block], rows[is_block].reshape(-1, BLOCK_COLUMNS)

    def _keys(self, pairs: Pairs) -> tuple[Array, Array]:
        numbers = np.concatenate([pairs.firsts, pairs.seconds])
        unknown = distinct(numbers[self._method_keys[numbers] == 0])
        self._method_keys[unknown] = [method_key(pairs.method(number)) for number in unknown.tolist()]
        return self._method_keys[pairs.firsts], self._method_keys[pairs.seconds]
