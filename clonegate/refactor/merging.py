"""Advice for a clone that no helper can be shown to hold. It says what is in the way, and claims no more."""

from collections.abc import Iterator
from itertools import islice

from clonegate.java.analysis import analysed
from clonegate.java.comparing.comparison import compared
from clonegate.java.roles import Role
from clonegate.project.names import parameter_types
from clonegate.project.namesakes import unlike_types
from clonegate.project.sides import Side
from clonegate.records.advice import Advice
from clonegate.records.clones import Block
from clonegate.refactor.calls import way_to_call
from clonegate.refactor.homes import Home, home_for, home_in_own_class, static_home
from clonegate.refactor.obstacles import BothLines, Obstacles, obstacles_of
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sharing import along_with, passed, shared_code
from clonegate.refactor.twin_types import twins_of
from clonegate.refactor.wording import alternatives, both_types, code, line_list, listed, method_name, named, series

MOSTLY_ALIKE = 0.6  # the share of their code that the two have in common
KEEP = "keep both and accept the finding"
_STRUCTURAL_NUMBERS = frozenset(("0", "1", "2"))  # indices and steps, which come and go with the wording


def merge_advice(pair: Pair, block: Block | None) -> Advice:
    differences = series(_unsettled(pair))
    opening = f"merge by hand: the two differ in {differences}. " if differences else "merge by hand. "
    if call := _by_a_call(pair, block):
        return Advice("merge", f"{opening}If {call}; if not, {KEEP}")
    obstacles = obstacles_of(pair)
    home = None if obstacles.types else home_for([pair])
    if obstacles.types or (obstacles.state and not home):
        return Advice("merge", _tied(pair, obstacles))
    home = home or (home_in_own_class(pair) if pair.is_one_class else static_home([pair]))
    settling = "Make those the same, pass them in or leave them to each caller, and write" if differences else "Write"
    steps = [f"{settling} one version of {shared_code(pair)}, as {_where(pair, home)}", *_afterword(pair, home)]
    if min(pair.contrast.share, _share_outside(pair, _differing_lines(pair)[0])) < MOSTLY_ALIKE:
        steps.append(f"if that reads worse than the copy, {KEEP}")
    return Advice("merge", opening + "; ".join(filter(None, steps)))


def _tied(pair: Pair, obstacles: Obstacles) -> str:
    """It names a place only for classes that can be made one. Otherwise that depends on how this is settled."""
    twins = [each for each in obstacles.types if each.are_twins]
    others = [each for each in obstacles.types if not each.are_twins]
    fields = [name for name in obstacles.state if name != "this"]
    ties = [
        f"each side's own {listed(code(each.simple) for each in twins)}" if twins else "",
        f"types that differ ({'; '.join(map(both_types, others))})" if others else "",
        f"{named('field', fields)}, which it sets in each class" if fields else "",
        "`this`" if "this" in obstacles.state else "",
    ]
    merged = twins_of(pair, twins) if twins and not (others or obstacles.state) else None
    if merged and merged.place:
        given = passed(static_home([pair]))
        remedy = (
            f"first merge the two versions of {listed(map(code, merged.names))}, {merged.place}; then write the code "
            f"once beside {'them' if merged.names[1:] else 'it'}{f', given {series(given)}' * any(given)}"
        )
    elif twins or others:
        remedy = "pass in every step that uses those, or first give the two sides types in common"
    else:
        remedy = "pass in every step that uses that state, or first move it into an object that each class holds"
    lines = listed(_lines(_differing_lines(pair)))
    return (
        f"merge by hand: the code depends on {series(ties)}{f'; it also differs in {lines}' * bool(lines)}. "
        f"To share it, {remedy}; if that is not worth it, {KEEP}"
    )


def _where(pair: Pair, home: Home) -> str:
    takes = [listed(map(code, pair.inputs)), *passed(home)]
    return home.phrase + (f", given {series(takes)}" if any(takes) else "")


def _afterword(pair: Pair, home: Home) -> list[str]:
    flows = pair.here.flow, pair.there.flow
    exits = dict.fromkeys(each.split()[0] for flow in flows for each in flow.exits)
    outcomes = [*map(code, pair.results), *(f"whether to {code(each)}" for each in exits)]
    outcomes += ["its result"] * any(flow.returns or (flow.exits and not flow.has_plain_exit) for flow in flows)
    handing = f"hand back {listed(outcomes)}{', in one object' * (len(outcomes) > 1)}" if outcomes else ""
    return [handing, *along_with(home, "it")]


def _share_outside(pair: Pair, lines: set[int]) -> float:
    words = pair.contrast.words
    return sum(word.line not in lines for word in words) / max(len(words), 1)


def _differing_lines(pair: Pair) -> BothLines:
    """Those of the differences that matter, less the lines of them that both sides have."""
    own, others = compared(pair.here.method, pair.there.method, (pair.here.extent, pair.there.extent)).differing_lines
    types = [each for each in pair.contrast.differences if each.kind == "type" and pair.unlike_types]
    found: BothLines = set(), set()
    for each in (*pair.differences, *types):
        ranges = [
            {n for first, last in side for n in range(first, last + 1)} for side in (each.lines, each.lines_there)
        ]
        narrowed = ranges[0] & own, ranges[1] & others
        for lines, more in zip(found, narrowed if any(narrowed) else ranges, strict=True):
            lines.update(more)
    return found


def _lines(lines: BothLines) -> list[str]:
    return [f"{line_list(own)} {where}" for own, where in zip(lines, ("here", "there"), strict=True) if own]


def _unsettled(pair: Pair) -> list[str]:
    """Every line that differs, and what differs where the lines do not show it."""
    found = _lines(_differing_lines(pair))
    ours = {own: theirs for theirs, own in pair.contrast.names.items()}
    sides = (pair.here, pair.there, "here", ours), (pair.there, pair.here, "there", pair.contrast.names)
    for side, rival, where, partners in sides:
        if alone := _inputs_alone(side, rival, partners):
            found.append(f"{named('input', alone)} (only {where})")
    found += (alternatives(each) for each in pair.differences if not (each.lines or each.lines_there))
    return [*found, *_unlike_types(pair)]


def _unlike_types(pair: Pair) -> Iterator[str]:
    """Of what comes in and goes out, which the lines do not show."""
    here, there = pair.here, pair.there
    inputs = [
        (own, theirs)
        for theirs, own in pair.contrast.names.items()
        if own in _inputs(here) and theirs in _inputs(there)
    ]
    fields = [(name, name) for name in pair.fields] if not pair.is_one_class else []
    for own, theirs in (*inputs, *fields):
        written, other_written = here.type_of(own), there.type_of(theirs)
        if written and other_written and (unlike := next(unlike_types(pair.project, written, other_written), None)):
            yield f"the type of {code(own)}{f' and {code(theirs)}' * (own != theirs)} ({both_types(unlike)})"
    if here.facts and there.facts and (not here.span or here.flow.returns) and not here.facts.constructor:
        results = (here.facts.return_type, pair.places[0]), (there.facts.return_type, pair.places[1])
        for unlike in islice(unlike_types(pair.project, *results), 1):
            yield f"the type of the result ({both_types(unlike)})"


def _inputs(side: Side) -> list[str]:
    return list(side.flow.takes if side.span or not side.facts else (each.name for each in side.facts.parameters))


def _inputs_alone(side: Side, rival: Side, partners: dict[str, str]) -> list[str]:
    """Those that its code reads, and for which no input of the rival, by its name or its type, could stand."""
    own, others = _inputs(side), _inputs(rival)
    spare = {rival.locals.get(name) for name in others if name not in {partners.get(each) for each in own}}
    analysis = analysed(side.part)
    read = set(analysis.tokens[0 if side.span else analysis.body.start :])
    return [name for name in own if name in read - {*partners, *rival.locals} and side.locals.get(name) not in spare]


def _by_a_call(pair: Pair, block: Block | None) -> str | None:
    """For a helper that seems to do the other side's job in other words. Only a person can tell that it does."""
    if not pair.here.span:
        way = way_to_call(pair) if _is_rewrite(pair) else None
        return way and f"{_replacing(pair, way)} this body"
    if block and block.whole_match and (way := way_to_call(pair)):
        return f"{_replacing(pair, way)} the like code in {_extent(pair.here)}"
    if block and block.whole_method and (way := way_to_call(turned := pair.turned())):
        return (
            f"{_replacing(turned, way)} the like code in {_extent(pair.there)} of {method_name(pair.there, pair.here)}"
        )
    return None


def _replacing(pair: Pair, way: tuple[str, str]) -> str:
    widening, invoked = way
    return f"{code(invoked)} gives the same results, {f'{widening}, then ' * bool(widening)}call it in place of"


def _extent(side: Side) -> str:
    return line_list(range(side.part.start_line, side.part.end_line + 1))


def _is_rewrite(pair: Pair) -> bool:
    """The same signature, values and helpers, in other code."""
    own, other = pair.here.facts, pair.there.facts
    if not (own and other) or pair.other_helpers or pair.contrast.share >= MOSTLY_ALIKE:
        return False
    signatures = [(each.return_type, sorted(parameter_types(each))) for each in (own, other)]
    return signatures[0] == signatures[1] and _values(pair.here) == _values(pair.there)


def _values(side: Side) -> set[str]:
    analysis = analysed(side.part)
    literals = (token for token, role in zip(analysis.tokens, analysis.roles, strict=True) if role >= Role.STRING)
    return {*literals, *side.fields, *side.helpers} - _STRUCTURAL_NUMBERS
