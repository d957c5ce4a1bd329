"""The units in which two pieces of code are compared: tokens, with each name and each value as one unit."""

import re
from enum import Enum, auto
from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.syntax import parts_of, text_of

_TYPE_LIKE = re.compile(r"[A-Z][\w$]*[a-z][\w$]*")


class Kind(Enum):
    TOKEN = auto()  # means the same wherever it stands
    LOCAL = auto()
    LITERAL = auto()
    NAME = auto()  # a field or a type, in an expression: `total`, `this.total`, `Limits.MOST`, `UUID`
    TYPE = auto()
    NEW = auto()  # the type whose constructor is called
    CALL = auto()  # of a method that scope finds: `sum`, `this.sum`, `this::sum`, `Sums.sum`, `Sums::sum`
    MEMBER = auto()  # a field or method selected from a value
    LABEL = auto()  # a bare name after `case`: a constant, or one of the enum that is switched on
    THIS = auto()  # `this`, `super` or `Outer.this`, as a value
    EXPRESSION = auto()  # one in which the copies differ, taken as a whole
    EXIT = auto()  # a whole `return` statement, which the caller of a helper takes over
    OPAQUE = auto()  # what is never shared, such as a local class; the text says what it is


VALUES = (Kind.LOCAL, Kind.LITERAL, Kind.NAME)


class Local:
    """Two are the same only if they are one. Not a dataclass, which takes a millisecond to define."""

    def __init__(
        self, name: str, type: str, start: int, scope_start: int,
        origin: Literal["parameter", "variable", "caught", "pattern"],
        initialised: bool = True, final: bool = False, constant: bool = False,
    ) -> None:  # fmt: skip
        self.name, self.start, self.scope_start, self.origin = name, start, scope_start, origin
        self.type = type  # as written; "" if it is inferred
        self.initialised, self.final = initialised, final
        self.constant = constant  # it may be a compile-time constant, which a parameter never is


class Atom(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    node: Node
    local: Local | None = None
    arguments: int | None = None  # of a call; None for a field or a method reference
    enclosed: bool = False  # in the body of an anonymous class, whose inherited members may hide any name

    @property
    def shape(self) -> str:
        """Equal for atoms that might be made one."""
        if self.kind in VALUES or self.kind is Kind.EXPRESSION:
            return ""
        if self.kind is Kind.TYPE and len(self.text) == 1:  # a type variable, which a copy may have renamed
            return "T"
        return self.simple_name if self.kind in (Kind.TYPE, Kind.NEW, Kind.CALL) else self.text

    @property
    def line(self) -> int:
        is_at_end = self.start == self.node.end_byte  # a brace that is not written
        return (self.node.end_point if is_at_end else self.node.start_point)[0] + 1

    @property
    def literal_type(self) -> str:
        return literal_type(self.node) or ""

    @property
    def simple_name(self) -> str:
        return self.text.replace("::", ".").rpartition(".")[2]

    @property
    def qualifier(self) -> str:
        return self.text.replace("::", ".").rpartition(".")[0]

    @property
    def is_method(self) -> bool:
        """Of a member: whether it is called or referred to, rather than read."""
        return self.arguments is not None or (self.node.parent or self.node).type == "method_reference"

    @property
    def is_statement(self) -> bool:
        """Of a call: whether its result is dropped, so that it is made for its effect."""
        around = self.node.parent and self.node.parent.parent
        return self.arguments is not None and around is not None and around.type == "expression_statement"

    @property
    def is_thrown(self) -> bool:
        """Of a created type."""
        around = self.node.parent and self.node.parent.parent
        return around is not None and around.type == "throw_statement"

    @property
    def assigned(self) -> bool:
        node = self.node
        while (parent := node.parent) and parent.type == "parenthesized_expression":
            node = parent
        if parent is None:
            return False
        return parent.type == "update_expression" or (
            parent.type == "assignment_expression" and parent.child_by_field_name("left") == node
        )


def looks_like_type(name: str) -> bool:
    """By convention only. It decides how names are grouped into atoms, and never what they mean."""
    return bool(_TYPE_LIKE.fullmatch(name))


def segments_of(node: Node | None) -> list[str]:
    """Of a name with or without dots, which may start with `this`. Empty for any other expression."""
    segments = []
    while node and node.type == "field_access" and node.child_count == 3:
        segments.append(text_of(node.child_by_field_name("field")))
        node = node.child_by_field_name("object")
    if node is None or node.type not in ("identifier", "this") or {"this", "super"} & set(segments):
        return []
    return [text_of(node), *reversed(segments)]


def literal_type(node: Node) -> str | None:
    """A negative number and a sum of strings each count as one literal. None for `null`, which has no type."""
    kind = node.type
    if kind == "unary_expression" and node.children[0].type == "-":
        operand = literal_type(parts_of(node)[0])
        return operand if operand in ("int", "long", "float", "double") else None
    if kind == "binary_expression":
        while node.type == "binary_expression" and text_of(node.child_by_field_name("operator")) == "+":
            node, right = parts_of(node)
            if right.type != "string_literal":
                return None
        return "String" if node.type == "string_literal" else None
    if kind.endswith("integer_literal"):
        return "long" if text_of(node)[-1] in "lL" else "int"
    if kind.endswith("floating_point_literal"):
        return "float" if text_of(node)[-1] in "fF" else "double"
    return {"string_literal": "String", "character_literal": "char", "true": "boolean", "false": "boolean"}.get(kind)
