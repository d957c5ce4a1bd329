"""A glance at the tokens, which rules out most clones before any file is walked or any name resolved."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.blocks import span_at
from clonegate.java.roles import Role
from clonegate.java.words import symbol
from clonegate.records.methods import Method, Span
from clonegate.records.parts import Part

_SLACK = 0.9  # the proof counts a qualified name as one, and this counts its tokens
_MOST_STATEMENTS_WITH_LAMBDAS = 2
_STRUCTURE = frozenset("; if else for while do try catch finally switch throw".split())
_FIXED = _STRUCTURE | frozenset("== != <= >= && || ! * / % ++ -- += -= -> null break continue instanceof".split())
_END = symbol(";")


class Bar(NamedTuple):
    """For a run that leaves the rest of a clone in place. Past these, what is left is often a clone still."""

    least_share: float
    most_atoms_left: int


USUAL_BAR = Bar(0.6, 40)
_BAR_IN_ONE_CLASS = Bar(0.4, 56)  # a private helper costs little


def bar_for(members: Sequence[Part]) -> Bar:
    is_one_class = len({(member.method.path, member.method.owner) for member in members}) == 1
    return _BAR_IN_ONE_CLASS if is_one_class else USUAL_BAR


class _Outline(NamedTuple):
    """What no patch can change: the calls, most operators and types, and the words that structure the code."""

    marks: str  # one character each
    positions: list[int]  # among the tokens


def may_share_a_run(members: Sequence[Part], bar: Bar | None = None) -> bool:
    """Whether enough of what was found alike may be one run of statements that all of them have."""
    least = _SLACK * (bar or bar_for(members)).least_share * min(_found(member).size for member in members)
    (marks, positions), *others = (_outline(member.method) for member in members)
    starts = [analysed(members[0].method).body.start, *positions]
    for first, start in enumerate(starts[:-1]):
        stop = bisect_left(positions, start + least, first)
        if stop < len(positions) + (first == 0) and all(marks[first:stop] in other.marks for other in others):
            return True
    return not marks


def may_differ_in_expressions(members: Sequence[Part]) -> bool:
    """Whether two have the same structure, and the same calls in all but a few statements."""
    if len(members) != 2:
        return False
    one, other = map(_marks_found, members)
    statements = zip(one.split(_END), other.split(_END), strict=False)
    unlike = {pair for pair in statements if pair[0] != pair[1]}
    return _structure(one) == _structure(other) and len(unlike) <= _MOST_STATEMENTS_WITH_LAMBDAS


def _found(member: Part) -> Span:
    analysis = analysed(member.method)
    if member.block is None:
        return analysis.body
    span = span_at(member.method, member.block)
    return Span(max(span.start, analysis.body.start), span.end)


def _marks_found(member: Part) -> str:
    (marks, positions), span = _outline(member.method), _found(member)
    return marks[bisect_left(positions, span.start) : bisect_left(positions, span.end)]


def _structure(marks: str) -> list[str]:
    wanted = set(map(symbol, _STRUCTURE))
    return [mark for mark in marks if mark in wanted]


def _names_a_type(tokens: Sequence[str], at: int) -> bool:
    """In an expression or a `catch`. A declaration's may become a `return`, and a type variable may be renamed."""
    return tokens[at - 1] in ("new", "(", "instanceof") and tokens[at + 1 : at + 2] != ["."] and len(tokens[at]) > 1


@lru_cache(maxsize=256)
def _outline(method: Method) -> _Outline:
    analysis = analysed(method)
    tokens, roles = analysis.tokens, analysis.roles
    positions = [
        at
        for at in range(*analysis.body)
        if roles[at] is Role.CALL or tokens[at] in _FIXED or (roles[at] is Role.TYPE and _names_a_type(tokens, at))
    ]
    return _Outline("".join(symbol(tokens[at]) for at in positions), positions)
