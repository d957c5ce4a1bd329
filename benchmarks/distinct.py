"""Makes more code out of a repository: about as large and as repetitive within itself, but unlike the original.

Renaming alone would give a T2 clone of every method. So each copy also rebuilds every one-line expression from its
own names and literals. The new form depends only on the copy and on the old form, so that clones stay clones.
"""

import re
from functools import cache
from random import Random
from zlib import crc32

from clonegate.java.roles import KEYWORDS, PRIMITIVES, Role, role_of
from clonegate.java.tokens import COMMENT_OR_LITERAL, lex

_PIECE = re.compile(rf"{COMMENT_OR_LITERAL.pattern}|\d[\w.]*|[A-Za-z_$][\w$]*", re.DOTALL)
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+")
_KEPT = KEYWORDS | PRIMITIVES | {"var", "record", "yield", "sealed", "non", "permits"}
_LINE = re.compile(
    r"(\s*(?:return |throw |[\w<>\[\], .]+ = )|\s*(?:\} else )?(?:if|while) \(|\s*(?=\w+\.\w+\())(.+)(;|\) \{)$"
)
_CONSONANTS, _VOWELS = "bkmpvz", "aeiouy"
_OPERATORS = ("+", "-", "*", "/", "%", "&", "|", "^", "<<", "==", "!=", "<=", ">=", "&&", "||")


def distinct_copy(content: bytes, copy: int) -> bytes:
    @cache
    def renamed(piece: str) -> str:
        if piece in _KEPT or piece[0] in "/'0123456789" or "\\" in piece:
            return piece
        return _WORD.sub(lambda word: _other_word(word[0], copy), piece)

    text = _PIECE.sub(lambda found: renamed(found[0]), content.decode("latin-1"))
    return "\n".join(_rebuilt(line, copy) for line in text.splitlines()).encode("latin-1")


@cache
def _other_word(word: str, copy: int) -> str:
    number = crc32(f"{copy} {word.lower()}".encode())
    other = "".join(_CONSONANTS[number // 36**at % 6] + _VOWELS[number // 36**at // 6 % 6] for at in range(4))
    return other.upper() if word.isupper() else other.title() if word[0].isupper() else other


def _rebuilt(line: str, copy: int) -> str:
    found = _LINE.match(line)
    tokens = lex(found[2]) if found else []
    atoms = [token for token in tokens if role_of(token) >= Role.TYPE]
    is_whole = tokens.count("(") == tokens.count(")") and not {"{", "}", ";"} & set(tokens) and "/*" not in line
    if not (found and atoms and is_whole and found[1].endswith("(") == (found[3] != ";")):
        return line
    shape = [token if role_of(token) < Role.TYPE else "" for token in tokens]
    return found[1] + _expression(atoms, Random(f"{copy} {shape}")) + found[3]


def _expression(atoms: list[str], chance: Random) -> str:
    first, *rest = atoms
    if not rest:
        return first
    cut = chance.randrange(len(rest)) + 1
    form = chance.choice(("{0}({1})", "{0}({1})", "({1}).{0}()", "{0}[{1}]", "new {0}({1})", "", "", ""))
    if form and first.isidentifier():
        return form.format(first, _expression(rest, chance))
    return f"{_expression(atoms[:cut], chance)} {chance.choice(_OPERATORS)} {_expression(atoms[cut:], chance)}"
