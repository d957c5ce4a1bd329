"""Writes patched files to the working tree: all of them, or none."""

import glob
import os
import signal
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.files import PARTIAL_SUFFIX, replacing
from clonegate.records.patches import FileChange


def objection_to_writing(root: Path, path: str) -> str | None:
    file = root / path
    if file.resolve() != root.resolve() / path:
        return f"{path} is reached through a symbolic link"
    if not file.parent.is_dir():
        return f"{path} is not checked out"
    is_read_only = file.exists() and not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK))
    return f"{path} is read-only" if is_read_only or not os.access(file.parent, os.W_OK) else None


def write_all(root: Path, changes: Sequence[FileChange]) -> None:
    """Every new text is on the disk, beside its file, before the first of them takes its place."""
    try:
        with _signals_held(), ExitStack() as stack:
            # They take their places last to first. What gains code goes in before what calls it, in case of a kill.
            for change in sorted(changes, key=lambda each: (each.old is None, len(each.new) - len(each.old or b""))):
                _remove_leftovers(root / change.path)
                file = stack.enter_context(replacing(root / change.path))
                file.write(change.new)
                file.flush()
                os.fsync(file.fileno())
            for change in changes:
                if _content(root / change.path) != change.old:
                    raise ClonegateError(f"{change.path} changed while it was being patched", "Run `fix` again")
    except OSError as error:
        _undo(root, changes)
        raise ClonegateError(
            f"cannot write the patch, so no file is changed: {error.strerror}",
            "Check the permissions and the disk space",
        ) from None


def _remove_leftovers(file: Path) -> None:
    """Of a run that was killed."""
    for leftover in file.parent.glob(f"{glob.escape(file.name)}.{'[0-9a-f]' * 8}{PARTIAL_SUFFIX}"):
        leftover.unlink()


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


def _undo(root: Path, changes: Sequence[FileChange]) -> None:
    for change in changes:
        if _content(root / change.path) != change.new:
            continue
        if change.old is None:
            (root / change.path).unlink()
        else:
            with replacing(root / change.path) as file:
                file.write(change.old)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Ctrl-C or a polite kill waits until the files agree with each other again."""
    arrived: list[int] = []
    handlers = {}
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(ValueError):  # only the main thread may handle signals
            handlers[number] = signal.signal(number, lambda number, _: arrived.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for held in arrived[:1]:
            signal.raise_signal(held)
