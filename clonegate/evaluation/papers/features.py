"""The gate's pair features and classifier, fitted afresh, to stand beside the papers' recipes."""

from collections.abc import Sequence

import numpy as np

from clonegate.detect.classify import rows_of
from clonegate.evaluation.papers.plan import Plan
from clonegate.evaluation.papers.recipe import Predictor
from clonegate.model.bundle import default_model
from clonegate.ragged import Array
from clonegate.records.methods import Method
from clonegate.training.fit_forest import fit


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
        predict: Predictor = fit("boosted", rows, labels, np.ones(len(labels)), self.plan.seed).predict
        return predict
