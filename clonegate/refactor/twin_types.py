"""The classes of which each side has its own, and where one of each could stand."""

from collections.abc import Sequence
from typing import NamedTuple

from clonegate.java.facts.declared import TypeFacts
from clonegate.project.namesakes import UnlikeType, tokens_of, unlike_types
from clonegate.refactor.dependencies import Dependencies, dependencies_of, sorted_out, types_named_by
from clonegate.refactor.grounds import ground_for
from clonegate.refactor.pairs import Pair

MOST_MERGED = 6  # more is a redesign, and no step of a merge


class Twins(NamedTuple):
    names: list[str]  # with those that they name in turn
    edited: list[str]  # those of them whose code differs
    place: str  # such as "in module core"; "" if none can be shown to do


def twins_of(pair: Pair, unlike: Sequence[UnlikeType]) -> Twins:
    project, modules = pair.project, pair.project.modules
    twins = list({_classes(each): None for each in unlike})
    nowhere = Twins([], [], "")
    needed = []
    for own, other in twins:
        sides = modules.source_set(own.path), modules.source_set(other.path)
        if len(twins) > MOST_MERGED or sides != (pair.here.source_set, pair.there.source_set):
            return nowhere
        for name, place in (*types_named_by(project, own), *types_named_by(project, other)):
            meant, both = project.names.type(name, place), [(name, own.inside), (name, other.inside)]
            if meant.target and (own.holds(meant.target.place) or other.holds(meant.target.place)):
                continue
            if twin := next((each for each in unlike_types(project, *both) if each.are_twins), None):
                twins += [_classes(twin)] * (_classes(twin) not in twins)
            elif meant.target and not all(modules.can_see(each.path, meant.target.path) for each in (own, other)):
                return nowhere
            else:
                needed.append(meant)

    def dependencies() -> Dependencies:
        own, behind = dependencies_of([pair]), sorted_out(needed)
        types = [each for each in dict.fromkeys(own.types + behind.types) if all(each not in both for both in twins)]
        return Dependencies(types, list(dict.fromkeys(own.libraries + behind.libraries)))

    edited = [own.name for own, other in twins if tokens_of(project, own) != tokens_of(project, other)]
    return Twins([own.name for own, _ in twins], edited, ground_for(pair.here, pair.there, dependencies).phrase)


def _classes(unlike: UnlikeType) -> tuple[TypeFacts, TypeFacts]:
    assert unlike.own.target and unlike.other.target
    return unlike.own.target, unlike.other.target
