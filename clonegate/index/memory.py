"""An index of files that are not in git."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

from clonegate.index.listing import Listing
from clonegate.index.store import Store
from clonegate.index.tree import Index


class MemoryBlobs:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self.contents = contents

    def blob_sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        return {blob: len(self.contents[blob]) for blob in blobs}

    def read_blobs(self, blobs: Sequence[str]) -> list[bytes]:
        return [self.contents[blob] for blob in blobs]


def content_id(content: bytes) -> str:
    return blake2b(content, digest_size=20).hexdigest()


def index_files(files: Mapping[str, bytes], cache: Path, encoding: str = "utf-8") -> Index:
    """Of these contents by path. Parsed files are kept in the `cache` folder."""
    blobs = {path: content_id(content) for path, content in files.items()}
    source = MemoryBlobs({blob: files[path] for path, blob in blobs.items()})
    return Index(Store(cache, source, encoding), Listing.of(blobs))
