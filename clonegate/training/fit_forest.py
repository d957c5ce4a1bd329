"""Fits forests with scikit-learn, and exports them as the arrays that `model.forest` runs."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from clonegate.model.forest import MOST_DEPTH, Forest
from clonegate.ragged import Array, offsets_of

CLASSIFIERS: dict[str, Callable[[int], Any]] = {
    "boosted": lambda seed: HistGradientBoostingClassifier(
        max_iter=220,
        learning_rate=0.07,
        max_depth=7,
        max_features=0.12,
        max_bins=63,
        l2_regularization=5,
        early_stopping=False,
        random_state=seed,
    ),
    "random-forest": lambda seed: RandomForestClassifier(
        100, min_samples_leaf=2, max_depth=MOST_DEPTH // 2, n_jobs=-1, random_state=seed
    ),
}


class Tree(NamedTuple):
    """Nodes in preorder, which is how scikit-learn lays them out."""

    features: Array  # negative at a leaf
    thresholds: Array
    rights: Array
    values: Array  # shaped (nodes, outputs)


def fit(classifier: str, rows: Array, labels: Array, weights: Array, seed: int) -> Any:
    return CLASSIFIERS[classifier](seed).fit(rows.astype(np.float32), labels, sample_weight=weights)


def export(estimator: Any) -> Forest:
    if isinstance(estimator, HistGradientBoostingClassifier):
        return forest_of(list(_boosted_trees(estimator)), boosted=True)
    return forest_of(list(_averaged_trees(estimator, np.eye(estimator.n_classes_))), boosted=False)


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


def _boosted_trees(booster: Any) -> Iterable[Tree]:
    """scikit-learn has no public view of these trees; a test holds the export to its predictions."""
    baseline = booster._baseline_prediction
    outputs = np.eye(len(booster.classes_))[-baseline.shape[1] :]  # two classes share one tree, for the second
    yield Tree(np.array([-1]), np.zeros(1), np.zeros(1, np.int64), baseline @ outputs)
    for predictors in booster._predictors:
        for output, predictor in zip(outputs, predictors, strict=True):
            nodes = predictor.nodes
            features = np.where(nodes["is_leaf"], -1, nodes["feature_idx"].astype(np.int64))
            yield Tree(
                features, nodes["num_threshold"], nodes["right"].astype(np.int64), np.outer(nodes["value"], output)
            )
