"""What the model knows about words and terms: frozen IDF weights and skip-gram vectors."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np

from clonegate.features.profile import Profile, sentence_of
from clonegate.ragged import Array, Ragged, locate, offsets_of

WEIGHT_STEPS = 16  # weights are stored as whole sixteenths, so their sums are exact in any order
UNSEEN_WEIGHT = 9 * WEIGHT_STEPS  # about the IDF of a term that one training method in 8,000 holds


def term_hashes(bag: int, terms: Iterable[str]) -> list[int]:
    return list(map(crc32, map(str.encode, terms, repeat("utf-8"), repeat("replace")), repeat(bag)))


class Weighed(NamedTuple):
    """A batch of profiles as one model weighs them."""

    profiles: Sequence[Profile]
    weights: list[dict[str, float]]  # by BAGS, of every term in the batch
    totals: list[list[float]]  # by profile, then by BAGS
    means: Array  # unit vectors, shaped (profiles, 2, dimensions): of the words in the steps, and of the own name


class Lexicon(NamedTuple):
    terms: Array  # sorted hashes
    term_weights: Array
    words: Array  # sorted hashes
    word_weights: Array
    word_vectors: Array  # unit vectors scaled to int8, shaped (words, dimensions)

    def weigh(self, profiles: Sequence[Profile]) -> Weighed:
        """Each distinct term is looked up once."""
        terms = [list(set().union(*bags)) for bags in zip(*(profile.bags for profile in profiles), strict=True)]
        hashes = chain.from_iterable(term_hashes(number, bag) for number, bag in enumerate(terms))
        found = locate(self.terms, np.fromiter(hashes, np.uint32))
        flat = iter((np.where(found < 0, UNSEEN_WEIGHT, self.term_weights[found]) / WEIGHT_STEPS).tolist())
        weights = [dict(zip(bag, flat, strict=False)) for bag in terms]
        getters = [bag.__getitem__ for bag in weights]
        totals: list[list[float]] = [list(map(sum, map(map, getters, profile.bags))) for profile in profiles]
        texts = [words for profile in profiles for words in _texts(profile)]
        means = self._sums(texts).reshape(len(profiles), 2, self.word_vectors.shape[1])
        means /= np.sqrt((means * means).sum(axis=2, keepdims=True)) + 1e-9
        return Weighed(profiles, weights, totals, means)

    def is_sound(self) -> bool:
        tables = ((self.terms, self.term_weights), (self.words, self.word_weights))
        return (
            all(keys.ndim == 1 and len(keys) and keys.shape == weights.shape for keys, weights in tables)
            and all(weights.dtype == np.uint8 for _, weights in tables)
            and self.word_vectors.dtype == np.int8
            and self.word_vectors.ndim == 2
            and len(self.word_vectors) == len(self.words)
        )

    def _sums(self, texts: Sequence[Collection[str]]) -> Array:
        """They are sums of whole numbers, and so exact in any order."""
        hashes = np.array(term_hashes(0, chain.from_iterable(texts)), np.uint32)
        found = Ragged(offsets_of(list(map(len, texts))), locate(self.words, hashes))
        offsets, words = found.keep(found.values >= 0)
        weighted = self.word_vectors[words] * self.word_weights[words, None].astype(np.int32)
        sums, filled = np.zeros((len(texts), self.word_vectors.shape[1])), np.flatnonzero(np.diff(offsets))
        sums[filled] = np.add.reduceat(weighted, offsets[filled])
        return sums


def _texts(profile: Profile) -> tuple[Collection[str], Collection[str]]:
    return set(sentence_of(profile.bag("step_set"))), profile.bag("name_words")
