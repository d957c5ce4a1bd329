"""What a piece of code takes from outside itself: the calls that it makes, and the fields and types that it names."""

from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.syntax import member_of, parts_of, text_of

_DECLARING = frozenset(
    """variable_declarator formal_parameter catch_formal_parameter enhanced_for_statement resource
    instanceof_expression""".split()
)
_DECLARING_ALL = ("inferred_parameters", "type_pattern", "record_pattern_component")
_HOLDS_NO_USE = ("annotation", "marker_annotation", "break_statement", "continue_statement")
_NAMING_FIELDS = ("name", "field")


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


@lru_cache(maxsize=1 << 10)
def uses_of(code: str) -> Uses:
    """Of the text of a method. A name that is a local anywhere in it is taken for one throughout."""
    calls, names, types, assigned, declared, this = [], [], [], [], {}, False
    pending = member_of(code).nodes[::-1]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in ("type_identifier", "scoped_type_identifier"):
            types.append(text_of(node))
        elif kind in ("this", "super"):
            this = True
        elif dotted := dotted_name(node):
            names.append(dotted)
        elif kind not in _HOLDS_NO_USE:
            declared.update(_declared_by(node))
            calls += _call(node)
            assigned += _assigned_by(node)
            pending += _used_parts(node)[::-1]
    free = dict.fromkeys(name for name in names if name.partition(".")[0] not in declared)
    written = tuple(name for name in free if name in assigned)
    named_types = tuple(dict.fromkeys(name for name in types if name != "var"))
    return Uses(tuple(dict.fromkeys(calls)), tuple(free), named_types, written, declared, this)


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


def _call(node: Node) -> list[Call]:
    if node.type == "method_invocation":
        receiver, name, arguments = map(node.child_by_field_name, ("object", "name", "arguments"))
        return [Call(text_of(receiver), text_of(name), len(parts_of(arguments)) if arguments else 0)]
    if node.type == "method_reference":
        return [Call(text_of(node.children[0]), text_of(node.children[-1]), None)]
    return []


def _assigned_by(node: Node) -> list[str]:
    if node.type in ("assignment_expression", "update_expression"):
        return [dotted_name(target) for target in parts_of(node)[:1]]
    return []


def _used_parts(node: Node) -> list[Node]:
    """The children that may use something: not the name that a node declares or selects."""
    parts = parts_of(node)
    if node.type == "labeled_statement":
        return parts[1:]
    if node.type == "switch_label":  # a bare name there is an enum constant, which the switch's type resolves
        return [part for part in parts if part.type != "identifier"]
    if node.type in ("method_invocation", "method_reference") and parts and parts[0].type in ("this", "super"):
        parts = parts[1:]
    if node.type == "method_reference":
        return [part for part in parts if part != node.children[-1]]
    naming = [node.child_by_field_name(field) for field in _NAMING_FIELDS]
    return [part for part in parts if part not in naming]
