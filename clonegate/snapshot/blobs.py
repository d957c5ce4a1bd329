"""File contents by blob id, whether git holds them or not."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from clonegate.errors import ClonegateError
from clonegate.git import Repository

SHA256_LENGTH = 64


def blob_id(content: bytes, like: str = "") -> str:
    """As git would name it in the repository of the id `like`, so that staging a file does not make it look new."""
    algorithm = hashlib.sha256 if len(like) == SHA256_LENGTH else hashlib.sha1
    return algorithm(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class Blobs(NamedTuple):
    repository: Repository | None
    held: Mapping[str, bytes]  # what git is not asked for: read ahead, read from disk, or never saved
    unsaved: frozenset[str] = frozenset()  # those of `held` that no cache file may keep

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        """Blobs that a partial clone lacks are left out."""
        others = [blob for blob in blobs if blob not in self.held]
        stored = self.repository.blob_sizes(others) if self.repository and others else {}
        return stored | {blob: len(self.held[blob]) for blob in blobs if blob in self.held}

    def read(self, blobs: Sequence[str]) -> list[bytes]:
        others = [blob for blob in blobs if blob not in self.held]
        stored = iter(self.repository.read_blobs(others) if self.repository and others else ())
        return [self.held[blob] if blob in self.held else next(stored) for blob in blobs]

    def read_present(self, files: Mapping[str, str]) -> dict[str, bytes]:
        """Contents by path, from blob ids by path, without those that a partial clone lacks."""
        with suppress(ClonegateError):  # nearly always all are there, and one git process is enough
            return dict(zip(files, self.read(list(files.values())), strict=True))
        sizes = self.sizes(list(files.values()))
        present = {path: blob for path, blob in files.items() if blob in sizes}
        return dict(zip(present, self.read(list(present.values())), strict=True))
