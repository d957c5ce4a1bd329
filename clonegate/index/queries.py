"""The terms that queries are searched by, each with its weight and the methods that hold it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clonegate.index.terms import family_weights
from clonegate.ragged import Array, Ragged, numbered, offsets_of

# A query uses its rarest terms until they list this many methods, so its cost does not grow with the repository.
POSTINGS_BUDGET = 2500


class Queries(NamedTuple):
    columns: Ragged  # for each query, the positions of its terms among `postings`
    weights: Array  # by column
    postings: Ragged  # by column

    @classmethod
    def of(
        cls,
        terms: Ragged,
        counts_of: Callable[[Array], Array],
        postings_of: Callable[[Array], Ragged],
        method_count: int,
        budget: int = POSTINGS_BUDGET,
    ) -> "Queries":
        vocabulary, positions = numbered(terms.values)
        counts = counts_of(vocabulary)
        columns = _within_budget(Ragged(terms.offsets, positions), counts, budget)
        used, renumbered = numbered(columns.values)
        weights = _term_weights(vocabulary[used], counts[used], method_count)
        return cls(Ragged(columns.offsets, renumbered), weights, postings_of(vocabulary[used]))


def _term_weights(terms: Array, counts: Array, method_count: int) -> Array:
    # Whole numbers, so that sums are exact in any order. The extra methods keep weights sane in a tiny repository.
    weights: Array = np.ceil(np.log((method_count + 1000) / counts) ** 2).astype(np.int32) * family_weights(terms)
    return weights


def _within_budget(columns: Ragged, counts: Array, budget: int) -> Ragged:
    """Each list's rarest columns, until their counts pass the budget. A term of the query alone finds nothing."""
    columns = columns.keep(counts[columns.values] > 1)
    by_rarity = np.argsort(counts, kind="stable")
    ranks = np.empty(len(counts), np.int64)
    ranks[by_rarity] = np.arange(len(counts))
    owners = columns.owners()
    ordered = by_rarity[np.sort(owners << 32 | ranks[columns.values]) & 0xFFFFFFFF]
    spent = offsets_of(counts[ordered])
    return Ragged(columns.offsets, ordered).keep(spent[:-1] - spent[columns.offsets[owners]] < budget)
