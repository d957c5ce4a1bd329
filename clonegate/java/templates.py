"""Code with its values blanked out: what copies must share for one helper to serve them all.

It works from the tokens alone, since a scan asks it about every member of every group.
"""

from collections.abc import Iterator
from typing import NamedTuple

from clonegate.java.analysis import AnalysedMethod, analysed
from clonegate.java.roles import Role
from clonegate.records.methods import Span
from clonegate.records.parts import Part

VALUE, CLASS = "$", "$class"
_VALUE_ROLES = frozenset((Role.STRING, Role.CHARACTER, Role.NUMBER, Role.CONSTANT, Role.VARIABLE))
_VALUE_WORDS = frozenset(("true", "false", "null"))


class Slot(NamedTuple):
    """What stood in a blank."""

    text: str
    at: int  # its last token
    is_variable: bool = False  # a local or a field


class Step(NamedTuple):
    """A statement, the head of one, or a closing brace."""

    shape: str
    slots: tuple[Slot, ...]
    lines: frozenset[int]  # counting that of the signature as 0
    depth_change: int


def steps_of(part: Part) -> list[Step]:
    """Of a block, or of a method's body."""
    analysis = analysed(part.method)
    if part.block:
        span = analysis.span_of_lines(*(line - part.method.code_line for line in part.block))
    else:
        span = Span(analysis.body.start, len(analysis.tokens) - bool(analysis.body.start))
    steps, words, slots, start = [], [], [], span.start
    for at, word, slot in _words(analysis, span):
        words.append(word)
        slots += [slot] if slot else []
        if word in (";", "{", "}") or at == span.end - 1:
            lines = frozenset(analysis.lines[start : at + 1])
            steps.append(Step(" ".join(words), tuple(slots), lines, (word == "{") - (word == "}")))
            words, slots, start = [], [], at + 1
    return steps


def is_local(part: Part, slot: Slot) -> bool:
    return slot.is_variable and analysed(part.method).scoped_roles[slot.at] is Role.LOCAL


def _words(analysis: AnalysedMethod, span: Span) -> Iterator[tuple[int, str, Slot | None]]:
    """A type is a blank too where the code hands its class around, since a generic helper could take it."""
    tokens, roles = analysis.tokens, analysis.roles
    classes = {tokens[at - 2] for at in range(span.start + 2, span.end) if tokens[at] == "class"}
    at = span.start
    while at < span.end:
        token, role, last = tokens[at], roles[at], at
        while roles[last] is Role.TYPE and last + 2 < span.end and tokens[last + 1] == ".":
            last += 2
        if last > at and (roles[last] is Role.CONSTANT or tokens[last] == "class"):
            yield last, VALUE, Slot("".join(tokens[at : last + 1]), last)
            at = last
        elif token == "this" and tokens[at + 1 : at + 2] == ["."]:
            at += 1
        elif role in _VALUE_ROLES or token in _VALUE_WORDS:
            yield at, VALUE, Slot(token, at, role is Role.VARIABLE)
        elif token in classes:
            yield at, CLASS, None
        elif token != "final":
            yield at, token, None
        at += 1
