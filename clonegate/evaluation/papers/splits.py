"""Which pairs are trained on, and which are tested."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clonegate.evaluation.papers.pairs import Pairs
from clonegate.ragged import Array
from clonegate.records.methods import Method
from clonegate.training.fit_cascade import deal_folds


class Round(NamedTuple):
    """Masks over the pairs."""

    trained: Array
    tested: Array


def rounds_of(split: str, pairs: Pairs, is_across: Array, methods: Sequence[Method], seed: int) -> list[Round]:
    """Pairs across clone groups are only tested, except in the hard split, where they replace the non-clones."""
    random = np.random.default_rng(seed)
    if split == "methods":
        # Identical methods count as one, or a tested method's copy could be trained on.
        digests, identities = np.unique(np.array([m.digest for m in methods], np.uint64), return_inverse=True)
        held = (random.permutation(len(digests)) % 3 == 0)[identities[pairs.sides]]
        return [Round(~held.any(axis=1) & ~is_across, held.all(axis=1))]
    _, kinds = np.unique(pairs.types, return_inverse=True)
    folds = deal_folds(3 * kinds + 2 * is_across + pairs.is_clone, 10 if split == "ten-fold" else 5, random)
    if split == "hard":
        used = pairs.is_clone | is_across
        return [Round(used & (folds != 0), used & (folds == 0))]
    return [Round((folds != fold) & ~is_across, folds == fold) for fold in range(10 if split == "ten-fold" else 1)]
