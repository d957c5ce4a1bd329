"""Rough features of many pairs at once, from what the index holds. They cost a hundredth of the model's own."""

from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from clonegate.detect.screen import cardinalities
from clonegate.index.labels import Field
from clonegate.index.search import Candidates
from clonegate.index.terms import FAMILY_SHIFT, SKETCHED
from clonegate.index.tree import Index
from clonegate.java.batch import gram_hashes
from clonegate.java.views import views_of
from clonegate.ragged import Array, Ragged, numbered

MOST_ALIGNED = 4000  # tokens of a view, since alignment is quadratic
# The views that are also compared in any order: how many tokens make a run, and how many bits a method's runs get.
_RUNS = {"calls": (1, 256), "body": (3, 512), "masked": (4, 512), "renamed": (8, 1024), "shape": (16, 1024)}
_LABEL_BITS = 128
_SPREAD = np.uint16(40503)  # odd, so that every bit of a code reaches the high byte of the product


def glances(index: Index, found: Candidates) -> dict[str, Array]:
    """Each feature by its name, with a value for each pair."""
    methods, positions = numbered(np.concatenate([found.queries, found.matches]))
    (one, other), tokens = positions.reshape(2, -1), index.tokens(methods)
    features = {"same_file": index.files_of(found.queries) == index.files_of(found.matches), "itself": one == other}
    features |= {"in_tests": index.in_tests(found.queries), "search": found.scores}
    features["match_is_smaller"] = tokens.lengths()[other] < tokens.lengths()[one]

    def add(name: str, shared: Array, sizes: Array) -> None:
        features.update({f"{name}.{key}": value for key, value in _measures(shared, sizes[one], sizes[other]).items()})

    def add_sets(name: str, lists: Ragged, bits: int) -> None:
        sets = _bit_sets(lists, bits)
        add(name, _counts(sets[one] & sets[other]), _counts(sets))

    for name, view in views_of(tokens).items():
        texts = _texts(view)
        shared = cpdist(texts[one], texts[other], scorer=LCSseq.similarity)
        add(name, shared, np.minimum(view.lengths(), MOST_ALIGNED))
        if name in _RUNS:
            add_sets(f"{name}_runs", _runs(view, _RUNS[name][0]), _RUNS[name][1])
    sketches, labels = index.column("sketches", methods), index.labels(methods)
    own, either = cardinalities(sketches), cardinalities(sketches[one] | sketches[other])
    for family in SKETCHED:
        add(f"{family.name.lower()}_terms", own[one, family] + own[other, family] - either[:, family], own[:, family])
    for field in (Field.NAME, Field.OWNER):
        add_sets(f"{field.name.lower()}_words", labels.keep(labels.values >> FAMILY_SHIFT == field), _LABEL_BITS)
    return features


def as_rows(features: dict[str, Array]) -> Array:
    rows = np.array(list(features.values()), np.float32)
    return np.log1p(np.maximum(rows, 0, out=rows), out=rows).T


def _measures(shared: Array, size: Array, other_size: Array) -> dict[str, Array]:
    smaller, larger = np.minimum(size, other_size), np.maximum(size, other_size)
    shares = {"both": 2 * shared / np.maximum(size + other_size, 1), "smaller": shared / np.maximum(smaller, 1)}
    return shares | {"shared": shared, "lacking": smaller - shared, "further": larger - shared}


def _texts(view: Ragged) -> Array:
    """A byte for each token, which rapidfuzz aligns several times faster than anything wider."""
    text = (view.values * _SPREAD >> 8).astype(np.uint8).tobytes()
    return np.array([text[start:end][:MOST_ALIGNED] for start, end in pairwise(view.offsets.tolist())], object)


def _runs(view: Ragged, length: int) -> Ragged:
    owners, hashes = view.owners(), gram_hashes(view.values, length)
    is_whole = np.zeros(len(owners), bool)
    is_whole[: len(hashes)] = owners[: len(hashes)] == owners[length - 1 :]
    return Ragged(view.offsets, np.resize(hashes, len(owners))).keep(is_whole)


def _bit_sets(lists: Ragged, bits: int) -> Array:
    marks = np.zeros((lists.size, bits), bool)
    marks.ravel()[lists.owners() * bits + (lists.values & bits - 1)] = True
    return np.packbits(marks, axis=1).view(np.uint64)


def _counts(sets: Array) -> Array:
    return np.asarray(np.einsum("ij->i", np.bitwise_count(sets), dtype=np.int32))
