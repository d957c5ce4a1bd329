"""The snapshots on disk: git's working tree, and a plain folder."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.git import STAGED, FileChange, Repository
from clonegate.java.source import MAX_FILE_BYTES
from clonegate.snapshot.base import Snapshot, directly_in, patched
from clonegate.snapshot.blobs import Blobs, blob_id

# Sources, build files and the gate's own. Other untracked files can be large and many, and never bear on a verdict.
SUFFIXES = (".java", ".kt", ".xml", ".gradle", ".kts", ".properties", ".toml", ".txt", ".gitattributes")


def read_source(file: Path) -> bytes | None:
    """None unless it is a regular file. Of one that is too large, only enough to tell."""
    if not file.is_file() or file.is_symlink():
        return None
    with file.open("rb") as opened:
        return opened.read(min(file.stat().st_size, MAX_FILE_BYTES) + 1)


def files_below(
    root: Path, named: str, suffixes: tuple[str, ...], tolerated: tuple[type[OSError], ...] = ()
) -> Iterator[tuple[str, os.stat_result]]:
    """Paths from `root`, at or below `named`, without hidden folders and symbolic links. No file is opened."""
    if not (root / named).is_dir():
        if named.endswith(suffixes) and stat.S_ISREG((status := (root / named).lstat()).st_mode):
            yield named, status
        return
    # Strings, since a Path for each of 100,000 files would cost more than asking the system about them.
    pending = ["" if named == "." else f"{named}/"]
    while pending:
        folder = pending.pop()
        with suppress(*tolerated), os.scandir(os.path.join(root, folder)) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    pending.append(f"{folder}{entry.name}/")
                elif entry.name.endswith(suffixes) and entry.is_file(follow_symlinks=False):
                    yield folder + entry.name, entry.stat(follow_symlinks=False)


class Folder(Snapshot):
    revision = STAGED

    def __init__(self, root: Path) -> None:
        self.root = root
        self._files: Mapping[str, str] | None = None

    def files(self) -> Mapping[str, str]:
        if self._files is None:
            self._files = self._list()
        return self._files

    def paths_in(self, folder: str) -> list[str]:
        return sorted(f"{folder}/{file.name}" for file in (self.root / folder).glob("*"))

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        contents = {}
        for path in paths:
            with suppress(FileNotFoundError, NotADirectoryError):
                contents[path] = (self.root / path).read_bytes()
        return contents

    def changes_from(self, parent: str) -> list[FileChange]:
        raise ClonegateError(f"{self.root} has no history", "Run clonegate inside a git working tree")

    @property
    def blobs(self) -> Blobs:
        return Blobs(None, {})

    def _list(self) -> dict[str, str]:
        """No file is opened: in place of its content, an id stands for its place, size and times."""
        return {
            path: blob_id(
                ascii((str(self.root), path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode()
            )
            for path, status in sorted(files_below(self.root, ".", SUFFIXES, tolerated=(OSError,)))
        }


class WorkingTree(Folder):
    """With unstaged edits, with new files that git does not ignore, and with what a sparse checkout leaves out."""

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository.root)
        self.repository = repository
        self._held: dict[str, bytes] = {}
        self._changes: dict[str, list[FileChange]] = {}

    def paths_in(self, folder: str) -> list[str]:
        return directly_in(folder, [*super().paths_in(folder), *self.repository.files_not_checked_out()])

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        wanted = list(paths)
        contents = super().read_all(wanted)
        hidden = self.repository.files_not_checked_out() if len(contents) < len(wanted) else {}
        return self.blobs.read_present({path: hidden[path] for path in wanted if path in hidden}) | contents

    def stored_blob(self, path: str) -> str | None:
        return self.repository.files_not_checked_out().get(path)

    def changes_from(self, parent: str) -> list[FileChange]:
        if parent not in self._changes:
            suspects = {change.path: change for change in self.repository.changes_on_disk(parent)}
            untracked = self.repository.untracked_files(SUFFIXES)
            suspects |= {path: FileChange(path, None, None) for path in untracked if path not in suspects}
            changes = (self._as_on_disk(suspects[path], parent) for path in sorted(suspects))
            self._changes[parent] = [change for change in changes if change.old != change.new]
        return self._changes[parent]

    @property
    def blobs(self) -> Blobs:
        return Blobs(self.repository, self._held)

    def _list(self) -> dict[str, str]:
        parent = self.repository.head_or_empty_tree()
        return patched(self.repository.files(parent), self.changes_from(parent))

    def _as_on_disk(self, change: FileChange, parent: str) -> FileChange:
        if change.new and change.new.strip("0"):  # git gives zeros unless the file is as it was staged
            return change
        if (content := read_source(self.root / change.path)) is None:
            return change._replace(new=None)
        if (blob := blob_id(content, parent)) != change.old:
            self._held[blob] = content
        return change._replace(new=blob)
