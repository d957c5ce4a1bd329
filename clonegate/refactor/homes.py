"""Which class can hold the code that some methods share, and what the code needs there."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from clonegate.java.facts.declared import TypeFacts
from clonegate.project.namesakes import unlike_types
from clonegate.project.sides import Side
from clonegate.records.advice import Action
from clonegate.refactor.dependencies import dependencies_of
from clonegate.refactor.grounds import Ground, ground_for, libraries_for, types_unseen_by
from clonegate.refactor.needs import Needs, needs_of
from clonegate.refactor.pairs import Pair
from clonegate.refactor.wording import code, located, type_name

MOST_PASSED_CALLS = 3
_NOTHING = Needs([], [], [], [], False, [])


class Home(NamedTuple):
    action: Action
    kind: Literal["own class", "superclass", "new superclass", "static"]
    noun: str  # what the shared code becomes, such as "static helper"
    place: str  # such as "`Orders`", or "a new class in package `shop`"
    needs: Needs  # less the next two
    fields: tuple[str, ...] = ()  # that move there
    abstract: tuple[str, ...] = ()  # methods that it declares, and each side overrides

    @property
    def phrase(self) -> str:
        return f"a {self.noun} of {self.place}"


def home_for(pairs: Sequence[Pair]) -> Home | None:
    """None for code that is too bound up with its object to leave its class. All pairs are of the same two classes."""
    here, there = pairs[0].here, pairs[0].there
    constructors = not here.span and all(side.facts and side.facts.constructor for side in (here, there))
    if not constructors and any(map(_sets_a_final_field, pairs)):
        return None
    if pairs[0].is_one_class:
        return home_in_own_class(pairs[0], constructors)
    if not constructors and (home := _in_outer_class(pairs) or _in_superclass(pairs)):
        return home
    needs = needs_of(pairs, None)
    is_bound = bool(needs.assigned) or constructors or len(needs.calls) > MOST_PASSED_CALLS
    if (is_bound or (len(pairs) > 1 and needs.an_object)) and (home := _in_new_superclass(pairs, constructors)):
        return home
    return None if is_bound or needs.this else static_home(pairs)


def home_in_own_class(pair: Pair, constructors: bool = False) -> Home:
    here, there = pair.here, pair.there
    noun = "constructor" if constructors else "static helper" if here.static or there.static else "helper"
    private = "private " * (here.owner.kind != "interface")
    place = code(type_name(here.owner)) if here.owner.name else "their anonymous class"
    return Home("extract", "own class", private + noun, place, _NOTHING)


def static_home(pairs: Sequence[Pair]) -> Home:
    pair = pairs[0]
    if holder := _holder(pair):
        needs = needs_of(pairs, holder)
        noun = f"{_least_visibility(pair, holder)} static helper"
        return Home("extract", "static", noun, located(holder, pair.here, pair.there), needs)
    ground = _ground(pairs)
    action: Action = "move" if ground.elsewhere else "extract"
    return Home(action, "static", "static helper", f"a new class {ground.phrase}", needs_of(pairs, None))


def _ground(pairs: Sequence[Pair]) -> Ground:
    return ground_for(pairs[0].here, pairs[0].there, partial(dependencies_of, pairs))


def _sets_a_final_field(pair: Pair) -> bool:
    sides = (side for side in (pair.here, pair.there) if not side.facts or side.facts.constructor)
    fields = (side.field(name).target for side in sides for name in side.assigned_fields)
    return any(field and "final" in field.modifiers for field in fields)


def _in_outer_class(pairs: Sequence[Pair]) -> Home | None:
    """One of which both sides have the object at hand, if it has all that the code needs."""
    here, there = pairs[0].here, pairs[0].there
    outer = next((each for each in here.owner.enclosing if each in there.owner.enclosing), None)
    if outer is None or not outer.name or any(pair.here.static or pair.there.static for pair in pairs):
        return None
    between = (each for side in (here, there) for each in side.owner.enclosing[: side.owner.enclosing.index(outer)])
    needs = needs_of(pairs, outer, inherited=True)
    is_resolved = all(each.origin != "unknown" for pair in pairs for each in pair.here.helpers.values())
    if any(each.in_static_context for each in between) or needs.an_object or not is_resolved:
        return None
    return Home("extract", "own class", "private helper", code(type_name(outer)), needs)


def _in_superclass(pairs: Sequence[Pair]) -> Home | None:
    """The nearest one in the repository, if it is fit to hold the code."""
    here, there, project = pairs[0].here, pairs[0].there, pairs[0].project
    found = project.hierarchy.common_superclass(here.owner, there.owner)
    if found is None or found.deprecated:
        return None
    source_set, is_a_side = project.modules.source_set(found.path), found in (here.owner, there.owner)
    static = all(pair.here.static or pair.there.static for pair in pairs)
    needs = needs_of(pairs, found, inherited=not static)
    # Several methods that need their own classes would crowd a class that others extend too.
    is_bound = needs.assigned or len(needs.calls) > MOST_PASSED_CALLS or (len(pairs) > 1 and needs.an_object)
    if source_set.test != here.source_set.test or is_bound or (needs.this and not is_a_side):
        return None
    libraries = ""
    if not is_a_side and not (source_set == here.source_set and found.package == here.owner.package):
        dependencies = dependencies_of(pairs)
        if types_unseen_by(project, source_set, dependencies) or not _is_accessible(pairs, found):
            return None
        if not all(project.access.to_type(each, found.inside) for each in dependencies.types):
            return None
        if source_set not in (here.source_set, there.source_set):
            libraries = libraries_for(project, source_set, dependencies)
    place = located(found, here, there) + ("" if is_a_side else ", which both extend") + libraries
    return Home("pull-up", "superclass", f"protected {'static ' * static}method", place, needs)


def _is_accessible(pairs: Sequence[Pair], home: TypeFacts) -> bool:
    """Sides in one package may call what is not public."""
    if pairs[0].here.owner.package != pairs[0].there.owner.package:
        return True
    called = (pair.here.callees(*use[:2]) for pair in pairs for use in pair.member_uses if use.receiver)
    access = pairs[0].project.access
    return all(any(access.to_member(each, home.inside) for each in overloads) for overloads in called if overloads)


def _in_new_superclass(pairs: Sequence[Pair], constructors: bool) -> Home | None:
    """Both must extend nothing, or the same class."""
    here, there, project = pairs[0].here, pairs[0].there, pairs[0].project
    owners = here.owner, there.owner
    if any(owner.kind != "class" or not owner.name for owner in owners) or all(pair.here.static for pair in pairs):
        return None
    written, other_written = ((owner.superclass or "Object", owner.place) for owner in owners)
    if any(unlike_types(project, written, other_written)):
        return None
    parent = project.hierarchy.superclass(here.owner)
    needs = needs_of(pairs, parent.target if parent else None, inherited=True)
    owned = [name for name in needs.fields if all(_is_instance_field(side, name) for side in (here, there))]
    if needs.this or not set(owned).issuperset(needs.assigned):
        return None
    moved = owned if constructors or len(pairs) > 1 else needs.assigned
    callees = {name: here.callees("", name) + there.callees("", name) for name in needs.calls}
    abstract = [
        name for name, each in callees.items() if each and all(m.owner in owners and not m.static for m in each)
    ]
    calls = [name for name in needs.calls if name not in abstract and not name.startswith("super.")]
    needs = needs._replace(fields=[name for name in needs.fields if name not in moved], assigned=[], calls=calls)
    extending = f" that extends {code(here.owner.superclass)}," if here.owner.superclass else ""
    ground = ground_for(here, there, partial(dependencies_of, pairs, parent))
    place = f"a new superclass of both{extending} {ground.phrase}"
    noun = "constructor" if constructors else "method"
    return Home("pull-up", "new superclass", noun, place, needs, tuple(moved), tuple(abstract))


def _is_instance_field(side: Side, name: str) -> bool:
    field = side.field(name).target
    return field is not None and field.owner is side.owner and not field.static


def _holder(pair: Pair) -> TypeFacts | None:
    """A class at hand that is a natural place for a static helper: one around both, or one with such helpers."""
    here, there = pair.here, pair.there
    if (top := here.owner.enclosing[-1]) is there.owner.enclosing[-1]:
        return top
    for side, user in ((there, here), (here, there)):
        owner = side.owner
        fit = side.static and owner.kind == "class" and owner.in_static_context and not owner.deprecated
        if fit and pair.project.access.to_type(owner, user.method.place):
            return owner
    return None


def _least_visibility(pair: Pair, holder: TypeFacts) -> str:
    if pair.here.owner.enclosing[-1] is pair.there.owner.enclosing[-1]:
        return "private"
    same_package = pair.here.owner.package == pair.there.owner.package == holder.package
    return "package-private" if same_package and pair.here.source_set == pair.there.source_set else "public"
