"""A description of a job, as words to look for."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clonegate.errors import ClonegateError
from clonegate.features.lexicon import Lexicon
from clonegate.find.forms import DERIVED, SHORTEST_STEM, forms_of
from clonegate.index.labels import WORD_BITS
from clonegate.java.words import stable_hash, words_of
from clonegate.ragged import Array, locate

MOST_WORDS = 60
NEIGHBOURS, LEAST_COSINE, NEIGHBOUR = 3, 0.75, 0.3  # of a word's vector: how many, how near, and what one is worth
_FILLERS = frozenset(
    "a an the of in on at by for from into onto with as and or its it their this that these those be are was been "
    "given several some any which what where when so than then there own one".split()
)


class Vectors:
    """The lexicon's word vectors, by the hashes that the index keeps."""

    def __init__(self, lexicon: Lexicon) -> None:
        order = np.argsort(lexicon.words & WORD_BITS, kind="stable")
        self.words = lexicon.words[order] & WORD_BITS
        self.rows = lexicon.word_vectors[order] * np.float32(1 / 127)

    def of(self, words: Array) -> Array:
        """Zeros for a word that has none."""
        found = locate(self.words, words)
        vectors: Array = self.rows[found] * (found >= 0)[:, None]
        return vectors

    def knows(self, word: str) -> bool:
        return bool(locate(self.words, _hashes([word]))[0] >= 0)


class Query(NamedTuple):
    words: list[str]
    forms: Array  # ascending hashes of every spelling that stands for some word
    closeness: Array  # shaped (forms, words)
    vectors: Array  # of the words

    def closeness_of(self, hashes: Array) -> Array:
        found = locate(self.forms, hashes)
        closeness: Array = self.closeness[found] * (found >= 0)[:, None]
        return closeness


def query_of(description: str, vectors: Vectors) -> Query:
    written = [word for token in description.split() for word in words_of(token.replace("'s", ""))]
    words = list(dict.fromkeys(word for word in written if word not in _FILLERS)) or list(dict.fromkeys(written))
    if not words:
        raise ClonegateError("there is no word to look for", "Describe the job, as in `wrap text at a width`")
    if len(words) > MOST_WORDS:
        raise ClonegateError(f"the description has over {MOST_WORDS} different words", "Say it in one line")
    own_vectors = vectors.of(_hashes(words))
    tables = [_table(word, written, vector, vectors) for word, vector in zip(words, own_vectors, strict=True)]
    forms = np.array(sorted({form for table in tables for form in table}), np.uint32)
    closeness = np.zeros((len(forms), len(words)), np.float32)
    for column, table in enumerate(tables):
        closeness[np.searchsorted(forms, np.array(list(table), np.uint32)), column] = list(table.values())
    return Query(words, forms, closeness, own_vectors)


def _table(word: str, written: list[str], vector: Array, vectors: Vectors) -> dict[int, float]:
    """Closeness by hash. Code writes both `fileName` and `filename`, so words are also joined and taken apart."""
    halves = ((word[:at], word[at:]) for at in range(SHORTEST_STEM + 1, len(word) - SHORTEST_STEM))
    forms = {half: DERIVED for pair in halves if all(map(vectors.knows, pair)) for half in pair}
    forms |= {"".join(pair): 1.0 for pair in pairwise(written) if word in pair} | forms_of(word)
    cosines = vectors.rows @ vector
    near = np.flatnonzero(cosines >= LEAST_COSINE)
    nearest = near[np.argsort(-cosines[near], kind="stable")[: NEIGHBOURS + 1]]
    table = dict.fromkeys(vectors.words[nearest].tolist(), NEIGHBOUR)
    return table | dict(zip(_hashes(list(forms)).tolist(), forms.values(), strict=True))


def _hashes(words: list[str]) -> Array:
    return np.array(list(map(stable_hash, words)), np.uint32) & WORD_BITS
