"""Any snapshot under text that is held in memory: an editor's buffers, a draft, or a patch on trial."""

from collections.abc import Iterable, Mapping

from clonegate.git import FileChange
from clonegate.snapshot.base import Snapshot, directly_in, patched
from clonegate.snapshot.blobs import Blobs, blob_id
from clonegate.snapshot.stored import Stored


class Overlaid(Snapshot):
    """`texts` holds contents by path, and None for a file that is gone. None of it reaches a cache file."""

    def __init__(self, under: Snapshot, texts: Mapping[str, bytes | None]) -> None:
        self.under, self.texts = under, dict(texts)
        self.root, self.revision = under.root, under.revision
        self._held: dict[str, bytes] = {}
        self._files: Mapping[str, str] | None = None

    def files(self) -> Mapping[str, str]:
        if self._files is None:
            below = self.under.files()
            self._files = patched(below, self._changes({}, next(iter(below.values()), "")))
        return self._files

    def paths_in(self, folder: str) -> list[str]:
        paths = [*self.under.paths_in(folder), *self.texts]
        return directly_in(folder, (path for path in paths if self.texts.get(path, b"") is not None))

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        wanted = list(paths)
        contents = self.under.read_all(path for path in wanted if path not in self.texts)
        return contents | {path: text for path in wanted if (text := self.texts.get(path)) is not None}

    def stored_blob(self, path: str) -> str | None:
        return None if path in self.texts else self.under.stored_blob(path)

    def changes_from(self, parent: str) -> list[FileChange]:
        changes = {change.path: change for change in self.under.changes_from(parent)}
        old: dict[str, str | None] = {path: change.old for path, change in changes.items()}
        if repository := self.under.blobs.repository:
            old |= Stored(repository, parent).blobs_at([path for path in self.texts if path not in changes])
        changes |= {change.path: change for change in self._changes(old, parent)}
        return [change for _, change in sorted(changes.items()) if change.old != change.new]

    @property
    def blobs(self) -> Blobs:
        below = self.under.blobs
        return Blobs(below.repository, {**below.held, **self._held}, below.unsaved.union(self._held))

    def _changes(self, old: Mapping[str, str | None], like: str) -> list[FileChange]:
        changes = []
        for path, text in self.texts.items():
            blob = None if text is None else blob_id(text, like)
            changes.append(FileChange(path, old.get(path), blob))
            if blob and text is not None and blob != old.get(path):
                self._held[blob] = text
        return changes
