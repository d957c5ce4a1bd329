"""What a repository says of a pair: how common the part that the two share is, and whether the team has disputed it.

This only ever lowers the forest's score. It is worked out afresh each time, so what a scan remembers holds in any tree.
"""

from collections.abc import Callable

import numpy as np

from clonegate.index.search import product
from clonegate.index.terms import FAMILY_SHIFT, Family
from clonegate.model.bundle import CERTAIN, Model
from clonegate.ragged import Array, Ragged, grouped, locate, numbered

Counts = Callable[[Array], Array]  # how many methods of a tree hold each of some ascending terms

# Counts are read in doublings up to this one. So only an edit to code with the pair's own rare terms moves its score.
MOST_HOLDERS = 64
# From this share of a pair's shared part in a disputed one to that, the log-odds fall by so much. Chosen on six
# applications, to lose the most wrong findings for under 3% of the true ones.
LEAST_DISPUTED, FULLY_DISPUTED, DISPUTE_DISCOUNT = 0.35, 0.85, 2.0


def shared_terms(one: Ragged, other: Ragged) -> Ragged:
    keys, other_keys = (side.owners() << 32 | side.values for side in (one, other))
    return one.keep(locate(other_keys, keys) >= 0)


def lowered(model: Model, scores: Array, shared: Ragged, counts: Counts | None) -> Array:
    discounts = commonness_of(shared, counts) @ model.commonness if counts else np.zeros(len(scores))
    if model.disputes.size:
        overlaps = _overlaps(disputable(shared), model.disputes)
        discounts += np.interp(overlaps, (LEAST_DISPUTED, FULLY_DISPUTED), (0, DISPUTE_DISCOUNT))
    return discounted(scores, discounts)


def discounted(scores: Array, log_odds: Array) -> Array:
    """A certain score stays certain."""
    return np.asarray((scores / (scores + (CERTAIN - scores) * np.exp(log_odds))).round(3))


def commonness_of(shared: Ragged, counts: Counts) -> Array:
    """For each pair, in doublings beyond two, the holders of its rarest shared term and of its median shared run."""
    vocabulary, positions = numbered(shared.values)
    doublings = np.log2(np.clip(counts(vocabulary), 2, MOST_HOLDERS)).astype(np.int64)[positions] - 1
    families = shared.values >> FAMILY_SHIFT
    wanted = ((families < Family.SIGNATURE, 0), (families == Family.FINGERPRINT, 0.5))
    return np.stack([_quantiles(Ragged(shared.offsets, doublings).keep(mask), share) for mask, share in wanted], axis=1)


def disputable(shared: Ragged) -> Ragged:
    """Without literals, which are what two uses of one scaffolding differ in."""
    return shared.keep(shared.values >> FAMILY_SHIFT <= Family.WORD)


def _quantiles(lists: Ragged, share: float) -> Array:
    """0 for an empty list."""
    ordered, lengths = np.append(np.sort(lists.owners() << 32 | lists.values) & 0xFFFFFFFF, 0), lists.lengths()
    return np.where(lengths > 0, ordered[lists.offsets[:-1] + (share * lengths).astype(np.int64)], 0)


def _overlaps(parts: Ragged, disputes: Ragged) -> Array:
    """The most of each part that one dispute holds. What else that holds is no matter: it was no clone even so."""
    vocabulary, positions = numbered(disputes.values)
    columns = Ragged(parts.offsets, locate(vocabulary, parts.values))
    postings = grouped(positions, disputes.owners(), len(vocabulary))
    hits, common = product(columns.keep(columns.values >= 0), np.ones(len(vocabulary), np.int64), postings)
    owners, best = hits.owners(), np.zeros(parts.size)
    np.maximum.at(best, owners, common / parts.lengths()[owners])
    return best
