"""Code with its values blanked out: what copies must share for one helper to serve them all.

It works from the tokens alone, since a scan asks it about every member of every group.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from clonegate.java.analysis import AnalysedMethod, analysed
from clonegate.java.blocks import span_at
from clonegate.java.roles import Role
from clonegate.records.methods import Span
from clonegate.records.parts import Part

VALUE, CLASS = "$", "$class"
_VALUE_ROLES = frozenset((Role.STRING, Role.CHARACTER, Role.NUMBER, Role.CONSTANT, Role.VARIABLE))
_VALUE_WORDS = frozenset(("true", "false", "null"))
_STEP_ENDS = frozenset(";{}")
_TYPE_ENDS = frozenset((">", ">>", ">>>", "]", "var"))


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
    span: Span


class Local(NamedTuple):
    """As positions of tokens."""

    declared: int
    uses: list[int]


def steps_of(part: Part) -> list[Step]:
    """Of a block, or of a method's body."""
    analysis = analysed(part.method)
    if part.block:
        span = span_at(part.method, part.block)
    else:
        span = Span(analysis.body.start, len(analysis.tokens) - bool(analysis.body.start))
    return _steps_in(analysis, span)


@lru_cache(maxsize=512)
def _steps_in(analysis: AnalysedMethod, span: Span) -> list[Step]:
    """Copies share the list, so treat it as read-only."""
    steps, words, slots, start, last = [], [], [], span.start, span.end - 1
    for at, word, slot in _words(analysis, span):
        words.append(word)
        if slot:
            slots.append(slot)
        if word in _STEP_ENDS or at == last:
            lines = frozenset(analysis.lines[start : at + 1])
            depth_change = (word == "{") - (word == "}")
            steps.append(Step(" ".join(words), tuple(slots), lines, depth_change, Span(start, at + 1)))
            words, slots, start = [], [], at + 1
    return steps


def locals_of(part: Part) -> list[Local]:
    """Those that the whole method's body declares with a value. A name that is declared again is another local."""
    analysis = analysed(part.method)
    tokens, roles = analysis.tokens, analysis.roles
    found: list[Local] = []
    current: dict[str, Local] = {}
    for at in range(analysis.body.start + 1, len(tokens) - 1):
        if roles[at] is not Role.VARIABLE or tokens[at - 1] == ".":
            continue
        follows_type = roles[at - 1] in (Role.TYPE, Role.PRIMITIVE, Role.CONSTANT) or tokens[at - 1] in _TYPE_ENDS
        if follows_type and tokens[at + 1] in ("=", ":"):
            found.append(Local(at, []))
            current[tokens[at]] = found[-1]
        elif tokens[at] in current:
            current[tokens[at]].uses.append(at)
    return found


def does_no_more(block: Part, copy: Part) -> bool:
    """Whether the block's method calls or creates nothing, outside the block, that the copy's method does not."""
    inside = {step.span for step in steps_of(block)}
    words = (word for step in steps_of(Part(block.method)) if step.span not in inside for word in step.shape.split())
    return set(filter(str.isidentifier, words)) <= {"return", *analysed(copy.method).tokens}


def is_local(part: Part, slot: Slot) -> bool:
    return slot.is_variable and analysed(part.method).scoped_roles[slot.at] is Role.LOCAL


def _words(analysis: AnalysedMethod, span: Span) -> Iterator[tuple[int, str, Slot | None]]:
    """A type is a blank too where the code hands its class around, since a generic helper could take it."""
    tokens, roles = analysis.tokens, analysis.roles
    classes = {tokens[at - 2] for at in range(span.start + 2, span.end) if tokens[at] == "class"}
    at, end = span
    type_role, variable_role = Role.TYPE, Role.VARIABLE  # looking up a member of an enum is slow
    while at < end:
        token, role, last = tokens[at], roles[at], at
        while roles[last] is type_role and last + 2 < end and tokens[last + 1] == ".":
            last += 2
        if last > at and (roles[last] is Role.CONSTANT or tokens[last] == "class"):
            yield last, VALUE, Slot("".join(tokens[at : last + 1]), last)
            at = last
        elif token == "this" and tokens[at + 1 : at + 2] == ["."]:
            at += 1
        elif role in _VALUE_ROLES or token in _VALUE_WORDS:
            yield at, VALUE, Slot(token, at, role is variable_role)
        elif token in classes:
            yield at, CLASS, None
        elif token != "final":
            yield at, token, None
        at += 1
