"""The checked exceptions that a helper's lambdas must be allowed to throw."""

import re
from collections.abc import Iterable, Iterator, Sequence

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.block_flow import caught_around
from clonegate.java.facts.declared import MethodFacts
from clonegate.java.facts.type_names import unqualified
from clonegate.java.facts.uses import uses_of
from clonegate.project.sides import Side, is_logger
from clonegate.refactor.pairs import Pair
from clonegate.refactor.wording import code, listed

_QUIET = r"(?:get|set|is|has)[A-Z]\w*|add|equals|size|of|toString|valueOf|format|builder"
_UNCHECKED = (
    *"Runtime Unchecked Illegal NullPointer NumberFormat Unsupported ClassCast Arithmetic NoSuchElement".split(),
    *"IndexOutOf DateTime Completion RejectedExecution Security".split(),
)


def throwing_clause(pair: Pair, steps: Sequence[Difference], calls: Sequence[tuple[str, str]]) -> str:
    """Of the steps and of the calls, by receiver and name, that become lambdas. "" if none seems to throw."""
    thrown, escaping = [], []
    for at, side in enumerate((pair.here, pair.there)):
        inside = {name for step in steps for name in _thrown_by(side, (step.here, step.there)[at], step.tokens[at])}
        for receiver, name in calls:
            callees = side.callees(receiver, name)
            inside.update(_thrown_by_all(side, callees))
        thrown.append(inside)
        escaping.append(set(_handled(side, side.extent.start)))
    if not (names := thrown[0] | thrown[1]):
        return ""
    if names & (escaping[0] ^ escaping[1]):  # only one of the callers is ready for it
        return "let what its lambdas throw be a type parameter, since only one caller allows " + listed(
            map(code, sorted(names & (escaping[0] ^ escaping[1])))
        )
    widest = names & {"Throwable"} or names & {"Exception"} or names
    return f"let its lambdas throw {listed(map(code, sorted(widest)))}"


def _thrown_by(side: Side, text: str, token: int) -> Iterator[str]:
    """A call that cannot be looked up may throw whatever the code around it is ready for."""
    if token < 0 or not (handled := _handled(side, token)):
        return
    uses = uses_of(f"{{{text};\n}}")
    is_unknown = "throw " in text
    for receiver, name, _ in uses.calls:
        callees = side.callees(receiver, name)
        yield from _thrown_by_all(side, callees)
        is_unknown |= not (callees or re.fullmatch(_QUIET, name) or is_logger(receiver))
    yield from handled if is_unknown else ()


def _thrown_by_all(side: Side, overloads: Sequence[MethodFacts]) -> list[str]:
    return _checked(side, min(overloads, key=lambda each: len(each.throws)).throws) if overloads else []


def _handled(side: Side, token: int) -> list[str]:
    caught, is_in_method = caught_around(side.method, token)
    return _checked(side, [*caught, *(side.facts.throws if side.facts and is_in_method else ())])


def _checked(side: Side, names: Iterable[str]) -> list[str]:
    found = []
    for name in names:
        facts = side.project.names.type(name, side.method.place).target
        above = side.project.hierarchy.external_ancestors(facts) if facts else [name]
        if not any(unqualified(each).startswith(_UNCHECKED) or each.endswith("Error") for each in above):
            found.append(unqualified(name))
    return found
