"""Clones by pair of modules: those that history would have met, and families that repeat each other on purpose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from posixpath import normpath
from typing import NamedTuple

from clonegate.project.modules import Modules
from clonegate.records.scan import Scan
from clonegate.records.verdict import Replayed

FEWEST_SHARED_GROUPS = 5  # two modules that share fewer have borrowed from each other, and are no ports of one design
MOST_METHODS_FOR_A_GROUP = 20  # of the smaller module; any two large ones share a few groups
_PLAIN_FOLDER = re.compile(r"\w[\w./-]*")  # which means itself as a pattern


class ModulePair(NamedTuple):
    folders: tuple[str, ...]  # one, for clones within a module; "" is the top of the repository
    commits: int
    findings: int


class Family(NamedTuple):
    folders: tuple[str, ...]
    patterns: tuple[str, ...]  # for `apart`: one glob, if it matches these folders and no other
    groups: int  # of clones that stand in more than one of them


def stopped_by_pair(results: Iterable[Replayed], modules: Modules) -> list[ModulePair]:
    """The most commits first."""
    commits: Counter[tuple[str, ...]] = Counter()
    findings: Counter[tuple[str, ...]] = Counter()
    for result in results:
        counted = [f for f in result.verdict.findings if f.counted] if result.verdict and result.stopped else []
        pairs = [tuple(sorted({_folder(modules, m.path) for m in (f.method, f.best.method)})) for f in counted]
        findings.update(pairs)
        commits.update(set(pairs))
    found = [ModulePair(pair, commits[pair], findings[pair]) for pair in findings]
    return sorted(found, key=lambda pair: (-pair.commits, -pair.findings, pair.folders))


def families(root: Path, scan: Scan, modules: Modules) -> list[Family]:
    """Modules whose names differ in one word, that share many clones, and of which none is built on another."""
    links = [[[m.path for m in link.methods] for link in group.links] for group in scan.groups if group.counted]
    files = {_folder(modules, path): path for group in links for paths in group for path in paths}
    # Only direct matches count: two modules that are already `apart` can share a group through a third.
    pairs = [{tuple(sorted(_folder(modules, path) for path in paths)) for paths in group} for group in links]
    shared = Counter(pair for group in pairs for pair in group)
    sizes: Counter[str] = Counter()
    for folder in scan.folders:
        sizes[_folder(modules, normpath(f"{folder.name}/Any.java"))] += folder.methods
    by_glob: dict[str, list[set[str]]] = defaultdict(list)
    for (one, other), count in sorted(shared.items()):
        fewest = max(FEWEST_SHARED_GROUPS, min(sizes[one], sizes[other]) / MOST_METHODS_FOR_A_GROUP)
        glob = _glob_of(one, other) if count >= fewest else None
        if glob and not (modules.can_see(files[one], files[other]) or modules.can_see(files[other], files[one])):
            joined = {one, other}.union(*(kin for kin in by_glob[glob] if kin & {one, other}))
            by_glob[glob] = [*(kin for kin in by_glob[glob] if not kin & joined), joined]
    found = []
    for glob, kin in ((glob, kin) for glob, sets in by_glob.items() for kin in sets):
        is_exact = {path.relative_to(root).as_posix() for path in root.glob(glob) if path.is_dir()} == kin
        patterns = tuple(f"/{name}/" for name in ([glob] if is_exact else sorted(kin)))
        count = sum(any(len(kin.intersection(pair)) > 1 for pair in group) for group in pairs)
        found.append(Family(tuple(sorted(kin)), patterns, count))
    return sorted(found, key=lambda family: (-family.groups, family.folders))


def _folder(modules: Modules, path: str) -> str:
    return modules.source_set(path).module.folder


def _glob_of(one: str, other: str) -> str | None:
    if not (_PLAIN_FOLDER.fullmatch(one) and _PLAIN_FOLDER.fullmatch(other)):
        return None
    words, others = re.split(r"([-_./])", one), re.split(r"([-_./])", other)
    if len(words) != len(others) or len(words) == 1:
        return None
    glob = [word if word == counterpart else "*" for word, counterpart in zip(words, others, strict=True)]
    return "".join(glob) if glob.count("*") == 1 and "*" not in glob[1::2] else None
