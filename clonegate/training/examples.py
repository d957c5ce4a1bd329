"""A labelled pair to learn from, and many of them as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from clonegate.detect.classify import rows_of
from clonegate.features.lexicon import Lexicon
from clonegate.files import replacing
from clonegate.model.bundle import CLASSES
from clonegate.ragged import Array
from clonegate.records.methods import Method


class Example(NamedTuple):
    first: Method
    second: Method
    label: str  # one of CLASSES
    source: str  # how the pair was come by
    group: str  # examples that share code share a group, and are held out together
    sure: bool = True
    commonness: tuple[int, ...] = (0, 0)  # of what the two share, in their project


@dataclass(frozen=True)
class Table:
    """Feature rows and labels. They hold no code, so they can be shipped."""

    rows: Array
    labels: Array  # positions in CLASSES
    sources: Array
    groups: Array
    sure: Array
    commonness: Array

    @classmethod
    def of(cls, examples: Sequence[Example], lexicon: Lexicon) -> Self:
        return cls(
            rows_of(lexicon, [(example.first, example.second) for example in examples]),
            np.array([CLASSES.index(example.label) for example in examples], np.int8),
            np.array([example.source for example in examples], str),
            np.array([example.group for example in examples], str),
            np.array([example.sure for example in examples], bool),
            np.array([example.commonness for example in examples], np.int8),
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["columns"].T, *(arrays[field.name] for field in fields(cls)[1:]))

    def save(self, path: Path) -> None:
        arrays = {name: array for name, array in vars(self).items() if name != "rows"}
        with replacing(path) as file:  # by column, which compresses to half the size
            np.savez_compressed(file, columns=np.ascontiguousarray(self.rows.T), **arrays)

    def __len__(self) -> int:
        return len(self.labels)

    def where(self, wanted: Array) -> "Table":
        return Table(*(array[wanted] for array in vars(self).values()))

    @property
    def is_clone(self) -> Array:
        return np.asarray(self.labels == CLASSES.index("clone"))
