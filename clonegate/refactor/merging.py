"""Advice for a clone whose sides differ in more than a plain helper could take as parameters."""

from clonegate.java.analysis import analysed
from clonegate.java.facts.declared import MethodFacts
from clonegate.java.roles import Role
from clonegate.project.names import parameter_types
from clonegate.project.reach import reachable_from
from clonegate.records.advice import Advice
from clonegate.records.clones import Block
from clonegate.refactor.calls import invocation, is_helper
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sharing import home_for, shared_code
from clonegate.refactor.sides import Side
from clonegate.refactor.wording import code, lines_of, method_name, series

REWORDED_BELOW = 0.3  # with a smaller share of their code in common, there are no statements to move
REWRITTEN_BELOW = 0.6
_STRUCTURAL_NUMBERS = frozenset(("0", "1", "2"))  # indices and steps, which come and go with the wording


def merge_advice(pair: Pair) -> Advice:
    home = home_for(pair)
    given = f", given {series(home.takes)}" if home.takes else ""
    where = f"{home.phrase}{given}{home.afterword}"
    steps = [each for each in pair.differences if each.kind != "type"]
    if pair.contrast.shared < REWORDED_BELOW or steps != pair.differences or not steps:
        lines = f"; they differ in {lines_of(steps)}" if pair.contrast.shared >= REWORDED_BELOW else ""
        return Advice("merge", f"merge by hand: write one version that serves both, as {where}{lines * bool(steps)}")
    branch = f"a parameter that tells the two callers apart, and branch on it where they differ ({lines_of(steps)})"
    return Advice("merge", f"merge by hand: move {shared_code(pair)} into {where}; add {branch}")


def rewrite_advice(pair: Pair, block: Block | None) -> Advice | None:
    """For a helper that seems to do the other side's job in other words. Only a person can tell that it does."""
    if block and block.whole_method and any(each.line for each in pair.differences) and (call := _call(pair.turned())):
        lines = f"lines {block.match_lines.start}-{block.match_lines.end} of {method_name(pair.there, pair.here)}"
        differs = f", once it also covers what differs ({lines_of(pair.differences)})"
        return Advice("merge", f"merge by hand: call the new {call} in place of {lines}{differs}")
    if block is None and pair.contrast.shared < REWRITTEN_BELOW and _is_rewrite(pair) and (call := _call(pair)):
        return Advice("merge", f"merge by hand: check that the two wordings give the same results, then call {call}")
    return None


def _call(pair: Pair) -> str | None:
    """Of the other side, if it is a helper within reach."""
    target = pair.there.facts
    if not (target and is_helper(target) and reachable_from(pair.project, pair.here.method.place, target)):
        return None
    invoked = invocation(pair, target)
    is_static_call = invoked is not None and invoked.endswith(f"{target.owner.name}.{target.name}")
    return code(invoked) if invoked and (target.static or not is_static_call) else None


def _is_rewrite(pair: Pair) -> bool:
    """The same signature and the same values, in other code."""
    own, other = pair.here.facts, pair.there.facts
    if own is None or other is None or _signature(own) != _signature(other) or pair.other_helpers:
        return False
    return _values(pair.here) == _values(pair.there) and pair.here.fields.keys() == pair.fields.keys()


def _signature(method: MethodFacts) -> tuple[str, list[str]]:
    return method.return_type, sorted(parameter_types(method))


def _values(side: Side) -> set[str]:
    analysis = analysed(side.part)
    literals = (token for token, role in zip(analysis.tokens, analysis.roles, strict=True) if role >= Role.STRING)
    return {*literals, *side.fields} - _STRUCTURAL_NUMBERS
