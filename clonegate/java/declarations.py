"""The nodes of a file that declare a type or a member."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from clonegate.java.node_kinds import FIELDS, TYPE_DECLARATIONS
from clonegate.java.syntax import COMMENTS, JAVA, text_of
from clonegate.java.tokens import lex
from clonegate.records.methods import MethodKind

_TYPES = (*TYPE_DECLARATIONS, "annotation_type_declaration")
MEMBER_KINDS: dict[str, MethodKind] = {
    "method_declaration": "method",
    "constructor_declaration": "constructor",
    "compact_constructor_declaration": "constructor",
    "static_initializer": "initializer",
    "block": "initializer",
    "field_declaration": "initializer",
    "constant_declaration": "initializer",
}
_VALUES = (*FIELDS, "enum_constant")  # these hold code only in lambdas
MOSTLY_LAMBDAS = 0.5
LARGE_LAMBDA = 32  # tokens
_CLASS_BODIES = ("class_body", "enum_body_declarations")  # where a bare block is an initializer
_BODIES = frozenset([*_CLASS_BODIES, "enum_body", "interface_body", "annotation_type_body"])
_BESIDE_THE_CODE = frozenset([*COMMENTS, "package_declaration", "import_declaration"])
# From a `new` to the first thing that could open a class body or hide one, or else to the end of its statement.
_CREATION = re.compile(rb"""new\b(?:[^;{"'/]++|"(?:[^"\\\n]++|\\.)++"|/(?![/*]))*+(;?)""")
_LOCAL_TYPE = re.compile(rb"(?:class|enum|record|interface)[\s/]")


class Code(NamedTuple):
    kind: MethodKind
    first: Node  # with which it starts
    last: Node  # with which it ends


def declarations_of(source: bytes, root: Node) -> list[Node]:
    """In source order, with the bodies of anonymous classes."""
    nodes = _searched(root) if root.has_error else _descended(source, root)
    return sorted(nodes, key=lambda node: node.start_byte)


def code_in(node: Node, source: bytes) -> list[Code]:
    """What is compared of a declaration. A large lambda stands alone where other things would drown it."""
    if node.type not in _VALUES:
        kind = MEMBER_KINDS.get(node.type)
        return [Code(kind, node, node)] if kind and (kind == "initializer" or node.child_by_field_name("body")) else []
    last = node.child_by_field_name("arguments") if node.type == "enum_constant" else node
    if last is None or source.find(b"->", last.start_byte, last.end_byte) < 0:
        return []
    lambdas = list(_outermost_lambdas(last))
    size = sum(each.end_byte - each.start_byte for each in lambdas)
    is_mostly = size >= MOSTLY_LAMBDAS * (last.end_byte - (last.child(1) or last).start_byte)
    if (len(lambdas) > 1 or not is_mostly) and any(len(lex(text_of(each))) >= LARGE_LAMBDA for each in lambdas):
        return [Code("lambda", each, each) for each in lambdas]
    return [Code("lambda" if is_mostly else "initializer", node, last)]


def _outermost_lambdas(top: Node) -> Iterator[Node]:
    """In source order. Those of an anonymous class belong to its members."""
    pending = [top]
    while pending:
        node = pending.pop()
        if node.type == "lambda_expression":
            yield node
        elif node.type != "class_body":
            pending += reversed(node.named_children)


def _descended(source: bytes, root: Node) -> Iterator[Node]:
    """Searching every node is a tenth of a cold index, so a member is searched only if it may hold a class."""
    pending = [root]
    while pending:
        parent = pending.pop()
        for node in parent.named_children:
            kind = node.type
            if kind in _BODIES:
                pending.append(node)
            elif kind in _TYPES:
                yield node
                pending += filter(None, [node.child_by_field_name("body")])
            elif kind == "block":
                yield from [node] if parent.type in _CLASS_BODIES else []
                yield from _searched(node)
            elif kind in MEMBER_KINDS and (
                _is_empty(node) or not may_hold_class(source[node.start_byte : node.end_byte])
            ):
                yield node
            elif kind not in _BESIDE_THE_CODE:
                yield from _searched(node)


def _is_empty(member: Node) -> bool:
    body = member.child_by_field_name("body")
    return body is not None and not body.named_child_count


def may_hold_class(code: bytes) -> bool:
    if b"" in _CREATION.findall(code):
        return True
    has_word = b"class" in code or b"enum" in code or b"record" in code or b"interface" in code
    return has_word and bool(_LOCAL_TYPE.search(code))


def _searched(top: Node) -> Iterator[Node]:
    for node in QueryCursor(_query()).captures(top).get("declaration", []):
        if node.type in _CLASS_BODIES:
            yield from (child for child in node.children if child.type == "block")
        if node.type != "enum_body_declarations":
            yield node


@cache
def _query() -> Query:
    # Patterns of one node each: nested ones take tree-sitter tens of milliseconds to compile.
    kinds = [*_TYPES, *MEMBER_KINDS.keys() - {"block"}, *_CLASS_BODIES, "enum_constant"]
    return Query(JAVA, f"[{' '.join(f'({kind})' for kind in kinds)}] @declaration")
