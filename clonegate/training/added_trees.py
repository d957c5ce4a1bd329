"""Fits the boosted forest further, on the shipped examples and a repository's own together.

Fitting from nothing would reshuffle every borderline finding each day, whatever the repository had to teach.
"""

from dataclasses import replace

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from clonegate.model.bundle import CLASSES
from clonegate.model.forest import Forest
from clonegate.progress import track
from clonegate.ragged import Array
from clonegate.training.examples import Table
from clonegate.training.fit_forest import Tree, forest_of
from clonegate.training.fit_model import weights_of
from clonegate.training.local_examples import DECISIONS, UNDISPUTED

# Chosen on the training projects, each with a forest that had not seen it.
TREES, DEPTH, RATE, SHRINKAGE = 40, 10, 0.15, 3.0
DECISION_WEIGHT = 3.0
COUNTERWEIGHT = 2.0  # the pull of all undisputed findings, against that of all decisions
ROWS_FOR_SPLITS = 2500  # the least settled ones; the values of the leaves come from all rows
CLONE = CLASSES.index("clone")


def added_trees(forest: Forest, shipped: Table, own: Table, seed: int) -> Forest:
    """Newton boosting of the log-odds of "clone" against the rest, since a decision says only "not a clone"."""
    rows = np.concatenate([shipped.rows, own.rows]).astype(np.float32)
    votes = np.clip(forest.predict(rows)[:, CLONE], 1e-7, 1 - 1e-7)
    weights = np.concatenate([weights_of(shipped), _own_weights(own, votes[len(shipped) :])])
    # The forest has already been fitted on the shipped labels; those rows now hold it to what it learned.
    targets = np.concatenate([votes[: len(shipped)], own.is_clone])
    odds = np.log(votes / (1 - votes))
    random = np.random.RandomState(seed)
    trees = []
    for _ in track(range(TREES), TREES, "refitting the forest"):
        votes = 1 / (1 + np.exp(-odds))
        tree, steps = _grow(rows, weights * (targets - votes), weights * votes * (1 - votes), weights, random)
        trees.append(tree)
        odds += steps
    return forest_of(trees, boosted=True)


def extended(forest: Forest, added: Forest, strength: float) -> Forest:
    """Both boosted forests as one, with the second one's say scaled by `strength`."""
    nodes, leaves = len(forest.features), len(forest.leaves)
    return replace(
        forest,
        roots=np.concatenate([forest.roots, added.roots + nodes]),
        features=np.concatenate([forest.features, added.features]),
        thresholds=np.concatenate([forest.thresholds, added.thresholds]),
        rights=np.concatenate(
            [forest.rights, np.where(added.features < 0, added.rights + leaves, added.rights + nodes)]
        ),
        leaves=np.concatenate([forest.leaves, added.leaves * np.float32(strength)]),
    )


def _own_weights(own: Table, votes: Array) -> Array:
    """Decisions only ever say no. Alone they would teach the forest to report less of everything."""
    decided, undisputed = own.sources == DECISIONS, own.sources == UNDISPUTED
    balance = COUNTERWEIGHT * votes[decided].sum() / max((1 - votes[undisputed]).sum(), 1e-9)
    return np.select([decided, undisputed], [DECISION_WEIGHT, DECISION_WEIGHT * min(balance, 1)], 1.0)


def _grow(
    rows: Array, slopes: Array, curvatures: Array, weights: Array, random: np.random.RandomState
) -> tuple[Tree, Array]:
    """One tree, and what it adds to each row's log-odds."""
    some = np.argsort(-(np.abs(slopes) + curvatures), kind="stable")[:ROWS_FOR_SPLITS]
    damped = curvatures[some] + 0.02 * weights[some]
    splitter = ExtraTreeRegressor(max_features=0.15, max_depth=DEPTH, min_samples_leaf=2, random_state=random)
    tree = splitter.fit(rows[some], slopes[some] / damped, sample_weight=damped).tree_
    reached = splitter.apply(rows, check_input=False)
    slope, curvature = (np.bincount(reached, each, tree.node_count) for each in (slopes, curvatures))
    values = RATE * slope / (curvature + SHRINKAGE)
    outputs = np.outer(values, np.eye(len(CLASSES))[CLONE])
    return Tree(tree.feature, tree.threshold, tree.children_right, outputs), values[reached]
