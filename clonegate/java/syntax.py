"""The tree-sitter parser."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Range

JAVA = Language(tree_sitter_java.language())
COMMENTS = ("line_comment", "block_comment")
MOST_KEPT_FILES, MOST_KEPT_BYTES = 100, 1_500_000  # of source; its trees take about thirty times as many
MOST_BYTES_AHEAD = 700_000  # what is parsed while numpy is imported
_parsed_ahead: dict[bytes, Node] = {}
_kept_trees: dict[bytes, Node] = {}  # the one that was used last comes last


@cache
def _parser() -> Parser:
    return Parser(JAVA)


def parse(source: bytes) -> Node:
    """Of a whole file. The last few trees are kept, since the index, the advice and a patch each want the same."""
    root = _kept_trees[source] = _kept_trees.pop(source) if source in _kept_trees else _tree(source)
    while len(_kept_trees) > MOST_KEPT_FILES or sum(map(len, _kept_trees)) > MOST_KEPT_BYTES:
        del _kept_trees[next(iter(_kept_trees))]
    return root


def parse_ahead(texts: Iterable[str]) -> None:
    """For a second thread, while no other parses: the parser lets them run."""
    allowance = MOST_BYTES_AHEAD
    _parsed_ahead.clear()
    for text in texts:
        source = text.encode(errors="replace")
        if (allowance := allowance - len(source)) < 0:
            return
        _parsed_ahead[source] = _tree(source)


def parse_without(source: bytes, gaps: Iterable[tuple[int, int]]) -> Node:
    """As if these ascending ranges of bytes were blank. Nodes have their true bytes and lines, but not columns."""
    ranges, at, line = [], 0, 0
    for start, end in (*gaps, (len(source), len(source))):
        last_line = line + source.count(b"\n", at, start)
        ranges.append(Range((line, 0), (last_line, start - at), at, start))
        at, line = end, last_line + source.count(b"\n", start, end)
    return Parser(JAVA, included_ranges=ranges).parse(source).root_node


def _tree(source: bytes) -> Node:
    return _parsed_ahead.pop(source, None) or _parser().parse(source).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def plain_text_of(node: Node | None) -> str:
    """With one space for each run of white space."""
    return " ".join(text_of(node).split())


def field_ids(names: str) -> list[int]:
    """For `child_by_field_id`, which takes a third of the time that finding a child by the field's name does."""
    return [JAVA.field_id_for_name(name) or 0 for name in names.split()]


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra or child.is_error]


class Member(NamedTuple):
    """The syntax of one method's code."""

    nodes: list[Node]
    source: bytes  # the text that was parsed
    start_byte: int  # of the code in it


MOST_KEPT_MEMBERS = 2000  # each keeps the tree of its whole file alive
_MEMBER_PREFIX, _CONSTANT_PREFIX = b"class C {", b"enum E {"
_LAMBDA = re.compile(r"(?:\(|[\w$]+(?:\s|//[^\n]*+|/\*.*?\*/)*+->)", re.DOTALL)  # no declaration starts so
_members_of_last_files: dict[str, Member] = {}


def keep_member(code: str, node: Node, source: bytes, start_byte: int) -> None:
    """Spares a second parse. A faulty node is left out, since what stood around it shaped it."""
    if len(_members_of_last_files) >= MOST_KEPT_MEMBERS:
        _members_of_last_files.clear()
    if not node.has_error:
        _members_of_last_files[code] = Member([node], source, start_byte)


def forget_members() -> None:
    """For a process that parses one file again and again: only its last tree is worth keeping."""
    _kept_trees.clear()
    _members_of_last_files.clear()


def member_of(code: str) -> Member:
    return _members_of_last_files.get(code) or _parse_member(code)


@lru_cache(maxsize=512)
def _parse_member(code: str) -> Member:
    if _LAMBDA.match(code):
        source = code.encode(errors="replace") + b"\n;"
        return Member(_tree(source).named_children[0].named_children, source, 0)
    prefix = _CONSTANT_PREFIX if code.endswith(")") else _MEMBER_PREFIX  # all others end in a brace or a semicolon
    source = prefix + code.encode(errors="replace") + b"\n}"
    root = _tree(source)
    wrapper = root.child(0)
    body = wrapper.child_by_field_name("body") if wrapper and root.child_count == 1 else None
    return Member((body or root).named_children, source, len(prefix))


def preorder(code: str) -> Iterator[Node]:
    """The named nodes of a method's code, without comments."""
    waiting = member_of(code).nodes[::-1]
    while waiting:
        node = waiting.pop()
        if node.type != "modifiers" or node.start_byte >= member_of(code).start_byte:
            yield node
            waiting += parts_of(node)[::-1]
