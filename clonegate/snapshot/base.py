"""One state of a project's files. Sources, settings and decisions are all read through it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.git import FileChange
from clonegate.snapshot.blobs import Blobs


class Snapshot(ABC):
    """It remembers what it has listed, so take a new one to see later edits. Paths start from `root`."""

    root: Path
    revision: str  # the commit, or STAGED for the states that git has not committed

    @abstractmethod
    def files(self) -> Mapping[str, str]:
        """Blob ids by path. This lists the whole tree, which a check without findings never asks for."""

    @abstractmethod
    def paths_in(self, folder: str) -> list[str]:
        """Of the files directly in the folder, sorted."""

    @abstractmethod
    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        """Paths with no file, and files that a partial clone lacks, are left out."""

    @abstractmethod
    def changes_from(self, parent: str) -> list[FileChange]:
        """The files that differ from a commit's."""

    @property
    @abstractmethod
    def blobs(self) -> Blobs:
        """Holds every blob that `changes_from` has named so far."""

    def read(self, path: str) -> bytes | None:
        return self.read_all([path]).get(path)

    def read_ahead(self, blobs: Sequence[str]) -> None:  # noqa: B027
        """A hint that these will soon be read. It changes no answer."""

    def read_or_fail(self, path: str) -> bytes | None:
        """For a file whose absence has a meaning, such as the settings: None only if there really is none."""
        content = self.read(path)
        if content is None and (blob := self.stored_blob(path)):
            raise ClonegateError(
                f"{path} is not downloaded in this partial clone", f"Run `git cat-file -s {blob}`, which downloads it"
            )
        return content

    def stored_blob(self, path: str) -> str | None:
        """The file's id, if it is read from git and not from the disk."""
        return None


def patched(files: Mapping[str, str], changes: Iterable[FileChange]) -> dict[str, str]:
    latest = {**files, **{change.path: change.new for change in changes}}
    return {path: blob for path, blob in latest.items() if blob}


def directly_in(folder: str, paths: Iterable[str]) -> list[str]:
    return sorted({path for path in paths if path.rpartition("/")[0] == folder})
