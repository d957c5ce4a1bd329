"""Quick search: a sparse product of IDF-weighted queries with the index's binary rows."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from clonegate.index.queries import Queries
from clonegate.index.terms import FAMILY_SHIFT, Family, is_fingerprint
from clonegate.index.tree import Index
from clonegate.parallel import in_threads
from clonegate.progress import track
from clonegate.ragged import Array, Ragged, is_among, ranks_in_runs, run_starts

SHORTLIST = 30
LEAST_SHARE_OF_OWN = 0.1
BLOCK_SHORTLIST = 8
BLOCK_FINGERPRINTS = 8  # 100 tokens hold about 18, and an added statement costs about 5
BLOCK_HOLDER_TOKENS = 85  # the shortest block that has lost a statement or two, with a header
BODY_SHARE = 0.5  # of a method's fingerprints; those that span its header cannot be shared
BODY_API_SHARE = 0.4  # of its calls, types and constants, which also count its own name and signature
WHOLE_SHARE = 0.85
HOST_SHORTLIST, LEAST_HOSTED_SHARE = 3, 0.3
HOST_SIZE = 1.2  # at least, in times the helper's
_HOSTED = (Family.PHRASE, Family.API, Family.LITERAL)  # a helper's signature and its words stay behind in the host
SCIPY_FROM = 1500  # queries; for fewer, importing scipy takes longer than it saves
PART, BLOCK = 15_000, 500  # the most queries that are prepared together, and multiplied together


class Candidates(NamedTuple):
    """Pairs of method numbers, as parallel arrays."""

    queries: Array
    matches: Array
    scores: Array  # 1 is what the query would score against a copy of itself

    def keep(self, wanted: Array) -> "Candidates":
        """By a mask or by positions."""
        positions = np.flatnonzero(wanted) if wanted.dtype == bool else wanted
        return Candidates(*(column[positions] for column in self))

    @classmethod
    def join(cls, parts: list["Candidates"]) -> "Candidates":
        empty = cls(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
        return cls(*map(np.concatenate, zip(empty, *parts, strict=True)))


# It gets a block of queries, the methods hit, the weight shared with each, and each query's own.
_Shortlist = Callable[[Array, Ragged, Array, Array], Candidates]


def search(
    index: Index,
    queries: Array,
    min_tokens: int,
    then: Callable[[Candidates], Candidates] = lambda found: found,
    hidden: Sequence[int] = (),
    within: range | None = None,
) -> Candidates:
    """Each query's nearest comparable methods, best first; ties go to the earlier path and line.

    `then` filters each block of queries at once, so that memory holds only what survives. `hidden` methods
    are never matches, nor are those that are not `within` a range.
    """

    def prepare(some: Array) -> Queries:
        prepared = _prepare(index, some, lambda terms: ~is_fingerprint(terms))
        listed = prepared.postings.values
        comparable = index.are_comparable(listed, min_tokens)
        if hidden:
            comparable &= ~is_among(listed, hidden)
        if within is not None:
            comparable &= (within.start <= listed) & (listed < within.stop)
        return prepared._replace(postings=prepared.postings.keep(comparable))

    def shortlist(block: Array, hits: Ragged, sums: Array, own_sums: Array) -> Candidates:
        # Most hits share one common term. Dropping them first spares looking anything up about them.
        found, positions = _candidates(index, block, hits, sums, (own_sums * LEAST_SHARE_OF_OWN).astype(np.int32))
        norms = index.column("norms", block)[positions] / index.column("norms", found.matches)
        return then(best_of(found._replace(scores=found.scores / own_sums[positions] * norms), SHORTLIST))

    return _in_parts(index, queries, prepare, shortlist)


def search_fingerprints(index: Index, queries: Array, min_tokens: int) -> Candidates:
    """For each query, the methods that may hold a block of it, or whose body it may hold."""

    def prepare(some: Array) -> Queries:
        prepared = _prepare(index, some, is_fingerprint)
        return prepared._replace(weights=np.ones_like(prepared.weights))

    def shortlist(block: Array, hits: Ragged, sums: Array, own_sums: Array) -> Candidates:
        found, _ = _candidates(index, block, hits, sums, np.ones(len(block), np.int32))
        # Most hits share a fingerprint or two, and end here.
        needed = np.minimum(BODY_SHARE * index.column("fingerprint_counts", found.matches), BLOCK_FINGERPRINTS)
        found = found.keep(found.scores >= needed)
        wanted = _may_share_block(index, found, min_tokens)
        return best_of(found.keep(wanted), BLOCK_SHORTLIST)

    return _in_parts(index, queries, prepare, shortlist)


def search_hosts(index: Index, queries: Array, hidden: Sequence[int]) -> Candidates:
    """For each query, the larger methods that hold the most of it, whatever else they hold."""

    def prepare(some: Array) -> Queries:
        return _prepare(index, some, lambda terms: is_among(terms >> FAMILY_SHIFT, _HOSTED))

    def shortlist(block: Array, hits: Ragged, sums: Array, own_sums: Array) -> Candidates:
        found, positions = _candidates(index, block, hits, sums, (own_sums * LEAST_HOSTED_SHARE).astype(np.int32))
        size, host_size = (index.column("token_counts", side) for side in (found.queries, found.matches))
        wanted = (host_size >= HOST_SIZE * size) & ~is_among(found.matches, hidden)
        return best_of(found._replace(scores=found.scores / own_sums[positions]).keep(wanted), HOST_SHORTLIST)

    return _in_parts(index, queries, prepare, shortlist)


def _may_share_block(index: Index, found: Candidates, min_tokens: int) -> Array:
    """`found.scores` counts the fingerprints shared."""

    def both(name: str, chosen: Array | slice = slice(None)) -> tuple[Array, Array]:
        return index.column(name, found.queries[chosen]), index.column(name, found.matches[chosen])

    (size, match_size), (prints, match_prints) = both("token_counts"), both("fingerprint_counts")
    wanted: Array = (found.scores >= BLOCK_FINGERPRINTS) & (np.minimum(size, match_size) >= BLOCK_HOLDER_TOKENS)
    fits = (min_tokens <= match_size) & (match_size <= size)
    bodies = np.flatnonzero(fits & (found.scores >= BODY_SHARE * match_prints))
    api, match_api = (sketches[:, Family.API] for sketches in both("sketches", bodies))
    held, needed = (np.bitwise_count(bits).sum(axis=1) for bits in (api & match_api, match_api))
    wanted[bodies[held >= BODY_API_SHARE * needed]] = True
    alike = np.flatnonzero(found.scores >= WHOLE_SHARE * np.maximum(prints, match_prints))
    wanted[alike] &= np.logical_or(*both("is_initializer", alike))  # the others are compared as whole methods
    return wanted


def best_of(found: Candidates, most: int) -> Candidates:
    """For each query, its highest scores; ties go to the lower method number."""
    if len(found.queries) > most * 100:
        found = found.keep(_may_be_best(found, most))
    found = found.keep(np.lexsort((found.matches, -found.scores, found.queries)))
    return found.keep(ranks_in_runs(found.queries) < most)


def _may_be_best(found: Candidates, most: int) -> Array:
    """Drops most of the losers with one sort of whole numbers, which is many times faster than sorting by columns."""
    # Rounding keeps the order of scores, and so do the bits of a float that is not negative.
    ranks = ~np.abs(np.maximum(found.scores, 0)).astype(np.float32).view(np.uint32)
    keys = found.queries.astype(np.int64) << 32 | ranks
    ordered = np.sort(keys)
    starts = np.flatnonzero(run_starts(ordered >> 32))
    cutoffs = ordered[np.minimum(starts + most, np.append(starts[1:], len(keys))) - 1]
    first = found.queries.min()
    by_query = np.zeros(found.queries.max() - first + 1, np.int64)
    by_query[(cutoffs >> 32) - first] = cutoffs
    return np.asarray(keys <= by_query[found.queries - first])


def _prepare(index: Index, queries: Array, is_used: Callable[[Array], Array]) -> Queries:
    terms = index.terms(queries)
    return Queries.of(terms.keep(is_used(terms.values)), index.counts, index.postings, len(index))


def _in_parts(index: Index, queries: Array, prepare: Callable[[Array], Queries], shortlist: _Shortlist) -> Candidates:
    """Memory holds the postings of one part for each thread, however many the queries are."""

    def search_part(part: Array) -> Candidates:
        return _multiply(index, part, prepare(part), shortlist)

    parts = np.array_split(queries, 2 * ceil(len(queries) / (2 * PART))) if len(queries) > 2 * SCIPY_FROM else [queries]
    results = in_threads(search_part, parts) if len(parts) > 1 else map(search_part, parts)
    return Candidates.join(list(track(results, len(parts), f"searching for {len(queries):,} methods")))


def _multiply(index: Index, queries: Array, prepared: Queries, shortlist: _Shortlist) -> Candidates:
    columns, weights, postings = prepared
    matrix = _as_matrix(postings, len(index)) if len(queries) >= SCIPY_FROM else None

    def search_from(start: int) -> Candidates:
        block = columns.take(np.arange(start, min(start + BLOCK, len(queries))))
        if matrix is None:
            hits, sums = product(block, weights, postings)
        else:
            result = _as_matrix(block, postings.size, weights[block.values]) @ matrix
            hits, sums = Ragged(result.indptr, result.indices), result.data
        own_sums = np.bincount(block.owners(), weights[block.values], block.size)
        return shortlist(queries[start : start + BLOCK], hits, sums, own_sums)

    return Candidates.join(list(map(search_from, range(0, len(queries), BLOCK))))


def _candidates(index: Index, queries: Array, hits: Ragged, sums: Array, least: Array) -> tuple[Candidates, Array]:
    """The hits that reach their query's least sum and may be compared with it, and their queries' positions."""
    strong = np.flatnonzero(sums >= np.repeat(least, hits.lengths()))
    positions = Ragged(np.searchsorted(strong, hits.offsets), strong).owners()
    found = Candidates(queries[positions], hits.values[strong].astype(np.int64), sums[strong].astype(np.float64))
    are_peers = index.in_tests(queries)[positions] == index.in_tests(found.matches)
    wanted = np.flatnonzero((found.queries != found.matches) & are_peers)
    return found.keep(wanted), positions[wanted]


def product(columns: Ragged, weights: Array, postings: Ragged) -> tuple[Ragged, Array]:
    """For each query, the methods that share a term with it, and the weight that they share."""
    hits = postings.take(columns.values)
    # A query, a method and a weight make one number, since sorting is several times faster than finding the order.
    method_bits, weight_bits = (int(each.max(initial=0)).bit_length() for each in (hits.values, weights))
    keys = (columns.owners() << method_bits + weight_bits | weights[columns.values]).repeat(hits.lengths())
    keys |= hits.values.astype(np.int64) << weight_bits
    keys.sort()
    starts = np.flatnonzero(run_starts(pairs := keys >> weight_bits))
    sums, pairs = np.add.reduceat(keys & (1 << weight_bits) - 1, starts), pairs[starts]
    offsets = np.searchsorted(pairs >> method_bits, np.arange(columns.size + 1))
    return Ragged(offsets, pairs & (1 << method_bits) - 1), sums


def _as_matrix(lists: Ragged, width: int, values: Array | None = None) -> Any:
    from scipy.sparse import csr_array

    data = np.ones(len(lists.values), np.int32) if values is None else values
    return csr_array((data, lists.values.astype(np.int32), lists.offsets.astype(np.int32)), (lists.size, width))
