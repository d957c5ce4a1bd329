"""From places in the decoded text, which methods and syntax nodes name, back to the bytes of the file."""

import re
from bisect import bisect_right
from typing import NamedTuple

from clonegate.java.source import TRANSLATIONS


class _Shifts(NamedTuple):
    """What one translation did: for each replacement, where it stands afterwards and where it stood before."""

    starts: list[int]
    ends: list[int]
    old_starts: list[int]
    old_ends: list[int]

    def undo(self, position: int) -> int:
        at = bisect_right(self.starts, position) - 1
        if at < 0:
            return position
        return self.old_starts[at] if position < self.ends[at] else self.old_ends[at] + position - self.ends[at]


class SourceMap:
    def __init__(self, content: bytes, encoding: str) -> None:
        self._content, self._encoding = content, encoding
        self._shifts: list[_Shifts] = []
        text = content.decode(encoding, "replace")
        for translation in TRANSLATIONS:
            if translation.hint not in text:
                continue
            shifts, growth = _Shifts([], [], [], []), 0
            for found in re.finditer(translation.pattern, text):
                if len(new := translation.translate(found[0])) != len(found[0]):
                    start = found.start() + growth
                    for column, value in zip(shifts, (start, start + len(new), *found.span()), strict=True):
                        column.append(value)
                    growth += len(new) - len(found[0])
            self._shifts.append(shifts)
            text = translation.applied_to(text)
        self.source = text.encode(errors="replace")  # what the parser reads

    def original_offset(self, decoded_byte: int) -> int:
        """The byte of the file at which the character at this offset of `source` starts, or the file's length."""
        position = len(self.source[:decoded_byte].decode(errors="replace"))
        for shifts in reversed(self._shifts):
            position = shifts.undo(position)
        # Bytes that stop inside a character decode to one more, so the last length that fits is where it starts.
        return bisect_right(range(len(self._content) + 1), position, key=self._characters_before) - 1

    def _characters_before(self, byte: int) -> int:
        return len(self._content[:byte].decode(self._encoding, "replace"))
