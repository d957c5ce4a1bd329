"""The model-labelled pairs and model-written rewrites of `training-data/`."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clonegate.errors import ClonegateError
from clonegate.index.tree import Index
from clonegate.java.blocks import block_at
from clonegate.records.methods import Lines, Method
from clonegate.training.examples import Example


class Ticket(NamedTuple):
    number: int
    project: str | None  # with `path` and `lines`, the method that the ticket describes, if there is one
    path: str
    lines: str
    solutions: list[str]


def read_labels(folder: Path) -> list[dict[str, str]]:
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_tickets(folder: Path) -> list[Ticket]:
    entries = map(json.loads, (folder / "rewrites.jsonl").read_text(encoding="utf-8").splitlines())
    return [
        Ticket(number, entry.get("project"), entry.get("path", ""), entry.get("lines", ""), entry["solutions"])
        for number, entry in enumerate(entries)
    ]


def method_at(index: Index, path: str, lines: str) -> Method | None:
    """The innermost method that holds the lines. None in generated code, which the index leaves out."""
    if index.listing.find(path) is None:
        raise ClonegateError(f"the sources lack {path}", "Use the releases that docs/model.md names")
    start, end = _lines(lines)
    methods = map(index.method, reversed(index.numbers_in(path)))
    return next((method for method in methods if method.start_line <= start and end <= method.end_line), None)


def labelled_examples(index: Index, project: str, labels: list[dict[str, str]]) -> Iterator[Example]:
    for row in labels:
        if row["project"] != project:
            continue
        first, second = (method_at(index, row[f"{side}_path"], row[f"{side}_lines"]) for side in "ab")
        if first and second and row["unit"] == "block":
            first, second = block_at(first, _lines(row["a_lines"])), block_at(second, _lines(row["b_lines"]))
        if first and second:
            yield Example(first, second, row["label"], row["sample"], project, row["sure"] == "1")


def _lines(text: str) -> Lines:
    return Lines(*map(int, text.split("-")))
