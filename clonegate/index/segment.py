"""An immutable batch of parsed blobs: their methods as rows, and for each term the rows that hold it."""

import json
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from clonegate.index.labels import labels_of
from clonegate.index.terms import is_fingerprint, sketches_of, terms_in
from clonegate.java.batch import batch_of
from clonegate.java.methods import ParsedFile
from clonegate.ragged import Array, Ragged, joined, locate, offsets_of, ranges, run_starts
from clonegate.records.methods import Lines, Marker, Method

FILE_COLUMNS = ("keys", "states", "row_counts", "generated_counts", "headings")
ROW_COLUMNS = ("token_counts", "is_initializer", "is_marked", "norms", "fingerprint_counts", "sketches")
ROW_LISTS = ("terms", "labels", "records", "tokens")
HEADING_BYTES = 128
BLOB_WEIGHT = 100  # in terms
_FIELD_SEPARATOR = "\x1f"


def blob_keys(blobs: Sequence[str]) -> Array:
    """The first 64 bits of each id: enough to tell apart the blobs of any repository."""
    return np.frombuffer(bytes.fromhex("".join(blob[:16] for blob in blobs)), ">u8").astype(np.uint64)


class Rows(NamedTuple):
    """Parsed blobs that cannot be searched yet. A blob's position is its slot; its rows are consecutive."""

    arrays: dict[str, Array]

    @classmethod
    def of(cls, blobs: Sequence[str], files: Sequence[ParsedFile]) -> Self:
        methods = [method for file in files for method in file.methods]
        analyses = [analysis for file in files for analysis in file.analyses]
        batch = batch_of(analyses)
        terms = terms_in(batch, analyses, [method.parameters for method in methods])
        records = Ragged.of_bytes([_encode(method) for method in methods])
        searched = np.diff(offsets_of(~is_fingerprint(terms.values))[terms.offsets])
        return cls(
            {
                "keys": blob_keys(blobs),
                "states": np.array([file.state for file in files], np.uint8),
                "row_counts": np.array([len(file.methods) for file in files], np.int32),
                "generated_counts": np.array([file.generated for file in files], np.int32),
                "headings": _padded([file.heading for file in files]),
                "token_counts": np.array([method.token_count for method in methods], np.int32),
                "is_initializer": np.array([method.kind == "initializer" for method in methods], bool),
                "is_marked": np.array([bool(method.markers) for method in methods], bool),
                "norms": np.sqrt(searched).astype(np.float32),
                "fingerprint_counts": (terms.lengths() - searched).astype(np.int32),
                "sketches": sketches_of(terms),
                **_stored("terms", terms),
                **_stored("labels", labels_of(files)),
                **_stored("records", records),
                **_stored("tokens", batch.codes),
            }
        )

    @property
    def weight(self) -> int:
        """About what it costs to store or rewrite them."""
        return len(self.arrays["terms"]) + BLOB_WEIGHT * len(self.arrays["keys"])

    def lists(self, name: str) -> Ragged:
        return Ragged(self.arrays[f"{name}.offsets"], self.arrays[name])


class Segment:
    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        searched = ("terms", "labels", "records", "postings")
        self.terms, self.labels, self.records, self.postings = map(Rows(arrays).lists, searched)

    @classmethod
    def of(cls, parts: Sequence[Rows]) -> Self:
        arrays = {name: np.concatenate([part.arrays[name] for part in parts]) for name in FILE_COLUMNS + ROW_COLUMNS}
        for name in ROW_LISTS:
            arrays |= _stored(name, joined([part.lists(name) for part in parts]))
        arrays["first_rows"] = offsets_of(arrays["row_counts"])
        arrays["slots"] = np.repeat(np.arange(len(arrays["keys"]), dtype=np.int32), arrays["row_counts"])
        arrays["key_order"] = np.argsort(arrays["keys"])
        arrays["sorted_keys"] = arrays["keys"][arrays["key_order"]]
        return cls(arrays | _inverted(Rows(arrays).lists("terms")))

    @property
    def blob_count(self) -> int:
        return len(self.arrays["keys"])

    @property
    def weight(self) -> int:
        return Rows(self.arrays).weight

    def slots_of(self, keys: Array) -> Array:
        """-1 for blobs that are not here."""
        positions = locate(self.arrays["sorted_keys"], keys)
        return np.where(positions < 0, -1, self.arrays["key_order"][positions])

    def supertypes_of(self, name: str) -> dict[int, list[str]]:
        """By slot, for each blob that declares a type of this name."""
        headings, wanted = self.arrays["headings"], np.frombuffer(f"{name} ".encode()[:HEADING_BYTES], np.uint8)
        slots = np.flatnonzero(headings[:, len(wanted) - 1] == wanted[-1])
        slots = slots[(headings[slots, : len(wanted)] == wanted).all(axis=1)]
        return {slot: headings[slot].tobytes().decode(errors="replace").split()[1:] for slot in slots.tolist()}

    def rows_of(self, slots: Array) -> Array:
        return ranges(self.arrays["first_rows"][slots], self.arrays["row_counts"][slots])

    def subset(self, slots: Array) -> Rows:
        """`slots` must ascend."""
        rows = self.rows_of(slots)
        arrays = {name: self.arrays[name][slots] for name in FILE_COLUMNS}
        arrays |= {name: self.arrays[name][rows] for name in ROW_COLUMNS}
        wanted = np.zeros(self.terms.size, bool)
        wanted[rows] = True
        for name in ROW_LISTS:
            lists = Rows(self.arrays).lists(name)
            lengths = lists.lengths()
            arrays |= _stored(name, Ragged(offsets_of(lengths[rows]), lists.values[np.repeat(wanted, lengths)]))
        return Rows(arrays)

    def method(self, row: int, path: str) -> Method:
        facts, _, code = self.records.at(row).tobytes().decode().partition(_FIELD_SEPARATOR)
        *head, token_count, digest, marked = json.loads(facts)
        markers = tuple(Marker._make((*facts, lines and Lines(*lines))) for *facts, lines in marked) if marked else ()
        return Method._make((path, *head, code, token_count, digest, markers))


def _encode(method: Method) -> bytes:
    _, *head, code, token_count, digest, markers = method
    return f"{json.dumps([*head, token_count, digest, markers])}{_FIELD_SEPARATOR}{code}".encode()


def _padded(headings: Sequence[str]) -> Array:
    rows = (heading.encode()[:HEADING_BYTES].ljust(HEADING_BYTES) for heading in headings)
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(headings), HEADING_BYTES)


def _stored(name: str, lists: Ragged) -> dict[str, Array]:
    return {name: lists.values, f"{name}.offsets": lists.offsets}


def _inverted(terms: Ragged) -> dict[str, Array]:
    # In place, since these are the largest arrays of a cold index.
    keys = terms.values.astype(np.uint64)
    keys <<= 32
    keys |= np.repeat(np.arange(terms.size, dtype=np.uint32), terms.lengths())
    keys.sort()
    rows = keys.astype(np.uint32)
    keys >>= 32
    starts = np.flatnonzero(run_starts(keys))
    postings = Ragged(np.append(starts, len(keys)), rows)
    return {"vocabulary": keys[starts].astype(np.uint32), **_stored("postings", postings)}
