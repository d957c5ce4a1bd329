"""The first paper's recipe: the mean word vectors of two methods, side by side, into a random forest."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from clonegate.evaluation.papers.plan import Plan
from clonegate.evaluation.papers.recipe import Predictor, embed
from clonegate.java.analysis import analysed_code
from clonegate.ragged import Array
from clonegate.records.methods import Method

DIMENSIONS = 100
SMALLEST_LEAF = 2
MOST_SAMPLES = 100_000  # for each tree


class Ensemble:
    def __init__(self, methods: Sequence[Method], known: int, plan: Plan) -> None:
        self.plan = plan
        tokens = [analysed_code(method.text).tokens for method in methods]
        vectors, sentences = embed(tokens, known, plan.seed, vector_size=DIMENSIONS)
        self.means = np.array([vectors[words].sum(axis=0) / max(len(words), 1) for words in sentences], np.float32)

    def describe(self, sides: Array) -> Array:
        rows: Array = self.means[sides].reshape(len(sides), 2 * DIMENSIONS)
        return rows

    def fit(self, rows: Array, labels: Array) -> Predictor:
        balanced = over_sample(labels, np.random.default_rng(self.plan.seed))
        forest = RandomForestClassifier(
            self.plan.trees,
            min_samples_leaf=SMALLEST_LEAF,
            max_samples=MOST_SAMPLES if len(balanced) > MOST_SAMPLES else None,
            n_jobs=-1,
            random_state=self.plan.seed,
        )
        predict: Predictor = forest.fit(rows[balanced], labels[balanced]).predict
        return predict


def over_sample(labels: Array, random: np.random.Generator) -> Array:
    """Row numbers in which each smaller class is repeated until it is as large as the largest."""
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    largest = max(map(len, members))
    return np.concatenate([np.resize(random.permutation(numbers), largest) for numbers in members])
