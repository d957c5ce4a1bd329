"""The one thing to do about a copied class."""

from collections.abc import Sequence

from clonegate.project.project import Project
from clonegate.records.advice import Action, Advice
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.refactor.calls import call_advice
from clonegate.refactor.homes import can_share_new_superclass, ground_for, new_superclass
from clonegate.refactor.pairs import Pair, pair_of
from clonegate.refactor.parameters import outermost_types
from clonegate.refactor.wording import alternatives, code, listed, located, series

MOST_OPENINGS = 4  # nobody would follow a longer list


def class_advice(project: Project, methods: Sequence[tuple[Method, Method]]) -> Advice:
    """Each of `methods` is one of the copy's, with the one of the original that it repeats."""
    found = (pair_of(project, method, Match(match, "T3", 1)) for method, match in methods)
    pairs = [pair for pair in found if pair]
    if not pairs:
        return Advice("merge", f"merge by hand with {code(methods[0][1].owner)}")
    pairs.sort(key=lambda pair: len(pair.here.owner.enclosing))
    first = pairs[0]
    original = located(first.there.owner, first.here, first.there)
    calls = [call_advice(pair) for pair in pairs] if not any(pair.differences for pair in pairs) else [None]
    if all(advice and advice.action == "call" for advice in calls):
        return Advice("call", f"delete the copied methods, and call those of {original}: they do the same")
    return _shared(pairs, original)


def _shared(pairs: Sequence[Pair], original: str) -> Advice:
    action, verb, place = _place(pairs, original)
    inherited = action == "pull-up"
    openings = _openings(pairs, inherited)
    if sum(map(len, openings.values())) > MOST_OPENINGS:
        return Advice("merge", f"merge by hand into {place}, starting with the methods that differ least")
    given = [f"{lead} {'each of ' * (len(things) > 1)}{listed(things)}" for lead, things in openings.items() if things]
    return Advice(action, f"{verb} into {place}" + (f"; give it {series(given)}" if given else ""))


def _place(pairs: Sequence[Pair], original: str) -> tuple[Action, str, str]:
    first, ground = pairs[0], ground_for(pairs)
    hierarchy = first.project.hierarchy
    if first.there.owner in hierarchy.ancestors(first.here.owner):
        return "pull-up", "pull the copied methods up", f"those of {original}, which this class extends"
    static = all(pair.here.static for pair in pairs)
    if static or not can_share_new_superclass(first):
        kind = "a new class of static helpers" if static else "a new class that both delegate to,"
        return "move" if ground.elsewhere else "extract", "move the copied methods of both", f"{kind} {ground.phrase}"
    return "pull-up", "pull the copied methods up", new_superclass(first, ground)


def _openings(pairs: Sequence[Pair], inherited: bool) -> dict[str, list[str]]:
    """What the shared class must leave to each of the two, by the means that would do it."""
    differences = [each for pair in pairs for each in pair.differences]
    types = outermost_types([each for each in differences if each.kind == "type"])
    copied = {pair.here.method.name for pair in pairs}
    own = (name for pair in pairs for name in pair.other_helpers if name not in copied)
    unlike = (pair for pair in pairs if any(each.kind not in ("value", "type") for each in pair.differences))
    steps = [*map(code, own), *(f"what differs in {code(pair.here.method.name)}" for pair in unlike)]
    found = {
        "a parameter for": [alternatives(each) for each in differences if each.kind == "value"],
        "a type parameter for": [alternatives(each) for each in types],
        "an abstract method for" if inherited else "a function for": steps,
    }
    return {lead: list(dict.fromkeys(things)) for lead, things in found.items()}
