"""What a method does, with the way it is written taken out.

The syntax tree becomes a sequence of steps in the order in which they run. Every loop form and stream is `loop`,
every conditional is `if`, a getter is its field, and locals, logging, preconditions and messages leave no step.
Beside the steps, flows record which step feeds which, looking through temporaries.
"""

from collections.abc import Iterable
from typing import ClassVar

from tree_sitter import Node

from clonegate.java import idioms
from clonegate.java.expression_logic import (
    ARGUMENTS,
    BODY,
    NAME,
    OBJECT,
    PARAMETERS,
    TYPE,
    VALUE,
    ExpressionReader,
    by_node_type,
)
from clonegate.java.idioms import BRANCH, ELEMENT, LENGTH, LOOP
from clonegate.java.steps import Logic
from clonegate.java.syntax import field_ids, member_of

_CONDITIONS = ("binary_expression", "unary_expression", "instanceof_expression")
DECLARATOR, INIT, UPDATE = field_ids("declarator init update")
CONDITION, CONSEQUENCE, ALTERNATIVE = field_ids("condition consequence alternative")


def logic_of(code: str, outer_locals: Iterable[str] = ()) -> Logic:
    nodes, source, _ = member_of(code)
    reader, returns = _Reader(source), ""
    reader.origins.update(dict.fromkeys(outer_locals, ""))
    for member in nodes:
        returns = returns or reader.type_name(member.child_by_field_id(TYPE))
        reader.visit(member)
    names = set(reader.origins) - {"->", "()"}
    return Logic(reader.steps, reader.flows, reader.statements, reader.typed_calls, names, returns, reader.counts)


class _Reader(ExpressionReader):
    """Adds declarations and statements."""

    _nesting = 0

    def nested(self, body: Node | None) -> None:
        self._nesting += 1
        self.counts["depth"] = max(self.counts.get("depth", 0), self._nesting)
        self.visit(body)
        self._nesting -= 1

    def tally(self, name: str) -> None:
        self.counts[name] = self.counts.get(name, 0) + 1

    def method(self, node: Node) -> str:
        self.part(node, PARAMETERS)
        return self.part(node, BODY)

    def parameter(self, node: Node) -> str:
        self.tally(node.type)
        declared = self.type_name(node.child_by_field_id(TYPE))
        self.bind(node, f"p:{declared}", declared)
        return ""

    def declarator(self, node: Node, declared: Node | None = None) -> str:
        self.bind(node, self.part(node, VALUE), self.type_name(declared or node.child_by_field_id(TYPE)))
        return ""

    def declaration(self, node: Node) -> str:
        first_step, declared = len(self.steps), node.child_by_field_id(TYPE)
        for declarator in node.children_by_field_id(DECLARATOR):
            self.declarator(declarator, declared)
        return self.close_statement(first_step)

    def statement(self, node: Node) -> str:
        self.tally(node.type)
        first_step = len(self.steps)
        if not self._is_noise(node):
            self.children(node)
        elif condition := self._checked_condition(node):  # the same as a guard clause
            self.step(BRANCH, self.visit(condition))
            self.step("throw")
        else:
            self.noise(node)
        return self.close_statement(first_step)

    def noise(self, node: Node) -> str:
        return ""

    def return_statement(self, node: Node) -> str:
        first_step = len(self.steps)
        if value := self.children(node):
            self.flows.add(f"{value}>return")
        return self.close_statement(first_step)

    def throw(self, node: Node) -> str:
        thrown = node.named_child(0)
        if thrown and thrown.type == "object_creation_expression":  # its message is no part of the logic
            return self.step("throw", self.step(f"t:{self.type_name(thrown.child_by_field_name('type'))}"))
        return self.step("throw")

    def conditional(self, node: Node) -> str:
        condition = node.child_by_field_id(CONDITION)
        if node.type == "if_statement" and self._is_noise(condition) and not node.child_by_field_id(ALTERNATIVE):
            return self.noise(node)
        first_step = len(self.steps)
        self.step(BRANCH, self.visit(condition))
        self.close_statement(first_step)
        if node.type == "ternary_expression":
            consequence = self.part(node, CONSEQUENCE)
            return self.part(node, ALTERNATIVE) or consequence
        self.nested(node.child_by_field_id(CONSEQUENCE))
        return self.part(node, ALTERNATIVE)

    def switch_label(self, node: Node) -> str:
        self.tally(node.type)
        return self.step(BRANCH, self.step("==", self.children(node))) if node.named_child_count else ""

    def loop(self, node: Node) -> str:
        first_step = len(self.steps)
        for start in node.children_by_field_id(INIT):
            self.visit(start)
        source = self.part(node, VALUE) or self.part(node, CONDITION)
        for update in node.children_by_field_id(UPDATE):
            self.visit(update)
        header = self.steps[first_step:]
        if header[:1] == ["n:0"] and header[-4:] == [LENGTH, "<", "n:1", "+"]:  # a plain walk over a sequence
            self.steps[first_step:] = header[1:-4]
        if node.type == "enhanced_for_statement":
            self.bind(node, ELEMENT, self.type_name(node.child_by_field_id(TYPE)))
        self.step(LOOP, source)
        self.close_statement(first_step)
        self.nested(node.child_by_field_id(BODY))
        return ""

    def catch(self, node: Node) -> str:
        for parameter in node.named_children[:1]:
            self.bind(parameter, "catch")
        self.step("catch")
        self.nested(node.child_by_field_id(BODY))
        return ""

    def _is_noise(self, node: Node | None) -> bool:
        call = node.named_child(0) if node and node.named_child_count else None
        return call is not None and call.type == "method_invocation" and idioms.is_noise(*self._receiver_and_name(call))

    def _checked_condition(self, statement: Node) -> Node | None:
        """What a precondition tests, if that is more than a plain value."""
        call = statement.named_children[0]
        listed = call.child_by_field_id(ARGUMENTS)
        first = listed.named_child(0) if listed and listed.named_child_count else None
        if first is None or not idioms.is_precondition(*self._receiver_and_name(call)):
            return None
        is_query = first.type == "method_invocation" and not self.text_of(first).endswith("()")
        return first if is_query or first.type in _CONDITIONS else None

    def _receiver_and_name(self, call: Node) -> tuple[str, str]:
        return self.text_of(call.child_by_field_id(OBJECT))[-40:], self.text_of(call.child_by_field_id(NAME))

    HANDLERS: ClassVar = ExpressionReader.HANDLERS | by_node_type(
        {
            "method_declaration constructor_declaration compact_constructor_declaration": method,
            "formal_parameter": parameter,
            "variable_declarator resource": declarator,
            "local_variable_declaration": declaration,
            "expression_statement explicit_constructor_invocation": statement,
            "assert_statement": noise,
            "return_statement yield_statement": return_statement,
            "throw_statement": throw,
            "if_statement ternary_expression": conditional,
            "switch_label": switch_label,
            "for_statement enhanced_for_statement while_statement do_statement": loop,
            "catch_clause": catch,
        }
    )
