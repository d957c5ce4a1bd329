"""A method's statements, as spans of its tokens or as the words that matter in each."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from clonegate.java.node_kinds import STATEMENT_LISTS
from clonegate.java.roles import Role
from clonegate.java.syntax import member_of, parts_of
from clonegate.records.methods import Span

_STYLE = frozenset(("final", "{", "}", ";", "else", "this", ".", "(", ")"))  # what tidying adds and removes


class Clause(NamedTuple):
    """A simple statement or the head of a compound one, without the tokens that are only style."""

    words: tuple[tuple[str, Role], ...]
    token: int  # where it starts


def statement_lists(code: str, offsets: list[int]) -> list[list[Span]]:
    """Each list of sibling statements. The body comes first."""
    source = code.encode(errors="replace")
    if not code.isascii():  # the parser counts bytes
        lengths = (len(code[start:end].encode()) for start, end in zip([0, *offsets], offsets, strict=False))
        offsets = list(accumulate(lengths))
    lists = []
    nodes, _, start_byte = member_of(code)
    pending = nodes[::-1]
    while pending:
        node = pending.pop()
        is_list, spans, holders = node.type in STATEMENT_LISTS, [], []
        for child in parts_of(node):
            start, end = child.start_byte - start_byte, child.end_byte - start_byte
            if is_list and child.type != "switch_label":
                spans.append(Span(bisect_left(offsets, start), bisect_left(offsets, end)))
            # Only what holds a brace, or stands right inside a switch's, can hold statements.
            if child.named_child_count and (node.type == "switch_block" or b"{" in source[max(start, 0) : end]):
                holders.append(child)
        lists += [spans] if is_list else []
        pending += reversed(holders)
    return lists


def clauses_in(tokens: list[str], roles: list[Role], start: int) -> list[Clause]:
    """Cut at every semicolon and brace, which needs no parse."""
    clauses = []
    for at in range(start, len(tokens)):
        if tokens[at] in ("{", "}", ";"):
            if words := tuple(w for w in zip(tokens[start:at], roles[start:at], strict=True) if w[0] not in _STYLE):
                clauses.append(Clause(words, start))
            start = at + 1
    return clauses
