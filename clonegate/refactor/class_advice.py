"""The one thing to do about a copied class."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from clonegate.java.facts.declared import TypeFacts
from clonegate.java.facts.values import is_shareable
from clonegate.project.namesakes import tokens_of, unlike_types
from clonegate.project.project import Project
from clonegate.records.advice import Advice
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.refactor.by_hand import advice_by_hand
from clonegate.refactor.calls import call_advice, is_helper
from clonegate.refactor.dependencies import dependencies_of_class, types_named_by
from clonegate.refactor.grounds import ground_for
from clonegate.refactor.helpers import LEAST_SHARED
from clonegate.refactor.homes import Home, home_for
from clonegate.refactor.needs import needs_of
from clonegate.refactor.pairs import Pair, pair_of
from clonegate.refactor.parameters import MOST_STEPS, MOST_TYPES, Parameters, parameters_for
from clonegate.refactor.sharing import along_with, passed, type_phrase, type_variables
from clonegate.refactor.wording import alternatives, code, lines_of, listed, located, series

MOST_QUOTED = 2
MOST_TRIED_ALONE = 3
Shareable = dict[Pair, Parameters]


class ClassAdvice(NamedTuple):
    advice: Advice
    patched: tuple[Method, ...] = ()  # those for which `fix` does what the advice says


def class_advice(
    project: Project, copies: Sequence[tuple[Method, Match]], patches: Mapping[Method, Advice]
) -> ClassAdvice:
    """Each of `copies` is a method of the copy, with the one that it repeats. `patches` say what `fix` would do."""
    found = (pair_of(project, method, match) for method, match in copies if match.block is None)
    pairs = sorted(filter(None, found), key=lambda pair: len(pair.here.owner.enclosing))
    if pairs and (advice := _one_class(pairs)):
        return ClassAdvice(advice)
    if len(pairs) == len(copies) and all(map(_is_replaced_by_a_call, pairs)):
        original = located(pairs[0].there.owner, pairs[0].here, pairs[0].there)
        text = f"replace the copied methods by calls to those of {original}: they do the same"
        calling = tuple(method for method, patch in patches.items() if patch.action == "call")
        return ClassAdvice(Advice("call", text, len(calling) == len(copies)), calling)
    shareable = _shareable(pairs)
    if len(shareable) >= max(2, len(copies) / 3) and (home := home_for(list(shareable))):
        return ClassAdvice(_shared(shareable, home, [method for method, _ in copies]))
    return _for_one_method(project, copies, {pair.here.method for pair in shareable}, patches)


def _for_one_method(
    project: Project, copies: Sequence[tuple[Method, Match]], plain: set[Method], patches: Mapping[Method, Advice]
) -> ClassAdvice:
    """The largest that has a patch, or else a helper, or else the largest."""

    def rank(copy: tuple[Method, Match]) -> tuple[bool, bool, int]:
        size = copy[1].block.span.size if copy[1].block else copy[0].token_count
        return copy[0] not in patches, copy[0] not in plain, -size

    found = []
    for method, match in sorted(copies, key=rank)[:MOST_TRIED_ALONE]:
        advice = patches.get(method) or advice_by_hand(project, method, match)
        which = f"{code(method.name)} (line {method.code_line}; line {match.method.code_line} there)"
        first = advice._replace(text=f"start with {which}: {advice.text}")
        found.append(ClassAdvice(first, (method,) if advice.fixable else ()))
        if advice.action != "merge":
            return found[-1]
    return found[0]


def _is_replaced_by_a_call(pair: Pair) -> bool:
    advice = call_advice(pair) if pair.is_same else None
    return advice is not None and advice.action == "call"


def _one_class(pairs: Sequence[Pair]) -> Advice | None:
    """For a class that is its original token for token, but for its name, and means the same by each type."""
    pair = pairs[0]
    project, own, other = pair.project, pair.here.owner, pair.there.owner
    if other.deprecated or not own.in_static_context or tokens_of(project, own) != tokens_of(project, other):
        return None
    if not all(map(_differs_only_by_its_class, pairs)):
        return None
    unlike = (
        each for name in types_named_by(project, own) for each in unlike_types(project, name, (name[0], other.inside))
    )
    if not all(each.own.target and own.holds(each.own.target.place) for each in unlike):
        return None
    original = located(other, pair.here, pair.there)
    state = [code(field.name) for field in own.fields if field.static and not is_shareable(field)]
    proviso = f"; first see that the users of both can share the static {listed(state)}" if state else ""
    if project.access.to_type(other, pair.here.method.place):
        return Advice("call", f"delete this class, and use {original} in its place: it is the same{proviso}")
    ground = ground_for(pair.here, pair.there, partial(dependencies_of_class, project, other))
    text = f"delete this class, and use {original} in its place, once it is public and {ground.phrase}{proviso}"
    return Advice("move", text)


def _differs_only_by_its_class(pair: Pair) -> bool:
    """Two equal helpers of the class count as others if each uses its class's own state."""
    helpers = (pair.here.helpers[name].target for name in pair.other_helpers)
    are_own = all(each and all(method.owner is pair.here.owner for method in each) for each in helpers)
    return are_own and not pair.unlike_types and all(map(pair.has_one_value, pair.differences))


def _shareable(pairs: Sequence[Pair]) -> Shareable:
    """Those with few parameters, of the one pair of classes, nested or not, that has the most code in them."""
    groups: dict[tuple[TypeFacts, TypeFacts], Shareable] = defaultdict(dict)
    rated = [(pair, found) for pair in pairs if (found := _plain_parameters(pair))]
    for pair, found in sorted(rated, key=lambda each: each[1].steps):
        group = groups[pair.here.owner, pair.there.owner]
        together = [*group.values(), found]
        types = {each.type.key for parameters in together for each in parameters.types}
        is_taken = any(each.there.method == pair.there.method for each in group)
        if sum(each.steps for each in together) <= MOST_STEPS and len(types) <= MOST_TYPES and not is_taken:
            group[pair] = found
    best = max(groups.values(), key=lambda group: (len(group), sum(pair.shared_size for pair in group)), default={})
    return {pair: best[pair] for pair in pairs if pair in best}


def _plain_parameters(pair: Pair) -> Parameters | None:
    if pair.here.method.kind != "method" or pair.there.method.kind != "method" or pair.contrast.share < LEAST_SHARED:
        return None
    found = parameters_for(pair)
    is_plain = found and not found.switches and all(each.way != "interface" and not each.calls for each in found.types)
    return found if is_plain and not (pair.here.uses.this and needs_of([pair], None).this) else None


def _shared(shareable: Shareable, home: Home, copied: list[Method]) -> Advice:
    which = _which([pair.here.method for pair in shareable], copied)
    is_inherited = home.kind in ("superclass", "new superclass")
    if is_inherited and all(map(_is_interchangeable, shareable)) and home.kind == "new superclass":
        first = f"pull {which} up into {home.place}"
    else:
        verb = "pull {} up into" if is_inherited else "move {} into"
        first = f"{verb.format(f'the bodies of {which}')} {home.noun}s of {home.place}, and call them from both"
    given = [
        *passed(home),
        *_openings(shareable, "an abstract method" if home.kind == "new superclass" else "a lambda"),
    ]
    given += type_variables(list(shareable), home)
    giving = "give it" if home.kind == "new superclass" else "where they need it, pass in"
    steps = [first, f"{giving} {series(given)}" if any(given) else "", *along_with(home, "them")]
    return Advice(home.action, "; ".join(filter(None, steps)))


def _is_interchangeable(pair: Pair) -> bool:
    """One declaration can stand for both."""
    own, other = pair.here.facts, pair.there.facts
    if not (own and other and is_helper(own) and is_helper(other)):
        return False
    is_in_order = [pair.contrast.names.get(each.name) for each in other.parameters] == [
        each.name for each in own.parameters
    ]
    return (
        (own.name, own.modifiers, own.throws) == (other.name, other.modifiers, other.throws)
        and is_in_order
        and own.visibility != "private"
    )


def _which(moved: list[Method], copied: list[Method]) -> str:
    """By the shorter of the two lists."""
    counts = Counter(method.name for method in copied)
    left = [method for method in copied if method not in moved]
    names = (
        code(each.name) + f" (line {each.code_line})" * (counts[each.name] > 1)
        for each in (left if len(left) < len(moved) else moved)
    )
    if len(left) >= len(moved):
        return listed(names)
    return f"the copied methods{' other than ' * bool(left)}{listed(names)}"


def _openings(shareable: Shareable, step: str) -> list[str]:
    """What the shared class must leave to each of the two, by the means that would do it."""
    values = list({each[1:3]: each for found in shareable.values() for each in found.values}.values())
    written, constants = [each for each in values if each.lines], [each for each in values if not each.lines]
    steps = [each for found in shareable.values() for each in (*found.lambdas, *found.logging)]
    types = {
        each.type.key: each for found in shareable.values() for each in sorted(found.types, key=lambda t: t.needs_class)
    }
    given = [f"each class's own {listed(code(each.here.rpartition('.')[2]) for each in constants)}"] * bool(constants)
    if len(written) > MOST_QUOTED:
        given.append(f"the values in which their text differs, such as {alternatives(written[0])}")
    elif written:
        given.append(listed(map(alternatives, written)))
    given += [f"{step} for each step that differs ({lines_of(steps)})"] * bool(steps)
    return [*given, *map(type_phrase, types.values())]
