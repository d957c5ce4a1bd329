"""A repository's index: the listing of a recent commit, patched with what has changed since."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from clonegate.arrayfile import ArrayFile
from clonegate.config import Settings
from clonegate.errors import ClonegateError
from clonegate.git import STAGED, FileChange, Repository
from clonegate.index.listing import Listing
from clonegate.index.segment import blob_keys
from clonegate.index.store import Store
from clonegate.index.tree import Index
from clonegate.java.source import FileState
from clonegate.java.words import digest_of
from clonegate.records.methods import Method
from clonegate.scope import (
    GENERATED_ATTRIBUTE,
    idle_patterns,
    is_attributes,
    is_java,
    is_left_out,
    match_counts,
    patterns_of,
)
from clonegate.snapshot.base import Snapshot, patched
from clonegate.snapshot.blobs import Blobs

MOST_PATCHED_FILES = 150  # beyond this, listing the tree again is cheaper than patching on every check
MOST_LISTINGS = 16


class _Base(NamedTuple):
    commit: str
    listing: Listing
    marks_generated: bool  # some .gitattributes mentions the attribute, so git must be asked about new paths
    match_counts: dict[str, int]  # of the patterns in the settings


class Indexer:
    """Makes the index of any snapshot. It holds the open segments and the last listing, so keep it."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository = repository
        self.settings = settings
        self.store = Store(repository.cache_folder, settings.encoding)
        # One listing for each worktree, since they sit on different branches.
        identity = [ascii(repository.git_dir.name), ascii(patterns_of(settings)), str(settings.tests == "skip")]
        self._listing_name = f"{digest_of(identity):016x}.listing"
        self._base = self._stored_base()
        self._changes = lru_cache(maxsize=1)(repository.changes)

    def index(self, files: Snapshot) -> Index:
        parent = self.repository.head_or_empty_tree() if files.revision == STAGED else files.revision
        return self.index_after(parent, files, files.changes_from(parent))

    def index_after(self, parent: str, head: Snapshot, changes: Sequence[FileChange]) -> Index:
        """Of `head`, which is `parent` with these changes. The blobs that they replace are parsed too."""
        listing = self._listing(parent, head.revision, changes)
        replaced = [change.old for change in changes if change.old and is_java(change.path)]
        keys = np.concatenate([listing.keys, blob_keys(replaced)])
        self.store.drafts.clear()
        self.store.ensure(
            head.blobs, keys, lambda at: listing.blob(at) if at < len(listing) else replaced[at - len(listing)]
        )
        self.store.compact(keys)
        return Index(self.store, listing)

    def idle_patterns(self, parent: str, changes: Sequence[FileChange]) -> list[str]:
        """Notices on the patterns that match nothing once these changes are made. No tree is listed for them."""
        if not patterns_of(self.settings):
            return []
        base, drift = self._base_near(parent)
        counts = Counter(base.match_counts)
        counts.update(match_counts((change.path for change in (*drift, *changes) if not change.old), self.settings))
        counts.subtract(match_counts((change.path for change in (*drift, *changes) if not change.new), self.settings))
        return idle_patterns(counts, self.settings)

    def methods(self, blobs: Blobs, files: Sequence[tuple[str, str]]) -> list[Method]:
        return self.index_of(blobs, files).methods()

    def index_of(self, blobs: Blobs, files: Sequence[tuple[str, str]]) -> Index:
        """Of these (path, blob) pairs, whether or not the settings leave them out."""
        listing = Listing.of(dict(files))
        self.store.ensure(blobs, listing.keys, listing.blob)
        index = Index(self.store, listing)
        if absent := np.flatnonzero(index.states == FileState.ABSENT).tolist():
            raise absent_file_error(index.listing.path(absent[0]))
        return index

    def _listing(self, parent: str, head: str, changes: Sequence[FileChange]) -> Listing:
        base, drift = self._base_near(parent)
        if _touch_attributes(changes):
            return self._list(patched(self.repository.files(parent), changes), head).listing
        blobs = {change.path: change.new for change in (*drift, *changes) if is_java(change.path)}
        wanted = self._in_scope([path for path, blob in blobs.items() if blob], head, base.marks_generated)
        return base.listing.patched({path: blob if path in wanted else None for path, blob in blobs.items()})

    def drift_to(self, commit: str) -> list[FileChange]:
        """What has changed since the listed commit, if there is one."""
        return self._changes(self._base.commit, commit) if self._base and self._base.commit != commit else []

    def _base_near(self, commit: str) -> tuple[_Base, list[FileChange]]:
        if self._base:
            with suppress(ClonegateError):  # git may have pruned the listed commit
                drift = self.drift_to(commit)
                if len(drift) <= MOST_PATCHED_FILES and not _touch_attributes(drift):
                    return self._base, drift
        self._base = self._list(self.repository.files(commit), commit)
        facts: dict[str, Any] = {"commit": commit, "marks_generated": self._base.marks_generated}
        facts["match_counts"] = self._base.match_counts
        self.store.write(self._listing_name, ArrayFile(facts, self._base.listing.to_arrays()))
        with suppress(OSError):
            listings = sorted(self.store.folder.glob("*.listing"), key=lambda path: path.stat().st_ctime)
            for path in listings[:-MOST_LISTINGS]:
                self.store.remove(path.name)
        return self._base, []

    def _stored_base(self) -> _Base | None:
        if content := self.store.read(self._listing_name):
            return _Base(listing=Listing.from_arrays(content.arrays), **content.facts)
        return None

    def _list(self, files: dict[str, str], commit: str) -> _Base:
        attributes = {path: blob for path, blob in files.items() if is_attributes(path)}
        contents = Blobs(self.repository, {}).read_present(attributes).values()
        marks_generated = any(GENERATED_ATTRIBUTE.encode() in content for content in contents)
        paths = self._in_scope(filter(is_java, files), commit, marks_generated)
        listing = Listing.of({path: files[path] for path in paths})
        return _Base(commit, listing, marks_generated, match_counts(files, self.settings))

    def _in_scope(self, paths: Iterable[str], commit: str, marks_generated: bool) -> set[str]:
        wanted = {path for path in paths if not is_left_out(path, self.settings)}
        if marks_generated and wanted:
            wanted -= self.repository.with_attribute(GENERATED_ATTRIBUTE, wanted, commit)
        return wanted


def absent_file_error(path: str) -> ClonegateError:
    return ClonegateError(
        f"a version of {path} is not downloaded in this partial clone",
        "Run `git diff` over the same change, which downloads it, and check again",
    )


def _touch_attributes(changes: Iterable[FileChange]) -> bool:
    return any(is_attributes(change.path) for change in changes)
