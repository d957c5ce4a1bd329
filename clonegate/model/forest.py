"""A fitted forest as plain arrays, run in numpy."""

from typing import NamedTuple

import numpy as np

from clonegate.ragged import Array

MOST_DEPTH = 64
ROWS_AT_ONCE = 64  # so that the walk stays in the processor's cache


class Forest(NamedTuple):
    """Nodes of all trees in one numbering. A split sends `row[feature] <= threshold` to the next node."""

    roots: Array
    features: Array  # -1 at a leaf
    thresholds: Array
    rights: Array  # at a split, the right child; at a leaf, its row in `leaves`
    leaves: Array  # shaped (leaves, outputs)
    boosted: Array  # one flag: whether leaves are log-odds to be summed, rather than shares to be averaged

    def predict(self, rows: Array) -> Array:
        """Class probabilities, shaped (rows, outputs)."""
        blocks = [self._predict(rows[at : at + ROWS_AT_ONCE]) for at in range(0, len(rows), ROWS_AT_ONCE)]
        return np.concatenate([np.zeros((0, self.leaves.shape[1])), *blocks])

    def _predict(self, rows: Array) -> Array:
        values, row_starts = rows.astype(np.float32).ravel(), np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.tile(self.roots.astype(np.intp), (len(rows), 1))
        for _ in range(MOST_DEPTH):  # bounded, so that no model can make a check hang
            features = self.features.take(nodes)
            if not (at_split := features >= 0).any():
                break
            goes_right = values.take(row_starts + features) > self.thresholds.take(nodes)
            nodes += at_split * (1 + goes_right * (self.rights.take(nodes) - nodes - 1))  # a leaf stays
        reached = self.leaves.take(np.where(self.features.take(nodes) < 0, self.rights.take(nodes), 0), axis=0)
        sums = np.einsum("rto->ro", reached, dtype=np.float64)
        if self.boosted[0]:  # the first output is log-odds against all the others, which share out the rest
            sums[:, 0] += np.logaddexp.reduce(sums[:, 1:], axis=1)
        votes = np.exp(sums - sums.max(axis=1, keepdims=True)) if self.boosted[0] else sums
        shares: Array = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-12)
        return shares

    def is_sound(self, feature_count: int, class_count: int) -> bool:
        """Whether every walk stays inside the arrays and moves forward."""
        size = len(self.features)
        numbers = (self.roots, self.features, self.rights)
        if not (
            all(array.ndim == 1 and array.dtype.kind == "i" and len(array) for array in numbers)
            and self.rights.shape == self.thresholds.shape == (size,)
            and self.leaves.ndim == 2
            and self.leaves.size
            and self.leaves.shape[1] == class_count
            and self.boosted.shape == (1,)
        ):
            return False
        forward = (self.rights > np.arange(size, dtype=np.int32)) & (self.rights < size)
        return bool(
            0 <= self.roots.min() <= self.roots.max() < size
            and self.features.max() < feature_count
            and np.where(self.features < 0, (self.rights >= 0) & (self.rights < len(self.leaves)), forward).all()
            and np.isfinite(self.leaves).all()
        )
