"""Closes half-written Java. The parser would drop a method that never ends, or let it swallow the next."""

import re
from itertools import dropwhile, pairwise

from clonegate.java.tokens import COMMENT_OR_LITERAL, lex, offsets_in

WRAPPER = "$Draft"  # the class put around members that have none
_CLOSERS = {"{": "}", "(": ");"}  # a bracket left open at a statement's end holds a lambda or an anonymous class
_INDENTATION = re.compile(r"^[ \t]*", re.MULTILINE)
_TYPE_HEADER = re.compile(r"\b(?:class|interface|enum|record) [\w$]")


def mended(text: str) -> str:
    """Every line keeps its number."""
    text = COMMENT_OR_LITERAL.sub(_with_closing_quote, text)
    if not _TYPE_HEADER.search(" ".join(lex(text)).partition("{")[0]):
        text = f"class {WRAPPER} {{{text}"
    bounds = [*_member_starts(text), len(text)]
    return _closed(text[: bounds[0]] + "".join(_closed(text[start:end]) for start, end in pairwise(bounds)))


def _with_closing_quote(found: re.Match[str]) -> str:
    literal = found[0]
    is_open = literal[0] in "\"'" and (len(literal) == 1 or literal[-1] != literal[0])
    return literal + literal[0] if is_open else literal


def _member_starts(text: str) -> list[int]:
    """By indentation, since brackets cannot be trusted: the lines that are set in as far as the first member."""
    lexed = lex(text)
    tokens = dropwhile(lambda pair: pair[0] != "{", zip(lexed, offsets_in(text, lexed), strict=True))
    indentations = {found.end(): found[0] for found in _INDENTATION.finditer(text)}
    starts = [at for token, at in tokens if at in indentations and token not in ("{", "}", ")", "throws")]
    return [at for at in starts if indentations[at] == indentations[starts[0]]]


def _closed(text: str) -> str:
    """If brackets are left open: the text up to its last whole statement, with those closed."""
    tokens = lex(text)
    if not _closers(tokens):
        return text
    kept = max((at + 1 for at, token in enumerate(tokens) if token in (";", "{", "}")), default=0)
    end = offsets_in(text, tokens)[kept - 1] + 1 if kept else 0
    return text[:end] + _closers(tokens[:kept]) + "\n" * text.count("\n", end)


def _closers(tokens: list[str]) -> str:
    unclosed = []
    for token in tokens:
        if token in _CLOSERS:
            unclosed.append(_CLOSERS[token])
        elif token in (")", "}") and unclosed:
            unclosed.pop()
    return "".join(reversed(unclosed))
