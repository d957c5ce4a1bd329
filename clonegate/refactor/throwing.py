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
from clonegate.refactor.wording import code, listed, series

_QUIET = r"(?:get|set|is|has)[A-Z]\w*|add|equals|size|of|toString|valueOf|format|builder"
# A queue's `put` and a writer's `append` do throw, but then the code around them nearly always names the exception.
_MOSTLY_QUIET = r"put\w*|append|remove|contains\w*|stream|map|filter|forEach|collect|toList|trim|sub\w+|assert\w+"
_UNCHECKED = (
    *"Runtime Unchecked Illegal NullPointer NumberFormat Unsupported ClassCast Arithmetic NoSuchElement".split(),
    *"IndexOutOf DateTime Completion RejectedExecution Security".split(),
)


def throwing_clause(pair: Pair, steps: Sequence[Difference], calls: Sequence[tuple[str, str]]) -> str:
    """Of the steps and of the calls, by receiver and name, that become lambdas. "" if none seems to throw."""
    here, there = pair.here, pair.there
    thrown = {
        f"line {step.lines[0].start}" if step.lines else f"line {step.lines_there[0].start} there": {
            *_thrown_by(here, step.here, step.tokens[0]),
            *_thrown_by(there, step.there, step.tokens[1]),
        }
        for step in steps
    }
    for receiver, name in calls:
        thrown[code(name)] = {
            each for side in (here, there) for each in _thrown_by_all(side, side.callees(receiver, name))
        }
    throwing = {where: names for where, names in thrown.items() if names}
    if not throwing:
        return ""
    names = set().union(*throwing.values())
    if unlike := names & (set(_handled(here, here.extent.start)) ^ set(_handled(there, there.extent.start))):
        return f"let what its lambdas throw be a type parameter, since only one caller allows {_widest(unlike)}"
    if len({_widest(each) for each in thrown.values()}) == 1:
        return f"let its lambda{'s' * (len(steps) + len(calls) > 1)} throw {_widest(names)}"
    return f"let {series([f'the lambda for {where} throw {_widest(each)}' for where, each in throwing.items()])}"


def _widest(names: set[str]) -> str:
    return listed(map(code, sorted(names & {"Throwable"} or names & {"Exception"} or names)))


def _thrown_by(side: Side, text: str, token: int) -> Iterator[str]:
    """A call that cannot be looked up may throw whatever the code around it is ready for."""
    if token < 0 or not (handled := _handled(side, token)):
        return
    uses = uses_of(f"{{{text};\n}}")
    is_unknown = "throw " in text
    quiet = f"{_QUIET}|{_MOSTLY_QUIET}" if set(handled) <= {"Exception", "Throwable"} else _QUIET
    for receiver, name, _ in uses.calls:
        callees = side.callees(receiver, name)
        yield from _thrown_by_all(side, callees)
        is_unknown |= not (callees or re.fullmatch(quiet, name) or is_logger(receiver))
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
