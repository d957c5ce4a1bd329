"""What the model knows about words and terms: frozen IDF weights and skip-gram vectors."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from clonegate.features.profile import BAGS, Profile
from clonegate.ragged import Array, locate

WEIGHT_STEPS = 16  # weights are stored as whole sixteenths, so their sums are exact in any order
UNSEEN_WEIGHT = 9 * WEIGHT_STEPS  # about the IDF of a term that one training method in 8,000 holds


def term_hashes(bag: int, terms: Iterable[str]) -> list[int]:
    return [crc32(term.encode("utf-8", "replace"), bag) for term in terms]


class Embedded(NamedTuple):
    """A profile as one model weighs it."""

    profile: Profile
    weights: tuple[dict[str, float], ...]  # by BAGS
    totals: tuple[float, ...]
    means: Array  # unit vectors, shaped (2, dimensions): of the words in the steps, and of the method's own name

    def weighted(self, bag: str) -> dict[str, float]:
        return self.weights[BAGS.index(bag)]


@dataclass(frozen=True)
class Lexicon:
    terms: Array  # sorted hashes
    term_weights: Array
    words: Array  # sorted hashes
    word_weights: Array
    word_vectors: Array  # unit vectors scaled to int8, shaped (words, dimensions)

    def embed(self, profile: Profile) -> Embedded:
        bags = profile.bags
        hashes = chain.from_iterable(term_hashes(number, bag) for number, bag in enumerate(bags))
        found = locate(self.terms, np.fromiter(hashes, np.uint32))
        flat = iter((np.where(found < 0, UNSEEN_WEIGHT, self.term_weights[found]) / WEIGHT_STEPS).tolist())
        weights = tuple(dict(zip(bag, flat, strict=False)) for bag in bags)
        # The sums are of whole numbers, so they are exact in any order.
        means = np.array([self._sum(words) for words in (set(profile.sentence), profile.bag("name_words"))])
        means /= np.sqrt((means * means).sum(axis=1, keepdims=True)) + 1e-9
        return Embedded(profile, weights, tuple(sum(bag.values()) for bag in weights), means)

    def is_sound(self) -> bool:
        tables = ((self.terms, self.term_weights), (self.words, self.word_weights))
        return (
            all(keys.ndim == 1 and len(keys) and keys.shape == weights.shape for keys, weights in tables)
            and all(weights.dtype == np.uint8 for _, weights in tables)
            and self.word_vectors.dtype == np.int8
            and self.word_vectors.ndim == 2
            and len(self.word_vectors) == len(self.words)
        )

    def _sum(self, words: Iterable[str]) -> Array:
        found = locate(self.words, np.array(term_hashes(0, words), np.uint32))
        found = found[found >= 0]
        return np.asarray(self.word_weights[found].astype(np.float64) @ self.word_vectors[found])
