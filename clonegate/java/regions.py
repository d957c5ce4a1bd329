"""Stretches of a file between two comments."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from clonegate.java.syntax import COMMENTS


def comment_at(root: Node, found: re.Match[bytes]) -> Node | None:
    """The comment that holds a match. The same words in a string mark nothing."""
    node = root.descendant_for_byte_range(found.start(), found.start() + 1)
    return node if node and node.type in COMMENTS else None


def stretches(root: Node, switches: Iterable[re.Match[bytes]]) -> Iterator[tuple[re.Match[bytes], Node, int | None]]:
    """For each switch whose group `on` matched: its comment, and the end of the next one that is off, if any is."""
    opened = None
    for switch in switches:
        if comment := comment_at(root, switch):
            if switch["on"]:
                opened = opened or (switch, comment)
            elif opened:
                yield *opened, comment.end_byte
                opened = None
    if opened:
        yield *opened, None
