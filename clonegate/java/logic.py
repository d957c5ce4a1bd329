"""What a method does, with the way it is written taken out.

The syntax tree becomes a sequence of steps in the order in which they run. Every loop form and stream is `loop`,
every conditional is `if`, a getter is its field, and locals, logging, preconditions and messages leave no step.
Beside the steps, flows record which step feeds which, looking through temporaries.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar

from tree_sitter import Node

from clonegate.java import idioms
from clonegate.java.idioms import BRANCH, ELEMENT, LENGTH, LOOP
from clonegate.java.roles import Role, role_of
from clonegate.java.syntax import member_of, parts_of, text_of

MAX_DEPTH = 120  # deeper code adds no steps, which bounds the recursion; its tokens are still compared
_SILENT = frozenset(
    """line_comment block_comment modifiers type_arguments type_parameters throws annotation marker_annotation
    type_identifier generic_type scoped_type_identifier array_type integral_type floating_point_type boolean_type
    void_type dimensions this super""".split()
)
_CONDITIONS = ("binary_expression", "unary_expression", "instanceof_expression")


@dataclass
class Logic:
    steps: list[str] = field(default_factory=list)
    flows: set[str] = field(default_factory=set)
    statements: list[str] = field(default_factory=list)  # each simple statement's or condition's steps, joined
    typed_calls: set[str] = field(default_factory=set)  # each with its receiver's declared type, or else its name
    locals: set[str] = field(default_factory=set)
    returns: str = ""
    counts: Counter[str] = field(default_factory=Counter)  # of node types, and of noise, field writes and depth


def logic_of(code: str, outer_locals: Iterable[str] = ()) -> Logic:
    reader = _Reader()
    reader.origins.update(dict.fromkeys(outer_locals, ""))
    for member in member_of(code).nodes:
        reader.logic.returns = reader.logic.returns or _type_name(member.child_by_field_name("type"))
        reader.visit(member)
    reader.logic.locals = set(reader.origins) - {"->", "()"}
    return reader.logic


def _checked_condition(statement: Node) -> Node | None:
    """What a precondition tests, if that is more than a plain value."""
    call = statement.named_children[0]
    listed = call.child_by_field_name("arguments")
    first = listed.named_child(0) if listed and listed.named_child_count else None
    if first is None or not idioms.is_precondition(*_receiver_and_name(call)):
        return None
    is_query = first.type == "method_invocation" and not text_of(first).endswith("()")
    return first if is_query or first.type in _CONDITIONS else None


def _receiver_and_name(call: Node) -> tuple[str, str]:
    return text_of(call.child_by_field_name("object"))[-40:], text_of(call.child_by_field_name("name"))


def _type_name(node: Node | None) -> str:
    return _family(text_of(node))


@lru_cache(maxsize=1 << 14)
def _family(written: str) -> str:
    name = written.partition("<")[0].partition("[")[0].rpartition(".")[2].strip()
    return idioms.TYPE_FAMILIES.get(name, name) + "[]" * written.endswith("]")


@lru_cache(maxsize=1 << 16)
def _field_step(name: str) -> str:
    return "f:" + name.removeprefix("m_").strip("_").lower()


@lru_cache(maxsize=1 << 12)
def _number_step(literal: str) -> str:
    digits = literal.lower().replace("_", "").removesuffix("l")
    try:
        return f"n:{int(digits, 16) if digits.startswith('0x') else float(digits.rstrip('fd')):g}"
    except (ValueError, OverflowError):
        return f"n:{digits}"


class _Reader:
    """Each handler appends its node's steps and returns a label for the node's value ("" for none)."""

    def __init__(self) -> None:
        self.logic = Logic()
        self.steps = self.logic.steps
        self.origins: dict[str, str] = {}  # for each local, the label of the value last put in it
        self.types: dict[str, str] = {}  # of the locals that declare one
        self.depth = 0
        self.nesting = 0

    def visit(self, node: Node | None) -> str:
        if node is None or (kind := node.type) in _SILENT or self.depth > MAX_DEPTH:
            return ""
        self.logic.counts[kind] += 1
        self.depth += 1
        label = self.HANDLERS.get(kind, _Reader.children)(self, node)
        self.depth -= 1
        return label

    def part(self, node: Node, name: str) -> str:
        return self.visit(node.child_by_field_name(name))

    def children(self, node: Node) -> str:
        label = ""
        for child in node.named_children:
            label = self.visit(child) or label
        return label

    def step(self, step: str, *inputs: str) -> str:
        self.steps.append(step)
        for source in inputs:
            if source:
                self.logic.flows.add(f"{source}>{step}")
        return step

    def close_statement(self, first_step: int) -> str:
        if len(self.steps) > first_step:
            self.logic.statements.append(" ".join(self.steps[first_step : first_step + 40]))
        return ""

    def nested(self, *bodies: Node | None) -> None:
        self.nesting += 1
        self.logic.counts["depth"] = max(self.logic.counts["depth"], self.nesting)
        for body in bodies:
            self.visit(body)
        self.nesting -= 1

    def bind(self, node: Node, label: str, declared: Node | None = None) -> None:
        name = text_of(node.child_by_field_name("name"))
        self.origins[name], self.types[name] = label, _type_name(declared)

    def method(self, node: Node) -> str:
        self.part(node, "parameters")
        return self.part(node, "body")

    def parameter(self, node: Node) -> str:
        declared = node.child_by_field_name("type")
        self.bind(node, "p:" + _type_name(declared), declared)
        return ""

    def declarator(self, node: Node, declared: Node | None = None) -> str:
        self.bind(node, self.part(node, "value"), declared or node.child_by_field_name("type"))
        return ""

    def declaration(self, node: Node) -> str:
        first_step, declared = len(self.steps), node.child_by_field_name("type")
        for declarator in node.children_by_field_name("declarator"):
            self.declarator(declarator, declared)
        return self.close_statement(first_step)

    def identifier(self, node: Node) -> str:
        name = text_of(node)
        return self.origins[name] if name in self.origins else self.member(name)

    def member(self, name: str, owner: str = "") -> str:
        role = role_of(name) if name else Role.SYNTAX
        if role == Role.VARIABLE:
            return self.step(LENGTH if name == "length" and owner else _field_step(name), owner)
        return self.step(f"k:{name}") if role == Role.CONSTANT else ""

    def field_access(self, node: Node) -> str:
        return self.member(text_of(node.child_by_field_name("field")), self.part(node, "object"))

    def call(self, node: Node) -> str:
        target = node.child_by_field_name("object")
        receiver, name = self.visit(target), text_of(node.child_by_field_name("name"))
        written = text_of(target) if target and target.type == "identifier" else ""
        self.logic.typed_calls.add(f"{self.types.get(written) or receiver or written} {name}")
        listed = node.child_by_field_name("arguments")
        arguments = parts_of(listed) if listed else []
        if name in ("forEach", "forEachOrdered", "removeIf") and LOOP not in self.steps[-12:]:
            self.step(LOOP, receiver)
        labels = []
        for argument in arguments:
            if argument.type in ("lambda_expression", "method_reference"):
                self.origins["->"] = receiver  # what the function will be given
            labels.append(self.visit(argument))
        return self.invoke(name, receiver, labels)

    def invoke(self, name: str, receiver: str, arguments: list[str]) -> str:
        steps = () if name.startswith("forEach") else idioms.CALL_STEPS.get(name)
        if steps is None:
            if (
                not arguments
                and name.startswith(("get", "is"))
                and (rest := name[2 + (name[0] == "g") :])[:1].isupper()
            ):
                return self.step(_field_step(rest), receiver)
            if len(arguments) == 1 and name.startswith("set") and name[3:4].isupper():
                self.logic.counts["field_write"] += 1
                return self.step("=", self.step(_field_step(name[3:]), receiver, *arguments))
            return self.step(f"c:{name}", receiver, *arguments)
        if not steps:
            return ELEMENT if name.startswith("next") else next(filter(None, [*arguments, receiver]), "")
        label = self.step(steps[0], receiver, *arguments)
        for step in steps[1:]:
            label = self.step(step, label)
        return {LOOP: ELEMENT, BRANCH: receiver}.get(label, label)

    def method_reference(self, node: Node) -> str:
        owner, last = node.child(0), node.child(node.child_count - 1)
        if text_of(last) == "new":
            return self.step(f"t:{_type_name(owner)}")
        given = self.origins.get("->", "")
        receiver = self.visit(owner)
        return self.invoke(text_of(last), receiver or given, [given] if receiver else [])

    def lambda_expression(self, node: Node) -> str:
        parameters = node.child_by_field_name("parameters")
        for parameter in (parameters.named_children or [parameters]) if parameters else []:
            self.origins[text_of(parameter.child_by_field_name("name") or parameter)] = self.origins.get("->", "")
        return self.part(node, "body")

    def creation(self, node: Node) -> str:
        name = _type_name(node.child_by_field_name("type")) + "[]" * (node.type == "array_creation_expression")
        listed = node.child_by_field_name("arguments")
        arguments = [self.visit(argument) for argument in listed.named_children] if listed else []
        arguments += [self.visit(child) for child in node.named_children if child != listed]
        return next(iter(arguments), "") if name == "String" else self.step(f"t:{name}", *arguments)

    def binary(self, node: Node) -> str:
        operator = text_of(node.child_by_field_name("operator"))
        left, right = self.part(node, "left"), self.part(node, "right")
        return self.step(idioms.OPERATOR_STEPS.get(operator, operator), left, right)

    def unary(self, node: Node) -> str:
        operator, operand = text_of(node.child_by_field_name("operator")), self.part(node, "operand")
        return operand if operator in "!+" else self.step(operator, operand)

    def update(self, node: Node) -> str:
        operand = self.children(node)
        return self.step("+" if "++" in text_of(node) else "-", operand, self.step("n:1"))

    def assignment(self, node: Node) -> str:
        target = node.child_by_field_name("left")
        value = self.part(node, "right")
        is_local = target is not None and target.type == "identifier" and text_of(target) in self.origins
        written = self.visit(target)
        if operator := text_of(node.child_by_field_name("operator"))[:-1]:
            value = self.step(idioms.OPERATOR_STEPS.get(operator, operator), written, value)
        if is_local:
            self.origins[text_of(target)] = value
            return value
        self.logic.counts["field_write"] += written != ELEMENT
        self.step("=", value, written)
        return value

    def array_access(self, node: Node) -> str:
        return self.step(ELEMENT, self.part(node, "array"), self.part(node, "index"))

    def cast(self, node: Node) -> str:
        return self.part(node, "value")

    def instanceof(self, node: Node) -> str:
        value = self.part(node, "left")
        self.bind(node, value, node.child_by_field_name("right"))
        return self.step("instanceof", value, self.step(f"t:{_type_name(node.child_by_field_name('right'))}"))

    def class_literal(self, node: Node) -> str:
        return self.step(f"t:{_type_name(node.child(0))}")

    def text(self, node: Node) -> str:
        content = text_of(node)[1:-1]
        return self.step(f"s:{content[:60]}") if content else ""

    def number(self, node: Node) -> str:
        return self.step(_number_step(text_of(node)))

    def keyword(self, node: Node) -> str:
        return self.step(node.type.partition("_")[0])

    def statement(self, node: Node) -> str:
        first_step = len(self.steps)
        if not self.is_noise(node):
            self.children(node)
        elif condition := _checked_condition(node):  # the same as a guard clause
            self.step(BRANCH, self.visit(condition))
            self.step("throw")
        else:
            self.noise(node)
        return self.close_statement(first_step)

    def noise(self, node: Node) -> str:
        self.logic.counts["noise"] += 1
        return ""

    def is_noise(self, node: Node | None) -> bool:
        call = node.named_child(0) if node and node.named_child_count else None
        if call is None or call.type != "method_invocation":
            return False
        receiver, name = _receiver_and_name(call)
        return idioms.is_logging(receiver, name) or idioms.is_precondition(receiver, name)

    def return_statement(self, node: Node) -> str:
        first_step = len(self.steps)
        if value := self.children(node):
            self.logic.flows.add(f"{value}>return")
        return self.close_statement(first_step)

    def throw(self, node: Node) -> str:
        thrown = node.named_child(0)
        if thrown and thrown.type == "object_creation_expression":  # its message is no part of the logic
            return self.step("throw", self.step(f"t:{_type_name(thrown.child_by_field_name('type'))}"))
        return self.step("throw")

    def conditional(self, node: Node) -> str:
        condition = node.child_by_field_name("condition")
        if node.type == "if_statement" and self.is_noise(condition) and not node.child_by_field_name("alternative"):
            return self.noise(node)
        first_step = len(self.steps)
        self.step(BRANCH, self.visit(condition))
        self.close_statement(first_step)
        if node.type == "ternary_expression":
            consequence = self.part(node, "consequence")
            return self.part(node, "alternative") or consequence
        self.nested(node.child_by_field_name("consequence"))
        return self.part(node, "alternative")

    def switch_label(self, node: Node) -> str:
        return self.step(BRANCH, self.step("==", self.children(node))) if node.named_child_count else ""

    def loop(self, node: Node) -> str:
        first_step = len(self.steps)
        for start in node.children_by_field_name("init"):
            self.visit(start)
        source = self.part(node, "value") or self.part(node, "condition")
        for update in node.children_by_field_name("update"):
            self.visit(update)
        header = self.steps[first_step:]
        if header[:1] == ["n:0"] and header[-4:] == [LENGTH, "<", "n:1", "+"]:  # a plain walk over a sequence
            self.steps[first_step:] = header[1:-4]
        if node.type == "enhanced_for_statement":
            self.bind(node, ELEMENT, node.child_by_field_name("type"))
        self.step(LOOP, source)
        self.close_statement(first_step)
        self.nested(node.child_by_field_name("body"))
        return ""

    def catch(self, node: Node) -> str:
        for parameter in node.named_children[:1]:
            self.bind(parameter, "catch")
        self.step("catch")
        self.nested(node.child_by_field_name("body"))
        return ""

    HANDLERS: ClassVar[dict[str, Callable[["_Reader", Node], str]]] = {
        kind: handler
        for kinds, handler in {
            "method_declaration constructor_declaration compact_constructor_declaration": method,
            "formal_parameter": parameter,
            "variable_declarator resource": declarator,
            "identifier": identifier,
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
            "local_variable_declaration": declaration,
            "expression_statement explicit_constructor_invocation": statement,
            "assert_statement": noise,
            "return_statement yield_statement": return_statement,
            "throw_statement": throw,
            "if_statement ternary_expression": conditional,
            "switch_label": switch_label,
            "for_statement enhanced_for_statement while_statement do_statement": loop,
            "catch_clause": catch,
        }.items()
        for kind in kinds.split()
    }
