"""Exports scikit-learn's trees as the arrays that `model.forest` runs."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from clonegate.model.forest import Forest
from clonegate.ragged import Array, offsets_of


class Tree(NamedTuple):
    """Nodes in preorder, which is how scikit-learn lays them out."""

    features: Array  # negative at a leaf
    thresholds: Array
    rights: Array
    values: Array  # shaped (nodes, outputs)


def export_together(forests: Iterable[Any], class_count: int) -> Forest:
    """The trees of several forests as one. Each may have seen only some of the classes."""
    outputs = np.eye(class_count)
    trees = [tree for forest in forests for tree in _averaged_trees(forest, outputs[forest.classes_])]
    return forest_of(trees, boosted=False)


def forest_of(trees: list[Tree], *, boosted: bool) -> Forest:
    starts = offsets_of([len(tree.features) for tree in trees])
    features, thresholds, _, values = map(np.concatenate, zip(*trees, strict=True))
    rights = np.concatenate([tree.rights + start for tree, start in zip(trees, starts, strict=False)])
    is_leaf = features < 0
    rights[is_leaf] = np.arange(np.count_nonzero(is_leaf))
    # Rounded down: a 32-bit value is at most the 64-bit threshold exactly when it is at most this one.
    narrow = thresholds.astype(np.float32)
    narrow = np.where(narrow > thresholds, np.nextafter(narrow, np.float32(-np.inf)), narrow)
    return Forest(
        starts[:-1].astype(np.int32),
        np.maximum(features, -1).astype(np.int16),
        narrow,
        rights.astype(np.int32),
        values[is_leaf].astype(np.float32),
        np.array([boosted]),
    )


def _averaged_trees(forest: Any, outputs: Array) -> Iterable[Tree]:
    for tree in (estimator.tree_ for estimator in forest.estimators_):
        yield Tree(tree.feature, tree.threshold, tree.children_right, tree.value[:, 0] @ outputs)
