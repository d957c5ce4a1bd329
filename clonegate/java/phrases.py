"""A method as a reader compares it with another: annotations, modifiers and statements, whatever their layout."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.roles import Role, role_of
from clonegate.java.tokens import lex, offsets_in
from clonegate.java.variables import variables_of
from clonegate.records.methods import Method, Span

OPENING, CLOSING = frozenset("([{"), frozenset(")]}")
_QUOTES = '"""'
_IN_TEXT = re.compile(r"(\s*)(\w+|\S)")
_BRACKETS = OPENING | CLOSING
_CALL, _SYNTAX = Role.CALL, Role.SYNTAX  # looking up a member of an enum is slow
_CUTTING = _BRACKETS | {";", "else"}
_HEADS = frozenset("if for while switch catch synchronized try".split())


class Word(NamedTuple):
    """A token, or a word of a text block."""

    text: str
    role: Role
    line: int
    column: int  # from the line's first character that is not blank
    gap: str  # what a quotation puts before it
    variable: int | None = None  # numbers the locals, so that two of one name are told apart
    spacing: str | None = None  # in a text block, where white space has meaning
    token: int = -1  # its position among the tokens of the code

    # Words are keys in every comparison, and each is made once.
    __hash__, __eq__, __ne__ = object.__hash__, object.__eq__, object.__ne__  # type: ignore[misc]


Phrase = tuple[Word, ...]  # an annotation, a modifier, a simple statement, a head, a brace, or a line of a text block


class Phrases(NamedTuple):
    modifiers: list[Phrase]  # with annotations; none for a block
    code: list[Phrase]
    name: Word | None  # in the signature
    style: list[tuple[str, int]]  # each `final` and needless `this.` that was left out, and how many words precede it


def phrases_of(method: Method, span: Span) -> Phrases:
    whole = _words_of(method)
    start, end = (bisect_left(whole.words, at, key=attrgetter("token")) for at in span)
    style = [(text, before - start) for text, before, at in whole.style if span.start <= at < span.end]
    name = whole.name if whole.name and span.start <= whole.name.token < span.end else None
    return Phrases(whole.modifiers if span.start == 0 else [], list(_cut(whole.words[start:end])), name, style)


class _Words(NamedTuple):
    modifiers: list[Phrase]
    words: list[Word]
    name: Word | None
    style: list[tuple[str, int, int]]  # as in `Phrases`, with the token's position


@lru_cache(maxsize=64)
def _words_of(method: Method) -> _Words:
    """Several blocks of one method are compared in turn."""
    analysis, layout = analysed(method), _Layout(method)
    tokens, offsets, roles, variables = analysis.tokens, analysis.offsets, analysis.roles, variables_of(analysis)
    needless = {at for at, token in enumerate(tokens) if token == "this" and _is_needless_this(tokens, at)}
    words: list[Word] = []
    style, name, name_at, margin = [], None, _name_position(method, tokens), len(method.modifiers)
    for at, token in enumerate(tokens):
        if token == "final" or at in needless:
            style.append(("final" if token == "final" else "this.", len(words), at))
        elif at - 1 not in needless:
            start = at - 2 if at - 2 in needless else at
            gap = _gap(tokens, offsets, start - (tokens[start - 1] == "final")) + "this." * (start < at)
            role = roles[at] if variables[at] is None else Role.LOCAL
            words += layout.words(token, role, margin + offsets[at], gap, variables[at], at)
            name = words[-1] if at == name_at else name
    return _Words(list(_modifiers(method, layout)), words, name, style)


def quoted(words: Sequence[Word]) -> str:
    return "".join(word.gap + word.text for word in words).strip()


def is_balanced(words: Sequence[Word]) -> bool:
    depths = list(accumulate(map(_nesting, words), initial=0))
    return min(depths) == 0 == depths[-1]


def calls_in(words: Sequence[Word]) -> Iterator[int]:
    """The positions of the names that are called. A method that is declared there is not."""
    declared, opened = set(), []
    for at, word in enumerate(words[:-1]):
        if word.text not in _BRACKETS:
            continue
        if (nesting := _nesting(word)) > 0:
            opened.append(at)
        elif nesting and opened and words[start := opened.pop()].text == "(" and words[at + 1].text in ("{", "throws"):
            declared.add(start - 1)
    return (at for at, word in enumerate(words) if word.role is _CALL and at not in declared)


def argument_count(words: Sequence[Word], name: int) -> int:
    inside = words[name + 2 : _past_arguments(words, name) - 1]
    depths = accumulate(_nesting(word) + (word.text == "<") - (word.text == ">") for word in inside)
    return bool(inside) + sum(word.text == "," and not depth for word, depth in zip(inside, depths, strict=True))


def has_receiver(words: Sequence[Word], at: int) -> bool:
    return at > 0 and words[at - 1].text in (".", "::")


def dotted_name(words: Sequence[Word], at: int) -> str | None:
    """The name that ends here, such as `Limits.MOST`. None for a member of a local or of an expression's value."""
    start = at
    while has_receiver(words, start):
        start -= 2
        if start < 0 or words[start].role not in (Role.TYPE, Role.CONSTANT, Role.VARIABLE):
            return None
    return "".join(word.text for word in words[start : at + 1])


def _nesting(word: Word) -> int:
    return (word.text in OPENING) - (word.text in CLOSING) if word.role is _SYNTAX else 0


def _past_arguments(words: Sequence[Word], name: int) -> int:
    if name + 1 == len(words) or words[name + 1].text != "(":
        return name + 1
    depth = 0
    for at in range(name + 1, len(words)):
        if not (depth := depth + _nesting(words[at])):
            return at + 1
    return len(words)


class _Layout:
    def __init__(self, method: Method) -> None:
        lines = method.text.split("\n")
        self._first_line = method.start_line
        self._starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self._indents = [len(line) - len(line.lstrip()) for line in lines]

    def words(self, token: str, role: Role, offset: int, gap: str, variable: int | None = None, at: int = -1) -> Phrase:
        if token.startswith(_QUOTES):
            return tuple(word._replace(token=at) for word in self._text_block(token, role, offset, gap))
        line, column = self._place(offset)
        return (Word(token, role, line, column, gap, variable, None, at),)

    def _text_block(self, token: str, role: Role, offset: int, gap: str) -> Iterator[Word]:
        yield Word(_QUOTES, role, *self._place(offset), gap)
        opening, *lines = token.split("\n")
        margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
        offset += len(opening) + 1
        for line in lines:
            found = list(_IN_TEXT.finditer(line.removesuffix(_QUOTES).rstrip(), margin))
            for number, piece in enumerate(found):
                place, space = self._place(offset + piece.start(2)), piece[1] if number else f"\n{piece[1]}"
                yield Word(piece[2], role, *place, " " if space else "", spacing=space)
            if line.endswith(_QUOTES):
                place = self._place(offset + len(line) - len(_QUOTES))
                yield Word(_QUOTES, role, *place, "", spacing="" if found else "\n")
            elif not found:
                yield Word("", role, *self._place(offset), " ", spacing="\n")
            offset += len(line) + 1

    def _place(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        return self._first_line + row, max(offset - self._starts[row] - self._indents[row], 0)


def _gap(tokens: list[str], offsets: list[int], at: int) -> str:
    is_apart = at and offsets[at] > offsets[at - 1] + len(tokens[at - 1])
    return " " if is_apart and tokens[at] not in (".", ")") and tokens[at - 1] not in (".", "(") else ""


def _name_position(method: Method, tokens: list[str]) -> int | None:
    if method.kind not in ("method", "constructor"):
        return None
    named = (at for at, token in enumerate(tokens[:-1]) if token == method.name and tokens[at + 1] in ("(", "{"))
    return next(named, None)


def _is_needless_this(tokens: list[str], at: int) -> bool:
    """Fields and locals are told apart anyway. `Outer.this.name` says more than `name`."""
    return tokens[at + 1 : at + 2] == ["."] and tokens[at - 1] != "."


def _modifiers(method: Method, layout: _Layout) -> Iterator[Phrase]:
    tokens = lex(method.modifiers)
    offsets = offsets_in(method.modifiers, tokens)
    phrase: list[Word] = []
    for at, token in enumerate(tokens):
        if phrase and is_balanced(phrase) and token not in (".", "(") and tokens[at - 1] not in ("@", "."):
            yield tuple(phrase)
            phrase = []
        phrase += layout.words(token, role_of(token), offsets[at], _gap(tokens, offsets, at))
    if phrase:
        yield tuple(phrase)


def _cut(words: list[Word]) -> Iterator[Phrase]:
    start = 0
    brackets: list[str] = []  # for each that is open, the word before it, or the brace itself
    for at, word in enumerate(words):
        text = word.text if word.role is _SYNTAX else ""
        if text not in _CUTTING and word.spacing is None and at < len(words) - 1:
            continue
        if at > start and (text in ("{", "}") or (word.spacing or "").startswith("\n")):
            yield tuple(words[start:at])
            start = at
        is_last = text in ("{", "}", "else") or (text == ";" and brackets[-1:] in ([], ["{"]))
        if text in OPENING:
            brackets.append(text if text == "{" or not at else words[at - 1].text + text)
        elif text in CLOSING and brackets:
            is_last |= brackets.pop()[:-1] in _HEADS
        if is_last or at == len(words) - 1:
            yield tuple(words[start : at + 1])
            start = at + 1
