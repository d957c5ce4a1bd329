"""The snapshots that git holds: a commit, and the staged files."""

from collections.abc import Iterable, Mapping, Sequence

from clonegate.git import STAGED, FileChange, Repository
from clonegate.snapshot.base import Snapshot, directly_in
from clonegate.snapshot.blob_reader import BlobReader
from clonegate.snapshot.blobs import Blobs

MOST_NAMED_PATHS = 50  # more may not fit on a command line, and listing everything is then as quick
MOST_BLOBS_AHEAD, MOST_BYTES_AHEAD = 200, 1 << 20


class Stored(Snapshot):
    def __init__(self, repository: Repository, revision: str = STAGED) -> None:
        self.repository, self.root, self.revision = repository, repository.root, revision
        self._files: Mapping[str, str] | None = None
        self._held: dict[str, bytes] = {}
        self._asked_ahead: Sequence[str] = ()
        self._reader: BlobReader | None = None

    def files(self) -> Mapping[str, str]:
        if self._files is None:
            self._files = self.repository.files(self.revision)
        return self._files

    def paths_in(self, folder: str) -> list[str]:
        return directly_in(folder, self.repository.files(self.revision, [f"{folder}/"]))

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        return self.blobs.read_present(self.blobs_at(list(paths)))

    def read(self, path: str) -> bytes | None:
        """Once the tree is listed, many reads follow, so one git process serves them all."""
        if self._files and (blob := self._files.get(path)):
            self._reader = self._reader if self._reader and self._reader.is_ours else BlobReader(self.root)
            if content := self._held.get(blob) or self._reader.read(blob):
                return content
        return super().read(path)

    def read_ahead(self, blobs: Sequence[str]) -> None:
        if blobs == self._asked_ahead:  # they are held already, or too large
            return
        self._asked_ahead, sizes = blobs, self.blobs.sizes(blobs[:MOST_BLOBS_AHEAD])
        if sum(sizes.values()) <= MOST_BYTES_AHEAD:
            self._held |= zip(sizes, self.blobs.read(list(sizes)), strict=True)

    def stored_blob(self, path: str) -> str | None:
        return self.blobs_at([path]).get(path)

    def blobs_at(self, paths: list[str]) -> dict[str, str]:
        are_few = self._files is None and len(paths) <= MOST_NAMED_PATHS
        files = (self.repository.files(self.revision, paths) if paths else {}) if are_few else self.files()
        return {path: files[path] for path in paths if path in files}

    def changes_from(self, parent: str) -> list[FileChange]:
        return [] if parent == self.revision else self.repository.changes(parent, self.revision)

    @property
    def blobs(self) -> Blobs:
        return Blobs(self.repository, self._held)
