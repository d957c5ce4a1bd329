"""How control enters and leaves a run of statements."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.node_kinds import ASSIGNMENTS, JUMPS, LOOPS, OWN_FLOW, TRIES
from clonegate.java.rewriting.files import ancestors_of, descendants_of
from clonegate.java.rewriting.locals import has_constant_form
from clonegate.java.syntax import parts_of, text_of

_ABRUPT = (*JUMPS, "return_statement", "throw_statement")


class Handler(NamedTuple):
    type: str
    rethrows: bool  # so the compiler works out what it throws from what the `try` block does


def returns_in(statements: Sequence[Node]) -> list[Node]:
    return [node for node in descendants_of(statements, OWN_FLOW) if node.type == "return_statement"]


def jumps_out(statements: Sequence[Node]) -> bool:
    """By `break`, `continue` or `yield`."""
    jumps = (node for node in descendants_of(statements, OWN_FLOW) if node.type in JUMPS)
    return any(_target(jump).start_byte < statements[0].start_byte for jump in jumps)


def _target(jump: Node) -> Node:
    label = text_of(next(iter(parts_of(jump)), None)) if jump.type != "yield_statement" else ""
    kinds = {"break_statement": (*LOOPS, "switch_expression"), "continue_statement": LOOPS}.get(jump.type)
    for around in ancestors_of(jump):
        if label:
            if around.type == "labeled_statement" and text_of(around.children[0]) == label:
                return around
        elif around.type in kinds if kinds else around.type == "switch_expression" and not _is_statement(around):
            return around
    return around


def _is_statement(switch: Node) -> bool:
    return switch.parent is not None and switch.parent.type in ("block", "switch_block_statement_group")


def completes(statement: Node) -> bool | None:
    """Whether the compiler holds that control can reach its end. None where that takes more than syntax."""
    kind, parts = statement.type, parts_of(statement)
    if kind in _ABRUPT:
        return False
    if kind in ("block", "synchronized_statement", "catch_clause", "finally_clause"):
        return completes(parts[-1]) if parts else True
    if kind == "if_statement":
        return _any([completes(parts[1]), completes(parts[2])]) if len(parts) == 3 else True
    if kind in TRIES:
        cleanup = completes(parts[-1]) if parts[-1].type == "finally_clause" else True
        ways = _any([completes(part) for part in parts if part.type in ("block", "catch_clause")])
        return ways if cleanup else cleanup
    if kind in ("for_statement", "while_statement", "do_statement"):
        condition = statement.child_by_field_name("condition")
        if _is_broken_out_of(statement):
            return True
        if condition is None or text_of(condition).strip("() ") == "true":
            return False
        if kind == "do_statement" and not completes(parts[0]):
            return None
        return True if _varies(condition) else None
    if kind == "switch_expression":
        return _switch_completes(statement)
    return completes(parts[-1]) or None if kind == "labeled_statement" else True


def _switch_completes(switch: Node) -> bool | None:
    cases = parts_of(parts_of(switch)[-1])
    if _is_broken_out_of(switch) or not cases:
        return True
    if cases[0].type == "switch_rule":
        return _any([completes(parts_of(case)[-1]) for case in cases]) or None
    return completes(parts_of(cases[-1])[-1]) or None


def _is_broken_out_of(statement: Node) -> bool:
    breaks = (node for node in descendants_of([statement], (*OWN_FLOW, *TRIES)) if node.type == "break_statement")
    return any(_target(jump) == statement for jump in breaks)


def _varies(condition: Node) -> bool:
    """A condition of names alone may be a constant, unless the loop changes one of them."""
    names = {text_of(node) for node in descendants_of([condition]) if node.type == "identifier"}
    loop = descendants_of([condition.parent or condition])
    changed = (text_of(parts_of(node)[0]) for node in loop if node.type in ASSIGNMENTS)
    return not has_constant_form(condition) or not names.isdisjoint(changed)


def _any(answers: list[bool | None]) -> bool | None:
    return True if any(answers) else None if None in answers else False


def handlers_around(statement: Node, method: Node) -> list[Handler]:
    handlers, inner = [], statement
    for around in ancestors_of(statement, method):
        if around.type in TRIES and around.child_by_field_name("body") == inner:
            handlers += [handler for clause in parts_of(around) for handler in _handlers_of(clause)]
        inner = around
    return handlers


def _handlers_of(clause: Node) -> list[Handler]:
    if clause.type != "catch_clause":
        return []
    *_, caught, name = parts_of(parts_of(clause)[0])
    thrown = (text_of(parts_of(node)[0]) for node in descendants_of([clause]) if node.type == "throw_statement")
    rethrows = text_of(name) in (expression.strip("()") for expression in thrown)
    return [Handler(text_of(part), rethrows) for part in parts_of(caught)]
