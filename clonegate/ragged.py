"""Lists of lists as flat arrays: list `i` is `values[offsets[i]:offsets[i + 1]]`.

A check makes thousands of calls on small arrays, so these use an array's own methods, which skip numpy's wrappers.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Array = np.ndarray[tuple[Any, ...], np.dtype[Any]]


class Ragged(NamedTuple):
    offsets: Array
    values: Array

    @classmethod
    def of_bytes(cls, items: Sequence[bytes]) -> Self:
        return cls(offsets_of([len(item) for item in items]), np.frombuffer(b"".join(items), np.uint8))

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def at(self, number: int) -> Array:
        return self.values[self.offsets[number] : self.offsets[number + 1]]

    def lengths(self) -> Array:
        lengths: Array = self.offsets[1:] - self.offsets[:-1]
        return lengths

    def owners(self) -> Array:
        """For each value, the number of its list."""
        return np.arange(self.size).repeat(self.lengths())

    def take(self, numbers: Array) -> "Ragged":
        starts = self.offsets.take(numbers).astype(np.int64, copy=False)
        offsets, positions = _laid_out(starts, self.offsets[1:].take(numbers) - starts)
        return Ragged(offsets, self.values.take(positions, axis=0))

    def keep(self, wanted: Array) -> "Ragged":
        """The same lists with only the values that the mask marks."""
        [kept] = wanted.nonzero()
        return Ragged(kept.searchsorted(self.offsets), self.values.take(kept, axis=0))


def offsets_of(lengths: Array | Sequence[int]) -> Array:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each start and length, joined."""
    return _laid_out(starts, lengths)[1]


def _laid_out(starts: Array, lengths: Array) -> tuple[Array, Array]:
    offsets = offsets_of(lengths)
    positions = (starts - offsets[:-1]).repeat(lengths)
    positions += np.arange(len(positions))
    return offsets, positions


def joined(parts: Sequence[Ragged]) -> Ragged:
    lengths = np.concatenate([part.lengths() for part in parts])
    return Ragged(offsets_of(lengths), np.concatenate([part.values for part in parts]))


def grouped(owners: Array, values: Array, size: int) -> Ragged:
    """`size` lists of the distinct 32-bit values of each owner, ascending."""
    keys = distinct(owners.astype(np.uint64) << 32 | values.astype(np.uint64))
    return Ragged(np.searchsorted(keys, np.arange(size + 1, dtype=np.uint64) << 32), keys.astype(np.uint32))


def run_starts(ordered: Array) -> Array:
    """Marks the first of each run of equal values."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def distinct(values: Array) -> Array:
    """`np.unique`, without its 10 ms import of `numpy.ma` and several times faster on integers."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def ranks_in_runs(ordered: Array) -> Array:
    """0, 1, 2... within each run of equal values."""
    positions = np.arange(len(ordered))
    ranks: Array = positions - np.maximum.accumulate(np.where(run_starts(ordered), positions, 0))
    return ranks


def locate(ordered: Array, wanted: Array) -> Array:
    """The position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    positions = ordered.searchsorted(wanted)
    return np.where(ordered.take(positions, mode="clip") == wanted, positions, -1)


def is_among(values: Array, wanted: "ArrayLike") -> Array:
    """`np.isin` for whole numbers, without its import of `numpy.ma`."""
    return locate(np.sort(np.asarray(wanted, np.int64)), values) >= 0


def numbered(values: Array) -> tuple[Array, Array]:
    """The distinct values, ascending, and each value's position among them. Values must fit in 32 bits."""
    keys = np.sort(values.astype(np.uint64) << 32 | np.arange(len(values), dtype=np.uint64))
    ordered = (keys >> 32).astype(values.dtype)
    starts = run_starts(ordered)
    positions = np.empty(len(values), np.int64)
    positions[keys.astype(np.uint32)] = np.cumsum(starts) - 1
    return ordered[starts], positions
