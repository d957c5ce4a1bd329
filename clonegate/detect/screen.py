"""The one cheap filter between the shortlist and the full features."""

import numpy as np

from clonegate.index.search import Candidates, best_of
from clonegate.index.terms import SKETCH_WORDS
from clonegate.index.tree import Index
from clonegate.ragged import Array, ranks_in_runs

MOST_MATCHES = 20
# Chosen on the training projects, for the most known clones at about four survivors a query.
OVERLAP_WEIGHTS = (0.105, 0.21, 0.105, 0.105, 0.16)  # by term family
SEARCH_WEIGHT = 0.315
SIZE_WEIGHT, TYPICAL_TOKENS = 0.06, 74  # short methods overlap by chance
# The nearest neighbour needs little promise to be classified; each further one needs more, up to a limit.
FIRST_BAR, BAR_STEP, HIGHEST_BAR = 0.27, 0.05, 0.56

_BITS = SKETCH_WORDS * 64
# How many terms a bit set with so many bits on most likely stands for, given that some share a bit.
_CARDINALITIES = (-_BITS * np.log(1 - np.arange(_BITS + 1) / (_BITS + 1))).astype(np.float32)


def screen(index: Index, shortlist: Candidates) -> Candidates:
    sides = shortlist.queries, shortlist.matches
    overlaps = _overlaps(*(index.column("sketches", side) for side in sides))
    sizes = np.minimum(*(index.column("token_counts", side) for side in sides))
    promise = SEARCH_WEIGHT * np.minimum(shortlist.scores, 1) + SIZE_WEIGHT * np.log(sizes / TYPICAL_TOKENS)
    for family, weight in enumerate(OVERLAP_WEIGHTS):
        promise += weight * overlaps[:, family]
    best = best_of(shortlist._replace(scores=promise).keep(promise >= FIRST_BAR), MOST_MATCHES)
    return best.keep(best.scores >= np.minimum(FIRST_BAR + BAR_STEP * ranks_in_runs(best.queries), HIGHEST_BAR))


def _overlaps(sketches: Array, other_sketches: Array) -> Array:
    """Dice overlaps, shaped (pairs, families)."""
    one, other, either = map(cardinalities, (sketches, other_sketches, sketches | other_sketches))
    return np.asarray(2 * (one + other - either) / np.maximum(one + other, 1))


def cardinalities(sketches: Array) -> Array:
    counts = np.bitwise_count(sketches).astype(np.int16)
    return np.asarray(_CARDINALITIES[sum(counts[..., word] for word in range(SKETCH_WORDS))])
