"""Advice for a clone that no helper can be shown to hold. It says what is in the way, and claims no more."""

from clonegate.java.analysis import analysed
from clonegate.java.facts.type_names import element_of
from clonegate.java.roles import Role
from clonegate.project.names import parameter_types
from clonegate.project.namesakes import UnlikeType
from clonegate.project.sides import Side
from clonegate.records.advice import Advice
from clonegate.records.clones import Block
from clonegate.refactor.calls import way_to_call
from clonegate.refactor.homes import Home, home_for, home_in_own_class, static_home
from clonegate.refactor.loose_pairs import LoosePair
from clonegate.refactor.obstacles import Obstacles, obstacles_of, state_of
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sharing import along_with, passed, shared_code
from clonegate.refactor.twin_types import twins_of
from clonegate.refactor.unsettled import differing_lines, unlike_at_the_edges, unsettled
from clonegate.refactor.wording import both_types, code, line_list, listed, method_name, named, series

MOSTLY_ALIKE = 0.6  # the share of their code that the two have in common
LEAST_UNTIED = 0.3  # the share of its words on lines that use no type in the way
KEEP = "keep both and accept the finding"
_STRUCTURAL_NUMBERS = frozenset(("0", "1", "2"))  # indices and steps, which come and go with the wording


def merge_advice(pair: Pair, block: Block | None) -> Advice:
    obstacles, loose = obstacles_of(pair), LoosePair(pair.here, pair.there)
    # Two lines may be paired by chance. Their types are then no more than a part of what differs in them.
    types = [each for each in obstacles.types if not _is_by_chance(loose, each)]
    obstacles = obstacles._replace(types=types, state=state_of(loose))
    differences, call = series(unsettled(pair, obstacles.types)), _by_a_call(pair, block)
    if call and _is_one_statement(pair):
        return Advice(
            "merge",
            f"merge by hand{f': the two differ in {differences}' * bool(differences)}. If {call}; if not, {KEEP}",
        )
    home = home_for([loose])
    ties = _ties(obstacles._replace(state=[]) if home else obstacles)
    home = home or (home_in_own_class(pair) if pair.is_one_class else static_home([loose]))
    facts = [f"the two differ in {differences}" * bool(differences), f"the code depends on {ties}" * bool(ties)]
    steps = _unifying(loose, home, obstacles, bool(differences)) or _writing(pair, home, bool(differences), bool(ties))
    if ties or min(pair.contrast.share, _share_outside(pair, differing_lines(pair)[0])) < MOSTLY_ALIKE:
        steps.append(f"if that reads worse than the copy, {KEEP}")
    opening = "; ".join(filter(None, facts))
    way = "; ".join(filter(None, steps))
    way = f"If {call}. Otherwise {way[0].lower()}{way[1:]}" if call else way
    return Advice("merge", f"merge by hand{': ' * bool(opening)}{opening}. {way}")


def _is_by_chance(pair: Pair, unlike: UnlikeType) -> bool:
    is_here_too = not unlike.are_namesakes and element_of(unlike.there) in pair.here.types
    return is_here_too or pair.is_on_both_sides(unlike)


def _is_one_statement(pair: Pair) -> bool:
    """On one side. The other is then a helper that holds just that, and a second helper would be no use."""
    return any(analysed(side.method).tokens[slice(*side.extent)].count(";") == 1 for side in (pair.here, pair.there))


def _ties(obstacles: Obstacles) -> str:
    twins = [code(each.simple) for each in obstacles.types if each.are_twins]
    others = [both_types(each) for each in obstacles.types if not each.are_twins]
    fields = [name for name in obstacles.state if name != "this"]
    return series(
        [
            f"each side's own {listed(twins)}" * bool(twins),
            f"types that differ ({'; '.join(others)})" * bool(others),
            f"{named('field', fields)}, which it sets in each class" * bool(fields),
            "`this`" * ("this" in obstacles.state),
        ]
    )


def _unifying(pair: Pair, home: Home, obstacles: Obstacles, differs: bool) -> list[str]:
    """For classes of which each side has its own, and for types on which nearly all the code depends."""
    if not obstacles.types or obstacles.state:
        return []
    merged = twins_of(pair, obstacles.types) if all(each.are_twins for each in obstacles.types) else None
    if merged and merged.place:
        home = static_home([pair])
        first = f"merge the two versions of {listed(map(code, merged.names))}, {merged.place}"
        first += f", keeping what differs in the code of {listed(map(code, merged.edited))}" * bool(merged.edited)
        given = series([listed(map(code, pair.inputs)), *passed(home)])
        where = f"a static helper beside {'them' if merged.names[1:] else 'it'}{f', given {given}' * bool(given)}"
    elif _share_outside(pair, obstacles.tied_lines[0]) < LEAST_UNTIED:
        first = "put each such pair of types behind an interface, with an adapter on each side"
        where = f"{_where(pair, home)}, with the interfaces beside it"
    else:
        return []
    writing = f"then write {shared_code(pair)} once, as {where}{', and pass in what else differs' * differs}"
    return [f"First {first}", writing, *_afterword(pair, home)]


def _writing(pair: Pair, home: Home, differs: bool, is_tied: bool) -> list[str]:
    what = listed(filter(None, ["what differs" * differs, "each step that uses those" * is_tied]))
    settling = f"make the same, pass in, or leave to each caller {what}" * bool(what)
    return [f"Write one version of {shared_code(pair)}, as {_where(pair, home)}", settling, *_afterword(pair, home)]


def _where(pair: Pair, home: Home) -> str:
    takes = [listed(map(code, pair.inputs)), *passed(home)]
    return home.phrase + (f", given {series(takes)}" if any(takes) else "")


def _afterword(pair: Pair, home: Home) -> list[str]:
    flows = pair.here.flow, pair.there.flow
    exits = dict.fromkeys(each.split()[0] for flow in flows for each in flow.exits)
    outcomes = [*map(code, pair.results), *(f"whether to {code(each)}" for each in exits)]
    outcomes += ["its result"] * any(flow.returns or (flow.exits and not flow.has_plain_exit) for flow in flows)
    handing = f"hand back {listed(outcomes)}{', in one object' * (len(outcomes) > 1)}" if outcomes else ""
    first = [word.text for word in pair.contrast.words if word.text != "{"][:2]
    stays = first in (["super", "("], ["this", "("]) and not home.noun.endswith("constructor")
    return [
        f"the call of `{first[0]}` must stay in each constructor, so share only its arguments and what follows"
        if stays
        else "",
        handing,
        *along_with(home, "it"),
    ]


def _share_outside(pair: Pair, lines: set[int]) -> float:
    words = pair.contrast.words
    return sum(word.line not in lines for word in words) / max(len(words), 1)


def _by_a_call(pair: Pair, block: Block | None) -> str | None:
    """For a helper that seems to do the other side's job in other words. Only a person can tell that it does."""
    if pair.other_helpers or any(what != "the result" or not pair.here.span for what, _ in unlike_at_the_edges(pair)):
        return None
    if not _is_one_statement(pair) and (pair.unlike_types or len(pair.results) > 1):
        return None
    if not pair.here.span:
        way = way_to_call(pair) if _is_rewrite(pair) else None
        return way and f"{_replacing(way)} this body"
    if block and block.whole_match and (way := way_to_call(pair)):
        return f"{_replacing(way)} the like code in {_extent(pair.here)}"
    if block and block.whole_method and (way := way_to_call(pair.turned())):
        return f"{_replacing(way)} the like code in {_extent(pair.there)} of {method_name(pair.there, pair.here)}"
    return None


def _replacing(way: tuple[str, str]) -> str:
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
