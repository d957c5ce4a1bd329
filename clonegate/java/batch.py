"""Many analysed methods end to end, as arrays of whole numbers."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from clonegate.java.analysis import AnalysedMethod
from clonegate.java.roles import Role, kind_of, roles_in_context
from clonegate.java.words import spelled_words, stable_hash
from clonegate.ragged import Array, Ragged, offsets_of

ROLE_SHIFT = 12
HASH_BITS = (1 << ROLE_SHIFT) - 1
_WORDY = frozenset([Role.TYPE, Role.CONSTANT, Role.VARIABLE, Role.STRING])
_MULTIPLIER = np.uint32(0x9E3779B1)


class TokenBatch(NamedTuple):
    """The tokens of many methods end to end, as hashes at three levels of masking."""

    offsets: Array
    roles: Array
    exact: Array
    named: Array  # variables and literals masked; calls, types and constants kept
    shape: Array  # all names and literals masked
    words: Ragged  # of each token

    @property
    def codes(self) -> Ragged:
        """Each token in two bytes: its role, above the low bits of its hash."""
        return Ragged(self.offsets, (self.roles << ROLE_SHIFT | self.exact & HASH_BITS).astype(np.uint16))


def batch_of(analyses: Sequence[AnalysedMethod]) -> TokenBatch:
    token_lists = [analysis.tokens for analysis in analyses]
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    offsets = offsets_of([len(tokens) for tokens in token_lists])
    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(token_lists)), np.int64, offsets[-1])
    exact = np.fromiter(map(stable_hash, numbers), np.uint32, len(numbers))[ids]
    kinds = bytes(map(kind_of, numbers))
    roles = np.frombuffer(roles_in_context(np.frombuffer(kinds, np.uint8)[ids].tobytes()), np.uint8).astype(np.uint32)
    packed = [word_hashes(token) if kind in _WORDY else b"" for token, kind in zip(numbers, kinds, strict=True)]
    word_bytes = Ragged.of_bytes(packed)
    words = Ragged(word_bytes.offsets // 4, word_bytes.values.view("<u4"))
    literal = roles >= Role.STRING
    named = np.where(literal | (roles == Role.VARIABLE), roles, exact)
    shape = np.where(roles == Role.SYNTAX, exact, literal.astype(np.uint32) + 1)
    return TokenBatch(offsets, roles, exact, named, shape, words.take(ids))


@lru_cache(maxsize=1 << 18)
def word_hashes(token: str) -> bytes:
    """Four bytes for each word."""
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
