"""Fits the boosted forest further, on the shipped examples and a repository's own together.

Fitting from nothing would reshuffle every borderline finding each day, whatever the repository had to teach.
"""

import numpy as np

from clonegate.model.bundle import CLASSES
from clonegate.model.forest import Forest
from clonegate.progress import track
from clonegate.ragged import Array
from clonegate.training.boosting import Lesson, Schedule, boosted_trees
from clonegate.training.examples import Table
from clonegate.training.fit_forest import forest_of
from clonegate.training.fit_model import weights_of
from clonegate.training.local_examples import DECISIONS, UNDISPUTED

# Chosen on the training projects, each with a forest that had not seen it.
SCHEDULE = Schedule(trees=40, depth=10, rate=0.15, shrinkage=3.0, rows=0.1, smallest_leaf=2)
DECISION_WEIGHT = 3.0
COUNTERWEIGHT = 2.0  # the pull of all undisputed findings, against that of all decisions
CLONE = CLASSES.index("clone")


def added_trees(forest: Forest, shipped: Table, own: Table, seed: int) -> Forest:
    """Newton boosting of the log-odds of "clone" against the rest, since a decision says only "not a clone"."""
    rows = np.concatenate([shipped.rows, own.rows]).astype(np.float32)
    votes = np.clip(forest.predict(rows)[:, CLONE], 1e-7, 1 - 1e-7)
    weights = np.concatenate([weights_of(shipped), _own_weights(own, votes[len(shipped) :])])
    # The forest has already been fitted on the shipped labels; those rows now hold it to what it learned.
    targets = np.concatenate([votes[: len(shipped)], own.is_clone])
    trees = boosted_trees(Lesson("clone", rows, targets, weights, np.log(votes / (1 - votes))), SCHEDULE, seed)
    return forest_of(list(track(trees, SCHEDULE.trees, "refitting the forest")), boosted=True)


def extended(forest: Forest, added: Forest, strength: float) -> Forest:
    """Both boosted forests as one, with the second one's say scaled by `strength`."""
    nodes, leaves = len(forest.features), len(forest.leaves)
    return forest._replace(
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
