"""Patches applied in turn, in memory. Each is planned on the text that those before it left."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from clonegate.java.methods import parse_file
from clonegate.project.project import Project
from clonegate.records.methods import Lines, Method
from clonegate.records.parts import Part
from clonegate.records.patches import Declined, FileChange, Naming, Patch
from clonegate.refactor.patches.conditions import Failed
from clonegate.refactor.patches.diffs import file_change
from clonegate.refactor.patches.planner import plan
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.overlay import Overlaid

OVERTAKEN = Declined(Failed.FILE, "an earlier patch or edit has changed one of them; check or scan again")
_LEAST_LEFT = 0.7  # of a method's tokens; with fewer, an earlier patch has taken its body


class Trial:
    def __init__(self, start: Snapshot, encoding: str, objection: Callable[[str], str | None]) -> None:
        """`objection` says why a path must not be written, if it must not."""
        self._start, self._encoding, self._objection = start, encoding, objection
        self._first_read: dict[str, bytes] = {}
        self._texts: dict[str, bytes] = {}
        self.snapshot: Snapshot = start
        self.project = Project(self, encoding)

    def files(self) -> Mapping[str, str]:
        return self.snapshot.files()

    def read(self, path: str) -> bytes | None:
        return self.read_all([path]).get(path)

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        """A file is read from disk once, so that the text on which a patch rests is known when it is written."""
        wanted = list(paths)
        self._first_read |= self._start.read_all(
            p for p in wanted if p not in self._first_read and p not in self._texts
        )
        known = ((path, self._texts.get(path, self._first_read.get(path))) for path in wanted)
        return {path: content for path, content in known if content is not None}

    def attempt(self, members: Sequence[Part], naming: Naming) -> Patch | Declined:
        """The members may have been found in an earlier state of their files."""
        current = [part for part in map(self._located, members) if part]
        patch = plan(self.project, current, naming) if len(current) == len(members) else OVERTAKEN
        if isinstance(patch, Declined):
            return patch
        if objection := next(filter(None, (self._objection(file.path) for file in patch.files)), None):
            return Declined(Failed.FILE, objection)
        self._texts |= {file.path: file.new for file in patch.files}
        self.snapshot = Overlaid(self._start, self._texts)
        self.project = Project(self, self._encoding)
        return patch

    def _located(self, part: Part) -> Part | None:
        old, content = part.method, self.read(part.method.path)
        source = facts.source if (facts := self.project.files.facts(old.path)) else b""
        is_on_its_line = source.count(b"\n", 0, old.start_byte) + 1 == old.start_line
        if is_on_its_line and source[old.start_byte : old.end_byte] == old.text.encode(errors="replace"):
            return part
        alike = (
            [m for m in _methods(old.path, content, self._encoding) if m.signature == old.signature] if content else []
        )
        new = min(alike, key=lambda m: (m.digest != old.digest, abs(m.start_line - old.start_line)), default=None)
        if new is None or new.token_count < _LEAST_LEFT * old.token_count:
            return None
        if part.block is None:
            return Part(new)
        shift = new.code_line - old.code_line
        lines = Lines(part.block.start + shift, part.block.end + shift)
        return part._replace(method=new, block=lines) if new.code.count("\n") == old.code.count("\n") else None

    def changes(self) -> list[FileChange]:
        texts = sorted(self._texts.items())
        return [file_change(path, self._first_read.get(path), new, self._encoding) for path, new in texts]


@lru_cache(maxsize=32)
def _methods(path: str, content: bytes, encoding: str) -> list[Method]:
    return parse_file(path, content, encoding).methods
