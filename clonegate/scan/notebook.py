"""What earlier scans worked out about their groups, kept beside the index.

A key covers all that its answer rests on, and the file names the code that made it, so it never changes a result.
"""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b
from itertools import islice
from typing import Any, TypeVar

from clonegate.arrayfile import ArrayFile
from clonegate.index.store import Store
from clonegate.records.parts import Part
from clonegate.scan.memo import code_version

Question = TypeVar("Question")
FILE_NAME = "groups.memo"
SPARE_ANSWERS = 5_000  # about other branches and commits


def key_of(texts: Iterable[str]) -> str:
    return blake2b("\0".join(texts).encode(errors="backslashreplace"), digest_size=10).hexdigest()


def content_of(part: Part) -> str:
    """Blind to where the method stands."""
    return f"{part.method.code}{part.block and [line - part.method.code_line for line in part.block]}"


class Notebook:
    """Answers must be what JSON holds. They come back with lists for tuples."""

    def __init__(self, store: Store) -> None:
        self._store = store
        stored = store.read(FILE_NAME)
        is_current = stored is not None and stored.facts["code"] == code_version()
        self._earlier: dict[str, Any] = stored.facts["answers"] if stored and is_current else {}
        self._used: dict[str, Any] = {}
        self._grew = False

    def answers(
        self, keys: Sequence[str], questions: Sequence[Question], work_out: Callable[[list[Question]], Iterable[Any]]
    ) -> list[Any]:
        self._used |= {key: self._earlier.pop(key) for key in keys if key in self._earlier}
        if missing := {key: asked for key, asked in zip(keys, questions, strict=True) if key not in self._used}:
            self._used.update(zip(missing, work_out(list(missing.values())), strict=True))
            self._grew = True
        return [self._used[key] for key in keys]

    def save(self) -> None:
        if self._grew:
            answers = self._used | dict(islice(self._earlier.items(), max(len(self._used), SPARE_ANSWERS)))
            self._store.write(FILE_NAME, ArrayFile({"code": code_version(), "answers": answers}, {}))
            self._grew = False
