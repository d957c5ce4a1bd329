"""A file's syntax tree without its imports and the insides of its methods, which an index does not need."""

import re
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from clonegate.java.declarations import may_hold_class
from clonegate.java.source import may_hold_marker
from clonegate.java.syntax import parse_without
from clonegate.java.tokens import BLOCK_COMMENT, COMMENT_OR_LITERAL

MOST_DEPTH = 7  # of braces; around deeper code only the inner blocks are left out
MOST_BODIES = 2000  # the parser's cost grows with the square of the gaps in its input
SMALLEST_BODY, LONGEST_HEAD = 24, 400  # bytes
_IMPORTS = re.compile(rf"(?:(?:\s++|//[^\n]*+|{BLOCK_COMMENT})*+(?:package|import)\s[\w\s.*]++;)++".encode())
_OWNERS = ("method_declaration", "constructor_declaration")
_INNER_BLOCKS = ("block", "switch_block", "array_initializer")


def outline_of(source: bytes) -> Node | None:
    """It has the declarations of the whole tree, at the same places. None wherever that is in doubt."""
    if may_hold_marker(source) or b"GEN-BEGIN" in source:  # such comments also stand within methods
        return None
    bodies = list(_bodies(source))
    if len(bodies) > MOST_BODIES:
        return None
    imports = None if b"enerated" in source else _IMPORTS.match(source)  # or their comments may tell who wrote it
    gaps = [*([imports.span()] if imports else []), *((start + 1, end - 1) for start, end in bodies)]
    root = parse_without(source, gaps)
    return None if root.has_error or not all(_is_code(source, root, *body) for body in bodies) else root


def _bodies(source: bytes) -> Iterator[tuple[int, int]]:
    """What looks like a body or a table, with its braces, and holds no class."""
    (head, braces), at = _patterns(), 0
    while found := head.match(source, at):
        at = found.end()
        if (body := braces.match(source, at)) and len(code := body[0]) >= SMALLEST_BODY:
            before = source[max(at - LONGEST_HEAD, 0) : at]
            before = before[max(map(before.rfind, (b";", b"{", b"}", b"*/"))) + 1 :]
            is_type = (b"new " in before and b"]" not in before[-3:]) or b"record " in before
            if not is_type and code.count(b"(") == code.count(b")") and not may_hold_class(code):
                yield body.span()
                at = body.end()


def _is_code(source: bytes, root: Node, start: int, end: int) -> bool:
    """An enum constant's class body looks like a method's, and the lambdas of a field are members."""
    around = root.descendant_for_byte_range(start - 1, end)
    if around and around.type in _OWNERS and around.end_byte == end:
        return True
    node = root.descendant_for_byte_range(start, end)
    return node is not None and node.type in _INNER_BLOCKS and b"->" not in source[start:end]


@cache
def _patterns() -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """All up to the next brace that follows parameters or opens an array, and a pair of braces with what they hold."""
    skipped, before_brace = f"{COMMENT_OR_LITERAL.pattern}|/", r"\s*+(?:throws[\w\s.,]++)?(?=\{)"
    head = rf"""(?:[^)\]="'/]++|{skipped}|[)\]=](?!{before_brace}))*+[)\]=]{before_brace}"""
    braces = "(?!)"
    for _ in range(MOST_DEPTH):
        braces = rf"""\{{(?:[^{{}}"'/]++|{skipped}|{braces})*+\}}"""
    return re.compile(head.encode(), re.DOTALL), re.compile(braces.encode(), re.DOTALL)
