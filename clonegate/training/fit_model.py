"""From a table of examples to a calibrated model, and the held-out scores that say how good it is."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from clonegate.detect.surroundings import discounted
from clonegate.features.lexicon import Lexicon
from clonegate.model.bundle import NO_DISPUTES, Model
from clonegate.model.cascade import Classifier
from clonegate.progress import track
from clonegate.ragged import Array
from clonegate.training.examples import Table
from clonegate.training.fit_cascade import Growth, fit_cascade
from clonegate.training.fit_forest import export, fit
from clonegate.training.labelled import SECOND_OPINION

THRESHOLD, SURE_THRESHOLD = 0.45, 0.8  # chosen with projects left out; see docs/research/model.md
APPLICATIONS = ("findings", "near", "far", "siblings", "identical", "inline")
LABELLED = ("neighbours", "close", "reported", "blocks", *APPLICATIONS)  # the sources that were judged by the rubric
FOLDS = 3
SURE_WEIGHT, UNSURE_WEIGHT = 3.0, 1.5
SOURCE_WEIGHTS = {"rewrites": 2.5, "copies": 0.7, "pasted": 0.7, "utilities": 1.2, "other utilities": 0.5}
SOURCE_WEIGHTS[SECOND_OPINION] = UNSURE_WEIGHT
REFERENCE = "reference"  # the source of the examples that no model is fitted on, so that models can be compared
KNOTS = 41


def weights_of(table: Table) -> Array:
    weights = np.array([SOURCE_WEIGHTS.get(source, 1.0) for source in table.sources.tolist()])
    labelled = np.isin(table.sources, LABELLED)
    return np.where(labelled, np.where(table.sure, SURE_WEIGHT, UNSURE_WEIGHT), weights)


def fit_forest(table: Table, classifier: str, seed: int) -> Classifier:
    if classifier == "cascade":
        return fit_cascade(table.rows, table.labels, weights_of(table), Growth(), seed)
    return export(fit(classifier, table.rows, table.labels, weights_of(table), seed))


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
    bounded = np.clip(votes, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))
