"""Advice for a clone whose sides differ in more than a plain helper could take as parameters."""

from collections.abc import Sequence

from clonegate.java.analysis import analysed
from clonegate.java.comparing.comparison import compared
from clonegate.java.facts.declared import MethodFacts
from clonegate.java.roles import Role
from clonegate.project.names import parameter_types
from clonegate.project.reach import reachable_from
from clonegate.records.advice import Advice
from clonegate.records.clones import Block
from clonegate.refactor.calls import invocation, is_helper
from clonegate.refactor.hidden_types import unlike_hidden_types
from clonegate.refactor.homes import made_one
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sharing import home_for, shared_code
from clonegate.refactor.sides import Side
from clonegate.refactor.wording import alternatives, code, line_list, lines_of, listed, method_name, series

REWRITTEN_BELOW = 0.6  # the share of their code that the two have in common
_STRUCTURAL_NUMBERS = frozenset(("0", "1", "2"))  # indices and steps, which come and go with the wording


def merge_advice(pair: Pair) -> Advice:
    home = home_for(pair)
    takes = [*filter(None, [_all(pair.inputs)]), *home.takes]
    where = home.phrase + (f", given {series(takes)}" if takes else "") + home.afterword
    doubled = list(made_one(pair).twins)
    first = f"replace each side's own {_all(doubled)} by one that stands with the shared code; then " if doubled else ""
    steps = [f"write one version of {shared_code(pair)}, as {where}"]
    if unsettled := _unsettled(pair, doubled):
        unless = ", unless one wording does for both" * (pair.contrast.shared < REWRITTEN_BELOW)
        steps.append(f"keep in each caller, or pass in, what differs{unless}: {series(unsettled)}")
    if staying := [name for name in _own_members(pair) if code(name) not in where]:
        steps.append(f"pass in what it needs of {_all(staying)}")
    if outcomes := _outcomes(pair):
        steps.append(f"hand back {series(outcomes)}{', in one object' * (len(outcomes) > 1)}")
    return Advice("merge", f"merge by hand: {first}{'; '.join(steps)}")


def _all(names: Sequence[str]) -> str:
    return listed(map(code, names), len(names))


def _inputs(side: Side) -> list[str]:
    return list(side.flow.takes if side.span or not side.facts else (each.name for each in side.facts.parameters))


def _inputs_alone(side: Side, rival: Side, partners: dict[str, str]) -> list[str]:
    """Those that its code reads, and for which no input of the rival, by its name or its type, could stand."""
    own, others = _inputs(side), _inputs(rival)
    spare = {rival.locals.get(name) for name in others if name not in {partners.get(each) for each in own}}
    analysis = analysed(side.part)
    read = set(analysis.tokens[0 if side.span else analysis.body.start :])
    return [name for name in own if name in read - {*partners, *others} and side.locals.get(name) not in spare]


def _unsettled(pair: Pair, doubled: list[str]) -> list[str]:
    """Every line that differs, and what differs where the lines do not show it."""
    here, there = pair.here, pair.there
    lines = compared(here.method, there.method, (here.extent, there.extent)).differing_lines
    found = [f"{line_list(own)} {where}" for own, where in zip(lines, ("here", "there"), strict=True) if own]
    ours = {own: theirs for theirs, own in pair.contrast.names.items()}
    for side, rival, where, partners in ((here, there, "here", ours), (there, here, "there", pair.contrast.names)):
        if alone := _inputs_alone(side, rival, partners):
            found.append(f"the input{'s' * (len(alone) > 1)} {_all(alone)} (only {where})")
    unwritten = [each for each in (*pair.differences, *pair.other_result) if not each.line]
    unwritten = [each for each in unwritten if each.here.rpartition(".")[2] not in doubled]
    found += ("the type " * (each.kind == "type") + alternatives(each) for each in unwritten)
    hidden = [each.name for each in unlike_hidden_types(pair) if each.name not in doubled]
    return list(dict.fromkeys([*found, *[f"the use of each side's own {_all(hidden)}"] * bool(hidden)]))


def _own_members(pair: Pair) -> list[str]:
    """The fields and methods that either side takes from its own class, which code in another cannot use."""
    if pair.here.owner is pair.there.owner:
        return []
    found: list[str] = []
    for side in (pair.here, pair.there):
        found += (name for name, field in side.fields.items() if field.target and field.target.owner is side.owner)
        found += (name for name, each in side.helpers.items() if each.target and each.target[0].owner is side.owner)
    return list(dict.fromkeys(found))


def _outcomes(pair: Pair) -> list[str]:
    flows = pair.here.flow, pair.there.flow
    exits = dict.fromkeys(f"whether to {code(flow.exit)}" for flow in flows if flow.exit)
    return [*map(code, pair.results), *exits, *["what is returned"] * any(flow.returns for flow in flows)]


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
