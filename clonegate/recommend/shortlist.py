"""Quick search over classes: one sparse product of the query's methods with the pool's, summed up by class."""

from typing import NamedTuple

import numpy as np

from clonegate.index.queries import POSTINGS_BUDGET, Queries
from clonegate.index.search import Candidates, best_of, product
from clonegate.index.terms import is_fingerprint
from clonegate.ragged import Array, Ragged, ranks_in_runs, run_starts
from clonegate.recommend.pool import Pool

SHORTLIST = 1000
# A pair is worth a closer look if the match holds this share of the weight of the query method's terms.
LEAST_SHARE = 0.1
MOST_CANDIDATES = 3  # in one class, for one method of the query
NEAREST = 8  # of a method's matches in the whole shortlist: only these are considered as rewrites
# A large query has evidence to spare, so its methods share one budget and each uses only its rarest terms.
POSTINGS_OF_A_CLASS, LEAST_POSTINGS = 80 * POSTINGS_BUDGET, POSTINGS_BUDGET // 10


class Shortlist(NamedTuple):
    files: Array  # best first
    scores: Array  # min-max normalised
    candidates: Candidates  # by class, then by method of the query, then best first
    offsets: Array  # of each class's candidates
    rewrite_bars: Array  # by method of the query: the score of the last of its nearest


def shortlist_of(pool: Pool, terms: Ragged, name: str) -> Shortlist:
    """A class scores the sum, over the query's methods, of what its nearest method shares with each."""
    hits, own_sums = _hits(pool, terms)
    files = pool.files[hits.matches]
    starts = np.flatnonzero(run_starts(hits.queries << 32 | files))
    totals = np.bincount(files[starts], np.maximum.reduceat(hits.scores, starts), len(pool.method_counts))
    best = _best_files(pool, totals, name)
    ranks = np.full(len(totals), -1)
    ranks[best] = np.arange(len(best))

    shares = hits.scores / own_sums[hits.queries]
    strong = hits._replace(scores=shares).keep((shares >= LEAST_SHARE) & (ranks[files] >= 0))
    strong = strong.keep(~pool.column("is_initializer", strong.matches))
    nearest, rewrite_bars = best_of(strong, NEAREST), np.full(terms.size, np.inf)
    np.minimum.at(rewrite_bars, nearest.queries, nearest.scores)
    cells = ranks[pool.files[strong.matches]] << 32 | strong.queries
    order = np.lexsort((-strong.scores, cells))
    order = order[ranks_in_runs(cells[order]) < MOST_CANDIDATES]
    offsets = np.searchsorted(cells[order] >> 32, np.arange(len(best) + 1))
    return Shortlist(best, _normalised(totals[best]), strong.keep(order), offsets, rewrite_bars)


def _best_files(pool: Pool, totals: Array, name: str) -> Array:
    """Ties go to the query's namesake, then to the class that the query covers more of, then to the earlier path."""
    found = np.flatnonzero(totals)
    best = found[np.lexsort((pool.method_counts[found], -totals[found]))[:SHORTLIST]]
    is_stranger = [pool.place_of(file)[1].rpartition("/")[2] != f"{name}.java" for file in best.tolist()]
    return best[np.lexsort((np.array(is_stranger), -totals[best]))]


def _hits(pool: Pool, terms: Ragged) -> tuple[Candidates, Array]:
    """The weight that each pair shares, in order of query and match, and the most that each query could share."""
    budget = min(max(POSTINGS_OF_A_CLASS // terms.size, LEAST_POSTINGS), POSTINGS_BUDGET)
    # The search counts a query among the holders of its terms.
    prepared = Queries.of(terms, lambda wanted: pool.counts(wanted) + 1, pool.postings, len(pool.files), budget)
    columns, postings = prepared.columns, prepared.postings
    weights = prepared.weights * (postings.lengths() > 0)
    matches, sums = product(columns, weights, postings)
    queries = matches.owners()
    norms = np.sqrt(terms.keep(~is_fingerprint(terms.values)).lengths()).astype(np.float32)
    # A long method holds many terms by chance. A short one gains nothing, so that nothing outscores a copy.
    scores = sums * np.minimum(norms[queries] / pool.column("norms", matches.values), 1)
    own_sums = np.bincount(columns.owners(), weights[columns.values], columns.size)
    return Candidates(queries, matches.values, scores), own_sums


def _normalised(scores: Array) -> Array:
    if not len(scores) or scores.min() == scores.max():
        return np.ones(len(scores))
    return np.asarray((scores - scores.min()) / np.ptp(scores))
