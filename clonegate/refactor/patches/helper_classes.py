"""The classes of helpers that could take code which uses no state: those that exist, and new ones."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from posixpath import commonpath

from clonegate.java.rewriting.imports import segments_in_common
from clonegate.project.files import folder_of, inside
from clonegate.refactor.patches.class_names import ENDINGS, is_about, stem_of
from clonegate.refactor.patches.homes import Home, holds_helpers
from clonegate.refactor.patches.sources import Site, Sources
from clonegate.refactor.patches.words import Suggestion

_HELPER_PACKAGES = frozenset("util utils support helper helpers common".split())
_SHARED_MODULE = "common|util|shared"
_HELPER_CLASS = rb"\b([A-Z]\w+(?:Utils?|Helper))\."
_MOST_MODULES = 3

Found = tuple[Home, tuple[str, ...]]  # with what a reviewer would hold against it


def existing_classes(
    sources: Sources, sites: Sequence[Site], names: Sequence[Suggestion], method: str
) -> Iterator[Found]:
    """Those on the code's subject that a site's file uses, and those with one of the names under any usual ending."""
    files, modules = sources.project.files, sources.project.modules
    is_for_tests = all(modules.source_set(site.method.path).test for site in sites)
    used = {name for site in sites for name in _helper_classes_in(site.stretch.file.source)}
    wanted = {name: True for name in sorted(used) if method and is_about(name, sites, method)}
    for name in names:
        for each in (name.name, *(stem_of(name.name) + ending for ending in ENDINGS)):
            wanted.setdefault(each, name.evident)
    for each, is_evident in wanted.items():
        for path in sorted(files.named(f"{each}.java"), key=lambda path: -_nearness(path, sites))[:_MOST_MODULES]:
            is_in_sight = all(modules.can_see(site.method.path, path) for site in sites)
            facts = files.facts(path) if is_in_sight and modules.source_set(path).test == is_for_tests else None
            if facts and facts.types and holds_helpers(home := facts.types[0]):
                is_apt = is_evident and each in used and _is_above(home.package, sites)
                yield Home.of(home), () if is_apt else (f"`{home.name}` may not be where it belongs",)


@lru_cache(maxsize=64)
def _helper_classes_in(source: bytes) -> frozenset[str]:
    """Every finding in a file asks this, for each way to patch it."""
    return frozenset(name.decode() for name in re.findall(_HELPER_CLASS, source))


def new_classes(sources: Sources, sites: Sequence[Site], names: Sequence[Suggestion]) -> Iterator[Found]:
    """In each module that all the sites can see, under the first name that is free."""
    files, modules = sources.project.files, sources.project.modules
    paths = [site.method.path for site in sites]
    own = list(dict.fromkeys(modules.source_set(path).root for path in paths))
    roots = own
    if len(own) > 1:
        other = next(path for path in paths if modules.source_set(path).root != own[0])
        roots = [found.root for found in modules.common_upstream(paths[0], other)]
    for root in roots[:_MOST_MODULES]:
        if (found := _package_in(sources, root, sites)) is None:
            continue
        folder, package = found
        for name in names:
            path = inside(folder, f"{name.name}.java")
            if any(inside(folder, f"{stem_of(name.name)}{ending}.java") in files.paths for ending in ENDINGS):
                continue
            # Two classes of one name in one package hide each other, as a test's would hide one of the main sources.
            in_package = "/" + inside(package.replace(".", "/"), f"{name.name}.java")
            is_taken = any(f"/{each}".endswith(in_package) for each in files.named(f"{name.name}.java"))
            if not (is_taken or path in files.paths) and all(
                modules.can_see(p, path) and modules.exports(path, package, p) for p in paths
            ):
                home = Home(path, package, name.name, None)
                yield home, tuple(_flaws(sources, home, sites, name, is_own_module=root in own))
                break


def _flaws(sources: Sources, home: Home, sites: Sequence[Site], name: Suggestion, is_own_module: bool) -> Iterator[str]:
    yield f"the new class `{home.name}` may not be the best home for it"
    if not name.evident:
        yield f"the name `{home.name}` is a guess"
    if not _is_apt(sources, home, sites):
        yield f"package `{home.package}` may not be where `{home.name}` belongs"
    module = sources.project.modules.source_set(home.path).module
    is_general = name.name.endswith("Utils") and re.search(_SHARED_MODULE, module.name.rpartition("-")[2])
    if not is_own_module and not is_general:
        yield f"module {module.name} may not be meant for such helpers"


def _is_apt(sources: Sources, home: Home, sites: Sequence[Site]) -> bool:
    """Its package is the sites' own or just above, or is for the helpers of a part that has them or of a module."""
    if _is_above(home.package, sites):
        return True
    above, _, last = home.package.rpartition(".")
    if last in _HELPER_PACKAGES and all(f"{site.owner.package}.".startswith(f"{above}.") for site in sites):
        return True
    root, folder = sources.project.modules.source_set(home.path).root, folder_of(home.path)
    top = commonpath([folder, *(each for each in sources.project.files.java_folders if each.startswith(f"{root}/"))])
    is_common = not _HELPER_PACKAGES.isdisjoint(top.split("/")[-1:]) and folder == top
    return is_common or (last in _HELPER_PACKAGES and folder_of(folder) == top)


def _nearness(path: str, sites: Sequence[Site]) -> int:
    return min(segments_in_common(path.replace("/", "."), site.method.path.replace("/", ".")) for site in sites)


def _is_above(package: str, sites: Sequence[Site]) -> bool:
    """It is each site's own package, or the one just above that."""
    return all(package in (site.owner.package, site.owner.package.rpartition(".")[0]) for site in sites)


def _package_in(sources: Sources, root: str, sites: Sequence[Site]) -> tuple[str, str] | None:
    """A folder and its package: the sites' own, the one that they are all just below, or the nearest for helpers."""
    files, own = sources.project.files, [site.method.path for site in sites]
    if len(set(map(folder_of, own))) == 1:
        return folder_of(own[0]), sites[0].owner.package
    shared = min(segments_in_common(sites[0].owner.package, site.owner.package) for site in sites)
    common = sites[0].owner.package.split(".")[:shared]
    above, is_own_root = inside(root, "/".join(common)), all(path.startswith(inside(root, "_")[:-1]) for path in own)

    def fitness(folder: str) -> tuple[int, int, bool, int, str]:
        segments = folder.removeprefix(root).strip("/").split("/")
        near, is_for_helpers = (
            segments_in_common(".".join(segments), ".".join(common)),
            segments[-1] in _HELPER_PACKAGES,
        )
        ranks = [
            is_for_helpers and segments[:-1] == common,
            folder == above and _is_above(".".join(common), sites),
            is_for_helpers and (near >= len(segments) - 1 or not is_own_root),
            folder == above,
            folder == folder_of(own[-1]),
            True,
        ]
        return ranks.index(True), len(segments) - 2 * near, segments[-1] == "common", len(segments), folder

    folders = (folder for folder in files.java_folders if f"{folder}/".startswith(inside(root, "_")[:-1]))
    for folder in sorted(folders, key=fitness)[:3]:
        facts = files.facts(files.in_folder(folder)[0])
        if facts and facts.package and sources.project.modules.source_set(facts.path).root == root:
            return folder, facts.package
    return None
