"""What each recipe offers, and the embedding that both papers start from."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from clonegate.errors import ClonegateError
from clonegate.ragged import Array
from clonegate.training.fit_lexicon import repeatable_skip_gram

Predictor = Callable[[Array], Array]  # from rows to labels


class Recipe(Protocol):
    """Made from all methods, those that it may learn words from, and the plan."""

    def describe(self, sides: Array) -> Array:
        """One row for each pair of method numbers."""

    def fit(self, rows: Array, labels: Array) -> Predictor: ...


def embed(sentences: Sequence[list[str]], known: int, seed: int, **settings: int) -> tuple[Array, list[Array]]:
    """Skip-gram vectors from the first `known` sentences, and every sentence as their numbers, less unknown words."""
    model = repeatable_skip_gram(seed, None, **settings)
    model.build_vocab(sentences[:known])
    if not len(model.wv):
        raise ClonegateError("the methods are too few to learn word vectors from", "Use a larger set or --sample")
    model.train(sentences[:known], total_examples=known, epochs=model.epochs)
    numbers = model.wv.key_to_index
    return model.wv.vectors, [np.array([numbers[w] for w in sentence if w in numbers], int) for sentence in sentences]
