"""Grows a cascade of forests, the second half of gcForest, until another layer no longer helps."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

from clonegate.model.cascade import Cascade, Layer, with_votes
from clonegate.model.forest import MOST_DEPTH, Forest
from clonegate.ragged import Array
from clonegate.training.fit_forest import export_together

MOST_LAYERS = 8
SMALLEST_SPLIT = 11  # RioCC grows a tree until its leaves are pure or hold at most ten samples
LAYER = (False, False, True, True)  # which forests are completely random


@dataclass(frozen=True)
class Growth:
    trees: int = 60  # of one forest, shared among its folds
    folds: int = 3


def make_forest(completely_random: bool, trees: int, seed: int) -> Any:
    """A completely random tree splits on one feature, drawn at random, at a random value."""
    common = {"min_samples_split": SMALLEST_SPLIT, "max_depth": MOST_DEPTH, "n_jobs": -1, "random_state": seed}
    if completely_random:
        return ExtraTreesClassifier(trees, max_features=1, **common)
    return RandomForestClassifier(trees, **common)


def fit_cascade(rows: Array, labels: Array, weights: Array, growth: Growth, seed: int) -> Cascade:
    """Labels count from 0. A layer is kept only if it raises the accuracy on rows that its forests did not see."""
    random = np.random.default_rng(seed)
    folds = deal_folds(labels, growth.folds, random)
    layers: list[Layer] = []
    votes: tuple[Array, ...] = ()
    best = -1.0
    while len(layers) < MOST_LAYERS:
        widened = with_votes(rows, votes)
        fitted = [cross_fit(kind, widened, labels, weights, folds, growth.trees, random) for kind in LAYER]
        layer, votes = zip(*fitted, strict=True)
        accuracy = np.average(np.mean(votes, axis=0).argmax(axis=1) == labels, weights=weights)
        if accuracy <= best:
            break
        best = accuracy
        layers.append(layer)
    return Cascade(tuple(layers))


def deal_folds(labels: Array, count: int, random: np.random.Generator) -> Array:
    """Each row's fold, with every label spread evenly."""
    folds = np.empty(len(labels), np.int64)
    folds[np.lexsort((random.random(len(labels)), labels))] = np.arange(len(labels)) % count
    return folds


def cross_fit(
    completely_random: bool,
    rows: Array,
    labels: Array,
    weights: Array,
    folds: Array,
    trees: int,
    random: np.random.Generator,
) -> tuple[Forest, Array]:
    """A forest grown in parts, each without one fold, and each row's vote from the part that did not see it."""
    count, class_count = int(folds.max()) + 1, int(labels.max()) + 1
    parts, votes = [], np.zeros((len(rows), class_count), np.float32)
    for fold in range(count):
        held = folds == fold
        part = make_forest(completely_random, -(-trees // count), int(random.integers(2**31)))
        parts.append(part.fit(rows[~held], labels[~held], sample_weight=weights[~held]))
        part.n_jobs = 1  # threads add up their votes in no fixed order, which would change the next layer
        votes[np.ix_(held, part.classes_)] = part.predict_proba(rows[held])
    return export_together(parts, class_count), votes
