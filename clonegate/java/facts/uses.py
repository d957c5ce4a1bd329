"""What a piece of code takes from outside itself: the calls that it makes, and the fields and types that it names."""

from functools import lru_cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.node_kinds import ASSIGNMENTS
from clonegate.java.syntax import member_of, parts_of, text_of

_DECLARING = frozenset(
    """variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource
    instanceof_expression""".split()
)
_DECLARING_ALL = ("inferred_parameters", "type_pattern", "record_pattern_component")
_TELLING = _DECLARING.union(
    _DECLARING_ALL,
    "method_invocation method_reference assignment_expression update_expression lambda_expression".split(),
)
_HOLDS_NO_USE = frozenset(
    "annotation marker_annotation break_statement continue_statement string_literal line_comment block_comment".split()
)


class Call(NamedTuple):
    receiver: str  # as written; "" if there is none
    name: str
    arguments: int | None  # None for a method reference


class Uses(NamedTuple):
    """Each in the order of first use."""

    calls: tuple[Call, ...]
    names: tuple[str, ...]  # that are no locals, with what follows their dots: `total`, `this.total`, `Limits.MOST`
    types: tuple[str, ...]  # where only a type can stand; the `Math` of `Math.abs(x)` is among the names
    assigned: tuple[str, ...]  # those of the names that the code writes to
    locals: dict[str, str]  # with parameters; each with its type as written, or ""
    this: bool  # `this` as a value, or `super` other than before a call


class _Use(NamedTuple):
    start_byte: int  # from the start of the code
    kind: Literal["call", "name", "type", "assigned", "declared", "this"]
    text: str
    detail: str = ""  # a local's type, or a call's receiver
    arguments: int | None = None


@lru_cache(maxsize=1 << 10)
def uses_of(code: str, start: int = 0, end: int | None = None) -> Uses:
    """Of the text of a method, or some characters of it. A name that is a local anywhere in them is one throughout."""
    found = _all_uses(code)
    if end is not None:
        first, last = (len(code[:at].encode(errors="replace")) for at in (start, end))
        found = [use for use in found if first <= use.start_byte < last]
    declarations = [use for use in found if use.kind == "declared"]
    declared = {use.text: use.detail for use in declarations}
    if end is None:  # of two with one name, neither type holds throughout
        declared |= {use.text: "" for use in declarations if use.detail != declared[use.text]}
    free = dict.fromkeys(use.text for use in found if use.kind == "name" and use.text.partition(".")[0] not in declared)
    assigned = {use.text for use in found if use.kind == "assigned"}
    return Uses(
        tuple(dict.fromkeys(Call(use.detail, use.text, use.arguments) for use in found if use.kind == "call")),
        tuple(free),
        tuple(dict.fromkeys(use.text for use in found if use.kind == "type" and use.text != "var")),
        tuple(name for name in free if name in assigned),
        declared,
        any(use.kind == "this" for use in found),
    )


@lru_cache(maxsize=128)
def _all_uses(code: str) -> list[_Use]:
    member, found = member_of(code), []
    pending = member.nodes[::-1]
    while pending:
        node = pending.pop()
        kind, at = node.type, node.start_byte - member.start_byte
        if kind in ("type_identifier", "scoped_type_identifier"):
            found.append(_Use(at, "type", text_of(node)))
        elif kind in ("this", "super"):
            found.append(_Use(at, "this", kind))
        elif kind in ("identifier", "field_access") and (dotted := dotted_name(node)):
            found.append(_Use(at, "name", dotted))
        elif kind not in _HOLDS_NO_USE:
            if kind in _TELLING:
                found += _told_by(node, at)
            pending += _used_parts(node)[::-1]
    return found


def _told_by(node: Node, at: int) -> list[_Use]:
    if node.type == "method_invocation":
        receiver, name, arguments = map(node.child_by_field_name, ("object", "name", "arguments"))
        return [_Use(at, "call", text_of(name), text_of(receiver), len(parts_of(arguments)) if arguments else 0)]
    if node.type == "method_reference":
        return [_Use(at, "call", text_of(node.children[-1]), text_of(node.children[0]))]
    if node.type in ASSIGNMENTS:
        return [_Use(at, "assigned", dotted_name(target)) for target in parts_of(node)[:1]]
    return [_Use(at, "declared", *each) for each in _declared_by(node).items()]


def dotted_name(node: Node | None) -> str:
    """The text of a name with or without dots, or else ""."""
    parts = []
    while node and node.type == "field_access":
        parts.append(text_of(node.child_by_field_name("field")))
        node = node.child_by_field_name("object")
    if node is None or not (node.type == "identifier" or (node.type == "this" and parts)):
        return ""
    return ".".join([text_of(node), *reversed(parts)])


def _declared_by(node: Node) -> dict[str, str]:
    if node.type in _DECLARING and (name := node.child_by_field_name("name")):
        typed = node.parent if node.type == "variable_declarator" and node.parent else node
        written = text_of(typed.child_by_field_name("type") or typed.child_by_field_name("right"))
        if typed.type == "spread_parameter":
            written = text_of(typed.named_children[-2]) + "..."
        return {text_of(name): "" if written == "var" else written}
    if node.type in _DECLARING_ALL:
        return {text_of(part): "" for part in node.named_children if part.type == "identifier"}
    parameters = node.child_by_field_name("parameters") if node.type == "lambda_expression" else None
    return {text_of(parameters): ""} if parameters and parameters.type == "identifier" else {}


def _used_parts(node: Node) -> list[Node]:
    """The children that may use something: not the name that a node declares or selects."""
    kind, parts = node.type, node.named_children
    if kind == "labeled_statement":
        return parts[1:]
    if kind == "switch_label":  # a bare name there is an enum constant, which the switch's type resolves
        return [part for part in parts if part.type != "identifier"]
    if kind in ("method_invocation", "method_reference") and parts and parts[0].type in ("this", "super"):
        parts = parts[1:]
    if kind == "method_reference":
        return [part for part in parts if part != node.children[-1]]
    naming = node.child_by_field_name("field" if kind == "field_access" else "name")
    return [part for part in parts if part != naming] if naming else parts
