"""What passes into and out of a run of statements: the signature that a helper for it would need."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.facts.uses import uses_of
from clonegate.java.facts.values import on_one_line
from clonegate.java.node_kinds import JUMPS, LOOPS, OWN_FLOW, TRIES
from clonegate.java.syntax import member_of, parts_of, text_of
from clonegate.java.variables import variables_of
from clonegate.records.methods import Method, Span

_LOOP_WORDS = frozenset(("for", "while", "do"))  # whose next round may read what this one set
_PLAIN_ENDS = ("", "null", "true", "false", "break", "continue")
_JUMP_WORDS = frozenset(("return", "break", "continue", "yield"))
_EXITS = (*JUMPS, "return_statement")
_HOLD_NO_JUMP = ("expression_statement", "local_variable_declaration", "parenthesized_expression")


class BlockFlow(NamedTuple):
    takes: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()  # locals that it sets and later code reads
    exits: tuple[str, ...] = ()  # each statement that leaves it early, such as `return null` or `continue`
    returns: bool = False  # it ends its method by returning a value
    only_returned: bool = False  # all that follows is the `return` of what it gives
    calls_constructor: bool = False  # it starts with `this(...)` or `super(...)`
    rethrows: bool = False  # it throws a local that it takes, which only the `catch` may do undeclared
    in_lambda: bool = False  # so its `return` is not the method's

    @property
    def has_plain_exit(self) -> bool:
        """A caller can repeat it, knowing only that it was reached."""
        return len(self.exits) == 1 and self.exits[0].removeprefix("return").strip() in _PLAIN_ENDS


def flow_of(method: Method, span: Span) -> BlockFlow:
    characters = analysed(method).characters_of(span)
    uses, outer = uses_of(method.code, *characters), uses_of(method.code).locals
    statements, later = _statements_in(method, span), analysed(method).tokens[span.end :]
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
        and (declared[name] in read_later or not _LOOP_WORDS.isdisjoint(tokens[declared[name] : span.start]))
    )
    exits = (
        tuple(dict.fromkeys(_exits_in(statements))) if _JUMP_WORDS.intersection(tokens[span.start : span.end]) else ()
    )
    only_returns = bool(exits) and all(each.startswith("return") for each in exits)
    ends_the_method = only_returns and (later == ["}"] or _always_leaves(statements[-1]))
    return BlockFlow(
        tuple(takes),
        gives,
        exits=() if ends_the_method else exits,
        returns=ends_the_method and exits != ("return",),
        only_returned=later == ["return", *gives, ";", "}"],
        calls_constructor=tokens[span.start : span.start + 2] in (["this", "("], ["super", "("]),
        rethrows=any(
            tokens[at] == "throw" and tokens[at + 1] in takes and tokens[at + 2] == ";" for at in range(*span)
        ),
        in_lambda=_ends_in_a_lambda(tokens[: span.start]),
    )


def _statements_in(method: Method, span: Span) -> list[Node]:
    first, last = (_byte_of(method, at) for at in analysed(method).characters_of(span))
    around = member_of(method.code).nodes[0].named_descendant_for_byte_range(first, last)
    if around is None or ((around.start_byte, around.end_byte) == (first, last) and not around.type.endswith("group")):
        return [around] if around else []
    return [part for part in parts_of(around) if first <= part.start_byte and part.end_byte <= last]


def _byte_of(method: Method, character: int) -> int:
    return member_of(method.code).start_byte + len(method.code[:character].encode(errors="replace"))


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
    return any(_exits_in([body])) or any(part.type in bound for part in parts_of(body))


def _exits_in(statements: list[Node]) -> Iterator[str]:
    pending = [(statement, False, False) for statement in reversed(statements)]
    while pending:
        node, in_loop, in_switch = pending.pop()
        kind = node.type
        is_caught = (in_loop or (in_switch and kind != "continue_statement")) and kind != "return_statement"
        if kind in _EXITS and (not is_caught or (kind != "yield_statement" and node.named_child_count)):
            yield on_one_line(text_of(node)).removesuffix(";").rstrip()
        elif kind not in OWN_FLOW and kind not in _HOLD_NO_JUMP:
            inside = in_loop or kind in LOOPS, in_switch or kind == "switch_expression"
            pending += ((part, *inside) for part in reversed(parts_of(node)))


def _always_leaves(statement: Node | None) -> bool:
    """By `return` or `throw`."""
    if statement is None:
        return False
    parts = parts_of(statement)
    if statement.type == "if_statement":
        return all(_always_leaves(statement.child_by_field_name(name)) for name in ("consequence", "alternative"))
    if statement.type in TRIES:
        return all(_always_leaves(part) for part in parts if part.type in ("block", "catch_clause"))
    if statement.type in ("block", "catch_clause", "synchronized_statement"):
        return bool(parts) and _always_leaves(parts[-1])
    return statement.type in ("return_statement", "throw_statement")


def caught_around(method: Method, token: int) -> tuple[list[str], bool]:
    """The exceptions, as written, that are caught around a token, and whether its method's `throws` applies there."""
    member = member_of(method.code)
    byte = _byte_of(method, analysed(method).offsets[token])
    node: Node | None = member.nodes[0].descendant_for_byte_range(byte, byte + 1)
    caught: list[str] = []
    while node and node != member.nodes[0] and (parent := node.parent):
        if parent.type in OWN_FLOW:
            return caught, False
        if parent.type in TRIES and node.type not in ("catch_clause", "finally_clause"):
            parameters = (parts_of(clause)[0] for clause in parts_of(parent) if clause.type == "catch_clause")
            alternatives = (part for each in parameters for part in parts_of(each) if part.type == "catch_type")
            caught += (text_of(name) for each in alternatives for name in parts_of(each))
        node = parent
    return caught, True
