"""The gate's pair features with boosted trees, fitted afresh, to stand beside the papers' recipes."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from clonegate.detect.classify import rows_of
from clonegate.evaluation.papers.plan import Plan
from clonegate.evaluation.papers.recipe import Predictor
from clonegate.model.bundle import default_model
from clonegate.ragged import Array
from clonegate.records.methods import Method

BOOSTING = {
    "max_iter": 220,
    "learning_rate": 0.07,
    "max_depth": 7,
    "max_features": 0.12,
    "max_bins": 63,
    "l2_regularization": 5,
}


class GateFeatures:
    def __init__(self, methods: Sequence[Method], known: int, plan: Plan) -> None:
        """The word vectors and weights are the default model's, so nothing is learnt from the known methods."""
        self.methods, self.plan = methods, plan
        self.lexicon = default_model().lexicon

    def describe(self, sides: Array) -> Array:
        order = np.lexsort(sides.T)  # so that a method's pairs fall in one batch and it is profiled once
        rows = rows_of(self.lexicon, [(self.methods[a], self.methods[b]) for a, b in sides[order].tolist()])
        return np.asarray(rows[np.argsort(order)], np.float32)

    def fit(self, rows: Array, labels: Array) -> Predictor:
        booster = HistGradientBoostingClassifier(**BOOSTING, early_stopping=False, random_state=self.plan.seed)
        predict: Predictor = booster.fit(rows, labels).predict
        return predict
