"""What passes into and out of a run of statements: the signature that a helper for it would need."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.facts.uses import uses_of
from clonegate.java.syntax import member_of, parts_of, text_of
from clonegate.java.variables import variables_of
from clonegate.records.methods import Method, Span

_LOOPS = frozenset(("for", "while", "do"))  # whose next round may read what this one set
_OWN_FLOW = ("lambda_expression", "class_body")
_JUMP_TARGETS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement", "switch_expression")


class BlockFlow(NamedTuple):
    takes: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()  # locals that it sets and later code reads
    exit: str = ""  # `return`, `break` or `continue`, if one leaves it early
    returns: bool = False  # it ends its method by returning a value
    only_returned: bool = False  # all that follows is the `return` of what it gives
    calls_constructor: bool = False  # it starts with `this(...)` or `super(...)`
    rethrows: bool = False  # it throws a local that it takes, which only the `catch` may do undeclared
    in_lambda: bool = False  # so its `return` is not the method's


def flow_of(method: Method, block: Method, span: Span) -> BlockFlow:
    """`block` is the span, cut out of the method."""
    uses, outer = uses_of(block.code), uses_of(method.code).locals
    body, later = member_of(block.code).nodes[0], analysed(method).tokens[span.end :]
    statements = parts_of(body)
    tokens, variables = analysed(method).tokens, variables_of(analysed(method))
    named = dict.fromkeys(first for name in uses.names if (first := name.partition(".")[0]) in outer)
    declared = {tokens[at]: variable for at in range(*span) if (variable := variables[at]) is not None}
    firsts = {tokens[at]: at for at in reversed(range(*span)) if variables[at] is not None}
    # A local that has no value yet cannot be passed, and a name outside its scope is a field's.
    unset = {name for name, at in firsts.items() if tokens[at + 1] == "=" and tokens[declared[name] + 1] == ";"}
    takes = [name for name in named if name in declared and name not in unset]
    written = dict.fromkeys([*_declared_by(statements), *(name for name in uses.assigned if name in outer)])
    read_later = set(variables[span.end :])
    gives = tuple(
        name
        for name in written
        if name in declared
        and (declared[name] in read_later or not _LOOPS.isdisjoint(tokens[declared[name] : span.start]))
    )
    leaves = _exit_in(body)
    ends_the_method = leaves == "return" and (later == ["}"] or statements[-1].type == "return_statement")
    return BlockFlow(
        tuple(takes),
        gives,
        exit="" if ends_the_method else leaves,
        returns=ends_the_method and analysed(method).return_type not in ("void", ""),
        only_returned=later == ["return", *gives, ";", "}"],
        calls_constructor=analysed(block).tokens[1:3] in (["this", "("], ["super", "("]),
        rethrows=any(
            tokens[at] == "throw" and tokens[at + 1] in takes and tokens[at + 2] == ";" for at in range(*span)
        ),
        in_lambda=_ends_in_a_lambda(tokens[: span.start]),
    )


def _ends_in_a_lambda(tokens: Sequence[str]) -> bool:
    before_open_braces = []
    for before, token in pairwise(["", *tokens]):
        if token == "{":
            before_open_braces.append(before)
        elif token == "}":
            del before_open_braces[-1:]
    return "->" in before_open_braces


def _declared_by(statements: list[Node]) -> list[str]:
    declaring = (part for part in statements if part.type == "local_variable_declaration")
    declarators = (each for part in declaring for each in part.children_by_field_name("declarator"))
    return [text_of(each.child_by_field_name("name")) for each in declarators]


def leaves_its_method(statements: str) -> bool:
    """Or its loop, or calls a constructor. Such statements cannot be handed over as a lambda."""
    body = member_of(f"{{{statements}\n}}").nodes[0]
    bound = ("explicit_constructor_invocation", "ERROR")
    return bool(_exit_in(body)) or any(part.type in bound for part in parts_of(body))


def _exit_in(body: Node) -> str:
    pending = [(body, False)]
    while pending:
        node, in_loop = pending.pop()
        if node.type == "return_statement" or (node.type in ("break_statement", "continue_statement") and not in_loop):
            return node.type.removesuffix("_statement")
        if node.type not in _OWN_FLOW:
            pending += ((part, in_loop or node.type in _JUMP_TARGETS) for part in reversed(parts_of(node)))
    return ""
