"""Which identifiers declare a local, and what is known of it."""

from tree_sitter import Node

from clonegate.java.rewriting.atoms import Local, literal_type
from clonegate.java.rewriting.files import descendants_of
from clonegate.java.roles import PRIMITIVES
from clonegate.java.syntax import parts_of, plain_text_of, text_of

_NAMING = ("variable_declarator", "formal_parameter", "enhanced_for_statement", "resource")
DECLARING = (
    *_NAMING,
    *"inferred_parameters lambda_expression type_pattern record_pattern_component".split(),
    *"instanceof_expression catch_formal_parameter".split(),
)
_NEVER_CONSTANT = frozenset(
    """method_invocation object_creation_expression array_access array_creation_expression null_literal this
    assignment_expression update_expression instanceof_expression switch_expression class_literal""".split()
)


def declared_local(name: Node, parent: Node, method: Node) -> Local | None:
    kind, text, start = parent.type, text_of(name), name.start_byte
    if kind == "inferred_parameters" or (kind == "lambda_expression" and name == parent.children[0]):
        return Local(text, "", start, start, "variable")
    if kind in ("type_pattern", "record_pattern_component"):
        return Local(text, _type_text(parts_of(parent)[-2]), start, start, "pattern")
    if name != parent.child_by_field_name("name"):
        return None
    if kind == "instanceof_expression":
        return Local(text, _type_text(parent.child_by_field_name("right")), start, start, "pattern")
    if kind == "catch_formal_parameter":
        caught = _type_text(parts_of(parent)[-2])
        return Local(text, "" if "|" in caught else caught, start, start, "caught")
    return _variable(name, parent, method) if kind in _NAMING else None


def _variable(name: Node, declarator: Node, method: Node) -> Local:
    declaration = declarator.parent if declarator.type == "variable_declarator" and declarator.parent else declarator
    value = declarator.child_by_field_name("value")
    if declaration.type == "spread_parameter":
        written = _type_text(parts_of(declaration)[-2]) + "..."
    else:
        written = _type_text(declaration.child_by_field_name("type"))
        if not written and value and declarator.type != "enhanced_for_statement":
            written = _evident_type(value)
        written += "[]" * text_of(declarator.child_by_field_name("dimensions")).count("[")
    is_parameter = declaration.parent == method.child_by_field_name("parameters")
    final = next((part for part in declaration.children[0].children if part.type == "final"), None)
    return Local(
        name=text_of(name),
        type=written,
        start=name.start_byte,
        scope_start=value.end_byte if value and declarator.type == "enhanced_for_statement" else name.start_byte,
        origin="parameter" if is_parameter else "variable",
        initialised=value is not None or declaration.type != "local_variable_declaration",
        final=final is not None,
        constant=final is not None and may_be_constant(final),
    )


def _type_text(node: Node | None) -> str:
    written = plain_text_of(node)
    return "" if written in ("var", "val") or "@" in written or "/" in written else written


def _evident_type(value: Node) -> str:
    if value.type == "object_creation_expression" and value.children[-1].type != "class_body":
        created = _type_text(value.child_by_field_name("type"))
        return "" if "<>" in created else created
    return literal_type(value) or ""


def may_be_constant(final: Node) -> bool:
    """Whether this `final` may make a compile-time constant. Elsewhere it does not bear on what code does."""
    declaration = final.parent and final.parent.parent
    if declaration is None or declaration.type != "local_variable_declaration":
        return False
    if text_of(declaration.child_by_field_name("type")) not in (*PRIMITIVES, "String", "java.lang.String", "var"):
        return False
    values = (
        declarator.child_by_field_name("value") for declarator in declaration.children_by_field_name("declarator")
    )
    return any(value and has_constant_form(value) for value in values)


def has_constant_form(expression: Node) -> bool:
    return not any(node.type in _NEVER_CONSTANT for node in descendants_of([expression]))
