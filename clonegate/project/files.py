"""The files of one tree, each read and parsed only when it is asked for."""

import posixpath
import re
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Protocol

from clonegate.java.facts.declared import FileFacts, Import, MethodFacts, Place, TypeFacts
from clonegate.java.facts.reading import read_facts, read_imports
from clonegate.java.source import MAX_FILE_BYTES, decode
from clonegate.java.words import alone
from clonegate.scope import is_java

MOST_FILES_SEARCHED = 6000
_MOST_REMEMBERED = 2000
# Outlives a project, so that the next tree, which is mostly the same, is not parsed again.
# It holds one version of a path, or an editor would leave one for each keystroke.
_remembered: OrderedDict[str, tuple[tuple[str, str], FileFacts]] = OrderedDict()


class Tree(Protocol):
    """What the model needs of a snapshot."""

    def files(self) -> Mapping[str, str]: ...
    def read(self, path: str) -> bytes | None: ...
    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]: ...


def remember_only(most: int) -> None:
    """Of the parsed files, those that were used last."""
    while len(_remembered) > most:
        _remembered.popitem(last=False)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def inside(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def below(top: str, relative: str) -> str:
    folder = posixpath.normpath(posixpath.join(top, relative))
    return "" if folder == "." else folder


def folders_above(path: str) -> list[str]:
    """Nearest first, down to "", the top of the repository."""
    folders = [folder_of(path)]
    while folders[-1]:
        folders.append(folder_of(folders[-1]))
    return folders


class Files:
    def __init__(self, tree: Tree, encoding: str) -> None:
        self.tree = tree
        self.encoding = encoding
        self._facts: dict[str, FileFacts | None] = {}
        self._imports: dict[str, tuple[Import, ...]] = {}
        self._searched: dict[str, str] = {}
        self._under: dict[str, list[str]] = {}

    @cached_property
    def paths(self) -> Mapping[str, str]:
        """Every file of the tree, with its blob's id."""
        return self.tree.files()

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def in_folder(self, folder: str) -> list[str]:
        """The Java files directly in it."""
        return self.java_folders.get(folder, [])

    def under(self, root: str) -> list[str]:
        """The Java files in it, at any depth."""
        if root not in self._under:
            prefix, folders = f"{root}/" if root else "", self.java_folders.items()
            self._under[root] = [path for folder, paths in folders if f"{folder}/".startswith(prefix) for path in paths]
        return self._under[root]

    def in_package(self, package: str, own_folder: str) -> list[str]:
        """The Java files of a folder that is known to hold the package, and of all that are named for it."""
        ending = "/" + package.replace(".", "/")
        folders = (each for each in self.java_folders if each == own_folder or f"/{each}".endswith(ending))
        return [path for folder in folders for path in self.in_folder(folder)]

    def read(self, path: str) -> bytes | None:
        """None for a file that is absent or too large to parse."""
        content = self.tree.read(path) if path in self.paths else None
        return content if content is not None and len(content) <= MAX_FILE_BYTES else None

    def text(self, path: str) -> str | None:
        content = self.read(path)
        return None if content is None else decode(content, self.encoding)

    def facts(self, path: str) -> FileFacts | None:
        if path not in self._facts:
            self._facts[path] = self._parsed(path)
        return self._facts[path]

    def imports_of(self, path: str) -> tuple[Import, ...]:
        """It spares parsing the rest of the file."""
        if path not in self._imports:
            self._imports[path] = read_imports(self.text(path) or "")
        return self._imports[path]

    def type_at(self, place: Place) -> TypeFacts | None:
        facts = self.facts(place[0])
        return facts.type_at(place[1]) if facts else None

    def method_at(self, place: Place) -> MethodFacts | None:
        facts = self.facts(place[0])
        return facts.method_at(place[1]) if facts else None

    def mentioning(self, word: str, paths: Iterable[str]) -> list[str] | None:
        """Those of the files that hold the word. None if they are too many to read, or one cannot be read."""
        paths = list(paths)
        if len(paths) > MOST_FILES_SEARCHED:
            return None
        if unread := [path for path in paths if path not in self._searched]:
            contents = self.tree.read_all(unread).items()
            self._searched |= {path: content.decode(self.encoding, "replace") for path, content in contents}
        if any(path not in self._searched for path in paths):
            return None
        whole_word = re.compile(alone(word))
        return [path for path in paths if whole_word.search(self._searched[path])]

    @cached_property
    def java_folders(self) -> dict[str, list[str]]:
        return _java_folders(tuple(self.paths))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _by_name(tuple(self.paths))

    def _parsed(self, path: str) -> FileFacts | None:
        version = self.paths.get(path, ""), self.encoding
        if path not in _remembered or _remembered[path][0] != version:
            if (text := self.text(path)) is None:
                return None
            _remembered[path] = version, read_facts(path, text)
        _remembered.move_to_end(path)
        remember_only(_MOST_REMEMBERED)
        return _remembered[path][1]


# While a file is edited, each new tree has the paths of the last.
@lru_cache(maxsize=1)
def _java_folders(paths: tuple[str, ...]) -> dict[str, list[str]]:
    folders = defaultdict(list)
    for path in paths:
        if is_java(path):
            folders[folder_of(path)].append(path)
    return dict(folders)


@lru_cache(maxsize=1)
def _by_name(paths: tuple[str, ...]) -> dict[str, list[str]]:
    by_name = defaultdict(list)
    for path in paths:
        by_name[path.rpartition("/")[2]].append(path)
    return dict(by_name)
