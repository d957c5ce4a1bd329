"""A deep forest: layers of forests, each seeing the features and the votes of the layer before it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clonegate.model.forest import Forest
from clonegate.ragged import Array

Layer = tuple[Forest, ...]


class Cascade(NamedTuple):
    layers: tuple[Layer, ...]

    def predict(self, rows: Array) -> Array:
        """Class probabilities: the mean vote of the last layer."""
        votes: list[Array] = []
        for layer in self.layers:
            widened = with_votes(rows, votes)
            votes = [forest.predict(widened) for forest in layer]
        shares: Array = np.mean(votes, axis=0)
        return shares

    def is_sound(self, feature_count: int, class_count: int) -> bool:
        """Whether each layer reads only the features and the votes that come before it."""
        width = feature_count
        for layer in self.layers:
            if not layer or not all(forest.is_sound(width, class_count) for forest in layer):
                return False
            width = feature_count + len(layer) * class_count
        return bool(self.layers)


def with_votes(rows: Array, votes: Sequence[Array]) -> Array:
    """What a layer reads, in fitting and in prediction alike."""
    return np.hstack([rows, *votes], dtype=np.float32)


Classifier = Forest | Cascade
