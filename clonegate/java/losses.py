"""Whether the parser's errors cost any code. Most come from Java that is newer than the grammar, and cost none."""

import re
from collections import Counter
from collections.abc import Iterable

from tree_sitter import Node

from clonegate.java.tokens import COMMENT_OR_LITERAL, lex

_BRACE = re.compile(rb"%b|\{" % COMMENT_OR_LITERAL.pattern.encode(), re.DOTALL)
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)


def has_lost_code(source: bytes, root: Node, members: Iterable[tuple[int, int]]) -> bool:
    """`members` holds the bytes of each one that was found. All tokens within them are compared, errors or not."""
    if _CONFLICT.search(source) or not _is_balanced(source):
        return True
    position = 0
    for start, end in [*sorted(members), (len(source), len(source))]:
        if not _is_balanced(source[start:end]) or _opens_code(source, root, position, start):
            return True
        position = max(position, end)
    return False


def _is_balanced(code: bytes) -> bool:
    """A member that is not has swallowed its neighbour, or has been cut short."""
    counts = Counter(lex(code.decode(errors="replace")))
    return counts["{"] == counts["}"] and counts["("] == counts[")"]


def _opens_code(source: bytes, root: Node, start: int, end: int) -> bool:
    """Between members, a brace opens the body of a type or an array."""
    braces = (found for found in _BRACE.finditer(source, start, max(start, end)) if found[0] == b"{")
    nodes = (root.descendant_for_byte_range(*brace.span()) for brace in braces)
    kinds = (node.parent.type if node and node.parent else "" for node in nodes)
    return any(kind == "constructor_body" or not kind.endswith(("_body", "array_initializer")) for kind in kinds)
