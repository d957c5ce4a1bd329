"""The one thing to do about a copied class."""

from collections import defaultdict
from collections.abc import Sequence

from clonegate.java.facts.declared import TypeFacts
from clonegate.java.facts.values import is_shareable, tokens_without
from clonegate.project.project import Project
from clonegate.records.advice import Action, Advice
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.refactor.advice import advice_by_hand
from clonegate.refactor.calls import call_advice
from clonegate.refactor.homes import can_share_new_superclass, ground_for, new_superclass
from clonegate.refactor.needs import needs_of
from clonegate.refactor.pairs import Pair, pair_of
from clonegate.refactor.parameters import Parameters, parameters_for
from clonegate.refactor.wording import alternatives, code, listed, located, named, series

MOST_NAMED = 2  # of each sort of thing; `differs` and `methods` have the rest
MOST_STEPS = 2  # in one method, for which each class keeps code of its own


def class_advice(project: Project, copies: Sequence[tuple[Method, Match]]) -> Advice:
    """Each of `copies` is a method of the copy, with the one of the original that it repeats."""
    found = (pair_of(project, method, match) for method, match in copies if match.block is None)
    pairs = sorted(filter(None, found), key=lambda pair: len(pair.here.owner.enclosing))
    if len(pairs) == len(copies) and all(map(_is_replaced_by_a_call, pairs)):
        original = located(pairs[0].there.owner, pairs[0].here, pairs[0].there)
        return Advice("call", f"delete the copied methods, and call those of {original}: they do the same")
    if pairs and not any(pair.differences for pair in pairs) and (advice := _one_class(pairs[0])):
        return advice
    if len(shareable := _shareable(pairs)) < 2:
        method, match = max(copies, key=lambda copy: copy[1].block.span.size if copy[1].block else copy[0].token_count)
        first = advice_by_hand(project, method, match)
        return first._replace(text=f"start with {code(method.name)}: {first.text}")
    moved = {pair.here.method for pair in shareable}
    return _shared(shareable, [method.name for method, _ in copies if method not in moved])


def _one_class(pair: Pair) -> Advice | None:
    """For a class that is its original token for token, but for its name."""
    files, own, other = pair.project.files, pair.here.owner, pair.there.owner
    tokens = [
        tokens_without(each.name, file.text_of(each)) for each in (own, other) if (file := files.facts(each.path))
    ]
    has_state = any(field.static and not is_shareable(field) for field in own.fields)
    if tokens[0] != tokens[-1] or has_state or other.deprecated or not own.in_static_context:
        return None
    original = located(other, pair.here, pair.there)
    if pair.project.access.to_type(other, pair.here.method.place):
        return Advice("call", f"delete this class, and use {original}: it is the same")
    return Advice("move", f"delete this class, and use {original}, once it is public and {ground_for([pair]).phrase}")


def _shareable(pairs: Sequence[Pair]) -> dict[Pair, Parameters]:
    """Those with few parameters, of the one pair of classes, nested or not, that has the most code in them."""
    groups: dict[tuple[TypeFacts, TypeFacts], dict[Pair, Parameters]] = defaultdict(dict)
    for pair in pairs:
        found = parameters_for(pair)
        if found and not found.switches and len(found.lambdas) <= MOST_STEPS:
            groups[pair.here.owner, pair.there.owner][pair] = found
    return max(groups.values(), key=lambda group: (len(group), sum(p.contrast.shared_size for p in group)), default={})


def _is_replaced_by_a_call(pair: Pair) -> bool:
    advice = None if pair.differences else call_advice(pair)
    return advice is not None and advice.action == "call"


def _shared(shareable: dict[Pair, Parameters], left: list[str]) -> Advice:
    pairs = list(shareable)
    names = [pair.here.method.name for pair in pairs]
    which = "the copied methods"
    if len(left) >= len(names):
        which = listed(map(code, names), MOST_NAMED + 2)
    elif left:
        which += f" other than {listed(map(code, left), MOST_NAMED + 1)}"
    action, text = _move(pairs, which)
    first = next((found.preparation for found in shareable.values() if found.preparation), "")
    is_inherited = pairs[0].there.owner in pairs[0].project.hierarchy.ancestors(pairs[0].here.owner)
    logs = not is_inherited and any(needs_of(pair, None).logger for pair in pairs)
    given = _openings(shareable, "an abstract method" if action == "pull-up" else "a lambda")
    return Advice(
        action, first + text + (f"; give it {series(given)}" if given else "") + "; it needs a logger there" * logs
    )


def _move(pairs: Sequence[Pair], which: str) -> tuple[Action, str]:
    first, ground = pairs[0], ground_for(pairs)
    if first.there.owner in first.project.hierarchy.ancestors(first.here.owner):
        original = located(first.there.owner, first.here, first.there)
        return "pull-up", f"merge {which} into those of {original}, which this class extends"
    copied = {pair.here.method.name for pair in pairs}
    needs = [needs_of(pair, None) for pair in pairs]
    fields = list(dict.fromkeys(name for each in needs for name in each.fields if name not in each.statics))
    has_state = bool(fields) or any(each.this or set(each.calls) - copied for each in needs)
    are_helpers = all(pair.here.static or "private" in pair.here.method.modifiers for pair in pairs)
    with_fields = f", with {named('field', fields, MOST_NAMED)}," if fields else ""
    action: Action = "move" if ground.elsewhere else "extract"
    if are_helpers and not has_state:
        return action, f"move {which} into a new class of static helpers {ground.phrase}"
    if can_share_new_superclass(first) and not all(pair.here.static for pair in pairs):
        return "pull-up", f"pull {which}{with_fields} up into {new_superclass(first, ground)}"
    return action, f"move {which}{with_fields} into a new class that both delegate to, {ground.phrase}"


def _openings(shareable: dict[Pair, Parameters], step: str) -> list[str]:
    """What the shared class must leave to each of the two, by the means that would do it."""
    values = list(dict.fromkeys(alternatives(each) for found in shareable.values() for each in found.values))
    unified = {each.difference[1:3] for found in shareable.values() for each in found.unified}
    generics = [each for found in shareable.values() for each in found.types if each.difference[1:3] not in unified]
    types = list({each.difference[1:3]: each for each in sorted(generics, key=lambda each: each.lambdas)}.values())
    copied = {pair.here.method.name for pair in shareable}
    own = [code(name) for pair in shareable for name in pair.other_helpers if name not in copied]
    unlike = [code(pair.here.method.name) for pair, found in shareable.items() if found.lambdas or found.logging]
    statics = list(dict.fromkeys(name for pair in shareable for name in needs_of(pair, None).statics))
    given = [f"each class's own {listed(map(code, statics), MOST_NAMED)}"] * bool(statics)
    if len(values) > MOST_NAMED:
        given.append(f"parameters for the {len(values)} values that differ, such as {values[0]}")
    elif values:
        given.append(f"{'parameters' if values[1:] else 'a parameter'} for {listed(values)}")
    if len(types) > MOST_NAMED:
        given.append(
            f"type parameters for the {len(types)} types that differ, such as {code(types[0].difference.here)}"
        )
    else:
        given += (each.phrase for each in types)
    steps = [listed(own, MOST_NAMED)] * bool(own)
    steps += [f"each step that differs in {listed(unlike, MOST_NAMED)}"] * bool(unlike)
    return [*given, *[f"{step} for {', and for '.join(steps)}"] * bool(steps)]
