"""What each token is: a call, a type, a literal. Nothing else decides this."""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from clonegate.java.words import symbol

PRIMITIVES = frozenset("boolean byte char short int long float double".split())
KEYWORDS = frozenset(
    """abstract assert break case catch class continue default do else enum extends false final finally for if
    implements import instanceof interface native new null package private protected public return static strictfp
    super switch synchronized this throw throws transient true try void volatile while""".split()
)


CONTROL_WORDS = frozenset("if for while do switch case try catch ? && || return throw".split())
PUNCTUATION = frozenset("(){};,.")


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


# Two kinds of syntax that make a call of the name beside them.
_PARENTHESIS, _COLONS = len(Role), len(Role) + 1
_AS_SYNTAX = bytes.maketrans(bytes([_PARENTHESIS, _COLONS]), bytes([Role.SYNTAX] * 2))


@lru_cache(maxsize=1 << 18)
def kind_of(token: str) -> int:
    """One byte that holds all that `roles_in_context` needs to know of a token."""
    return _PARENTHESIS if token == "(" else _COLONS if token == "::" else role_of(token)


def roles_in_context(kinds: bytes) -> bytes:
    """A role for each token, with calls told from variables. Bytes serve one method and a whole batch alike."""
    called = kinds.replace(bytes([Role.VARIABLE, _PARENTHESIS]), bytes([Role.CALL, _PARENTHESIS]))
    return called.replace(bytes([_COLONS, Role.VARIABLE]), bytes([_COLONS, Role.CALL])).translate(_AS_SYNTAX)


_OPERATORS = "( ) { } [ ] ; , . ... @ :: -> ? : = == ! != < <= > >= ~ && || ++ -- << <<="
_SHAPES = ["$name", "$literal", *sorted(KEYWORDS), *_OPERATORS.split(), *"+-*/%&|^", *(f"{o}=" for o in "+-*/%&|^")]
# Strings of one byte a character are searched and aligned several times faster.
_NARROW_SYMBOLS = {shape: chr(number) for number, shape in enumerate(_SHAPES, 1)}


def shape_of(tokens: Iterable[str]) -> str:
    """One character a token, with every name and literal masked."""
    return "".join(map(_shape_symbol, tokens))


@lru_cache(maxsize=1 << 18)
def _shape_symbol(token: str) -> str:
    role = role_of(token)
    masked = token if role is Role.SYNTAX else "$name" if role < Role.STRING else "$literal"
    return _NARROW_SYMBOLS.get(masked) or symbol(masked)
