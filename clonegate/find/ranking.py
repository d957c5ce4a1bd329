"""How well each method fits a query: a shortlist from the whole index, then a weighted sum of signals."""

from typing import NamedTuple

import numpy as np

from clonegate.find.query import Query, Vectors
from clonegate.index.labels import WORD_BITS, Field, folder_words
from clonegate.index.terms import FAMILY_SHIFT, Family
from clonegate.index.tree import Index
from clonegate.java.modifiers import is_static
from clonegate.ragged import Array, locate, numbered
from clonegate.records.methods import Method

SHORTLIST, SHORTLIST_OF_TESTS = 250, 30
FULL_SIZE = 60  # tokens; beyond this, a method is no likelier to be the one that does the job
RELATED_FROM = 0.4  # the cosine of two words' vectors
_FIELD_WORTH = np.array([1.0, 0.9, 0.7, 0.8, 0.6], np.float32)  # for the shortlist
_WORDY_FIELDS = (Field.NAME, Field.JAVADOC, Field.CODE)  # where many words match by chance
_CODE_WORD = np.uint32(Family.WORD << FAMILY_SHIFT)
# Fitted by benchmarks/find.py.
WEIGHTS = {
    "anywhere": 2.0,
    "outside the code": 4.4,
    "in name or class": 2.6,
    "in code": 1.7,
    "related anywhere": 7.8,
    "related in name": 2.1,
    "first word in name": 0.5,
    "pairs": 2.1,
    "name asked for": 1.0,
    "owner asked for": 2.8,
    "header asked for": 2.7,
    "javadoc asked for": 1.4,
    "code asked for": 0.2,
    "folder asked for": 3.2,
    "name length": -1.2,
    "javadoc length": -0.6,
    "code length": -1.1,
    "in its file": 3.6,
    "small": -9.2,
    "small and static": 2.9,
    "small and well described": 6.7,
    "static": 1.3,
    "constructor": -3.8,
}


class Shortlist(NamedTuple):
    methods: Array
    shares: Array  # of each word in the query: rarer words have more, and all sum to 1
    in_file: Array  # for each method, how much of the query its whole file holds


def ranked(index: Index, query: Query, vectors: Vectors) -> tuple[Array, Array]:
    """Method numbers, best first, and how much of the query each holds, from 0 to 1."""
    listed = shortlist(index, query)
    if not len(listed.methods):
        return listed.methods, np.zeros(0)
    signals = signals_of(index, query, vectors, listed)
    scores = np.sum([weight * signals[name] for name, weight in WEIGHTS.items()], axis=0)
    order = np.argsort(-scores.round(4), kind="stable")
    return listed.methods[order], signals["anywhere"][order]


def shortlist(index: Index, query: Query) -> Shortlist:
    labels, labelled = index.labelled(query.forms)
    in_code = index.postings(query.forms | _CODE_WORD)
    methods = np.concatenate([labelled, in_code.values])
    forms = np.concatenate([locate(query.forms, labels & WORD_BITS), in_code.owners()])
    worth = _FIELD_WORTH[np.concatenate([labels >> FAMILY_SHIFT, np.full(len(in_code.values), Field.CODE)])]
    totals, in_file = np.zeros(len(index)), np.zeros(len(index.listing))
    rarities = np.zeros(len(query.words))
    for word, column in enumerate(query.closeness.T):
        hits = np.flatnonzero((column > 0)[forms])
        closeness, holders = column[forms[hits]], methods[hits]
        frequency = _best(closeness * closeness * closeness, holders, len(index)).sum(dtype=float)
        rarities[word] = np.sqrt(np.log(1 + len(index) / (1 + frequency)))
        totals += rarities[word] * _best(closeness * worth[hits], holders, len(index))
        in_file += rarities[word] * _best(closeness * worth[hits], index.files_of(holders), len(index.listing))
    found = np.flatnonzero(totals)
    found = found[np.argsort(-totals[found], kind="stable")]
    in_tests = index.in_tests(found)
    best = np.sort(np.concatenate([found[~in_tests][:SHORTLIST], found[in_tests][:SHORTLIST_OF_TESTS]]))
    best = best[~index.column("is_initializer", best)]
    whole = rarities.sum() or 1
    return Shortlist(best, rarities / whole, in_file[index.files_of(best)] / whole)


def signals_of(index: Index, query: Query, vectors: Vectors, listed: Shortlist) -> dict[str, Array]:
    """One value for each method of the shortlist."""
    methods = list(map(index.method, listed.methods.tolist()))
    signals = _word_signals(*_words_of(index, listed.methods, methods), query, vectors, listed)
    # Most small methods are accessors or only pass a call on. The useful ones are static, or say what they are for.
    smallness = np.log(FULL_SIZE / np.minimum([method.token_count for method in methods], FULL_SIZE))
    are_static = np.array(list(map(is_static, methods)))
    return signals | {
        "in its file": listed.in_file,
        "small": smallness,
        "small and static": smallness * are_static,
        "small and well described": smallness * signals["outside the code"] ** 2,
        "static": are_static,
        "constructor": np.array([method.kind == "constructor" for method in methods]),
    }


def _word_signals(words: Array, cells: Array, query: Query, vectors: Vectors, listed: Shortlist) -> dict[str, Array]:
    """How much of the query each part of a method holds, and how much of each part the query asks for."""
    size, shares = len(listed.methods), listed.shares
    distinct, positions = numbered(words)
    spelled = query.closeness_of(distinct)
    cosines = vectors.of(distinct) @ query.vectors.T
    related = np.maximum(spelled, (cosines - RELATED_FROM) / (1 - RELATED_FROM))
    held, near = (_by_field(table[positions], cells, size) for table in (spelled, related))
    lengths = np.bincount(cells, minlength=size * len(Field)).reshape(size, -1)
    asked = np.bincount(cells, related.max(axis=1)[positions], lengths.size).reshape(size, -1) / np.maximum(lengths, 1)
    # Two words that follow each other both in the query and in a name or a sentence.
    are_neighbours = (cells[1:] == cells[:-1]) & (cells[1:] % len(Field) != Field.CODE)
    pairs = spelled[positions[:-1], :-1] * spelled[positions[1:], 1:] * are_neighbours[:, None]
    return {
        "anywhere": held.max(axis=1) @ shares,
        "outside the code": held[:, : Field.CODE].max(axis=1).mean(axis=1),
        "in name or class": held[:, [Field.NAME, Field.OWNER]].max(axis=1).mean(axis=1),
        "in code": held[:, Field.CODE] @ shares,
        "related anywhere": near.max(axis=1).mean(axis=1),
        "related in name": near[:, Field.NAME] @ shares,
        "first word in name": held[:, Field.NAME, 0],
        "pairs": _by_field(pairs, cells[1:], size).max(axis=1) @ (shares[1:] + shares[:-1]),
        **{f"{field.name.lower()} asked for": asked[:, field] for field in Field},
        **{f"{field.name.lower()} length": np.log1p(lengths[:, field]) for field in _WORDY_FIELDS},
    }


def _words_of(index: Index, numbers: Array, methods: list[Method]) -> tuple[Array, Array]:
    """All their words, each with its cell in a table of methods and fields."""
    labels, terms = index.labels(numbers), index.terms(numbers)
    others = {Field.CODE: terms.keep(terms.values >> FAMILY_SHIFT == Family.WORD), Field.FOLDER: folder_words(methods)}
    fields = [(labels.values >> FAMILY_SHIFT, labels), *others.items()]
    cells = np.concatenate([words.owners() * len(Field) + field for field, words in fields])
    return np.concatenate([words.values for _, words in fields]) & WORD_BITS, cells


def _by_field(closeness: Array, cells: Array, methods: int) -> Array:
    """From rows of closeness to the best in each cell, shaped (methods, fields, columns)."""
    columns = closeness.shape[1]
    rows, words = np.nonzero(closeness > 0)
    best = _best(closeness[rows, words], cells[rows] * columns + words, methods * len(Field) * columns)
    return best.reshape(methods, len(Field), columns)


def _best(values: Array, owners: Array, size: int) -> Array:
    best = np.zeros(size, np.float32)
    np.maximum.at(best, owners, values)
    return best
