"""From a table of examples to a calibrated model, and the held-out scores that say how good it is."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from clonegate.detect.surroundings import discounted
from clonegate.features.lexicon import Lexicon
from clonegate.model.bundle import CLASSES, NO_DISPUTES, Model
from clonegate.model.cascade import Classifier
from clonegate.model.forest import MOST_DEPTH, Forest
from clonegate.progress import track
from clonegate.ragged import Array
from clonegate.training.boosting import Lesson, Schedule, boosted_trees
from clonegate.training.examples import Table
from clonegate.training.fit_cascade import Growth, fit_cascade
from clonegate.training.fit_forest import export_together, forest_of
from clonegate.training.labelled import SECOND_OPINION

THRESHOLD, SURE_THRESHOLD = 0.37, 0.85  # chosen with projects left out; see docs/research/model.md
APPLICATIONS = ("findings", "near", "far", "siblings", "identical", "inline", "recent")
LABELLED = ("neighbours", "close", "reported", "blocks", *APPLICATIONS)  # the sources that were judged by the rubric
FOLDS = 3
SURE_WEIGHT, UNSURE_WEIGHT = 4.0, 1.4
# Made-up examples are easy and many. With more weight they cost precision on the labelled pairs.
SOURCE_WEIGHTS = {"rewrites": 2.8, "utilities": 1.3, "strangers": 0.8, "bystanders": 0.7, "other utilities": 0.5}
SOURCE_WEIGHTS |= dict.fromkeys(["copies", "pasted", "adaptations", "variants"], 0.6)
SOURCE_WEIGHTS["same signatures"] = 1.5
SOURCE_WEIGHTS[SECOND_OPINION] = UNSURE_WEIGHT
REFERENCE = "reference"  # the source of the examples that no model is fitted on, so that models can be compared
KNOTS = 41
DOUBT = 0.2  # how often an unsure label is taken to be wrong
COMMONNESS = np.array([0.3, 0.17])  # about what the calibration finds that its two measures take off the log-odds
VERDICT, REASON = Schedule(trees=250, depth=10, rate=0.06), Schedule(trees=20, depth=6, rate=0.3)


def weights_of(table: Table) -> Array:
    weights = np.array([SOURCE_WEIGHTS.get(source, 1.0) for source in table.sources.tolist()])
    labelled = np.isin(table.sources, LABELLED)
    return np.where(labelled, np.where(table.sure, SURE_WEIGHT, UNSURE_WEIGHT), weights)


def fit_forest(table: Table, classifier: str, seed: int) -> Classifier:
    if classifier == "cascade":
        return fit_cascade(table.rows, table.labels, weights_of(table), Growth(), seed)
    if classifier == "random-forest":
        forest = RandomForestClassifier(
            100, min_samples_leaf=2, max_depth=MOST_DEPTH // 2, n_jobs=-1, random_state=seed
        )
        return export_together([forest.fit(table.rows, table.labels, weights_of(table))], len(CLASSES))
    return _boosted(table, seed)


def _boosted(table: Table, seed: int) -> Forest:
    """Most trees tell a clone from the rest, and a few tell different from forced.

    The first start from what commonness will take off. So they learn to score higher what is a clone however common
    its terms are, such as two solutions of one small job.
    """
    targets, others = np.abs(table.is_clone - DOUBT * ~table.sure), table.where(~table.is_clone)
    is_different = others.labels == CLASSES.index("different")
    # In a small repository nothing is common, so every other made-up example is learnt as it would stand there.
    is_housed = np.isin(table.sources, (*LABELLED, SECOND_OPINION)) | (np.arange(len(table)) % 2 == 0)
    verdict = Lesson("clone", table.rows, targets, weights_of(table), -(table.commonness @ COMMONNESS) * is_housed)
    reason = Lesson("different", others.rows, is_different, weights_of(others), np.zeros(len(others)))
    return forest_of([*boosted_trees(verdict, VERDICT, seed), *boosted_trees(reason, REASON, seed)], boosted=True)


def folds_of(table: Table) -> Array:
    """Whole projects are dealt into the folds, largest first, and then the examples that belong to none."""
    groups, positions, sizes = np.unique(table.groups, return_inverse=True, return_counts=True)
    is_loose = np.char.startswith(groups, "fold ")
    ranks = np.argsort(np.lexsort((groups, -sizes, is_loose)))
    return np.asarray((ranks % min(int(np.count_nonzero(~is_loose)), FOLDS))[positions])


def held_out_votes(table: Table, classifier: str, seed: int) -> Array:
    """Each example's vote for "clone" from a forest that never saw its project."""
    folds, votes = folds_of(table), np.zeros(len(table))
    for fold in track(range(folds.max() + 1), folds.max() + 1, "leaving projects out"):
        forest = fit_forest(table.where(folds != fold), classifier, seed)
        votes[folds == fold] = forest.predict(table.rows[folds == fold])[:, 0]
    return votes


def calibration_of(table: Table, votes: Array) -> tuple[Array, Array]:
    """Platt scaling on the labelled pairs: the curve where nothing is common, and what commonness takes off it."""
    labelled = np.isin(table.sources, LABELLED)
    inputs = np.column_stack([_log_odds(votes), table.commonness])[labelled]
    scaler = LogisticRegression().fit(inputs, table.is_clone[labelled], weights_of(table)[labelled])
    knots = (1 - np.cos(np.linspace(0, np.pi, KNOTS))) / 2  # denser towards 0 and 1, where the curve is steep
    curve = scaler.predict_proba(np.column_stack([_log_odds(knots), np.zeros((KNOTS, 2))]))[:, 1]
    return np.array([knots, curve], np.float32), np.maximum(-scaler.coef_[0, 1:], 0).astype(np.float32)


def fit_model(name: str, lexicon: Lexicon, table: Table, classifier: str, seed: int) -> tuple[Model, Array]:
    """The model, and each example's held-out score."""
    votes = held_out_votes(table, classifier, seed)
    calibration, commonness = calibration_of(table, votes)
    forest = fit_forest(table, classifier, seed)
    model = Model("", lexicon, forest, THRESHOLD, calibration, SURE_THRESHOLD, commonness, NO_DISPUTES).named(name)
    return model, discounted(np.interp(votes, *calibration), table.commonness @ commonness)


def _log_odds(votes: Array) -> Array:
    bounded = np.clip(votes, 1e-6, 1 - 1e-6)
    return np.asarray(np.log(bounded / (1 - bounded)))
