"""Java's tokens and their roles. A regular expression is twice as fast as walking the syntax tree."""

import re
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_LITERAL = r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?|\'(?:[^\'\\\n]++|\\.)*+\'?'
_NUMBER = r"\.?\d(?:[eEpP][+-]|[\w.])*+"
# `>` always stands alone, so that `List<List<T>>` does not depend on spacing.
_OPERATOR = r"->|::|\+\+|--|&&|\|\||<<=?|\.\.\.|[-+*/%&|^!=<>]=|\S"
COMMENT_OR_LITERAL = re.compile(f"{_COMMENT}|{_LITERAL}", re.DOTALL)
_TOKEN = re.compile(
    rf"(?:\s++|{_COMMENT})*+([(),;{{}}]|[A-Za-z_$][\w$]*+|{_NUMBER}|[\w$]++|{_LITERAL}|{_OPERATOR}|\Z)", re.DOTALL
)
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")

PRIMITIVES = frozenset("boolean byte char short int long float double".split())
KEYWORDS = frozenset(
    """abstract assert break case catch class continue default do else enum extends false final finally for if
    implements import instanceof interface native new null package private protected public return static strictfp
    super switch synchronized this throw throws transient true try void volatile while""".split()
)


class Role(IntEnum):
    SYNTAX = 0
    PRIMITIVE = 1
    TYPE = 2
    CONSTANT = 3
    VARIABLE = 4
    CALL = 5  # this and LOCAL depend on the token's surroundings, so `role_of` never returns them
    LOCAL = 6
    STRING = 7
    CHARACTER = 8
    NUMBER = 9


def lex(code: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(code)
    while tokens and not tokens[-1]:  # the pattern ends by matching the end of the text
        tokens.pop()
    return tokens


def without_comments(code: str) -> str:
    """Every line keeps its number."""
    return COMMENT_OR_LITERAL.sub(lambda found: "\n" * found[0].count("\n") if found[0][0] == "/" else found[0], code)


def token_offsets(code: str) -> list[int]:
    """Where each token of `lex(code)` starts."""
    return [found.start(1) for found in _TOKEN.finditer(code) if found[1]]


@lru_cache(maxsize=1 << 18)
def role_of(token: str) -> Role:
    """By Java's naming conventions, since nothing is resolved."""
    first = token[0]
    if first == '"':
        return Role.STRING
    if first == "'":
        return Role.CHARACTER
    if first.isdigit() or (first == "." and token[1:2].isdigit()):
        return Role.NUMBER
    if token in PRIMITIVES:
        return Role.PRIMITIVE
    if token in KEYWORDS or not (first.isalpha() or first in "_$"):
        return Role.SYNTAX
    if first.isupper():
        return Role.CONSTANT if len(token) > 1 and token.isupper() else Role.TYPE
    return Role.VARIABLE


@lru_cache(maxsize=1 << 18)
def words_of(token: str) -> tuple[str, ...]:
    return tuple(map(str.lower, spelled_words(token)))


def spelled_words(token: str) -> list[str]:
    """`parseHTTPHeader` gives parse, HTTP and Header. Long strings give only their first words."""
    return _WORD.findall(token, 0, 120)


def stable_hash(text: str) -> int:
    """32 bits that, unlike `hash`, are the same in every process."""
    return crc32(text.encode("utf-8", "replace"))
