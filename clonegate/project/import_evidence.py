"""Where a build says nothing, an import from one source root into another shows that the first sees the second."""

import posixpath
from functools import cache

from clonegate.project.files import Files, folder_of, inside

MOST_FILES_READ = 25


class ImportEvidence:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._found: dict[tuple[str, str, str], bool] = {}

    def imports(self, path: str, root: str, other_root: str) -> bool:
        """Whether this file, or one of its nearest neighbours in `root`, imports a type that only `other_root` has."""
        key = folder_of(path), root, other_root
        if key not in self._found:
            nearness = cache(lambda folder: len(posixpath.commonpath([key[0], folder])))
            nearest = sorted(self._files.under(root), key=lambda other: -nearness(folder_of(other)))
            self._found[key] = any(self._imports_from(file, other_root) for file in nearest[:MOST_FILES_READ])
        return self._found[key] or self._imports_from(path, other_root)

    def _imports_from(self, path: str, root: str) -> bool:
        for imported in self._files.imports_of(path):
            name = imported.name.rpartition(".")[0] if imported.static and not imported.wildcard else imported.name
            relative = name.replace(".", "/") + ".java"
            if inside(root, relative) in self._files.paths:
                namesakes = self._files.named(posixpath.basename(relative))
                if sum(f"/{other}".endswith(f"/{relative}") for other in namesakes) == 1:
                    return True
        return False
