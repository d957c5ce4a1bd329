"""A fitted forest as plain arrays, run in numpy."""

from dataclasses import dataclass

import numpy as np

from clonegate.ragged import Array

MOST_DEPTH = 64
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Forest:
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
        values = rows.astype(np.float32).ravel()
        nodes = np.tile(self.roots.astype(np.int64), len(rows))
        row_starts = np.repeat(np.arange(len(rows)) * rows.shape[1], len(self.roots))
        walking = np.arange(len(nodes))
        for _ in range(MOST_DEPTH):  # bounded, so that no model can make a check hang
            walking = walking[self.features[nodes[walking]] >= 0]
            if not len(walking):
                break
            at = nodes[walking]
            goes_left = values[row_starts[walking] + self.features[at]] <= self.thresholds[at]
            nodes[walking] = np.where(goes_left, at + 1, self.rights[at])
        reached = self.leaves[np.where(self.features[nodes] < 0, self.rights[nodes], 0)].astype(np.float64)
        sums = reached.reshape(len(rows), len(self.roots), -1).sum(axis=1)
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
