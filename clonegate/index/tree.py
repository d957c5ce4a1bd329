"""One tree's methods, numbered in order of path and line, over whichever segments hold their blobs."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from posixpath import commonpath

import numpy as np

from clonegate.index.labels import WORD_BITS
from clonegate.index.listing import Listing
from clonegate.index.segment import Rows, Segment
from clonegate.index.store import Store
from clonegate.index.tally import Tally
from clonegate.java.source import FileState
from clonegate.ragged import Array, Ragged, grouped, joined, locate, offsets_of
from clonegate.records.methods import Method, Skipped
from clonegate.records.verdict import LeftOut


class Index:
    """Every answer depends on the listing alone, never on how the cache happens to be laid out."""

    def __init__(self, store: Store, listing: Listing) -> None:
        self.listing = listing
        self._segments, self._homes, self._slots = store.locate(listing.keys)
        self._files_by_slot: dict[int, Ragged] = {}  # one blob can stand at several paths, or at none
        self._declared: dict[str, dict[str, list[str]]] = {}  # supertypes by the name of a type, and by its path
        self.states = np.full(len(listing), FileState.ABSENT, np.uint8)
        self.generated_counts = np.zeros(len(listing), np.int32)  # of the methods left out of files that are parsed
        method_counts, first_rows = np.zeros((2, len(listing)), np.int64)
        for home, segment in enumerate(self._segments):
            files = np.flatnonzero(self._homes == home)
            if len(files):
                slots = self._slots[files]
                self._files_by_slot[home] = grouped(slots, files, segment.blob_count)
                self.states[files] = segment.arrays["states"][slots]
                self.generated_counts[files] = segment.arrays["generated_counts"][slots]
                method_counts[files] = segment.arrays["row_counts"][slots]
                first_rows[files] = segment.arrays["first_rows"][slots]
        self.first_methods = offsets_of(method_counts)  # of each file, and the total at the end
        self._row_shifts = first_rows - self.first_methods[:-1]  # by file: from a method's number to its row

    def __len__(self) -> int:
        return int(self.first_methods[-1])

    @cached_property
    def _files(self) -> Array:
        return np.repeat(np.arange(len(self.listing), dtype=np.int32), np.diff(self.first_methods))

    def files_of(self, methods: Array) -> Array:
        return self._files.take(methods)

    def in_tests(self, methods: Array) -> Array:
        return self.listing.in_tests.take(self.files_of(methods))

    def are_comparable(self, methods: Array, min_tokens: int) -> Array:
        """Marks those that are compared as wholes."""
        return np.asarray(
            (self.column("token_counts", methods) >= min_tokens) & ~self.column("is_initializer", methods)
        )

    def numbers_under(self, folder: str) -> range:
        files = self.listing.under(folder)
        return range(self.first_methods[files.start], self.first_methods[files.stop])

    def numbers_in(self, path: str) -> range:
        file = self.listing.find(path)
        return range(0) if file is None else range(self.first_methods[file], self.first_methods[file + 1])

    def method(self, number: int) -> Method:
        file = int(self._files[number])
        segment = self._segments[int(self._homes[file])]
        return segment.method(number + int(self._row_shifts[file]), self.listing.path(file))

    def methods_in(self, file: int) -> list[Method]:
        if self.first_methods[file] == self.first_methods[file + 1]:
            return []
        segment, path, slot = self._segments[int(self._homes[file])], self.listing.path(file), self._slots[file]
        return [segment.method(row, path) for row in range(*segment.arrays["first_rows"][slot : slot + 2])]

    def methods(self) -> list[Method]:
        return [method for file in range(len(self.listing)) for method in self.methods_in(file)]

    def ancestors_of(self, method: Method) -> list[str]:
        """The names of all the supertypes of its class. Of several types with one name, the nearest is meant."""
        names = method.supertypes.split()
        for name in names:
            if nearest := self.file_declaring(name, method.path):
                names += [above for above in self._declarations_of(name)[nearest] if above not in names]
        return names

    def file_declaring(self, name: str, near: str) -> str | None:
        """The nearest file whose first type has this name."""
        return max(self._declarations_of(name), key=lambda path: (len(commonpath([path, near])), path), default=None)

    def _declarations_of(self, name: str) -> dict[str, list[str]]:
        if name not in self._declared:
            self._declared[name] = {
                self.listing.path(file): supertypes
                for home, files_by_slot in self._files_by_slot.items()
                for slot, supertypes in self._segments[home].supertypes_of(name).items()
                for file in files_by_slot.at(slot).tolist()
            }
        return self._declared[name]

    def left_out(self, files: Sequence[int] | None = None) -> list[LeftOut]:
        """What was not read of those of the files (all, by default) that are not skipped whole."""
        count = int((self.generated_counts if files is None else self.generated_counts[list(files)]).sum())
        return [LeftOut("generated method", count)] if count else []

    def skipped(self, files: Array | None = None) -> list[Skipped]:
        """Those of the files (all, by default) that were not parsed whole, with the cause."""
        files = np.arange(len(self.listing)) if files is None else files
        troubled = files[self.states[files] != FileState.PARSED].tolist()
        return [Skipped(self.listing.path(file), FileState(self.states[file]).reason) for file in troubled]

    def column(self, name: str, methods: Array) -> Array:
        """One of `segment.ROW_COLUMNS`, for these methods."""
        sample = (self._segments[0] if self._segments else Rows.of([], [])).arrays[name]
        values = np.empty((len(methods), *sample.shape[1:]), sample.dtype)
        for segment, positions, rows in self._rows(methods):
            if len(rows) == len(methods):
                return np.asarray(segment.arrays[name].take(rows, axis=0))
            values[positions] = segment.arrays[name].take(rows, axis=0)
        return values

    def terms(self, methods: Array) -> Ragged:
        return self._lists("terms", methods)

    def tokens(self, methods: Array) -> Ragged:
        """As `TokenBatch.codes`."""
        return self._lists("tokens", methods)

    def labels(self, methods: Array) -> Ragged:
        return self._lists("labels", methods)

    def _lists(self, name: str, methods: Array) -> Ragged:
        parts = [(at, Rows(segment.arrays).lists(name).take(rows)) for segment, at, rows in self._rows(methods)]
        if len(parts) <= 1:
            return parts[0][1] if parts else Rows.of([], []).lists(name)
        order = np.argsort(np.concatenate([positions for positions, _ in parts]))
        return joined([lists for _, lists in parts]).take(order)

    def counts(self, terms: Array) -> Array:
        """How many methods hold each term, exactly. `terms` must be distinct and ascend."""
        return self._tally.counts(terms)

    @cached_property
    def _tally(self) -> Tally:
        return Tally({self._segments[home]: files.lengths() for home, files in self._files_by_slot.items()})

    def postings(self, terms: Array) -> Ragged:
        """The methods that hold each term, ascending."""
        owners, methods = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for home in self._files_by_slot:
            segment = self._segments[home]
            entries = locate(segment.arrays["vocabulary"], terms)
            known = np.flatnonzero(entries >= 0)
            rows = segment.postings.take(entries[known])
            held = self._methods_at(home, rows.values)
            owners.append(np.repeat(known[rows.owners()], held.lengths()))
            methods.append(held.values)
        return grouped(np.concatenate(owners), np.concatenate(methods), len(terms))

    def labelled(self, words: Array) -> tuple[Array, Array]:
        """Each label that is one of these ascending words, and its method. Labels have no postings, so all are read."""
        labels, methods = [np.zeros(0, np.uint32)], [np.zeros(0, np.int64)]
        for home in self._files_by_slot:
            offsets, values = self._segments[home].labels
            positions = _maybe_among(words, values)
            positions = positions[locate(words, values[positions] & WORD_BITS) >= 0]
            held = self._methods_at(home, np.searchsorted(offsets, positions, "right") - 1)
            labels.append(np.repeat(values[positions], held.lengths()))
            methods.append(held.values)
        return np.concatenate(labels), np.concatenate(methods)

    def _methods_at(self, home: int, rows: Array) -> Ragged:
        """For each row of a segment, one method for each path at which its blob stands."""
        arrays = self._segments[home].arrays
        slots = arrays["slots"][rows]
        files = self._files_by_slot[home].take(slots)
        within_file = np.repeat(rows - arrays["first_rows"][slots], files.lengths())
        return Ragged(files.offsets, self.first_methods[files.values] + within_file)

    def _rows(self, methods: Array) -> Iterator[tuple[Segment, Array, Array]]:
        """For each segment, which of the methods it holds, and in which rows."""
        files = self.files_of(methods)
        homes, rows = self._homes.take(files), methods + self._row_shifts.take(files)
        for home in self._files_by_slot:
            positions = np.flatnonzero(homes == home)
            if len(positions):
                yield self._segments[home], positions, rows if len(positions) == len(rows) else rows.take(positions)


def _maybe_among(wanted: Array, held: Array) -> Array:
    """Positions in `held`. Most values are not wanted, and a table of low bits drops them faster than a search."""
    asked = np.zeros(1 << 16, bool)
    asked[wanted.astype(np.uint16)] = True
    return np.flatnonzero(asked[held.astype(np.uint16)])
