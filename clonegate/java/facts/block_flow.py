"""What passes into and out of a run of statements: the signature that a helper for it would need."""

from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.facts.uses import uses_of
from clonegate.java.syntax import member_of, parts_of
from clonegate.records.methods import Method, Span

_OWN_FLOW = ("lambda_expression", "class_body")
_JUMP_TARGETS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement", "switch_expression")


class BlockFlow(NamedTuple):
    takes: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()  # locals that it sets and later code reads
    exit: str = ""  # `return`, `break` or `continue`, if one leaves it early
    only_returned: bool = False  # all that follows is the `return` of what it gives


def flow_of(method: Method, block: Method, span: Span) -> BlockFlow:
    """`block` is the span, cut out of the method."""
    uses, outer = uses_of(block.code), uses_of(method.code).locals
    takes = dict.fromkeys(first for name in uses.names if (first := name.partition(".")[0]) in outer)
    analysis = analysed(method)
    rest = "".join(analysis.tokens[span.end :]).strip("}")
    later = analysis.tokens[span.end :]
    read_later = {token for at, token in enumerate(later) if at == 0 or later[at - 1] != "."}
    body = member_of(block.code).nodes[0]
    declaring = (part for part in parts_of(body) if part.type == "local_variable_declaration")
    names = (
        each.child_by_field_name("name") for part in declaring for each in part.children_by_field_name("declarator")
    )
    written = [*((name.text or b"").decode() for name in names if name), *(n for n in uses.assigned if n in outer)]
    leaves = _exit_in(body)
    ends_by_returning = leaves == "return" and (not rest or parts_of(body)[-1].type == "return_statement")
    gives = tuple(name for name in dict.fromkeys(written) if name in read_later)
    return BlockFlow(tuple(takes), gives, "" if ends_by_returning else leaves, later == ["return", *gives, ";", "}"])


def leaves_or_declares(statement: str) -> bool:
    """Such a statement cannot be handed over as a function."""
    body = member_of(f"{{{statement}\n}}").nodes[0]
    bound = ("local_variable_declaration", "explicit_constructor_invocation", "ERROR")
    assigns = uses_of(f"{{{statement}\n}}").assigned
    return bool(_exit_in(body) or assigns) or any(part.type in bound for part in parts_of(body))


def _exit_in(body: Node) -> str:
    pending = [(body, False)]
    while pending:
        node, in_loop = pending.pop()
        if node.type == "return_statement" or (node.type in ("break_statement", "continue_statement") and not in_loop):
            return node.type.removesuffix("_statement")
        if node.type not in _OWN_FLOW:
            pending += ((part, in_loop or node.type in _JUMP_TARGETS) for part in reversed(parts_of(node)))
    return ""
