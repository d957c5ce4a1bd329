"""Where a new class can stand so that both sides of a clone can use it."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from clonegate.project.files import inside
from clonegate.project.modules import Module, SourceSet
from clonegate.project.project import Project
from clonegate.project.sides import Side
from clonegate.refactor.dependencies import Dependencies
from clonegate.refactor.wording import code, listed, module_name

_MOST_TRIED, _MOST_SAMPLED = 6, 2


class Ground(NamedTuple):
    phrase: str  # such as "in package `shop`", with the reason if there is one to give
    elsewhere: bool  # in a module that is not both sides' own


def ground_for(here: Side, there: Side, dependencies: Callable[[], Dependencies]) -> Ground:
    """The dependencies take many files to work out, and only matter outside both sides' own modules."""
    if here.source_set.root == there.source_set.root:
        common = posixpath.commonpath([side.owner.package.replace(".", "/") for side in (here, there)])
        package = common.replace("/", ".") if "/" in common else there.owner.package
        return Ground(f"in package {code(package)}" if package else "in the same folder", False)
    for user, used in ((here, there), (there, here)):
        if here.project.modules.can_see(user.method.path, used.method.path):
            package = f"package {code(used.owner.package)} of " if used.owner.package else ""
            name = user.source_set.module.name
            reason = f" (on which {name} depends)" if name and name != used.source_set.module.name else ""
            return Ground(f"in {package}{module_name(used.source_set)}{reason}", True)
    return Ground(_upstream(here, there, dependencies()), True)


def _upstream(here: Side, there: Side, dependencies: Dependencies) -> str:
    project, modules = here.project, here.project.modules
    holders = dict.fromkeys(modules.source_set(facts.path) for facts in dependencies.types)
    shared = modules.common_upstream(here.method.path, there.method.path, here.source_set.test)
    # One that holds a type that the code needs is a likelier home than one that only happens to see it.
    upstream = sorted(shared, key=lambda candidate: candidate not in holders)[:_MOST_TRIED]
    unseen = {candidate: types_unseen_by(project, candidate, dependencies) for candidate in upstream}
    if fit := [candidate for candidate in upstream if not unseen[candidate]]:
        best = next((each for each in fit[:_MOST_SAMPLED] if not libraries_for(project, each, dependencies)), fit[0])
        return f"in {module_name(best)} (on which both depend){libraries_for(project, best, dependencies)}"
    own, other = here.source_set, there.source_set
    if own.module == other.module:
        return f"in a folder that is compiled with both {code(own.root)} and {code(other.root)}"
    kind, reason = (
        "test-support " * own.test,
        f"the build shows no {'test sources' if own.test else 'module'} that they share",
    )
    if unseen:
        nearest = min(unseen, key=lambda candidate: len(unseen[candidate]))
        reason = f"{module_name(nearest)}, which they share, does not see {listed(map(code, unseen[nearest]), 2)}"
    below = [*_labels([each.module for each in holders]), *map(code, dependencies.libraries)]
    depending = f", which itself depends on {listed(below)}" if below else ""
    return f"in a new {kind}module for {listed(_labels([own.module, other.module]))} to depend on ({reason}){depending}"


def _labels(modules: list[Module]) -> list[str]:
    """Folders tell apart those of one name."""
    names = [module.name for module in dict.fromkeys(modules)]
    return [code(each.folder) if names.count(each.name) > 1 else each.name or "the top module" for each in modules]


def types_unseen_by(project: Project, source_set: SourceSet, dependencies: Dependencies) -> list[str]:
    place = inside(source_set.root, "_")
    return [facts.name for facts in dependencies.types if not project.modules.can_see(place, facts.path)]


def libraries_for(project: Project, source_set: SourceSet, dependencies: Dependencies) -> str:
    """A clause on the libraries that the shared code needs, and that its new module is not seen to use."""
    unseen = [code(each) for each in dependencies.libraries if not project.modules.uses_library(source_set, each)]
    return f", adding {listed(unseen)} to its dependencies if missing" if unseen else ""
