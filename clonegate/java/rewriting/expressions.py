"""Finds the expressions in which two stretches differ, and says what the syntax around each requires of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import product

from tree_sitter import Node

from clonegate.java.rewriting.atoms import VALUES, Atom, Kind, Local
from clonegate.java.rewriting.code import Code
from clonegate.java.rewriting.files import ancestors_of, descendants_of
from clonegate.java.rewriting.flow import Handler, handlers_around
from clonegate.java.rewriting.locals import has_constant_form
from clonegate.java.rewriting.stretches import Stretch
from clonegate.java.syntax import parts_of, plain_text_of, text_of

_COMPOUND = frozenset(
    """method_invocation object_creation_expression binary_expression unary_expression ternary_expression field_access
    array_access cast_expression instanceof_expression class_literal null_literal""".split()
)
_TESTING = ("if_statement", "while_statement", "do_statement")
_LAMBDA = re.compile(rb'^[^*/"\n]*(?:[\w)] -> |\w::\w)', re.MULTILINE)
_FARTHEST_BACK = 40  # atoms between the start of an expression and the difference in it

Fits = Callable[[tuple[Atom, Atom]], bool]


def with_differences_folded(
    one: Stretch, other: Stretch, unlike: Collection[int], fits: Fits
) -> tuple[Stretch, Stretch] | None:
    """Each difference becomes one atom: the smallest expressions around it that `fits` takes.

    `unlike` holds the offsets of atoms of the first stretch that only look like their counterparts.
    """
    ends = _expression_ends(one), _expression_ends(other)
    aligned: list[tuple[tuple[int, int], tuple[Atom, Atom]]] = []  # where each pair starts, and the pair
    at = 0, 0
    while at[0] < len(one.atoms) and at[1] < len(other.atoms):
        pair = one.atoms[at[0]], other.atoms[at[1]]
        if pair[0].shape == pair[1].shape and pair[0].start not in unlike:
            aligned.append((at, pair))
            at = at[0] + 1, at[1] + 1
            continue
        starts = [at, *(start for start, _ in aligned[: -_FARTHEST_BACK - 1 : -1])]
        choices = ((back, found) for back, start in enumerate(starts) for found in _around(one, other, ends, start, at))
        if (choice := next((each for each in choices if fits(each[1][1])), None)) is None:
            return None
        back, (at, pair) = choice
        aligned[len(aligned) - back :] = [(starts[back], pair)]
    if at != (len(one.atoms), len(other.atoms)):
        return None
    return one.read_as([pair[0] for _, pair in aligned]), other.read_as([pair[1] for _, pair in aligned])


def _around(
    one: Stretch, other: Stretch, ends: tuple[dict[int, list[tuple[int, Node]]], ...], start: tuple[int, int],
    at: tuple[int, int],
) -> Iterator[tuple[tuple[int, int], tuple[Atom, Atom]]]:  # fmt: skip
    """Pairs of expressions that start together, hold the difference, and are followed by the same token."""
    pairs = sorted(product(ends[0][start[0]], ends[1][start[1]]), key=lambda pair: pair[0][0] + pair[1][0])
    for (stop, node), (other_stop, other_node) in pairs:
        holds = stop >= at[0] and other_stop >= at[1] and (stop, other_stop) != at
        if holds and one.atoms[stop].shape == other.atoms[other_stop].shape:
            yield (stop, other_stop), (_folded(one, node, start[0]), _folded(other, other_node, start[1]))


def _folded(stretch: Stretch, node: Node, first: int) -> Atom:
    return Atom(Kind.EXPRESSION, text_of(node), *node.byte_range, node, enclosed=stretch.atoms[first].enclosed)


def _expression_ends(stretch: Stretch) -> dict[int, list[tuple[int, Node]]]:
    """By the atom at which they start, the expressions that yield a value, each with the atom that follows it."""
    written = [(at, atom) for at, atom in enumerate(stretch.atoms) if atom.start < atom.end]
    firsts, lasts = {atom.start: at for at, atom in written}, {atom.end: at for at, atom in written}
    ends = defaultdict(list)
    for node in descendants_of(stretch.nodes):
        if node.start_byte not in firsts or node.end_byte not in lasts or not node.parent:
            continue
        first = stretch.atoms[firsts[node.start_byte]]
        is_value = first.node == node and first.kind in (*VALUES, Kind.THIS) and first.text != "super"
        is_declared = first.local is not None and first.local.start == node.start_byte
        is_used = node.parent.type != "resource" or node.parent.child_by_field_name("value") == node
        if (
            (node.type in _COMPOUND or (is_value and not is_declared))
            and is_used
            and not first._replace(node=node).assigned
        ):
            ends[firsts[node.start_byte]].append((lasts[node.end_byte] + 1, node))
    return ends


def holds_a_lambda(content: bytes) -> bool:
    return (b"->" in content or b"::" in content) and bool(_LAMBDA.search(content))


def atoms_in(expression: Atom, code: Code) -> list[Atom]:
    return [atom for atom in code.atoms if expression.start <= atom.start < atom.end <= expression.end]


def may_be_constant_expression(expression: Atom) -> bool:
    return has_constant_form(expression.node)


def handlers_of(expression: Atom, code: Code) -> list[Handler] | None:
    """None inside a lambda, where what may be thrown is not written."""
    in_lambda = any(around.type == "lambda_expression" for around in ancestors_of(expression.node, code.node))
    return None if in_lambda else handlers_around(expression.node, code.node)


def is_in_handler(expression: Atom, code: Code) -> bool:
    return any(around.type == "catch_clause" for around in ancestors_of(expression.node, code.node))


def is_effectively_final(local: Local, code: Code) -> bool:
    return not any(atom.local is local and atom.assigned for atom in code.atoms)


def required_type(expression: Atom, code: Code) -> str | None:
    """The type to which its value is converted, or which it plainly has; `void` if the value is dropped."""
    node, parent = expression.node, expression.node.parent
    if parent is None or parent.parent is None:
        return None
    if parent.type == "expression_statement":
        return "void" if parent.parent.type != "switch_rule" else None
    if parent.type in ("variable_declarator", "assignment_expression") and parent.children[-2].type == "=":
        target = code.locals_at.get(parent.start_byte) if parent.children[0].type == "identifier" else None
        is_inferred = text_of(parent.parent.child_by_field_name("type")) in ("var", "val")
        return target.type if target and target.type and not is_inferred else None
    if parent.type == "return_statement" and handlers_of(expression, code) is not None:
        return plain_text_of(code.node.child_by_field_name("type"))
    is_tested = parent.type == "parenthesized_expression" and parent.parent.type in _TESTING
    if is_tested or text_of(parent.child_by_field_name("operator")) in ("!", "&&", "||"):
        return "boolean"
    return "String" if _joins_text(node) else None


def _joins_text(node: Node) -> bool:
    while node.type == "binary_expression" and text_of(node.child_by_field_name("operator")) == "+":
        node, right = parts_of(node)
        if "string_literal" in (node.type, right.type):
            return True
    return False
