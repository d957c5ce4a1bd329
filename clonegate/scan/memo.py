"""What earlier scans found, and what the model said about those pairs, kept beside the index.

A key covers everything that the evidence rests on, and the file names the model and the code that made it. So the memo
saves time and never changes a result.
"""

from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np

from clonegate.arrayfile import ArrayFile
from clonegate.index.store import Store
from clonegate.ragged import Array, ranges
from clonegate.records.methods import Method

FILE_NAME = "pairs.memo"
LEAST_SPARE_ROWS = 200_000  # of other branches and commits; a large tree may keep as many as it uses itself
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def method_key(method: Method) -> int:
    """Blind only to where the method stands in its file, and to its marker."""
    placeless = method._replace(start_line=0, end_line=0, start_byte=0, end_byte=0, markers=(), code="")
    content = f"{tuple(placeless)!a}{method.code}".encode(errors="replace")
    return int.from_bytes(blake2b(content, digest_size=8).digest())


def pair_keys(first: Array, second: Array) -> Array:
    """From the keys of the two sides, in that order."""
    mixed = first * _MIXER
    keys: Array = (mixed ^ mixed >> 29) * _MIXER + second
    return keys


class Table:
    """Rows of whole numbers by key. A key has one row or several."""

    def __init__(self, keys: Array, rows: Array, ages: Array) -> None:
        self.keys, self.rows = keys, rows  # in order of key
        self.ages = ages  # how many saves ago each row was last used
        self.grew = False

    def get(self, keys: Array, compute: Callable[[Array], tuple[Array, Array]]) -> tuple[Array, Array]:
        """Rows, and the position in `keys` that each answers. `compute` does the same for the positions not known."""
        distinct_keys, firsts = np.unique(keys, return_index=True)
        missing = np.sort(firsts[self._find(distinct_keys)[1] == 0])
        if len(missing):
            self._add(keys, *compute(missing))
        starts, counts = self._find(keys)
        found = ranges(starts, counts)
        self.ages[found] = 0
        return np.repeat(np.arange(len(keys)), counts), self.rows[found]

    def worth_keeping(self) -> Array:
        """The rows in use, and the most recent others up to a limit. A key's rows stay or go together."""
        used = int(np.count_nonzero(self.ages == 0))
        limit = used + max(used, LEAST_SPARE_ROWS)
        if len(self.keys) <= limit:
            return np.ones(len(self.keys), bool)
        first_out = np.argsort(self.ages, kind="stable")[limit]
        age, key = self.ages[first_out], self.keys[first_out]
        return np.asarray((self.ages < age) | ((self.ages == age) & (self.keys < key)))

    def _find(self, keys: Array) -> tuple[Array, Array]:
        starts = np.searchsorted(self.keys, keys)
        return starts, np.searchsorted(self.keys, keys, "right") - starts

    def _add(self, keys: Array, positions: Array, rows: Array) -> None:
        order = np.argsort(keys[positions], kind="stable")
        new_keys = keys[positions[order]]
        places = np.searchsorted(self.keys, new_keys)
        self.keys = np.insert(self.keys, places, new_keys)
        self.rows = np.insert(self.rows.reshape(-1, rows.shape[1]), places, rows[order], axis=0)
        self.ages = np.insert(self.ages, places, 0)
        self.grew = True


class Memo:
    def __init__(self, store: Store, model_id: str) -> None:
        self._store = store
        self._facts = {"model": model_id, "code": code_version()}
        stored = store.read(FILE_NAME)
        arrays = stored.arrays if stored and stored.facts == self._facts else {}
        self._tables = {name: _table(arrays, name) for name in ("wholes", "blocks", "candidates")}
        self.wholes, self.blocks, self.candidates = self._tables.values()

    def save(self) -> None:
        if any(table.grew for table in self._tables.values()):
            arrays = {key: array for name, table in self._tables.items() for key, array in _arrays(table, name).items()}
            self._store.write(FILE_NAME, ArrayFile(self._facts, arrays))


def _table(arrays: dict[str, Array], name: str) -> Table:
    if not arrays:
        return Table(np.zeros(0, np.uint64), np.zeros((0, 1), np.int32), np.zeros(0, np.int32))
    # Copies, since Windows cannot replace a file that is still mapped.
    return Table(arrays[f"{name}.keys"].copy(), arrays[f"{name}.rows"].copy(), arrays[f"{name}.ages"] + 1)


def _arrays(table: Table, name: str) -> dict[str, Array]:
    kept = table.worth_keeping()
    return {f"{name}.keys": table.keys[kept], f"{name}.rows": table.rows[kept], f"{name}.ages": table.ages[kept]}


@cache
def code_version() -> str:
    """Of the whole package, since a list of the files that an answer rests on would go out of date."""
    files = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return blake2b(b"".join(file.read_bytes() for file in files), digest_size=8).hexdigest()
