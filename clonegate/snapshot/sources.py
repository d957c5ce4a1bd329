"""The files and folders that a user named, and the project that they belong to."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from clonegate.config import SETTINGS_FILE
from clonegate.errors import ClonegateError
from clonegate.git import Repository, decode_path
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.disk import Folder, WorkingTree


@dataclass(frozen=True)
class Sources:
    root: Path  # holds the settings; indexed paths start from here
    paths: tuple[str, ...]  # what was named, from `root`; "." is the root itself
    repository: Repository | None

    @classmethod
    def at(cls, named: Sequence[Path]) -> Self:
        for path in named:
            if not path.exists():
                raise ClonegateError(f"there is no file or folder {path}", "Check the path")
        paths = [path.resolve() for path in named]
        try:
            common = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
        except ValueError:
            raise ClonegateError("the paths are on different drives", "Name them one at a time") from None
        repository = _repository_of(common, paths)
        configured = (folder for folder in (common, *common.parents) if (folder / SETTINGS_FILE).is_file())
        root = repository.root if repository else next(configured, common)
        return cls(root, tuple(path.relative_to(root).as_posix() for path in paths), repository)

    @cached_property
    def files(self) -> Snapshot:
        return WorkingTree(self.repository) if self.repository else Folder(self.root)

    def holds(self, path: str) -> bool:
        """Whether an indexed path is among those named."""
        return any(named in (".", path) or path.startswith(f"{named}/") for named in self.paths)


def _repository_of(folder: Path, paths: Sequence[Path]) -> Repository | None:
    """Git knows nothing of what it ignores, so an ignored path is a plain folder too."""
    if not (repository := Repository.around(folder)):
        return None
    named = (decode_path(os.fsencode(path)) for path in paths if path != repository.root)
    return None if repository.ignored(named) else repository
