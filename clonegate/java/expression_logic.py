"""Reads the steps of expressions. Each handler appends its node's steps and returns the label of the node's value."""

from collections.abc import Callable
from typing import Any, ClassVar

from tree_sitter import Node

from clonegate.java import idioms
from clonegate.java.idioms import ELEMENT, LOOP
from clonegate.java.steps import StepWriter, number_step, type_family
from clonegate.java.syntax import field_ids, parts_of

MAX_DEPTH = 120  # deeper code adds no steps, which bounds the recursion; its tokens are still compared
_SILENT = """line_comment block_comment modifiers type_arguments type_parameters throws annotation marker_annotation
    type_identifier generic_type scoped_type_identifier array_type integral_type floating_point_type boolean_type
    void_type dimensions this super"""
_FUNCTIONS = ("lambda_expression", "method_reference")
NAME, TYPE, VALUE, BODY, PARAMETERS = field_ids("name type value body parameters")
OBJECT, FIELD, ARGUMENTS, ARRAY, INDEX = field_ids("object field arguments array index")
OPERATOR, OPERAND, LEFT, RIGHT = field_ids("operator operand left right")

Handler = Callable[[Any, Node], str]


def by_node_type(handlers: dict[str, Handler | None]) -> dict[str, Handler | None]:
    return {kind: handler for kinds, handler in handlers.items() for kind in kinds.split()}


class ExpressionReader(StepWriter):
    def __init__(self, source: bytes) -> None:
        super().__init__()
        self._source = source
        self.typed_calls: set[str] = set()
        self.origins: dict[str, str] = {}  # for each local, the label of the value last put in it
        self.types: dict[str, str] = {}  # of the locals that declare one
        self._depth = 0
        self._handler_of = self.HANDLERS.get

    def text_of(self, node: Node | None) -> str:
        """Twice as fast as asking the node."""
        return "" if node is None else self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def type_name(self, node: Node | None) -> str:
        return type_family(self.text_of(node))

    def visit(self, node: Node | None) -> str:
        if node is None or self._depth > MAX_DEPTH:
            return ""
        kind = node.type
        if kind == "identifier":  # a third of all nodes
            name = self.text_of(node)
            return self.origins[name] if name in self.origins else self.member(name)
        handler = self._handler_of(kind, ExpressionReader.children)
        if handler is None:
            return ""
        self._depth += 1
        label = handler(self, node)
        self._depth -= 1
        return label

    def part(self, node: Node, field: int) -> str:
        return self.visit(node.child_by_field_id(field))

    def children(self, node: Node) -> str:
        label = ""
        for child in node.named_children:
            label = self.visit(child) or label
        return label

    def bind(self, node: Node, label: str, declared: str = "") -> None:
        name = self.text_of(node.child_by_field_id(NAME))
        self.origins[name], self.types[name] = label, declared

    def field_access(self, node: Node) -> str:
        return self.member(self.text_of(node.child_by_field_id(FIELD)), self.part(node, OBJECT))

    def call(self, node: Node) -> str:
        child = node.child_by_field_id
        target, name, listed = child(OBJECT), self.text_of(child(NAME)), child(ARGUMENTS)
        receiver = self.visit(target)
        written = self.text_of(target) if target and target.type == "identifier" else ""
        self.typed_calls.add(f"{self.types.get(written) or receiver or written} {name}")
        if name in ("forEach", "forEachOrdered", "removeIf") and LOOP not in self.steps[-12:]:
            self.step(LOOP, receiver)
        labels = []
        for argument in parts_of(listed) if listed and listed.named_child_count else ():
            if argument.type in _FUNCTIONS:
                self.origins["->"] = receiver  # what the function will be given
            labels.append(self.visit(argument))
        return self.invoke(name, receiver, labels)

    def method_reference(self, node: Node) -> str:
        owner, last = node.child(0), node.child(node.child_count - 1)
        if self.text_of(last) == "new":
            return self.step(f"t:{self.type_name(owner)}")
        given = self.origins.get("->", "")
        receiver = self.visit(owner)
        return self.invoke(self.text_of(last), receiver or given, [given] if receiver else [])

    def lambda_expression(self, node: Node) -> str:
        parameters = node.child_by_field_id(PARAMETERS)
        for parameter in (parameters.named_children or [parameters]) if parameters else []:
            self.origins[self.text_of(parameter.child_by_field_id(NAME) or parameter)] = self.origins.get("->", "")
        return self.part(node, BODY)

    def creation(self, node: Node) -> str:
        name = self.type_name(node.child_by_field_id(TYPE)) + "[]" * (node.type == "array_creation_expression")
        listed = node.child_by_field_id(ARGUMENTS)
        arguments = list(map(self.visit, listed.named_children)) if listed else []
        arguments += [self.visit(child) for child in node.named_children if child != listed]
        return next(iter(arguments), "") if name == "String" else self.step(f"t:{name}", *arguments)

    def binary(self, node: Node) -> str:
        child = node.child_by_field_id
        operator, left, right = self.text_of(child(OPERATOR)), self.visit(child(LEFT)), self.visit(child(RIGHT))
        return self.step(idioms.OPERATOR_STEPS.get(operator, operator), left, right)

    def unary(self, node: Node) -> str:
        operator, operand = self.text_of(node.child_by_field_id(OPERATOR)), self.part(node, OPERAND)
        return operand if operator in "!+" else self.step(operator, operand)

    def update(self, node: Node) -> str:
        operand = self.children(node)
        return self.step("+" if "++" in self.text_of(node) else "-", operand, self.step("n:1"))

    def assignment(self, node: Node) -> str:
        target = node.child_by_field_id(LEFT)
        value = self.part(node, RIGHT)
        is_local = target is not None and target.type == "identifier" and self.text_of(target) in self.origins
        written = self.visit(target)
        if operator := self.text_of(node.child_by_field_id(OPERATOR))[:-1]:
            value = self.step(idioms.OPERATOR_STEPS.get(operator, operator), written, value)
        if is_local:
            self.origins[self.text_of(target)] = value
            return value
        self.counts["field_write"] += written != ELEMENT
        self.step("=", value, written)
        return value

    def array_access(self, node: Node) -> str:
        return self.step(ELEMENT, self.part(node, ARRAY), self.part(node, INDEX))

    def cast(self, node: Node) -> str:
        return self.part(node, VALUE)

    def instanceof(self, node: Node) -> str:
        value, tested = self.part(node, LEFT), self.type_name(node.child_by_field_id(RIGHT))
        self.bind(node, value, tested)
        return self.step("instanceof", value, self.step(f"t:{tested}"))

    def class_literal(self, node: Node) -> str:
        return self.step(f"t:{self.type_name(node.child(0))}")

    def text(self, node: Node) -> str:
        content = self.text_of(node)[1:-1]
        return self.step(f"s:{content[:60]}") if content else ""

    def number(self, node: Node) -> str:
        return self.step(number_step(self.text_of(node)))

    def keyword(self, node: Node) -> str:
        return self.step(node.type.partition("_")[0])

    HANDLERS: ClassVar = by_node_type(
        {
            _SILENT: None,
            "field_access": field_access,
            "method_invocation": call,
            "method_reference": method_reference,
            "lambda_expression": lambda_expression,
            "object_creation_expression array_creation_expression": creation,
            "binary_expression": binary,
            "unary_expression": unary,
            "update_expression": update,
            "assignment_expression": assignment,
            "array_access": array_access,
            "cast_expression": cast,
            "instanceof_expression": instanceof,
            "class_literal": class_literal,
            "string_literal character_literal": text,
            "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "
            "decimal_floating_point_literal hex_floating_point_literal": number,
            "true false null_literal break_statement": keyword,
        }
    )
