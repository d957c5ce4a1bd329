"""The tree-sitter parser."""

from functools import cache

import tree_sitter_java
from tree_sitter import Language, Node, Parser

JAVA = Language(tree_sitter_java.language())
COMMENTS = ("line_comment", "block_comment")


@cache
def _parser() -> Parser:
    return Parser(JAVA)


def parse(source: bytes) -> Node:
    return _parser().parse(source).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra or child.is_error]


MEMBER_PREFIX = b"class C {"


def parse_member(code: str) -> list[Node]:
    """The nodes of a method's code, parsed on its own. Their offsets start after MEMBER_PREFIX."""
    root = parse(MEMBER_PREFIX + code.encode(errors="replace") + b"\n}")
    wrapper = root.child(0)
    body = wrapper.child_by_field_name("body") if wrapper and root.child_count == 1 else None
    return (body or root).named_children
