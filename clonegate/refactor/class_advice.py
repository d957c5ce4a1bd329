"""The one thing to do about a copied class."""

from collections.abc import Iterable, Sequence

from clonegate.project.project import Project
from clonegate.records.advice import Advice
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.refactor.calls import call_advice
from clonegate.refactor.homes import can_share_new_superclass, ground_for
from clonegate.refactor.needs import needs_of
from clonegate.refactor.pairs import Pair, pair_of
from clonegate.refactor.parameters import outermost_types
from clonegate.refactor.wording import alternatives, code, listed, located, named, series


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
    first, ground = pairs[0], ground_for(pairs)
    hierarchy = first.project.hierarchy
    static = all(pair.here.static for pair in pairs)
    if first.there.owner in hierarchy.ancestors(first.here.owner):
        return Advice("pull-up", f"keep the copied methods only in {original}, which this class extends{_open(pairs)}")
    if static or not can_share_new_superclass(first):
        kind = "a new class of static helpers" if static else "a new class that both delegate to"
        text = f"move the copied methods of both into {kind}, {ground.phrase}{_open(pairs, inherited=False)}"
        return Advice("move" if ground.elsewhere else "extract", text)
    parent = hierarchy.superclass(first.here.owner)
    extending = f" that extends {code(parent.name.rpartition('.')[2])}," if parent else ""
    text = f"pull the copied methods up into a new superclass of both{extending} {ground.phrase}"
    return Advice("pull-up", text + _open(pairs))


def _open(pairs: Sequence[Pair], inherited: bool = True) -> str:
    """What the shared class must leave to each of the two."""
    differences = [each for pair in pairs for each in pair.differences]
    types = outermost_types([each for each in differences if each.kind == "type"])
    values = [each for each in differences if each.kind == "value"]
    copied = {pair.here.method.name for pair in pairs}
    unlike = [pair.here.method.name for pair in pairs if any(d.kind not in ("value", "type") for d in pair.differences)]
    own = [name for pair in pairs for name in needs_of(pair, None, inherited).calls if name in pair.other_helpers]
    steps = [
        _phrase("a parameter for each of", map(alternatives, values)),
        _phrase("a type parameter for each of", map(alternatives, types)),
        _phrase(
            f"{'an abstract method' if inherited else 'a function'} for each of",
            (code(n) for n in own if n not in copied),
        ),
    ]
    given = f"; give it {series(list(filter(None, steps)))}" if any(steps) else ""
    hook = "an abstract method" if inherited else "a function parameter"
    names = list(dict.fromkeys(unlike))
    return given + (f"; where the code differs, in {named('method', names)}, use {hook}" if names else "")


def _phrase(lead: str, phrases: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(phrases))
    return f"{lead.removesuffix(' each of') if len(distinct) == 1 else lead} {listed(distinct, 3)}" if distinct else ""
