"""The steps that a method's logic is made of, and how calls, names and numbers become steps."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from clonegate.java import idioms
from clonegate.java.idioms import BRANCH, ELEMENT, LENGTH, LOOP
from clonegate.java.roles import Role, role_of


class Logic(NamedTuple):
    steps: list[str]
    flows: set[str]
    statements: int  # the simple statements and conditions that have a step
    typed_calls: set[str]  # each with its receiver's declared type, or else its name
    locals: set[str]
    returns: str
    # Of parameters, cases and simple statements by their node types, and of field writes and depth.
    counts: Counter[str]


class StepWriter:
    """A label names a value by the step that made it, and is empty where none did."""

    def __init__(self) -> None:
        self.steps: list[str] = []
        self.flows: set[str] = set()
        self.counts: Counter[str] = Counter()
        self.statements = 0

    def step(self, step: str, *inputs: str) -> str:
        self.steps.append(step)
        for source in inputs:
            if source:
                self.flows.add(f"{source}>{step}")
        return step

    def close_statement(self, first_step: int) -> str:
        self.statements += len(self.steps) > first_step
        return ""

    def member(self, name: str, owner: str = "") -> str:
        step = _member_step(name)
        if step.startswith("f:"):
            return self.step(LENGTH if owner and name == "length" else step, owner)
        return step and self.step(step)

    def invoke(self, name: str, receiver: str, arguments: list[str]) -> str:
        steps = _call_steps(name, len(arguments))
        if not steps:
            return ELEMENT if name.startswith("next") else next(filter(None, [*arguments, receiver]), "")
        label = self.step(steps[0], receiver, *arguments)
        for step in steps[1:]:
            label = self.step(step, label)
        if label == "=":
            self.counts["field_write"] += 1
        return ELEMENT if label == LOOP else receiver if label == BRANCH else label


@lru_cache(maxsize=1 << 16)
def _call_steps(name: str, argument_count: int) -> tuple[str, ...]:
    """A getter is its field, and a setter an assignment to it."""
    if name.startswith("forEach"):
        return ()
    if name in idioms.CALL_STEPS:
        return idioms.CALL_STEPS[name]
    rest = name[2:] if name.startswith("is") else name[3:]
    if argument_count == 0 and name.startswith(("get", "is")) and rest[:1].isupper():
        return (_field_step(rest),)
    if argument_count == 1 and name.startswith("set") and rest[:1].isupper():
        return _field_step(rest), "="
    return (f"c:{name}",)


@lru_cache(maxsize=1 << 16)
def _member_step(name: str) -> str:
    role = role_of(name) if name else Role.SYNTAX
    return _field_step(name) if role is Role.VARIABLE else f"k:{name}" if role is Role.CONSTANT else ""


def _field_step(name: str) -> str:
    return "f:" + name.removeprefix("m_").strip("_").lower()


@lru_cache(maxsize=1 << 12)
def number_step(literal: str) -> str:
    digits = literal.lower().replace("_", "").removesuffix("l")
    try:
        return f"n:{int(digits, 16) if digits.startswith('0x') else float(digits.rstrip('fd')):g}"
    except (ValueError, OverflowError):
        return f"n:{digits}"


@lru_cache(maxsize=1 << 14)
def type_family(written: str) -> str:
    name = written.partition("<")[0].partition("[")[0].rpartition(".")[2].strip()
    return idioms.TYPE_FAMILIES.get(name, name) + "[]" * written.endswith("]")
