"""Every write of `init`, recorded in git's folder so that `init --undo` can take it back."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from clonegate.adoption import documents
from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.git import Repository

FOLDER = "clonegate-init"  # beside the cache, which anyone may delete


class File(NamedTuple):
    content: bytes  # of a symbolic link, its target
    is_executable: bool = False
    is_link: bool = False

    @classmethod
    def at(cls, path: Path) -> Self | None:
        if path.is_symlink():
            return cls(os.fsencode(os.readlink(path)), is_link=True)
        return cls(path.read_bytes(), os.access(path, os.X_OK)) if path.exists() else None


class _Write(NamedTuple):
    path: Path
    before: File | None
    after: File
    new_folders: int  # how many of the path's parents it created


Step = Mapping[Path, File]  # files that are written together, in this order, and taken back together or not at all


def with_additions(root: Path, path: Path, additions: documents.Document) -> Step:
    content = read_inside(root, path)
    return rewritten(path, documents.with_additions(path.suffix, content, additions))


def read_inside(root: Path, path: Path) -> bytes:
    """Empty if there is no such file yet."""
    if not path.resolve().is_relative_to(root):
        raise documents.UnusableFileError("is a link that leads out of the repository")
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise documents.UnusableFileError(f"cannot be read ({error.strerror})") from None


def rewritten(path: Path, content: bytes) -> Step:
    """Through any link, and with the file's mode kept. Empty if the file holds this already."""
    before = File.at(path.resolve())
    after = File(content, bool(before and before.is_executable))
    return {} if after == before else {path.resolve(): after}


class Journal:
    def __init__(self, repository: Repository) -> None:
        self._home = repository.common_dir  # stored paths start here, so that the repository can be moved
        self._file = self._home / FOLDER / "journal.json"
        self._steps = self._load()
        self.written: list[Path] = []  # by this run

    def apply(self, step: Step) -> None:
        writes = [
            _Write(path, File.at(path), file, sum(not folder.exists() for folder in path.parents))
            for path, file in step.items()
            if File.at(path) != file
        ]
        if not writes:
            return
        self._steps.append(writes)
        self._save()  # first, so that an interrupted run can be undone too
        for write in writes:
            _put(write.path, write.after)
            self.written.append(write.path)

    def undo(self) -> Iterator[tuple[Path, bool]]:
        """Yields each file, and whether it was taken back. What others have changed since is never lost."""
        while self._steps:
            writes = self._steps[-1]
            earlier = _earlier_files(writes)
            for write in reversed(writes):
                if earlier is not None:
                    _put(write.path, earlier[write.path])
                    _remove_if_empty(*write.path.parents[: write.new_folders])
                yield write.path, earlier is not None
            self._steps.pop()
            self._save()
        self._file.unlink(missing_ok=True)
        _remove_if_empty(self._file.parent)

    def _load(self) -> list[list[_Write]]:
        def file_of(stored: Any) -> File:
            return File(stored[0].encode("utf-8", "surrogateescape"), *stored[1:])

        try:
            return [
                [
                    _Write(Path(os.path.normpath(self._home / path)), before and file_of(before), file_of(after), count)
                    for path, before, after, count in step
                ]
                for step in json.loads(self._file.read_bytes())
            ]
        except FileNotFoundError:
            return []
        except (ValueError, TypeError, AttributeError, LookupError):
            raise ClonegateError(f"{self._file} is damaged", "Delete it; what `init` added then stays") from None

    def _save(self) -> None:
        def stored(file: File | None) -> Any:
            return file and [file.content.decode("utf-8", "surrogateescape"), *file[1:]]

        def name(path: Path) -> str:
            is_ours = path.is_relative_to(self._home.parent)
            return os.path.relpath(path, self._home) if is_ours else str(path)

        steps = [[[name(w.path), stored(w.before), stored(w.after), w.new_folders] for w in s] for s in self._steps]
        with replacing(self._file) as file:
            file.write(json.dumps(steps).encode())


def _earlier_files(writes: list[_Write]) -> dict[Path, File | None] | None:
    if all(File.at(write.path) in (write.before, write.after) for write in writes):
        return {write.path: write.before for write in writes}
    path, before, after, _ = writes[0]
    current = File.at(path)
    if len(writes) > 1 or current is None or current.is_link:
        return None
    versions = before.content if before else b"", after.content, current.content
    if path.suffix in documents.SUFFIXES:
        content = documents.without_additions(path.suffix, *versions)
    else:
        content = documents.without_inserted_lines(*versions)
    return None if content is None else {path: current._replace(content=content)}


def _put(path: Path, file: File | None) -> None:
    if file is None:
        path.unlink(missing_ok=True)
    elif file.is_link:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(os.fsdecode(file.content))
    else:
        with replacing(path) as opened:
            opened.write(file.content)
        if file.is_executable != os.access(path, os.X_OK):
            mode = path.stat().st_mode
            path.chmod(mode | (mode & 0o444) >> 2 if file.is_executable else mode & ~0o111)


def _remove_if_empty(*folders: Path) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()
