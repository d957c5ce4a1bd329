"""The types of which each side has its own, and what it takes to put one of each beside the shared code."""

from typing import NamedTuple

from clonegate.java.facts.declared import Place, TypeFacts
from clonegate.java.facts.uses import uses_of
from clonegate.java.roles import Role, role_of
from clonegate.project.project import Project
from clonegate.project.types import TypeAnswer
from clonegate.refactor.hidden_types import unlike_hidden_types
from clonegate.refactor.pairs import Pair

MOST_MOVED = 8  # more is a redesign, and no step of a merge


class MovedTypes(NamedTuple):
    twins: dict[str, tuple[TypeFacts, TypeFacts]]  # with those that they name in turn
    needed: dict[str, TypeAnswer]  # what they name and leave where it is

    @property
    def paths(self) -> list[str]:
        return [facts.path for both in self.twins.values() for facts in both]


def moved_types(pair: Pair) -> MovedTypes:
    """None at all, if one of them names a type that only its own side has."""
    project, moved = pair.project, MovedTypes({}, {})
    pending = [(each.name, *both) for each in unlike_hidden_types(pair) if (both := _twins(each.own, each.other))]
    while pending:
        name, own, other = pending.pop(0)
        if (own, other) in moved.twins.values():
            continue
        moved.twins[name] = own, other
        for used in dict.fromkeys([*_named_by(project, own), *_named_by(project, other)]):
            here, there = (project.names.type(used, _inside(facts)) for facts in (own, other))
            if (here.target and own.holds(here.target.place)) or (there.target and other.holds(there.target.place)):
                continue
            if both := _twins(here, there):
                pending.append((used, *both))
                continue
            meant = here if used in _named_by(project, own) else there
            if meant.target and not all(project.modules.can_see(each.path, meant.target.path) for each in (own, other)):
                return MovedTypes({}, {})
            moved.needed[used] = meant
        if len(moved.twins) > MOST_MOVED:
            return MovedTypes({}, {})
    return moved


def types_named_in(code: str) -> list[str]:
    """Of the text of a member, which may be a type."""
    uses = uses_of(code)
    firsts = (name.partition(".")[0] for name in uses.names)
    return list(dict.fromkeys([*uses.types, *(name for name in firsts if role_of(name) is Role.TYPE)]))


def _named_by(project: Project, facts: TypeFacts) -> list[str]:
    file = project.files.facts(facts.path)
    return types_named_in(file.text_of(facts)) if file else []


def _inside(facts: TypeFacts) -> Place:
    return facts.path, facts.end_byte - 1


def _twins(own: TypeAnswer, other: TypeAnswer) -> tuple[TypeFacts, TypeFacts] | None:
    if own.target and other.target and own.target is not other.target and own.target.name == other.target.name:
        return own.target, other.target
    return None
