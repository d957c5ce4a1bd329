"""Lines and columns as an editor counts them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec
from rapidfuzz.distance import Levenshtein

# `splitlines`, which pygls uses, also breaks at form feeds and U+2028. Editors and Java do not.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")


class Buffer(NamedTuple):
    text: str
    version: int


def lines_of(text: str) -> list[str]:
    """With their ends. The last is empty."""
    return _LINE.findall(text)


def edited(text: str, changes: Iterable[types.TextDocumentContentChangeEvent], codec: PositionCodec) -> str:
    for change in changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            lines = lines_of(text)
            start, end = (_offset(lines, position, codec) for position in (change.range.start, change.range.end))
            text = text[:start] + change.text + text[end:]
        else:
            text = change.text
    return text


def column_at(line: str, units: int, codec: PositionCodec) -> int:
    """In characters, from the codec's units. Past the end of the line means at its end."""
    line = line.rstrip("\r\n")
    if line.isascii():
        return min(units, len(line))
    for column, character in enumerate(line):
        if (units := units - codec.client_num_units(character)) < 0:
            return column
    return len(line)


def position_at(lines: list[str], line: int, column: int, codec: PositionCodec) -> types.Position:
    """Both count from 0, and the column in characters."""
    line = min(line, len(lines) - 1)
    return types.Position(line, codec.client_num_units(lines[line][:column]))


def moved_lines(old: str, new: str) -> dict[int, int]:
    """Where each line that was kept or edited now stands, counting from 1."""
    steps = Levenshtein.opcodes(lines_of(old), lines_of(new))
    kept = (step for step in steps if step.tag in ("equal", "replace"))
    return {at + 1: at + 1 + s.dest_start - s.src_start for s in kept for at in range(s.src_start, s.src_end)}


def _offset(lines: list[str], position: types.Position, codec: PositionCodec) -> int:
    line = lines[position.line] if position.line < len(lines) else ""
    return sum(map(len, lines[: position.line])) + column_at(line, position.character, codec)
