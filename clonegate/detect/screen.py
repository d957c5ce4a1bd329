"""The one cheap filter between the shortlist and the full features."""

import numpy as np

from clonegate.index.search import Candidates
from clonegate.index.terms import SKETCH_WORDS, Family
from clonegate.index.tree import Index
from clonegate.java.idioms import are_plain
from clonegate.java.modifiers import overrides
from clonegate.ragged import Array, numbered, ranks_in_runs

MOST_MATCHES = 20
# Chosen on the training projects, for the most known clones at about four survivors a query.
OVERLAP_WEIGHTS = (0.105, 0.21, 0.105, 0.105, 0.16)  # by term family
SEARCH_WEIGHT = 0.315
SIZE_WEIGHT, TYPICAL_TOKENS = 0.06, 74  # short methods overlap by chance
# The nearest neighbour needs little promise to be classified; each further one needs more, up to a limit.
FIRST_BAR, BAR_STEP, HIGHEST_BAR = 0.27, 0.05, 0.56
# Two solutions of a small everyday job may share little but their signature, so those need only this much.
EVERYDAY_BAR, EVERYDAY_TOKENS, SAME_SIGNATURE = 0.2, 150, 0.9

_BITS = SKETCH_WORDS * 64
# How many terms a bit set with so many bits on most likely stands for, given that some share a bit.
_CARDINALITIES = (-_BITS * np.log(1 - np.arange(_BITS + 1) / (_BITS + 1))).astype(np.float32)


def screen(index: Index, shortlist: Candidates) -> Candidates:
    sides = shortlist.queries, shortlist.matches
    overlaps = _overlaps(*(index.column("sketches", side) for side in sides))
    sizes, larger = np.sort([index.column("token_counts", side) for side in sides], axis=0)
    promise = SEARCH_WEIGHT * np.minimum(shortlist.scores, 1) + SIZE_WEIGHT * np.log(sizes / TYPICAL_TOKENS)
    for family, weight in enumerate(OVERLAP_WEIGHTS):
        promise += weight * overlaps[:, family]
    everyday = (overlaps[:, Family.SIGNATURE] > SAME_SIGNATURE) & (promise >= EVERYDAY_BAR)
    everyday &= (sizes <= EVERYDAY_TOKENS) & (2 * sizes > larger)
    everyday[everyday] = _are_everyday(index, shortlist.queries[everyday])
    hopeful = np.flatnonzero(everyday | (promise >= FIRST_BAR))
    order = hopeful[np.lexsort((shortlist.matches[hopeful], -promise[hopeful], shortlist.queries[hopeful]))]
    ranks = ranks_in_runs(shortlist.queries[order])
    passes = everyday[order] | (promise[order] >= np.minimum(FIRST_BAR + BAR_STEP * ranks, HIGHEST_BAR))
    return shortlist._replace(scores=promise).keep(order[passes & (ranks < MOST_MATCHES)])


def _are_everyday(index: Index, methods: Array) -> Array:
    distinct, positions = numbered(methods)
    decoded = map(index.method, distinct.tolist())
    return np.array([are_plain(method.parameters) and not overrides(method) for method in decoded], bool)[positions]


def _overlaps(sketches: Array, other_sketches: Array) -> Array:
    """Dice overlaps, shaped (pairs, families)."""
    one, other, either = map(cardinalities, (sketches, other_sketches, sketches | other_sketches))
    return np.asarray(2 * (one + other - either) / np.maximum(one + other, 1))


def cardinalities(sketches: Array) -> Array:
    counts = np.bitwise_count(sketches).astype(np.int16)
    return np.asarray(_CARDINALITIES[sum(counts[..., word] for word in range(SKETCH_WORDS))])
