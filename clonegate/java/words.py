"""Names split into words, and hashes that are the same in every process."""

import re
from functools import lru_cache
from hashlib import blake2b
from zlib import crc32

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")


@lru_cache(maxsize=1 << 18)
def words_of(token: str) -> tuple[str, ...]:
    return tuple(map(str.lower, spelled_words(token)))


def spelled_words(token: str) -> list[str]:
    """`parseHTTPHeader` gives parse, HTTP and Header. Long strings give only their first words."""
    return _WORD.findall(token, 0, 120)


def alone(name: str, joiners: str = "") -> str:
    """A pattern for the name where it is no part of a longer one. It starts with the name, or a search is very slow."""
    word = re.escape(name)
    return rf"{word}(?![\w$])(?<![\w${joiners}]{word})"


def stable_hash(text: str) -> int:
    """32 bits that, unlike `hash`, are the same in every process."""
    return crc32(text.encode("utf-8", "replace"))


@lru_cache(maxsize=1 << 18)
def symbol(item: str) -> str:
    """A character for an item, from the million above the surrogates. Strings are what rapidfuzz aligns fastest."""
    return chr(0x10000 + stable_hash(item) % 0x100000)


def digest_of(tokens: list[str]) -> int:
    return int.from_bytes(blake2b(" ".join(tokens).encode(), digest_size=8).digest())
