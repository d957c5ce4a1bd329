"""The index of the files and folders that a user named. Plain folders keep theirs in the user's cache."""

import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clonegate.arrayfile import ArrayFile
from clonegate.config import Settings
from clonegate.git import encode_path
from clonegate.index.indexer import Indexer
from clonegate.index.listing import Listing
from clonegate.index.stamps import UNSETTLED, java_files
from clonegate.index.store import Store
from clonegate.index.tree import Index
from clonegate.scope import is_left_out
from clonegate.snapshot.blobs import Blobs, blob_id
from clonegate.snapshot.disk import read_source
from clonegate.snapshot.sources import Sources

MOST_CACHED_FOLDERS = 8
KEPT_AT_LEAST_SECONDS = 7 * 24 * 3600  # or a search of nine pools would evict each before its next use
FOLDER_LISTING = "folder.listing"


@dataclass(frozen=True)
class Indexed:
    index: Index
    store: Store


def index_sources(sources: Sources, settings: Settings) -> Indexed:
    """A repository is indexed whole, with its uncommitted work; of plain folders, only what was named."""
    if sources.repository:
        indexer = Indexer(sources.repository, settings)
        return Indexed(indexer.index(sources.files), indexer.store)
    store = Store(_user_cache(sources.root), settings.encoding)
    found = (file for named in sources.paths for file in java_files(sources.root, named))
    stamps = {path: stamp for path, stamp in found if not is_left_out(path, settings)}
    listing = _list_folder(sources.root, stamps, store)
    store.compact(listing.keys)
    return Indexed(Index(store, listing), store)


def index_contents(contents: Mapping[str, bytes], cache: Path) -> Index:
    """Of UTF-8 files by path that are not on disk. What is parsed is kept in the `cache` folder."""
    store = Store(cache, "utf-8")
    return Index(store, Listing.of(_parsed_into(store, contents)))


def _parsed_into(store: Store, contents: Mapping[str, bytes]) -> dict[str, str]:
    """Blob ids by path."""
    blobs = {path: blob_id(content) for path, content in contents.items()}
    store.ensure_blobs(Blobs(None, {blobs[path]: content for path, content in contents.items()}), list(blobs.values()))
    return blobs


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
    blobs = _parsed_into(
        store, {path: content for path in changed if (content := read_source(root / path)) is not None}
    )
    blobs |= {path: known.blob(files[stamp]) for path, stamp in stamps.items() if stamp in files}
    listing = Listing.of(blobs)
    in_order = np.array([stamps[path] for path in sorted(blobs, key=encode_path)], np.int64)
    store.write(FOLDER_LISTING, ArrayFile({}, {**listing.to_arrays(), "stamps": in_order}))
    return listing


def _user_cache(root: Path) -> Path:
    """Outside the folder, which may be read-only or somebody else's. The caches used longest ago make room."""
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    folder = Path(home, "clonegate", "folders", blob_id(os.fsencode(root))[:16])
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        for old in sorted(folder.parent.iterdir(), key=os.path.getmtime)[:-MOST_CACHED_FOLDERS]:
            if time.time() - old.stat().st_mtime > KEPT_AT_LEAST_SECONDS:
                shutil.rmtree(old)
    return folder
