"""An index of the Java files as they are on disk, in a git working tree or in plain folders."""

import os
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from clonegate.arrayfile import ArrayFile
from clonegate.config import SETTINGS_FILE, Settings
from clonegate.errors import ClonegateError
from clonegate.git import STAGED, FileChange, Repository, decode_path, encode_path
from clonegate.index.indexer import Indexer
from clonegate.index.listing import Listing
from clonegate.index.memory import MemoryBlobs, content_id
from clonegate.index.stamps import UNSETTLED, java_files
from clonegate.index.store import Store
from clonegate.index.tree import Index
from clonegate.java.source import MAX_FILE_BYTES
from clonegate.scope import is_left_out

MOST_CACHED_FOLDERS = 8
KEPT_AT_LEAST_SECONDS = 7 * 24 * 3600  # or a search of nine pools would evict each before its next use
FOLDER_LISTING = "folder.listing"


@dataclass(frozen=True)
class Sources:
    """The files and folders that a user named, and the project that they belong to."""

    root: Path  # holds the settings; indexed paths start from here
    paths: tuple[str, ...]  # what was named, from `root`; "." is the root itself
    repository: Repository | None

    @classmethod
    def at(cls, named: Sequence[Path]) -> Self:
        for path in named:
            if not path.exists():
                raise ClonegateError(f"there is no file or folder {path}", "Check the path")
        paths = [path.resolve() for path in named]
        try:
            common = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
        except ValueError:
            raise ClonegateError("the paths are on different drives", "Name them one at a time") from None
        repository = _repository_of(common, paths)
        configured = (folder for folder in (common, *common.parents) if (folder / SETTINGS_FILE).is_file())
        root = repository.root if repository else next(configured, common)
        return cls(root, tuple(path.relative_to(root).as_posix() for path in paths), repository)

    def holds(self, path: str) -> bool:
        """Whether an indexed path is among those named."""
        return any(named in (".", path) or path.startswith(f"{named}/") for named in self.paths)


@dataclass(frozen=True)
class Indexed:
    index: Index
    store: Store


def index_sources(sources: Sources, settings: Settings) -> Indexed:
    """A repository is indexed whole, with its uncommitted work; of plain folders, only what was named."""
    if sources.repository:
        cache = Indexer(sources.repository, settings)
        return Indexed(index_working_tree(cache), cache.store)
    store = Store(_user_cache(sources.root), MemoryBlobs({}), settings.encoding)
    found = (file for named in sources.paths for file in java_files(sources.root, named))
    stamps = {path: stamp for path, stamp in found if not is_left_out(path, settings)}
    listing = _list_folder(sources.root, stamps, store)
    store.compact(listing.keys)
    return Indexed(Index(store, listing), store)


def index_working_tree(cache: Indexer) -> Index:
    """The staged files, with unstaged edits and with new files that git does not ignore."""
    repository = cache.repository
    parent = repository.find_commit("HEAD") or repository.empty_tree()
    changes = {change.path: change for change in repository.changes(parent, STAGED)}
    listed = repository.run("ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", "*.java")
    unstaged = [decode_path(path) for path in listed.split(b"\0")[:-1]]
    blobs, contents = _read(repository.root, [path for path in unstaged if not is_left_out(path, cache.settings)])
    changes |= {path: FileChange(path, None, blobs.get(path)) for path in unstaged}
    cache.store.source = MemoryBlobs(contents)
    cache.store.ensure_blobs(list(contents))
    cache.store.source = repository
    return cache.index_after(parent, STAGED, list(changes.values()))


def _repository_of(folder: Path, paths: Sequence[Path]) -> Repository | None:
    """Git knows nothing of what it ignores, so an ignored path is a plain folder too."""
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None
    repository = Repository.discover(folder)
    request = b"".join(os.fsencode(path) + b"\0" for path in paths if path != repository.root)
    return None if repository.attempt("check-ignore", "-z", "--stdin", stdin=request) else repository


def _list_folder(root: Path, stamps: Mapping[str, int], store: Store) -> Listing:
    """Reads and parses only the files whose stamps the last listing does not hold."""
    known, known_stamps = Listing.of({}), np.zeros(0, np.int64)
    if stored := store.read(FOLDER_LISTING):
        known, known_stamps = Listing.from_arrays(stored.arrays), stored.arrays["stamps"]
    trusted = np.flatnonzero((known_stamps != UNSETTLED) & (store.locate(known.keys)[1] >= 0))
    files = dict(zip(known_stamps[trusted].tolist(), trusted.tolist(), strict=True))
    changed = [path for path, stamp in stamps.items() if stamp not in files]
    if not changed and len(stamps) == len(known):
        return known
    blobs, contents = _read(root, changed)
    store.source = MemoryBlobs(contents)
    store.ensure_blobs(list(contents))
    blobs |= {path: known.blob(files[stamp]) for path, stamp in stamps.items() if stamp in files}
    listing = Listing.of(blobs)
    in_order = np.array([stamps[path] for path in sorted(blobs, key=encode_path)], np.int64)
    store.write(FOLDER_LISTING, ArrayFile({}, {**listing.to_arrays(), "stamps": in_order}))
    return listing


def _read(root: Path, paths: Sequence[str]) -> tuple[dict[str, str], dict[str, bytes]]:
    """Ids by path and contents by id, of the regular files among these."""
    blobs, contents = {}, {}
    for path in paths:
        file = root / path
        if file.is_file() and not file.is_symlink():
            with file.open("rb") as opened:
                content = opened.read(min(file.stat().st_size, MAX_FILE_BYTES) + 1)
            blobs[path] = content_id(content)
            contents[blobs[path]] = content
    return blobs, contents


def _user_cache(root: Path) -> Path:
    """Outside the folder, which may be read-only or somebody else's. The caches used longest ago make room."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    folder = Path(home, "clonegate", "folders", content_id(os.fsencode(root))[:16])
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        for old in sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-MOST_CACHED_FOLDERS]:
            if time.time() - old.stat().st_mtime > KEPT_AT_LEAST_SECONDS:
                shutil.rmtree(old)
    return folder
