"""Walks two bodies side by side, to find the expressions, types and statements that one helper could not share."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.facts.pairing import paired
from clonegate.java.facts.uses import dotted_name, uses_of
from clonegate.java.facts.values import on_one_line
from clonegate.java.syntax import member_of, parts_of, text_of
from clonegate.java.tokens import lex
from clonegate.records.methods import Method

Kind = Literal["value", "expression", "type", "statement", "order"]

_STATEMENT_LISTS = ("block", "constructor_body")
_TYPES = frozenset(
    """type_identifier scoped_type_identifier generic_type array_type integral_type floating_point_type boolean_type
    void_type catch_type""".split()
)
_CALLS = ("method_invocation", "object_creation_expression", "method_reference")
_LITERALS = ("true", "false", "text_block")


class Difference(NamedTuple):
    kind: Kind
    here: str  # "" for a statement that only the other side has
    there: str
    line: int = 0  # of `here`, or else of `there`; 0 if it stands nowhere in particular


class Contrast(NamedTuple):
    differences: tuple[Difference, ...]  # in source order, each once
    names: dict[str, str]  # for each local there, the one in its place here
    shared: float  # the share of the two bodies that is outside all differences but values
    shared_words: frozenset[str]  # the tokens that stand here outside all differences


class _Found(NamedTuple):
    kind: Kind
    here: Node | None
    there: Node | None


def contrast(one: Method, other: Method, outer_locals: tuple[frozenset[str], frozenset[str]]) -> Contrast:
    """`outer_locals` are those of the methods from which blocks were cut."""
    bodies = _body(one), _body(other)
    own, others = (
        outer | uses_of(side.code).locals.keys() for outer, side in zip(outer_locals, (one, other), strict=True)
    )
    walk = _Walk(frozenset(own), frozenset(others))
    found = _outermost(walk.differences(*bodies))
    apart = sum(_size(each.here) + _size(each.there) for each in found if each.kind in ("expression", "statement"))
    differences: dict[tuple[str, ...], Difference] = {}
    for kind, here, there in found:
        side, node = (one, here) if here else (other, there)
        offset = node.start_byte - member_of(side.code).start_byte if node else 0
        line = side.code_line + side.code.encode(errors="replace").count(b"\n", 0, offset)
        texts = _texts(here, there)
        if not (here and there) and walk.stands_in(node, bodies[1] if here else bodies[0]):
            kind = "order"
        differences.setdefault((kind, *texts), Difference(kind, *texts, line))
    differing = Counter(token for each in found for token in lex(text_of(each.here)))
    words = frozenset(Counter(analysed(one).tokens) - differing)
    return Contrast(tuple(differences.values()), walk.names, 1 - apart / max(sum(map(_size, bodies)), 1), words)


class _Walk:
    def __init__(self, own_locals: frozenset[str], other_locals: frozenset[str]) -> None:
        self._locals = own_locals, other_locals
        self.names: dict[str, str] = {}

    def differences(self, body: Node, other_body: Node) -> Iterator[_Found]:
        """A part that cannot be replaced alone is blamed on the expression or statement around it."""
        pending = [(_Found("statement", body, other_body), _Found("statement", body, other_body))]
        while pending:
            pair, around = pending.pop()
            _, here, there = pair
            if here is None or there is None:
                yield pair
                continue
            kind = _kind_of(here, there)
            around = pair._replace(kind=kind) if kind else around
            parts = self._paired_parts(here, there)
            if parts is None:
                yield around
            pending += ((part, around) for part in reversed(parts or ()))

    def stands_in(self, statement: Node | None, body: Node) -> bool:
        names = self._locals[0] | self._locals[1]
        part, whole = ("\0".join(_masked(node, names)) for node in (statement, body))
        return f"\0{part}\0" in whole

    def _paired_parts(self, here: Node, there: Node) -> list[_Found] | None:
        """None if the two differ as wholes."""
        if here.type in _STATEMENT_LISTS or there.type in _STATEMENT_LISTS:
            is_lambda = here.parent is not None and here.parent.type == "lambda_expression"
            return None if is_lambda and here.type != there.type else self._paired_statements(here, there)
        if (name := dotted_name(here)) and (other_name := dotted_name(there)):
            return [] if self._is_same_name(name, other_name, _is_selected(here)) else None
        parts, other_parts = _compared_parts(here), _compared_parts(there)
        if here.type != there.type or len(parts) != len(other_parts) or _operands(here) != _operands(there):
            return None
        if not parts or _is_literal(here) or (here.type in _TYPES and here.type != "generic_type"):
            return [] if lex(text_of(here)) == lex(text_of(there)) else None
        return [_Found("statement", *pair) for pair in zip(parts, other_parts, strict=True)]

    def _is_same_name(self, name: str, other: str, selected: bool) -> bool:
        (first, _, rest), (other_first, _, other_rest) = name.partition("."), other.partition(".")
        local, other_local = first in self._locals[0], other_first in self._locals[1]
        if selected or not (local or other_local):
            return name.removeprefix("this.") == other.removeprefix("this.")
        if not (local and other_local):
            return False
        if other_first not in self.names and first not in self.names.values():
            self.names[other_first] = first
        return self.names.get(other_first) == first and rest == other_rest

    def _paired_statements(self, here: Node, there: Node) -> list[_Found]:
        sides = [parts_of(node) if node.type in _STATEMENT_LISTS else [node] for node in (here, there)]
        keys, other_keys = (
            [_masked(node, names) for node in side] for side, names in zip(sides, self._locals, strict=True)
        )
        return [
            _Found("statement", None if one is None else sides[0][one], None if other is None else sides[1][other])
            for one, other in paired(keys, other_keys)
        ]


def _masked(node: Node | None, names: frozenset[str]) -> tuple[str, ...]:
    return tuple("" if token in names else token for token in lex(text_of(node)) if token != "final")


def _operands(node: Node) -> int:
    """How many there are in a chain such as `a || b || c`."""
    count = 1
    while node.type == "binary_expression":
        node, count = node.children[0], count + 1
    return count


def _body(method: Method) -> Node:
    node = member_of(method.code).nodes[0]
    return node.child_by_field_name("body") or node


def _compared_parts(node: Node) -> list[Node]:
    """Without what is a matter of taste: `final`, and `this.` before a call."""
    parts = [child for child in node.children if not child.is_extra and child.type != "modifiers"]
    return parts[2:] if node.type == "method_invocation" and parts[0].type == "this" else parts


def _is_literal(node: Node) -> bool:
    return node.type.endswith("_literal") or node.type in _LITERALS


def _is_selected(node: Node) -> bool:
    """Whether it is the name of a method, or of a field after a dot."""
    parent = node.parent
    if parent is None or parent.type not in ("method_invocation", "field_access", "method_reference"):
        return False
    return node != parent.child_by_field_name("object") and (
        parent.type != "method_reference" or node != parent.child(0)
    )


def _kind_of(here: Node, there: Node) -> Kind | None:
    """What could stand in for both, if anything could."""
    parent = here.parent
    if here.type in _TYPES:
        return None if parent is None or parent.type in (*_CALLS, "generic_type") else "type"
    if here.type.endswith(("statement", "declaration", "constructor_invocation")):
        return "statement"
    if parent is None or _is_selected(here) or _is_fixed(here, parent):
        return None
    if _is_value(here) and _is_value(there):
        return "value"
    is_expression = here.type.endswith(("_expression", "_access")) and here.type != "parenthesized_expression"
    return "expression" if is_expression or here.type in _CALLS or _is_value(here) else None


def _is_fixed(node: Node, parent: Node) -> bool:
    """No parameter can stand for what is declared or assigned, for a `case`, or for the class before a call."""
    if parent.type in ("switch_label", "update_expression", "inferred_parameters"):
        return True
    if node in (parent.child_by_field_name("name"), parent.child_by_field_name("parameters")):
        return True
    if parent.type == "assignment_expression":
        return node == parent.child_by_field_name("left")
    name = dotted_name(node).rpartition(".")[2]
    return parent.type in _CALLS and name[:1].isupper() and not name.isupper()


def _is_value(node: Node) -> bool:
    while node.type == "binary_expression" and _is_literal(node.children[-1]):  # such as a string in pieces
        node = node.children[0]
        if dotted_name(node):
            return False
    if node.type == "unary_expression":
        return all(map(_is_literal, parts_of(node)))
    return _is_literal(node) or bool(dotted_name(node))


def _outermost(found: Iterator[_Found]) -> list[_Found]:
    def holds(outer: _Found, inner: _Found) -> bool:
        node, around = (inner.here, outer.here) if inner.here else (inner.there, outer.there)
        return bool(node and around and around.start_byte <= node.start_byte and node.end_byte <= around.end_byte)

    kept: list[_Found] = []
    for each in found:
        if not (kept and holds(kept[-1], each)):
            while kept and holds(each, kept[-1]):
                kept.pop()
            kept.append(each)
    return kept


def _size(node: Node | None) -> int:
    return len(lex(text_of(node)))


def _texts(here: Node | None, there: Node | None) -> tuple[str, str]:
    return on_one_line(text_of(here)), on_one_line(text_of(there))
