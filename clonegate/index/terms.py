"""The searchable terms of methods, computed for a whole batch at once. They depend on nothing but the method."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from clonegate.java.analysis import AnalysedMethod, analysed
from clonegate.java.batch import TokenBatch, batch_of, gram_hashes
from clonegate.java.roles import Role
from clonegate.java.words import stable_hash
from clonegate.ragged import Array, Ragged, grouped
from clonegate.records.methods import Method

FAMILY_SHIFT = 29
# Any shared run of FINGERPRINT_TOKENS + WINNOWING_WINDOW - 1 tokens shares a fingerprint.
FINGERPRINT_TOKENS = 16
WINNOWING_WINDOW = 8
SKETCH_WORDS = 4  # 64-bit words for each family of a sketch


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


def terms_of(methods: Sequence[Method]) -> Ragged:
    """Each method's distinct terms, ascending."""
    return terms_of_code([analysed(method) for method in methods], [method.parameters for method in methods])


def terms_of_code(analyses: Sequence[AnalysedMethod], parameter_types: Sequence[str]) -> Ragged:
    return terms_in(batch_of(analyses), analyses, parameter_types)


def terms_in(batch: TokenBatch, analyses: Sequence[AnalysedMethod], parameter_types: Sequence[str]) -> Ragged:
    methods = np.arange(len(analyses))
    owners = np.repeat(methods, np.diff(batch.offsets))
    phrases = gram_hashes(batch.named, 3)
    whole = owners[: len(phrases)] == owners[2:]
    is_api = (batch.roles == Role.TYPE) | (batch.roles == Role.CONSTANT) | (batch.roles == Role.CALL)
    is_literal = batch.roles >= Role.STRING
    is_value = batch.roles > Role.STRING
    beside = np.flatnonzero((is_value[:-1] | is_value[1:]) & (owners[:-1] == owners[1:]))
    valued = np.where(is_value, batch.exact, batch.named)
    signatures = np.array(list(map(_signature_hashes, analyses, parameter_types)), np.uint32).ravel()
    parts = [
        (Family.PHRASE, owners[: len(phrases)][whole], phrases[whole]),
        (Family.API, owners[is_api], batch.exact[is_api]),
        (Family.LITERAL, owners[is_literal], batch.exact[is_literal]),
        (Family.LITERAL, owners[beside], gram_hashes(valued, 2)[beside]),
        (Family.SIGNATURE, np.repeat(methods, 2), signatures),
        (Family.WORD, np.repeat(owners, batch.words.lengths()), batch.words.values),
        (Family.FINGERPRINT, *_winnow(batch.shape, owners)),
    ]
    low_bits = np.uint32((1 << FAMILY_SHIFT) - 1)
    terms = [hashes & low_bits | np.uint32(family << FAMILY_SHIFT) for family, _, hashes in parts]
    return grouped(np.concatenate([part[1] for part in parts]), np.concatenate(terms), len(analyses))


def _signature_hashes(analysis: AnalysedMethod, parameters: str) -> tuple[int, int]:
    return stable_hash(f"({parameters})"), stable_hash(f"({parameters}) {analysis.return_type}")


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
