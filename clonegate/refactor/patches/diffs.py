"""The change to one file, as a unified diff and as edits."""

import os
import re
from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher

from rapidfuzz.distance import Indel

from clonegate.records.patches import Edit, FileChange

_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_EDITORS_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NEEDS_QUOTING = re.compile(rb'[^ -~]|["\\]')


class _Matcher(SequenceMatcher[Hashable]):
    """difflib's own search takes seconds on a long file, or else matches its lines badly."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(a=(), b=())
        self._blocks = [Match(block.a, block.b, block.size) for block in Indel.opcodes(old, new).as_matching_blocks()]

    def get_matching_blocks(self) -> list[Match]:
        return self._blocks


def file_change(path: str, old: bytes | None, new: bytes, encoding: str) -> FileChange:
    texts = (content.decode(encoding, "replace").removeprefix("\ufeff") for content in (old or b"", new))
    return FileChange(path, old, new, _edits(*map(_EDITORS_LINE.findall, texts)), _diff(path, old, new))


def _edits(old: list[str], new: list[str]) -> tuple[Edit, ...]:
    def position(line: int) -> tuple[int, int]:
        if line == len(old) and old and not old[-1].endswith(("\n", "\r")):
            return line, len(old[-1].encode("utf-16-le")) // 2 + 1
        return line + 1, 1

    changes = (change for change in _Matcher(old, new).get_opcodes() if change[0] != "equal")
    return tuple(
        Edit(*position(start), *position(end), "".join(new[first:stop])) for _, start, end, first, stop in changes
    )


def _diff(path: str, old: bytes | None, new: bytes) -> bytes:
    before, after = _LINE.findall(old or b""), _LINE.findall(new)
    source, target = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    lines = [b"diff --git %b %b\n" % (source, target)]
    lines += [b"new file mode 100644\n", b"--- /dev/null\n"] if old is None else [b"--- %b\n" % source]
    lines.append(b"+++ %b\n" % target)
    for hunk in _Matcher(before, after).get_grouped_opcodes():
        lines.append(b"@@ -%b +%b @@\n" % (_range(hunk[0][1], hunk[-1][2]), _range(hunk[0][3], hunk[-1][4])))
        for tag, start, end, first, stop in hunk:
            lines += [(b" " if tag == "equal" else b"-") + line for line in before[start:end]]
            lines += [b"+" + line for line in after[first:stop] if tag != "equal"]
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(path: str) -> bytes:
    """As git writes a name."""
    name = os.fsencode(path)
    escaped = _NEEDS_QUOTING.sub(lambda found: b"\\%03o" % found[0][0], name)
    return name if escaped == name else b'"%b"' % escaped
