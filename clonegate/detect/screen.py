"""The one cheap filter between the shortlist and the full features."""

import numpy as np

from clonegate.index.search import Candidates, best_of
from clonegate.index.terms import SKETCH_WORDS
from clonegate.index.tree import Index
from clonegate.ragged import Array, ranks_in_runs

MOST_MATCHES = 20
LEAST_CLOSENESS = 0.2
# Beyond a query's first few neighbours, only close ones are worth their features.
ALWAYS_KEPT = 3
CLOSE = 0.55


def closeness(sketches: Array, other_sketches: Array) -> Array:
    """The mean over the term families of the Dice overlap, estimated from the bit sets. It needs no index."""
    one, other, either = map(_cardinality, (sketches, other_sketches, sketches | other_sketches))
    overlap: Array = 2 * (one + other - either) / np.maximum(one + other, 1)
    return np.asarray(overlap.mean(axis=1))


def screen(index: Index, shortlist: Candidates) -> Candidates:
    close = closeness(index.column("sketches", shortlist.queries), index.column("sketches", shortlist.matches))
    ranked = shortlist._replace(scores=(close + np.minimum(shortlist.scores, 1)) / 2).keep(close >= LEAST_CLOSENESS)
    best = best_of(ranked, MOST_MATCHES)
    return best.keep((ranks_in_runs(best.queries) < ALWAYS_KEPT) | (best.scores >= CLOSE))


def _cardinality(sketches: Array) -> Array:
    """How many terms a bit set most likely stands for, given that some share a bit."""
    bits = SKETCH_WORDS * 64
    estimates = -bits * np.log(1 - np.arange(bits + 1) / (bits + 1))
    sizes: Array = estimates[np.bitwise_count(sketches).sum(axis=-1, dtype=np.int16)]
    return sizes
