"""Each query method's best match in each shortlisted class, worked out only as far as the ranking asks."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from clonegate.index.terms import is_fingerprint
from clonegate.model.bundle import Model
from clonegate.ragged import Array, Ragged, locate, numbered, offsets_of, ranges
from clonegate.recommend.likeness import Lexed, are_alike, best_by_tokens
from clonegate.recommend.pool import Pool
from clonegate.recommend.shortlist import Shortlist
from clonegate.records.methods import Method
from clonegate.records.recommend import Likeness, MethodMatch


class Stage(IntEnum):
    """What has been paid for a class."""

    SEARCHED = 0
    LEXED = 1
    CLASSIFIED = 2


class Matching:
    """Classes are known by their rank in the shortlist."""

    def __init__(self, pool: Pool, shortlist: Shortlist, methods: Sequence[Method], terms: Ragged, model: Model):
        self._pool, self._shortlist, self._model = pool, shortlist, model
        self._queries = [Lexed(method) for method in methods]
        class_count = len(shortlist.files)
        self.stages = np.full(class_count, Stage.SEARCHED)
        self.matches: dict[int, dict[int, MethodMatch]] = {}  # by class, then by method of the query
        self._same_sized, has_same_sized = _same_sized(pool, shortlist.files, methods, terms)
        # The types that each query method's best match may still have, shaped (classes, methods, types).
        self._possible = np.zeros((class_count, len(methods), len(Likeness)), bool)
        self._possible[..., Likeness.NT1] = has_same_sized
        self._possible[..., Likeness.NT4] = True
        self._possible[np.repeat(np.arange(class_count), np.diff(shortlist.offsets)), shortlist.candidates.queries] = (
            True
        )

    def best_types(self, classes: Array) -> Array:
        """For each class, the best type that may yet be its most frequent. Once it is classified, that is its type."""
        possible = self._possible[classes]
        most = possible.sum(axis=1)
        certain = (possible & (possible.sum(axis=2, keepdims=True) == 1)).sum(axis=1)
        needed = np.maximum(certain.max(axis=1, keepdims=True), len(self._queries) / len(Likeness))
        return np.asarray((most >= needed).argmax(axis=1))

    def lex(self, classes: Array) -> None:
        for rank in classes.tolist():
            self.matches[rank] = self._best_by_tokens(rank)
            self._record(rank, Stage.LEXED)

    def classify(self, classes: Array) -> None:
        unsettled = [
            (rank, query)
            for rank in classes.tolist()
            for query, match in self.matches[rank].items()
            if match.type is Likeness.NT3
        ]
        verdicts = are_alike(self._model, [self.matches[rank][query] for rank, query in unsettled])
        for (rank, query), is_alike in zip(unsettled, verdicts, strict=True):
            if not is_alike:
                del self.matches[rank][query]
        for rank in classes.tolist():
            self._record(rank, Stage.CLASSIFIED)

    def _best_by_tokens(self, rank: int) -> dict[int, MethodMatch]:
        found = self._shortlist.candidates.keep(np.arange(*self._shortlist.offsets[rank : rank + 2]))
        same_sized = self._same_sized.at(rank).tolist()
        lexed = {number: Lexed(self._pool.method(number)) for number in {*found.matches.tolist(), *same_sized}}
        is_nearest = found.scores >= self._shortlist.rewrite_bars[found.queries]
        by_query, by_shape = defaultdict(list), defaultdict(list)
        for number, match, near in zip(found.queries.tolist(), found.matches.tolist(), is_nearest, strict=True):
            by_query[number].append((lexed[match], near))
        for match in same_sized:
            by_shape[lexed[match].shape].append(lexed[match])
        best = {}
        for number in np.flatnonzero(self._possible[rank, :, Likeness.NT1]).tolist():
            query = self._queries[number]
            if pair := best_by_tokens(query, by_query[number], by_shape[query.shape]):
                best[number] = pair
        return best

    def _record(self, rank: int, stage: Stage) -> None:
        self.stages[rank] = stage
        types = np.full(len(self._queries), Likeness.NT4)
        types[list(self.matches[rank])] = [match.type for match in self.matches[rank].values()]
        self._possible[rank] = types[:, None] == np.arange(len(Likeness))
        if stage is Stage.LEXED:
            self._possible[rank, types == Likeness.NT3, Likeness.NT4] = True


def _same_sized(pool: Pool, files: Array, methods: Sequence[Method], terms: Ragged) -> tuple[Ragged, Array]:
    """Each class's methods that may be renamed copies, and a mask, shaped (classes, methods), of what they may copy.

    Such a copy may share no rare term, but it has as many tokens and as many fingerprints.
    """
    own_tokens = np.array([method.token_count for method in methods])
    sizes, size_numbers = numbered(_size(own_tokens, terms.keep(is_fingerprint(terms.values)).lengths()))
    counts = pool.method_counts[files]
    members = Ragged(offsets_of(counts), ranges(pool.first_methods[files], counts))
    found = locate(
        sizes, _size(*(pool.column(name, members.values) for name in ("token_counts", "fingerprint_counts")))
    )
    wanted = (found >= 0) & ~pool.column("is_initializer", members.values)
    held = np.zeros((len(files), len(sizes)), bool)
    held[members.owners()[wanted], found[wanted]] = True
    return members.keep(wanted), held[:, size_numbers]


def _size(token_counts: Array, fingerprint_counts: Array) -> Array:
    return np.asarray(token_counts.astype(np.uint32) << 16 ^ fingerprint_counts.astype(np.uint32))
