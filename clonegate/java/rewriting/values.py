"""What the place of a value in its expression says: whether a parameter may stand there, and what it is for."""

from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.node_kinds import LOOPS
from clonegate.java.rewriting.atoms import Atom, Kind, literal_type, segments_of
from clonegate.java.rewriting.code import Code
from clonegate.java.rewriting.files import ancestors_of, descendants_of
from clonegate.java.rewriting.locals import has_constant_form
from clonegate.java.rewriting.stretches import Stretch
from clonegate.java.syntax import parts_of, text_of

_OPERATIONS = frozenset(
    "parenthesized_expression unary_expression binary_expression cast_expression ternary_expression".split()
)
_EFFECTS = (
    *LOOPS,
    *"try_with_resources_statement synchronized_statement".split(),
    *"method_invocation object_creation_expression assignment_expression update_expression binary_expression".split(),
)
_NARROWABLE = ("int", "short", "char", "byte")
_NARROW = ("byte", "short", "char", "Byte", "Short", "Character", "")
_TAKING_AS_IT_IS = ("argument_list", "array_access", "dimensions_expr", "if_statement", "switch_expression")
_TAKING_A_TRUTH = ("argument_list", "variable_declarator", "assignment_expression", "return_statement")


class Use(NamedTuple):
    kind: Literal["stored", "argument", "created", "returned", "operand", "other"]
    name: str = ""  # of the variable, the method, the created type or the other operand
    position: int = 0  # among the arguments or operands
    operator: str = ""
    joined: Literal["", "first", "middle", "last"] = ""  # in a sum of strings


class Chain(NamedTuple):
    """An expression as a start and the members selected from it in turn."""

    type: str  # of the start, as written, if that is known
    name: str  # or else the name that it starts with; neither if the first step is an unqualified call
    steps: tuple[tuple[str, int | None], ...]  # names, each with its number of arguments if it is called


def needs_a_constant(atom: Atom, value_type: str, code: Code) -> bool:
    """Whether the compiler relies on knowing this value, as it does in `case 1:` or `byte b = 1`."""
    node = atom.node
    if any(around.type == "switch_label" for around in ancestors_of(node, code.body)):
        return True
    if value_type == "boolean":
        return node.parent is None or node.parent.type not in _TAKING_A_TRUTH or _is_final(node.parent, code)
    while (parent := node.parent) and parent.type in _OPERATIONS:
        if _depends_on_constant_operand(node, parent, value_type, code):
            return True
        if not _may_be_constant(parent, code):
            return False
        if _may_decide_assignment(parent, code):
            return True
        node = parent
    if parent is None or parent.type in LOOPS or _is_final(parent, code):
        return True
    if value_type == "String":
        return node != atom.node and _compares_strings_by_identity(code)
    return value_type in _NARROWABLE and parent.type not in _TAKING_AS_IT_IS and _target_type(parent, code) in _NARROW


def _depends_on_constant_operand(node: Node, parent: Node, value_type: str, code: Code) -> bool:
    """`flag ? 65 : letter` is a char only while 65 is a constant."""
    condition, *branches = parts_of(parent)
    if parent.type != "ternary_expression" or node == condition or value_type not in _NARROWABLE:
        return False
    return any(_evident_type(branch, code) in _NARROW for branch in branches if branch != node) or value_type != "int"


def _may_decide_assignment(constant: Node, code: Code) -> bool:
    """After `if (2 > 1) x = 0;` the compiler knows that `x` has a value."""
    is_test = text_of(constant.child_by_field_name("operator")) in ("<", ">", "<=", ">=", "==", "!=")
    return is_test and not all(local.initialised for local in code.locals_at.values())


def _evident_type(node: Node, code: Code) -> str:
    local = code.locals_at.get(node.start_byte) if node.type == "identifier" else None
    return local.type if local else literal_type(node) or ""


def _may_be_constant(expression: Node, code: Code) -> bool:
    used = (code.locals_at.get(node.start_byte) for node in descendants_of([expression]))
    return has_constant_form(expression) and all(local.constant for local in used if local)


def _is_final(context: Node, code: Code) -> bool:
    local = code.locals_at.get(context.start_byte) if context.type == "variable_declarator" else None
    return local is not None and local.constant


def _target_type(context: Node, code: Code) -> str:
    if context.type == "variable_declarator":
        return _evident_type(context.children[0], code)
    if context.type == "assignment_expression":
        return _evident_type(context.children[0], code) if context.children[1].type == "=" else "int"
    nested = any(around.type == "lambda_expression" for around in ancestors_of(context, code.body))
    return text_of(code.node.child_by_field_name("type")) if context.type == "return_statement" and not nested else ""


def _compares_strings_by_identity(code: Code) -> bool:
    comparisons = (
        parts_of(node)
        for node in descendants_of([code.body])
        if node.type == "binary_expression" and text_of(node.child_by_field_name("operator")) in ("==", "!=")
    )
    return any(
        all(side.type != "null_literal" for side in sides) and any(_evident_type(s, code) == "String" for s in sides)
        for sides in comparisons
    )


def is_read_before_any_effect(atom: Atom, stretch: Stretch) -> bool:
    """Then reading a field before the stretch gives what reading it in its place does."""
    around = ancestors_of(atom.node, stretch.nodes[0].parent)
    if any(node.type in (*LOOPS, "lambda_expression", "synchronized_statement") for node in around):
        return False
    return not any(node.type in _EFFECTS and node.end_byte <= atom.start for node in descendants_of(stretch.nodes))


def is_in_lambda(atom: Atom, stretch: Stretch) -> bool:
    return any(node.type == "lambda_expression" for node in ancestors_of(atom.node, stretch.nodes[0].parent))


def use_of(atom: Atom, is_text: bool) -> Use:
    node = atom.node
    while (parent := node.parent) and _passes_on(parent, node, is_text):
        node = parent
    joined = _joined(atom.node) if is_text else ""
    if parent is None:
        return Use("other")
    if parent.type in ("variable_declarator", "assignment_expression"):
        operator = parent.children[1].type
        kind: Literal["stored", "operand"] = "stored" if operator in ("=", "dimensions") else "operand"
        return Use(kind, _subject(parent.children[0]), 1, operator.removesuffix("="), joined)
    if parent.type == "argument_list" and (call := parent.parent):
        position = parts_of(parent).index(node)
        if name := call.child_by_field_name("name"):
            return Use("argument", text_of(name), position, _compared_with(call), joined)
        return Use("created", text_of(call.child_by_field_name("type")).partition("<")[0], position, "", joined)
    if parent.type == "binary_expression":
        position = parts_of(parent).index(node)
        operator = text_of(parent.child_by_field_name("operator"))
        return Use("operand", _subject(parts_of(parent)[1 - position]), position, operator)
    if parent.type == "method_invocation" and _compared_with(parent):
        return Use("operand", _subject(parts_of(parts_of(parent)[-1])[0]), 0, "==")
    if parent.type in ("array_access", "dimensions_expr"):
        return Use("argument", "index" if parent.type == "array_access" else "length", 0, "[]")
    return Use("returned" if parent.type == "return_statement" else "other", joined=joined)


def _passes_on(parent: Node, node: Node, is_text: bool) -> bool:
    if parent.type == "ternary_expression":
        return parent.children[0] != node
    return parent.type in ("parenthesized_expression", "cast_expression") or (is_text and _is_sum(parent))


def _is_sum(node: Node | None) -> bool:
    return (
        node is not None and node.type == "binary_expression" and text_of(node.child_by_field_name("operator")) == "+"
    )


def _joined(node: Node) -> Literal["", "first", "middle", "last"]:
    if not (node.parent and _is_sum(node.parent)):
        return ""
    return "first" if node.parent.children[0] == node else "middle" if _is_sum(node.parent.parent) else "last"


def _compared_with(call: Node) -> str:
    is_test = text_of(call.child_by_field_name("name")).startswith("equals") and len(parts_of(parts_of(call)[-1])) == 1
    return f"=={_subject(call.children[0])}" if is_test else ""


def _subject(node: Node) -> str:
    """The one name that says most about an expression."""
    name = node.child_by_field_name("name" if node.type == "method_invocation" else "field")
    return text_of(name or node) if name or node.type == "identifier" else ""


def chain_of(atom: Atom, code: Code) -> Chain | None:
    """Of an expression, or of what a member is selected from. None if declarations cannot give its type."""
    node = (atom.node.parent or atom.node).children[0] if atom.kind is Kind.MEMBER else atom.node
    steps: list[tuple[str, int | None]] = []
    while True:
        local = code.locals_at.get(node.start_byte)
        if node.type == "identifier" and local:
            return Chain(local.type, "", tuple(steps)) if local.type else None
        if not local and (segments := segments_of(node)):
            return Chain("", ".".join(segments), tuple(steps))
        if node.type in ("object_creation_expression", "cast_expression") or literal_type(node):
            return Chain(literal_type(node) or text_of(node.child_by_field_name("type")), "", tuple(steps))
        if node.type == "class_literal":
            return Chain("Class", "", tuple(steps))
        if node.type == "method_invocation":
            steps.insert(0, (_subject(node), len(parts_of(parts_of(node)[-1]))))
            if node.child_by_field_name("object") is None:
                return Chain("", "", tuple(steps))
        elif node.type == "field_access":
            steps.insert(0, (_subject(node), None))
        elif node.type != "parenthesized_expression":
            return None
        node = parts_of(node)[0]
