"""The methods that files held before a change, even where nothing could be compared with them then."""

from collections.abc import Sequence

from clonegate.git import FileChange
from clonegate.index.indexer import Indexer
from clonegate.index.tree import Index
from clonegate.java.methods import every_method
from clonegate.java.source import MAX_FILE_BYTES, FileState
from clonegate.records.methods import Method
from clonegate.snapshot.blobs import Blobs

MOST_BYTES = 4 * MAX_FILE_BYTES


def versions_of(files: Sequence[FileChange], indexer: Indexer, blobs: Blobs) -> tuple[list[Method], list[Method]]:
    """Before and after. Code is not new because it was re-saved, repaired, or is no longer marked as generated."""
    old = indexer.index_of(blobs, [(file.path, file.old) for file in files if file.old])
    new = indexer.index_of(blobs, [(file.path, file.new) for file in files if file.new])
    before = []
    for file in sorted(files):
        if (number := old.listing.find(file.path)) is not None:
            is_whole = old.states[number] == FileState.PARSED and not old.generated_counts[number]
            revealed = [] if is_whole else _revealed(file, new, blobs, indexer.settings.encoding)
            known = old.methods_in(number)
            before += revealed if len(revealed) > len(known) else known
    return before, new.methods()


def _revealed(file: FileChange, new: Index, blobs: Blobs, encoding: str) -> list[Method]:
    """All the old methods but those that are still left out: they would look deleted, and so excuse a copy."""

    def methods_in(blob: str | None) -> list[Method]:
        is_readable = blob and blobs.sizes([blob]).get(blob, MOST_BYTES + 1) <= MOST_BYTES
        return every_method(file.path, blobs.read([blob])[0], encoding) if blob and is_readable else []

    number = new.listing.find(file.path)
    if number is None:
        return methods_in(file.old)
    if not FileState(new.states[number]).is_read:
        return []
    hidden = {method.signature for method in methods_in(file.new)} if new.generated_counts[number] else set()
    hidden -= {method.signature for method in new.methods_in(number)}
    return [method for method in methods_in(file.old) if method.signature not in hidden]
