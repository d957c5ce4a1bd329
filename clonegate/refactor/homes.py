"""Where code can stand so that both sides of a clone can use it."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from clonegate.java.facts.declared import TypeFacts
from clonegate.java.facts.type_names import names_in
from clonegate.java.facts.values import is_shareable
from clonegate.project.files import inside
from clonegate.project.modules import SourceSet
from clonegate.project.types import TypeAnswer
from clonegate.refactor.hidden_types import hidden_types
from clonegate.refactor.moved_types import MovedTypes, moved_types, types_named_in
from clonegate.refactor.needs import constants_behind
from clonegate.refactor.pairs import Pair
from clonegate.refactor.wording import code, listed, module_name

_MOST_TRIED, _MOST_SAMPLED = 6, 2
_JDK = ("java.", "javax.", "jdk.")
_LIBRARY_DEPTH = 3  # as in `com.fasterxml.jackson`


class Ground(NamedTuple):
    """Where a new class can stand."""

    phrase: str  # such as "in package `shop`", with the reason if there is one to give
    elsewhere: bool  # in a module that is not both sides' own


def ground_for(pairs: Sequence[Pair]) -> Ground:
    here, there = pairs[0].here, pairs[0].there
    if here.source_set.root == there.source_set.root and can_hold(here.source_set, pairs):
        common = posixpath.commonpath([side.owner.package.replace(".", "/") for side in (here, there)])
        package = common.replace("/", ".") if "/" in common else there.owner.package
        return Ground(f"in package {code(package)}" if package else "in the same folder", False)
    for user, used in ((here, there), (there, here)):
        if here.project.modules.can_see(user.method.path, used.method.path) and can_hold(used.source_set, pairs):
            package = f"package {code(used.owner.package)} of " if used.owner.package else ""
            name = user.source_set.module.name
            reason = f" (on which {name} depends)" if name and user.source_set.module != used.source_set.module else ""
            return Ground(f"in {package}{module_name(used.source_set)}{reason}", True)
    return Ground(_upstream(pairs), True)


def _upstream(pairs: Sequence[Pair]) -> str:
    here, there = pairs[0].here, pairs[0].there
    modules, tests = here.project.modules, here.source_set.test
    needed = dict.fromkeys(modules.source_set(facts.path) for facts in _repository_types(pairs).values())
    shared = modules.common_upstream(here.method.path, there.method.path, tests)
    # One that holds a type that the code needs is a likelier home than one that only happens to see it.
    upstream = sorted(shared, key=lambda candidate: candidate not in needed)[:_MOST_TRIED]
    if fit := [candidate for candidate in upstream if can_hold(candidate, pairs)]:
        best = next((each for each in fit[:_MOST_SAMPLED] if not libraries_for(each, pairs)), fit[0])
        return f"in {module_name(best)} (on which both depend){libraries_for(best, pairs)}"
    holders = [modules.source_set(path) for pair in pairs for path in made_one(pair).paths]
    users = list(
        dict.fromkeys(each.module.name or "the top module" for each in (here.source_set, there.source_set, *holders))
    )
    if here.source_set.module == there.source_set.module and not users[1:]:
        return f"in a folder that is compiled with both {code(here.source_set.root)} and {code(there.source_set.root)}"
    both = listed(users, len(users))
    reason = f"the build shows no {'test sources' if tests else 'module'} that they share"
    unseen = {candidate: names for candidate in upstream if (names := _types_unseen_by(candidate, pairs))}
    if len(unseen) < len(upstream):
        reason = "the build shows no module that they all share and that would do"
    elif unseen:
        nearest = min(unseen, key=lambda candidate: len(unseen[candidate]))
        reason = f"{module_name(nearest)}, which they share, does not see {listed(map(code, unseen[nearest]), 2)}"
    below = [*(each.module.name or "the top module" for each in needed), *map(code, _libraries(pairs))]
    depending = f", which itself depends on {listed(below, len(below))}" if below else ""
    return f"in a new {'test-support ' * tests}module for {both} to depend on ({reason}){depending}"


def made_one(pair: Pair) -> MovedTypes:
    """No types, if their one home would have to depend on a module that depends on theirs."""
    moved, modules = moved_types(pair), pair.project.modules
    same = [own for own, other in _types_in_code([pair]).values() if own.target is other.target] if moved.twins else []
    for path in (each.target.path for each in (*same, *moved.needed.values()) if each.target):
        is_below_all = all(modules.can_see(holder, path) for holder in moved.paths)
        if not is_below_all and any(modules.can_see(path, holder) is not False for holder in moved.paths):
            return MovedTypes({}, {})
    return moved


def can_hold(source_set: SourceSet, pairs: Sequence[Pair]) -> bool:
    """It sees what the code needs, and the modules that would give up a type to it see it."""
    place, modules = inside(source_set.root, "_"), pairs[0].project.modules
    holders = [path for pair in pairs for path in made_one(pair).paths]
    if not holders and source_set.root in (pairs[0].here.source_set.root, pairs[0].there.source_set.root):
        return True  # the code compiles there already
    return not _types_unseen_by(source_set, pairs) and all(modules.can_see(path, place) for path in holders)


def _types_unseen_by(source_set: SourceSet, pairs: Sequence[Pair]) -> list[str]:
    place, modules = inside(source_set.root, "_"), pairs[0].project.modules
    return [name for name, facts in _repository_types(pairs).items() if not modules.can_see(place, facts.path)]


def _repository_types(pairs: Sequence[Pair]) -> dict[str, TypeFacts]:
    """Those that the shared code needs, and that are the same for both sides."""
    shared = _shared_types(pairs).items()
    return {name: own.target for name, (own, other) in shared if own.target and own.target is other.target}


def libraries_for(source_set: SourceSet, pairs: Sequence[Pair]) -> str:
    """A clause on the libraries that the shared code needs, and that its new module is not seen to use."""
    if source_set.root in (pairs[0].here.source_set.root, pairs[0].there.source_set.root):
        return ""
    unseen = [code(each) for each in _libraries(pairs) if not pairs[0].project.modules.uses_library(source_set, each)]
    return f", adding {listed(unseen, len(unseen))} to its dependencies if missing" if unseen else ""


def _libraries(pairs: Sequence[Pair]) -> list[str]:
    types = _shared_types(pairs).values()
    external = (own for own, other in types if own.origin == "external" and own.name == other.name)
    names = (own.name for own in external if own.certain and "." in own.name and not own.name.startswith(_JDK))
    return list(dict.fromkeys(map(_library_of, names)))


def _shared_types(pairs: Sequence[Pair]) -> dict[str, tuple[TypeAnswer, TypeAnswer]]:
    """With those that the types which move along with the code need."""
    behind = {name: (each, each) for pair in pairs for name, each in made_one(pair).needed.items()}
    return behind | _types_in_code(pairs)


def _types_in_code(pairs: Sequence[Pair]) -> dict[str, tuple[TypeAnswer, TypeAnswer]]:
    """With the types of the fields, which would come along or be passed, and those in the values of constants."""
    shared: dict[str, tuple[TypeAnswer, TypeAnswer]] = {}
    for pair in (each for outer in pairs for each in outer.with_twins()):
        names = pair.project.names
        shared |= {name: (own, other) for name, own, other in hidden_types(pair)}
        shared |= {
            name: (own, pair.there.types[name])
            for name, own in pair.here.types.items()
            if name in pair.there.types and pair.shares(name)
        }
        for own_field, other_field in ((own.target, other.target) for own, other in pair.fields.values()):
            if own_field and other_field:
                for name in names_in(own_field.type):
                    shared[name] = names.type(name, own_field.place), names.type(name, other_field.place)
                for constant in constants_behind(pair, own_field) if is_shareable(own_field) else ():
                    for name in (*names_in(constant.type), *types_named_in(f"{{f({constant.initializer});}}")):
                        shared.setdefault(name, (names.type(name, constant.place), names.type(name, other_field.place)))
    return shared


def _library_of(name: str) -> str:
    packages = [part for part in name.split(".") if part[:1].islower()]
    return ".".join(packages[: _LIBRARY_DEPTH + (packages[:2] == ["org", "apache"] and packages[2:3] == ["commons"])])


def shared_superclass(pairs: Sequence[Pair]) -> TypeFacts | None:
    """The nearest one in the repository, if it is fit to hold the code."""
    here, there = pairs[0].here, pairs[0].there
    project = here.project
    found = project.hierarchy.common_superclass(here.owner, there.owner)
    if found is None or found.deprecated or not can_hold(project.modules.source_set(found.path), pairs):
        return None
    if project.modules.source_set(found.path).test != here.source_set.test:
        return None
    named = (own.target for own, _ in _types_in_code(pairs).values() if own.target)
    inside_it = found.path, found.end_byte - 1
    return found if all(project.access.to_type(each, inside_it) for each in named) else None


def can_share_new_superclass(pair: Pair) -> bool:
    """Both extend nothing, or the same class."""
    owners = pair.here.owner, pair.there.owner
    if any(owner.kind != "class" or not owner.name for owner in owners):
        return False
    own, other = map(pair.project.hierarchy.superclass, owners)
    return own is other if own is None or other is None else bool(own.same_as(other))


def new_superclass(pair: Pair, ground: Ground) -> str:
    parent = pair.project.hierarchy.superclass(pair.here.owner)
    extending = f" that extends {code(parent.name.rpartition('.')[2])}," if parent else ""
    return f"a new superclass of both{extending} {ground.phrase}"
