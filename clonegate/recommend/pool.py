"""Several indexed projects as one, with files and methods numbered on from each to the next."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from clonegate.config import Settings
from clonegate.index.folders import index_sources
from clonegate.index.listing import Listing
from clonegate.index.tree import Index
from clonegate.ragged import Array, Ragged, grouped, offsets_of
from clonegate.records.methods import Method, Skipped
from clonegate.records.recommend import shown_path
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.sources import Sources


@dataclass(frozen=True)
class Project:
    label: str | None  # its root as reports show it; None for the user's own project
    index: Index
    searched: Array  # marks the files that may be recommended
    notices: tuple[str, ...] = ()


class Pool:
    def __init__(self, projects: Sequence[Project]) -> None:
        self.projects = projects
        self._first_files = offsets_of([len(project.searched) for project in projects]).tolist()
        self._first_methods = offsets_of([len(project.index) for project in projects]).tolist()
        self.method_counts = np.concatenate([np.diff(project.index.first_methods) for project in projects])  # by file
        self.first_methods = offsets_of(self.method_counts)
        self.files = np.repeat(np.arange(len(self.method_counts), dtype=np.int32), self.method_counts)  # by method
        self.searched = np.concatenate([project.searched for project in projects]) & (self.method_counts > 0)

    def counts(self, terms: Array) -> Array:
        return np.asarray(sum(project.index.counts(terms) for project in self.projects))

    def postings(self, terms: Array) -> Ragged:
        """The methods of searched files that hold each term."""
        parts = [project.index.postings(terms) for project in self.projects]
        methods = np.concatenate([part.values + first for part, first in zip(parts, self._first_methods, strict=False)])
        owners, wanted = np.concatenate([part.owners() for part in parts]), self.searched[self.files[methods]]
        return grouped(owners[wanted], methods[wanted], len(terms))

    def column(self, name: str, methods: Array) -> Array:
        if len(self.projects) == 1:
            return self.projects[0].index.column(name, methods)
        homes = np.searchsorted(self._first_methods, methods, "right") - 1
        values = np.empty(len(methods), self.projects[0].index.column(name, methods[:0]).dtype)
        for home, project in enumerate(self.projects):
            values[homes == home] = project.index.column(name, methods[homes == home] - self._first_methods[home])
        return values

    def method(self, number: int) -> Method:
        home = bisect_right(self._first_methods, number) - 1
        return self.projects[home].index.method(number - self._first_methods[home])

    def methods_in(self, file: int) -> list[Method]:
        methods = map(self.method, range(self.first_methods[file], self.first_methods[file + 1]))
        return [method for method in methods if method.kind != "initializer"]

    def place_of(self, file: int) -> tuple[str | None, str]:
        """The label of the file's project, and its path there."""
        home = bisect_right(self._first_files, file) - 1
        return self.projects[home].label, self.projects[home].index.listing.path(file - self._first_files[home])

    def skipped(self) -> list[Skipped]:
        return [
            skipped._replace(path=shown_path(project.label, skipped.path))
            for project in self.projects
            for skipped in project.index.skipped(np.flatnonzero(project.searched))
        ]


def open_pool(
    own: Sources | None, others: Sequence[Sources], settings_at: Callable[[Snapshot], Settings], without: Path | None
) -> Pool:
    """Each project is read under its own settings. No file is searched twice, and `without` not at all."""
    projects = []
    for sources in _merged([own, *others] if own else others):
        indexed = index_sources(sources, settings_at(sources.files))
        listing, store = indexed.index.listing, indexed.store
        searched = _files_below(listing, sources.paths)
        if without and without.is_relative_to(sources.root):
            itself = listing.find(without.relative_to(sources.root).as_posix())
            searched[[] if itself is None else itself] = False
        label = None if own and sources.root == own.root and sources.repository == own.repository else _label(sources)
        notices = [f"{label} has no other Java file to search"] if label and not searched.any() else []
        projects.append(Project(label, indexed.index, searched, (*notices, *store.notices())))
    return Pool(projects)


def _merged(named: Sequence[Sources]) -> list[Sources]:
    """One for each project, without those that lie in a plain folder that is searched anyway."""
    folders = [sources.root / path for sources in named if not sources.repository for path in sources.paths]
    paths: dict[Sources, tuple[str, ...]] = {}
    for sources in named:
        if not any(_is_walked(sources.root / sources.paths[0], folder) for folder in folders):
            project = replace(sources, paths=())
            paths[project] = paths.get(project, ()) + sources.paths
    return [replace(project, paths=named_paths) for project, named_paths in paths.items()]


def _is_walked(inner: Path, folder: Path) -> bool:
    return folder in inner.parents and not any(part.startswith(".") for part in inner.relative_to(folder).parts)


def _files_below(listing: Listing, paths: Sequence[str]) -> Array:
    below = np.full(len(listing), "." in paths)
    for files in map(listing.under, paths):
        below[files.start : files.stop] = True
    return below


def _label(sources: Sources) -> str:
    here = Path.cwd().resolve()
    return (sources.root.relative_to(here) if sources.root.is_relative_to(here) else sources.root).as_posix()
