"""The Java files of one tree in path order, as arrays that a small change can patch without touching every path."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Self

import numpy as np

from clonegate.git import decode_path, encode_path
from clonegate.index.segment import blob_keys
from clonegate.ragged import Array, Ragged
from clonegate.scope import is_test


class Listing:
    def __init__(
        self, keys: Array, in_tests: Array, entry_numbers: Array, stored: Ragged, added: tuple[bytes, ...] = ()
    ) -> None:
        self.keys = keys  # of each file's blob
        self.in_tests = in_tests
        self.entry_numbers = entry_numbers  # each file's entry in `stored`, or, counting on from there, in `added`
        self.stored = stored  # entries: blob id, a space, path
        self.added = added

    @classmethod
    def of(cls, files: Mapping[str, str]) -> Self:
        """From blob ids by path."""
        paths = sorted(files, key=encode_path)
        return cls(
            blob_keys([files[path] for path in paths]),
            np.array([is_test(path) for path in paths], bool),
            np.arange(len(paths)),
            Ragged.of_bytes([encode_path(f"{files[path]} {path}") for path in paths]),
        )

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        entries = Ragged(arrays["offsets"], arrays["entries"])
        return cls(arrays["keys"], arrays["in_tests"], np.arange(entries.size), entries)

    def to_arrays(self) -> dict[str, Array]:
        assert not self.added, "only an unpatched listing is stored"
        offsets, entries = self.stored
        return {"keys": self.keys, "in_tests": self.in_tests, "offsets": offsets, "entries": entries}

    def __len__(self) -> int:
        return len(self.keys)

    def path(self, file: int) -> str:
        return decode_path(self._raw_path(file))

    def blob(self, file: int) -> str:
        return self._entry(file).partition(b" ")[0].decode()

    def find(self, path: str) -> int | None:
        position = self._position(path)
        return position if self._holds_at(position, path) else None

    def under(self, folder: str) -> range:
        # Of all characters, "0" is the next after "/".
        return range(self._position(f"{folder}/"), self._position(f"{folder}0")) if folder else range(len(self))

    def patched(self, changes: Mapping[str, str | None]) -> "Listing":
        """With these blobs at these paths, and without the paths given None."""
        places = {path: self._position(path) for path in changes}
        replaced = [file for path, file in places.items() if self._holds_at(file, path)]
        fresh = Listing.of({path: blob for path, blob in changes.items() if blob})
        positions = np.array([places[fresh.path(file)] for file in range(len(fresh))], np.int64)
        positions -= np.searchsorted(sorted(replaced), positions)

        def spliced(old: Array, new: Array) -> Array:
            return np.insert(np.delete(old, replaced), positions, new)

        return Listing(
            spliced(self.keys, fresh.keys),
            spliced(self.in_tests, fresh.in_tests),
            spliced(self.entry_numbers, fresh.entry_numbers + self.stored.size + len(self.added)),
            self.stored,
            (*self.added, *map(fresh._entry, range(len(fresh)))),
        )

    def _position(self, path: str) -> int:
        return bisect_left(range(len(self)), encode_path(path), key=self._raw_path)

    def _holds_at(self, position: int, path: str) -> bool:
        return position < len(self) and self.path(position) == path

    def _raw_path(self, file: int) -> bytes:
        return self._entry(file).partition(b" ")[2]

    def _entry(self, file: int) -> bytes:
        number: int = self.entry_numbers.item(file)
        offsets, entries = self.stored
        if number < len(offsets) - 1:
            return entries[offsets.item(number) : offsets.item(number + 1)].tobytes()
        return self.added[number - self.stored.size]
