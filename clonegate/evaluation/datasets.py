"""Labelled pairs in the layout of `methods.jsonl` and `pairs.csv`, gzipped or not."""

import csv
import gzip
import io
import json
import zlib
from pathlib import Path
from typing import NamedTuple

from clonegate.errors import ClonegateError
from clonegate.java.methods import parse_snippet
from clonegate.progress import track
from clonegate.records.methods import Method

LAYOUT = "See docs/reference/evaluate.md for the layout"


class LabelledPair(NamedTuple):
    a: str
    b: str
    is_clone: bool
    type: str  # empty if the set gives none


class Dataset(NamedTuple):
    code: dict[str, str]  # by method id
    pairs: list[LabelledPair]

    def methods(self) -> dict[str, Method | None]:
        """Those that the pairs name, in order of id. None for a snippet that holds no method."""
        names = sorted({name for pair in self.pairs for name in (pair.a, pair.b)})
        return {name: parse_snippet(self.code[name], f"{name}.java") for name in track(names, len(names), "parsing")}


def read_dataset(folder: Path) -> Dataset:
    code = _read_methods(*_text_of(folder, "methods.jsonl"))
    return Dataset(code, _read_pairs(*_text_of(folder, "pairs.csv"), code))


def _text_of(folder: Path, name: str) -> tuple[Path, str]:
    path = next((path for path in (folder / f"{name}.gz", folder / name) if path.is_file()), None)
    if path is None:
        raise ClonegateError(f"there is no {name}.gz or {name} in {folder}", LAYOUT)
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        return path, content.decode("utf-8-sig")
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise ClonegateError(f"cannot read {path}: {error}", "Save it again, as UTF-8") from None


def _read_methods(path: Path, text: str) -> dict[str, str]:
    code: dict[str, str] = {}
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            name, source = str(entry["id"]).strip(), entry["code"] + ""
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ClonegateError(f"{path} line {number} is not an object with `id` and `code`", LAYOUT) from None
        if code.setdefault(name, source) != source:
            raise ClonegateError(f"{path} line {number} repeats the id `{name}`", "Give each method its own id")
    return code


def _read_pairs(path: Path, text: str, code: dict[str, str]) -> list[LabelledPair]:
    reader = csv.reader(io.StringIO(text, newline=None))
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise ClonegateError(f"{path} line {reader.line_num}: {error}", LAYOUT) from None
    header = [cell.lower() for cell in rows[0][1]] if rows else []
    if not {"a", "b", "label"} <= set(header) or len(rows) < 2:
        raise ClonegateError(f"{path} needs a comma-separated header with a, b and label, and a pair below it", LAYOUT)
    pairs = []
    for number, cells in rows[1:]:
        row = dict(zip(header, cells, strict=False))
        for name in (row.get("a", ""), row.get("b", "")):
            if name not in code:
                raise ClonegateError(
                    f"{path} line {number} names the unknown method `{name}`", "Add it or drop the row"
                )
        if row.get("label") not in ("0", "1"):
            raise ClonegateError(f"{path} line {number} has the label `{row.get('label', '')}`", "Write 1 or 0")
        pairs.append(LabelledPair(row["a"], row["b"], row["label"] == "1", row.get("type", "")))
    return pairs
