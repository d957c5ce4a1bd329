"""Pairs of methods to scores and clone types."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from clonegate.detect.neighbourhoods import for_each_pair
from clonegate.features.copies import is_plain_copy
from clonegate.features.lexicon import Lexicon
from clonegate.features.profile import Profile, profile_of
from clonegate.features.rows import FEATURE_NAMES, feature_rows
from clonegate.model.bundle import CERTAIN, Model
from clonegate.ragged import Array
from clonegate.records.clones import CloneType
from clonegate.records.methods import Method

HALF_ALIKE = 0.5

Pair = tuple[Method, Method]


class Rating(NamedTuple):
    score: float
    type: CloneType
    similarity: float  # of the tokens, variables and literals masked


def classify(model: Model, pairs: Sequence[Pair]) -> list[Rating]:
    return for_each_pair(partial(classify_batch, model), pairs, f"comparing {len(pairs):,} pairs")


def rows_of(lexicon: Lexicon, pairs: Sequence[Pair]) -> Array:
    """The feature rows that `classify` gives the forest."""
    rows = for_each_pair(partial(_describe, lexicon), pairs, f"describing {len(pairs):,} pairs")
    return np.array(rows, np.float16).reshape(len(pairs), len(FEATURE_NAMES))


def type_of(first: Profile, second: Profile) -> tuple[CloneType, float]:
    """With the similarity of the tokens, variables and literals masked."""
    similarity = Indel.normalized_similarity(first.sequence("api"), second.sequence("api"))
    if first.method.digest == second.method.digest:
        return "T1", similarity
    if first.sequence("shape") == second.sequence("shape"):
        return "T2", similarity
    return "T3" if similarity >= HALF_ALIKE else "T4", similarity


def _profiles(pairs: Sequence[Pair]) -> list[tuple[Profile, Profile]]:
    profiles = {method: profile_of(method) for method in dict.fromkeys(chain.from_iterable(pairs))}
    return [(profiles[first], profiles[second]) for first, second in pairs]


def _describe(lexicon: Lexicon, pairs: Sequence[Pair]) -> Array:
    return feature_rows(lexicon, _profiles(pairs))


def classify_batch(model: Model, pairs: Sequence[Pair]) -> list[Rating]:
    """In this process."""
    profiled = _profiles(pairs)
    scores = model.scores(feature_rows(model.lexicon, profiled)).tolist()
    return [
        Rating(CERTAIN if is_plain_copy(*pair, score) else score, *type_of(*pair))
        for score, pair in zip(scores, profiled, strict=True)
    ]
