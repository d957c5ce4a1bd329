"""The searchable terms of methods, computed for a whole batch at once. They depend on nothing but the method."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from clonegate.java.tokens import Role, role_of, spelled_words, stable_hash
from clonegate.ragged import Array, Ragged, grouped, offsets_of

FAMILY_SHIFT = 29
# Any shared run of FINGERPRINT_TOKENS + WINNOWING_WINDOW - 1 tokens shares a fingerprint.
FINGERPRINT_TOKENS = 16
WINNOWING_WINDOW = 8
SKETCH_WORDS = 4  # 64-bit words for each family of a sketch
_WORDY = frozenset([Role.TYPE, Role.CONSTANT, Role.VARIABLE, Role.STRING])
_MULTIPLIER = np.uint32(0x9E3779B1)


class Family(IntEnum):
    """The top three bits of a term."""

    PHRASE = 0  # three tokens in a row, with variables and literals masked
    API = 1  # a call, a type or a constant
    WORD = 2  # a word of an identifier or string
    LITERAL = 3  # a literal; a number or character also with the token on either side of it
    SIGNATURE = 4  # the parameter types, alone and with the return type
    FINGERPRINT = 5  # a winnowed run of fully masked tokens, for pasted blocks


SKETCHED = tuple(Family)[: Family.FINGERPRINT]
# A rewrite keeps its literals and types far more often than its phrasing, of which there are also many more terms.
_FAMILY_WEIGHTS = np.array([2, 5, 5, 11, 14, 5], np.int32)
LONGEST_RETURN_TYPE = 16  # tokens


class TokenStream(NamedTuple):
    """The tokens of many methods end to end, as hashes at three levels of masking."""

    offsets: Array
    roles: Array
    exact: Array
    named: Array  # variables and literals masked; calls, types and constants kept
    shape: Array  # all names and literals masked
    words: Ragged  # of each token


def stream_of(token_lists: Sequence[list[str]]) -> TokenStream:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    offsets = offsets_of([len(tokens) for tokens in token_lists])
    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(token_lists)), np.int64, offsets[-1])
    exact = np.fromiter(map(stable_hash, numbers), np.uint32, len(numbers))[ids]
    distinct_roles = list(map(role_of, numbers))
    roles = np.fromiter(distinct_roles, np.uint32, len(numbers))[ids]
    packed = [
        _word_hashes(token) if role in _WORDY else b"" for token, role in zip(numbers, distinct_roles, strict=True)
    ]
    word_bytes = Ragged.of_bytes(packed)
    words = Ragged(word_bytes.offsets // 4, word_bytes.values.view("<u4"))
    roles[:-1][(roles[:-1] == Role.VARIABLE) & (exact[1:] == stable_hash("("))] = Role.CALL
    literal = roles >= Role.STRING
    named = np.where(literal | (roles == Role.VARIABLE), roles, exact)
    shape = np.where(roles == Role.SYNTAX, exact, literal.astype(np.uint32) + 1)
    return TokenStream(offsets, roles, exact, named, shape, words.take(ids))


@lru_cache(maxsize=1 << 18)
def _word_hashes(token: str) -> bytes:
    return b"".join(map(_word_hash, spelled_words(token)))


@lru_cache(maxsize=1 << 16)
def _word_hash(word: str) -> bytes:
    return stable_hash(word.lower()).to_bytes(4, "little")


def gram_hashes(hashes: Array, length: int) -> Array:
    """One hash for each run of `length` tokens, at the position of its first."""
    size = max(len(hashes) - length + 1, 0)
    grams = np.zeros(size, np.uint32)
    for step in range(length):
        grams += hashes[step : step + size]
        grams *= _MULTIPLIER
        grams ^= grams >> 15
    return grams


def terms_of(token_lists: Sequence[list[str]], parameter_types: Sequence[str]) -> Ragged:
    """Each method's distinct terms, ascending."""
    stream = stream_of(token_lists)
    methods = np.arange(len(token_lists))
    owners = np.repeat(methods, np.diff(stream.offsets))
    phrases = gram_hashes(stream.named, 3)
    whole = owners[: len(phrases)] == owners[2:]
    is_api = (stream.roles == Role.TYPE) | (stream.roles == Role.CONSTANT) | (stream.roles == Role.CALL)
    is_literal = stream.roles >= Role.STRING
    is_value = stream.roles > Role.STRING
    beside = np.flatnonzero((is_value[:-1] | is_value[1:]) & (owners[:-1] == owners[1:]))
    valued = np.where(is_value, stream.exact, stream.named)
    signatures = np.array(list(map(_signature_hashes, token_lists, parameter_types)), np.uint32).ravel()
    parts = [
        (Family.PHRASE, owners[: len(phrases)][whole], phrases[whole]),
        (Family.API, owners[is_api], stream.exact[is_api]),
        (Family.LITERAL, owners[is_literal], stream.exact[is_literal]),
        (Family.LITERAL, owners[beside], gram_hashes(valued, 2)[beside]),
        (Family.SIGNATURE, np.repeat(methods, 2), signatures),
        (Family.WORD, np.repeat(owners, stream.words.lengths()), stream.words.values),
        (Family.FINGERPRINT, *_winnow(stream.shape, owners)),
    ]
    low_bits = np.uint32((1 << FAMILY_SHIFT) - 1)
    terms = [hashes & low_bits | np.uint32(family << FAMILY_SHIFT) for family, _, hashes in parts]
    return grouped(np.concatenate([part[1] for part in parts]), np.concatenate(terms), len(token_lists))


def _signature_hashes(tokens: list[str], parameters: str) -> tuple[int, int]:
    header = tokens[:LONGEST_RETURN_TYPE]
    returns = header[: header.index("(") - 1] if "(" in header else header
    return stable_hash(f"({parameters})"), stable_hash(f"({parameters}) {''.join(returns)}")


def _winnow(shape: Array, owners: Array) -> tuple[Array, Array]:
    """The least run hash of each window (Schleimer, Wilkerson and Aiken, 2003)."""
    runs = gram_hashes(shape, FINGERPRINT_TOKENS)
    size = max(len(runs) - WINNOWING_WINDOW + 1, 0)
    least = runs[:size].copy()
    for step in range(1, WINNOWING_WINDOW):
        np.minimum(least, runs[step : step + size], out=least)
    wanted = owners[:size] == owners[len(owners) - size :]
    wanted[1:] &= (least[1:] != least[:-1]) | ~wanted[:-1]
    return owners[:size][wanted], least[wanted]


def family_weights(terms: Array) -> Array:
    return _FAMILY_WEIGHTS.take(terms >> FAMILY_SHIFT)


def is_fingerprint(terms: Array) -> Array:
    return terms >= np.uint32(Family.FINGERPRINT << FAMILY_SHIFT)


def sketches_of(terms: Ragged) -> Array:
    """A bit set for each method and family, shaped (methods, families, words): overlap at the cost of a popcount."""
    bits = SKETCH_WORDS * 64
    marks = np.zeros((terms.size, len(Family), bits), bool)
    marks[terms.owners(), terms.values >> FAMILY_SHIFT, terms.values % bits] = True
    return np.packbits(marks[:, : len(SKETCHED)], axis=2).view(np.uint64)
