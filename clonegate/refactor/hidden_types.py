"""The types that shared code works with and does not name: a helper for it would have to name them."""

from collections.abc import Iterator
from typing import NamedTuple

from clonegate.java.facts.declared import MethodFacts, Place
from clonegate.java.facts.type_names import is_plain_type, names_in
from clonegate.project.types import TypeAnswer
from clonegate.refactor.pairs import Pair


class Hidden(NamedTuple):
    name: str  # as it is written on this side
    own: TypeAnswer
    other: TypeAnswer


def hidden_types(pair: Pair) -> Iterator[Hidden]:
    """Those of what comes in and goes out, and of the methods that each side would pass as a lambda."""
    here, there = pair.here, pair.there
    places = here.method.place, there.method.place
    parameters = [each.name for each in here.facts.parameters] if here.facts and not here.span else []
    for theirs, name in pair.contrast.names.items():
        if name in pair.inputs or name in pair.results or (name in parameters and pair.shares(name)):
            yield from _in_step(pair, here.locals.get(name, ""), there.locals.get(theirs, ""), places)
    if here.facts and there.facts and (not here.span or (here.flow.returns and not here.flow.in_lambda)):
        yield from _in_step(pair, here.facts.return_type, there.facts.return_type, places)
    yield from _thrown(pair)
    yield from _of_helpers(pair)


def unlike_hidden_types(pair: Pair) -> list[Hidden]:
    """Of which each side has its own. No type parameter can stand for an exception, or for what a lambda is given."""
    typed = {name for each in pair.differences if each.kind == "type" for name in names_in(each.here)}
    known = {name.rpartition(".")[2] for name in typed}
    found = [*_thrown(pair), *(each for each in _of_helpers(pair) if each.name.rpartition(".")[2] not in known)]
    return list({each.name: each for each in found if each.own.same_as(each.other) is False}.values())


def _thrown(pair: Pair) -> Iterator[Hidden]:
    own, other = pair.here.facts, pair.there.facts
    if own and other:
        for written in (each for each in own.throws if each in other.throws):
            yield from _in_step(pair, written, written, (own.place, other.place))


def _of_helpers(pair: Pair) -> Iterator[Hidden]:
    for name in pair.other_helpers:
        overloads = (side.helpers[name].target or () for side in (pair.here, pair.there))
        for own, other in zip(*overloads, strict=False):
            for each in _in_signatures(pair, own, other):
                yield each
                yield from _given_to_a_lambda(pair, each)


def _given_to_a_lambda(pair: Pair, function: Hidden) -> Iterator[Hidden]:
    own, other = (
        [method for method in facts.methods if not method.has_body] if facts and facts.kind == "interface" else []
        for facts in (function.own.target, function.other.target)
    )
    if len(own) == len(other) == 1:
        yield from _in_signatures(pair, own[0], other[0])


def _in_signatures(pair: Pair, own: MethodFacts, other: MethodFacts) -> Iterator[Hidden]:
    written = ([method.return_type, *(each.type for each in method.parameters)] for method in (own, other))
    for here, there in zip(*written, strict=False):
        yield from _in_step(pair, here, there, (own.place, other.place))


def _in_step(pair: Pair, here: str, there: str, places: tuple[Place, Place]) -> Iterator[Hidden]:
    for name, other_name in zip(names_in(here), names_in(there), strict=False):
        if not (is_plain_type(name) or is_plain_type(other_name)):
            own, other = pair.project.names.type(name, places[0]), pair.project.names.type(other_name, places[1])
            if "variable" not in (own.origin, other.origin):
                yield Hidden(name, own, other)
