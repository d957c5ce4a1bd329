"""A method's statements as spans of its tokens, and runs of them cut out as blocks."""

from bisect import bisect_left
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from clonegate.java.logic import logic_of
from clonegate.java.methods import digest_of
from clonegate.java.syntax import MEMBER_PREFIX, parse_member, parts_of
from clonegate.java.tokens import lex, token_offsets
from clonegate.records.methods import Lines, Method

_STATEMENT_LISTS = ("block", "constructor_body", "switch_block_statement_group")


class Span(NamedTuple):
    """Token positions; `end` is one past the last."""

    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start


def statement_lists(code: str) -> list[list[Span]]:
    """Each list of sibling statements. The body comes first."""
    offsets = _offsets(code)
    if not code.isascii():  # the parser counts bytes
        lengths = (len(code[start:end].encode()) for start, end in zip([0, *offsets], offsets, strict=False))
        offsets = list(accumulate(lengths))
    lists = []
    pending = parse_member(code)[::-1]
    while pending:
        node = pending.pop()
        children = parts_of(node)
        if node.type in _STATEMENT_LISTS:
            bounds = [(child.start_byte, child.end_byte) for child in children if child.type != "switch_label"]
            lists.append([Span(*(bisect_left(offsets, at - len(MEMBER_PREFIX)) for at in pair)) for pair in bounds])
        pending += (child for child in reversed(children) if child.named_child_count)
    return lists


def cut_block(method: Method, span: Span) -> Method:
    """The statements as a method of their own, so that they can be classified like any other."""
    offsets = _offsets(method.code)
    start = offsets[span.start]
    tokens = lex(method.code[start : offsets[span.end] if span.end < len(offsets) else None])
    end = offsets[span.end - 1] + len(tokens[-1])
    start_line = method.code_line + method.code.count("\n", 0, start)
    return method._replace(
        kind="block",
        parameters=",".join(sorted(_locals(method.code).intersection(tokens))),
        start_line=start_line,
        end_line=start_line + method.code.count("\n", start, end),
        modifiers="",
        code=f"{{{method.code[start:end]}}}",
        token_count=len(tokens),
        digest=digest_of(tokens),
    )


def block_at(method: Method, lines: Lines) -> Method:
    """The block of the method's tokens on these lines."""
    line_starts = [0, *accumulate(len(line) + 1 for line in method.code.split("\n"))]
    bounds = (line_starts[line - method.code_line] for line in (lines.start, lines.end + 1))
    return cut_block(method, Span(*(bisect_left(_offsets(method.code), at) for at in bounds)))


@lru_cache(maxsize=512)
def _offsets(code: str) -> list[int]:
    return token_offsets(code)


@lru_cache(maxsize=4096)
def _locals(code: str) -> set[str]:
    return logic_of(code).locals
