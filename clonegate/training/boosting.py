"""Newton boosting of trees that split at random values.

Labels on which reviewers differ are noisy. Trees that seek the best value for each split learn that noise, and do
worse on projects that were left out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from clonegate.model.bundle import CLASSES
from clonegate.ragged import Array
from clonegate.training.fit_forest import Tree

DAMPING = 0.02  # keeps a confidently wrong row from deciding a split alone
TAIL = 0.95  # above this quantile a feature is not split, or the few huge methods would draw most of the random values


class Schedule(NamedTuple):
    trees: int
    depth: int
    rate: float
    shrinkage: float = 5.0
    features: float = 0.15  # the share that each split tries
    rows: float = 0.3  # the share that a tree's splits are chosen on; the values of its leaves come from all
    smallest_leaf: int = 15


class Lesson(NamedTuple):
    """To tell one of CLASSES from the rest."""

    label: str
    rows: Array
    targets: Array  # how likely each row is to be of that class
    weights: Array
    log_odds: Array  # what is believed before the first tree


def boosted_trees(lesson: Lesson, schedule: Schedule, seed: int) -> Iterator[Tree]:
    random, output = np.random.RandomState(seed), np.eye(len(CLASSES))[CLASSES.index(lesson.label)]
    rows = lesson.rows.astype(np.float32, order="C")
    np.minimum(rows, np.maximum(np.quantile(rows, TAIL, axis=0), 1), out=rows)
    log_odds = lesson.log_odds.astype(np.float64)
    for _ in range(schedule.trees):
        votes = 1 / (1 + np.exp(-log_odds))
        slopes, curvatures = lesson.weights * (lesson.targets - votes), lesson.weights * votes * (1 - votes)
        splitter = _splitter(rows, slopes, curvatures + DAMPING * lesson.weights, schedule, random)
        tree, reached = splitter.tree_, splitter.apply(rows, check_input=False)
        slope, curvature = (np.bincount(reached, each, tree.node_count) for each in (slopes, curvatures))
        values = schedule.rate * slope / (curvature + schedule.shrinkage)
        log_odds += values[reached]
        yield Tree(tree.feature, tree.threshold, tree.children_right, np.outer(values, output))


def _splitter(
    rows: Array, slopes: Array, curvatures: Array, schedule: Schedule, random: np.random.RandomState
) -> ExtraTreeRegressor:
    """Fitted on a sample that favours the least settled rows, each weighted to stand for those left out."""
    unrest = np.abs(slopes) + curvatures
    chances = np.minimum(schedule.rows * unrest / unrest.mean(), 1)
    some = np.flatnonzero(random.random_sample(len(rows)) < chances)
    splitter = ExtraTreeRegressor(
        max_features=schedule.features,
        max_depth=schedule.depth,
        min_samples_leaf=schedule.smallest_leaf,
        random_state=random,
    )
    steps, weights = slopes[some] / curvatures[some], curvatures[some] / chances[some]
    return splitter.fit(rows[some], steps, sample_weight=weights, check_input=False)
