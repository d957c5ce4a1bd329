"""From a table of examples to a calibrated model, and the held-out scores that say how good it is."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from clonegate.features.lexicon import Lexicon
from clonegate.model.bundle import Model, make_model
from clonegate.model.cascade import Classifier
from clonegate.progress import track
from clonegate.ragged import Array
from clonegate.training.examples import Table
from clonegate.training.fit_cascade import Growth, fit_cascade
from clonegate.training.fit_forest import export, fit

THRESHOLD = 0.55  # chosen with projects left out; see docs/model.md
LABELLED = ("neighbours", "close", "reported", "blocks")  # the sources that were judged by the rubric
SURE_WEIGHT, UNSURE_WEIGHT = 3.0, 1.5
SOURCE_WEIGHTS = {"rewrites": 2.5, "copies": 0.7, "pasted": 0.7, "utilities": 1.2, "other utilities": 0.5}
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
    """Each project is a fold, and the examples that belong to none are dealt among them."""
    groups = sorted(set(table.groups.tolist()), key=lambda group: (group.startswith("fold "), group))
    projects = sum(not group.startswith("fold ") for group in groups)
    numbers = {group: number % projects for number, group in enumerate(groups)}
    return np.array([numbers[group] for group in table.groups.tolist()])


def held_out_votes(table: Table, classifier: str, seed: int) -> Array:
    """Each example's vote for "clone" from a forest that never saw its project."""
    folds, votes = folds_of(table), np.zeros(len(table))
    for fold in track(range(folds.max() + 1), folds.max() + 1, "leaving each project out"):
        forest = fit_forest(table.where(folds != fold), classifier, seed)
        votes[folds == fold] = forest.predict(table.rows[folds == fold])[:, 0]
    return votes


def calibration_of(table: Table, votes: Array) -> Array:
    """Platt scaling on the labelled pairs: of those that score 0.8, about 80% are clones."""
    labelled = np.isin(table.sources, LABELLED)
    scaler = LogisticRegression().fit(_log_odds(votes[labelled]), table.is_clone[labelled], weights_of(table)[labelled])
    knots = (1 - np.cos(np.linspace(0, np.pi, KNOTS))) / 2  # denser towards 0 and 1, where the curve is steep
    return np.array([knots, scaler.predict_proba(_log_odds(knots))[:, 1]], np.float32)


def fit_model(name: str, lexicon: Lexicon, table: Table, classifier: str, seed: int) -> tuple[Model, Array]:
    """The model, and each example's held-out score."""
    votes = held_out_votes(table, classifier, seed)
    calibration = calibration_of(table, votes)
    model = make_model(name, lexicon, fit_forest(table, classifier, seed), THRESHOLD, calibration)
    return model, np.interp(votes, *calibration)


def _log_odds(votes: Array) -> Array:
    bounded = np.clip(votes, 1e-4, 1 - 1e-4)
    return np.asarray(np.log(bounded / (1 - bounded)))[:, None]
