"""Which parts of Java's syntax a parameter could stand for."""

from typing import Literal

from tree_sitter import Node

from clonegate.java.facts.uses import dotted_name, uses_of
from clonegate.java.node_kinds import LOOPS, OWN_FLOW, TRIES
from clonegate.java.syntax import parts_of, text_of
from clonegate.java.tokens import lex

Kind = Literal["value", "expression", "type", "statement", "link", "order"]

_TYPES = frozenset(
    """type_identifier scoped_type_identifier generic_type array_type integral_type floating_point_type boolean_type
    void_type catch_type""".split()
)
_CALLS = ("method_invocation", "object_creation_expression", "method_reference")
_READERS = ("get", "is", "has", "size", "length", "name", "empty")
_FACTORIES = ("of", "asList", "singleton", "singletonList")
_CONDITIONAL = frozenset(
    (*LOOPS, *TRIES, *OWN_FLOW, "if_statement", "switch_expression", "synchronized_statement", "ternary_expression")
)
_HEADED = {"if_statement": "condition", "enhanced_for_statement": "value", "switch_expression": "condition"}
_LITERALS = ("true", "false", "text_block")
_REIFYING = ("instanceof_expression", "array_creation_expression", "type_pattern", "record_pattern")


def parts_in_step(here: Node, there: Node) -> list[tuple[Node, Node]] | None:
    """Of two nodes that differ. None if they differ as wholes."""
    parts, other_parts = _compared_parts(here), _compared_parts(there)
    if here.type != there.type or len(parts) != len(other_parts) or _operands(here) != _operands(there):
        return None
    is_name = dotted_name(here) and dotted_name(there)
    if not parts or is_name or _is_literal(here) or (here.type in _TYPES and here.type != "generic_type"):
        return None
    return list(zip(parts, other_parts, strict=True))


def can_be_read_early(expression: Node, body: Node) -> bool:
    """It only reads, nothing before it touches what it reads, and no condition, `try` or lock guards it."""
    if not _only_reads(expression):
        return False
    node = expression
    while node != body and (parent := node.parent):
        is_head = parent.type in _HEADED and node == parent.child_by_field_name(_HEADED[parent.type])
        is_short_circuit = text_of(parent.child_by_field_name("operator")) in ("&&", "||")
        follows_if = any(each.type == "if_statement" and each.end_byte <= node.start_byte for each in parent.children)
        if is_short_circuit or follows_if or (parent.type in _CONDITIONAL and not is_head):
            return False
        node = parent
    earlier = set(lex((body.text or b"")[: expression.start_byte - body.start_byte].decode(errors="replace")))
    uses = uses_of(f"{{return {text_of(expression)};}}")
    is_touched = any(name[0].islower() and name.removeprefix("this.").split(".")[0] in earlier for name in uses.names)
    reads_its_object = any(call.receiver in ("", "this") for call in uses.calls)
    return not is_touched and not (reads_its_object and ";" in earlier)


def _only_reads(node: Node) -> bool:
    if node.type != "method_invocation":
        return _is_value(node)
    receiver, name, arguments = map(node.child_by_field_name, ("object", "name", "arguments"))
    given = parts_of(arguments) if arguments else []
    reads = text_of(name) in _FACTORIES or (text_of(name).startswith(_READERS) and not given)
    return reads and all(map(_only_reads, [*given, *filter(None, [receiver])]))


def _operands(node: Node) -> int:
    """How many there are in a chain such as `a || b || c`."""
    count = 1
    while node.type == "binary_expression":
        node, count = node.children[0], count + 1
    return count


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


def kind_of(here: Node, there: Node) -> Kind | None:
    """What could stand in for both, if anything could."""
    parent = here.parent
    if here.type in _TYPES:
        return None if parent is None or parent.type in (*_CALLS, "generic_type") or _is_reified(here) else "type"
    is_switch = here.type == "switch_expression" and parent is not None and parent.type.endswith(("block", "group"))
    if is_switch or here.type.endswith(("statement", "declaration", "constructor_invocation")):
        return "statement"
    if parent is None or _is_selected(here) or _is_fixed(here, parent):
        return None
    if _is_value(here) and _is_value(there):
        return "value"
    is_expression = here.type.endswith(("_expression", "_access")) and here.type != "parenthesized_expression"
    return "expression" if is_expression or here.type in _CALLS or _is_value(here) else None


def _is_reified(written: Node) -> bool:
    """Whether the running program needs the type, as `instanceof` and a type token do."""
    node = written.parent
    while node and (node.type in _TYPES or node.type in ("type_arguments", "wildcard")):
        node = node.parent
    is_anonymous = node and node.type == "object_creation_expression" and node.children[-1].type == "class_body"
    return bool(is_anonymous or (node and node.type in _REIFYING))


def decides_a_type(expression: Node) -> bool:
    """Elsewhere, the code around it says what type it must have."""
    parent = expression.parent
    if parent and parent.type == "variable_declarator" and parent.parent:
        return text_of(parent.parent.child_by_field_name("type")) == "var"
    return bool(parent and expression == parent.child_by_field_name("object"))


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
