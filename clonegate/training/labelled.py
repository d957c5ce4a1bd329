"""The model-labelled pairs and model-written rewrites of `training-data/`."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clonegate.detect.classify import Pair
from clonegate.detect.regions import inline_block
from clonegate.errors import ClonegateError
from clonegate.index.tree import Index
from clonegate.java.blocks import block_at, sides_of
from clonegate.records.methods import Lines, Method
from clonegate.training.examples import Example

Label = dict[str, str]  # a row of labels.csv or applications.csv
SECOND_OPINION = "second opinions"


class Ticket(NamedTuple):
    number: int
    project: str | None  # with `path` and `lines`, the method that the ticket describes, if there is one
    path: str
    lines: str
    solutions: list[str]
    series: str  # the jobs of one series all differ; those of two may not


def read_labels(folder: Path) -> list[Label]:
    files = [folder / "labels.csv", *folder.glob("applications.csv")]
    return [row for file in files for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines())]


def read_tickets(folder: Path) -> list[Ticket]:
    entries = map(json.loads, (folder / "rewrites.jsonl").read_text(encoding="utf-8").splitlines())
    return [
        Ticket(
            number,
            job.get("project"),
            job.get("path", ""),
            job.get("lines", ""),
            job["solutions"],
            job.get("series", ""),
        )
        for number, job in enumerate(entries)
    ]


def method_at(index: Index, path: str, lines: str) -> Method | None:
    """The innermost method that holds the lines. None in generated code, which the index leaves out."""
    if index.listing.find(path) is None:
        raise ClonegateError(f"the sources lack {path}", "Use the releases that docs/research/model.md names")
    start, end = _lines(lines)
    methods = map(index.method, reversed(index.numbers_in(path)))
    return next((method for method in methods if method.start_line <= start and end <= method.end_line), None)


def labelled_examples(index: Index, labels: list[Label]) -> Iterator[Example]:
    """A pair that was labelled twice is two examples."""
    for row in labels:
        if pair := _pair_of(index, row):
            example = Example(*pair, row["label"], row["sample"], row["project"], row["sure"] == "1")
            yield example
            if row.get("second_label"):
                yield example._replace(label=row["second_label"], source=SECOND_OPINION)


def _pair_of(index: Index, row: Label) -> Pair | None:
    """What the model would be given."""
    first, second = (method_at(index, row[f"{side}_path"], row[f"{side}_lines"]) for side in "ab")
    if not (first and second):
        return None
    if row["unit"] == "block":
        return block_at(first, _lines(row["a_lines"])), block_at(second, _lines(row["b_lines"]))
    if row["unit"] == "inline":
        block = inline_block(first, second)
        return block and sides_of(block, (first, second))
    return first, second


def _lines(text: str) -> Lines:
    return Lines(*map(int, text.split("-")))
