"""The repositories that an editor's folders and open files belong to. One thread at a time may use it."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pygls.uris import from_fs_path, to_fs_path

from clonegate.errors import ClonegateError
from clonegate.gate.focus import path_inside, real_path
from clonegate.git import Repository
from clonegate.servers.failures import explained
from clonegate.servers.lsp.editing import Editing


class Home(NamedTuple):
    editing: Editing
    path: str


class Desk:
    def __init__(self) -> None:
        self.homes: dict[str, Home] = {}  # by the URI of an open file that is checked
        self.editings: dict[Repository, Editing] = {}
        self.troubles: dict[object, str] = {}  # by what each is about, for as long as it lasts
        self._folders: dict[str, Repository | None] = {}

    def arrange(self, folders: Collection[str], files: Collection[str]) -> list[Editing]:
        """Takes URIs. Gives the repositories that have yet to be indexed."""
        if set(folders) != set(self._folders):
            self._folders = {uri: _repository_of_folder(uri) for uri in folders}
            self.homes, self.troubles = {}, {}
        self.homes = {uri: home for uri, home in self.homes.items() if uri in files}
        for uri in files:
            if uri not in self.homes and uri not in self.troubles:
                with self.noting_trouble(uri):
                    self.homes[uri] = self._home_of(uri)
        wanted = [*filter(None, self._folders.values()), *(home.editing.repository for home in self.homes.values())]
        self.editings = {repository: self._editing_of(repository) for repository in wanted}
        self.troubles = {about: text for about, text in self.troubles.items() if about in (*files, *wanted)}
        return [editing for editing in self.editings.values() if not editing.is_indexed]

    def look(self, texts: Mapping[str, str], is_disk_stale: bool) -> None:
        for repository, editing in self.editings.items():
            own = {home.path: texts[uri] for uri, home in self.homes.items() if home.editing is editing}
            if is_disk_stale or own != editing.texts or editing.has_moved:
                with self.noting_trouble(repository):
                    editing.look(own, is_disk_stale)

    def uri_of(self, editing: Editing, path: str) -> str:
        """An open file keeps the editor's own spelling, which may lead through a link."""
        opened = (uri for uri, home in self.homes.items() if home == (editing, path))
        return next(opened, None) or from_fs_path(str(editing.repository.root / path)) or ""

    @contextmanager
    def noting_trouble(self, about: object) -> Iterator[None]:
        self.troubles.pop(about, None)
        try:
            yield
        except Exception as error:
            self.troubles[about] = explained(error)

    def _editing_of(self, repository: Repository) -> Editing:
        return self.editings.setdefault(repository, Editing(repository))

    def _home_of(self, uri: str) -> Home:
        file = _path_of(uri)
        if self._folders and not any(file.is_relative_to(_path_of(folder)) for folder in self._folders):
            raise ClonegateError("files outside the editor's folders are not checked", "Open their project")
        repository = Repository.around(next(folder for folder in file.parents if folder.is_dir()))
        if repository is None:
            raise ClonegateError("files outside a git repository are not checked", "Run `git init` in their project")
        path = path_inside(repository.root, file)
        if repository.ignored([path]):
            raise ClonegateError("files that git ignores are not checked", "They never reach a commit")
        return Home(self._editing_of(repository), path)


def _path_of(uri: str) -> Path:
    return real_path(Path(to_fs_path(uri) or uri))


def _repository_of_folder(uri: str) -> Repository | None:
    """What is wrong with a folder is said once a Java file in it is opened."""
    try:
        return Repository.around(_path_of(uri))
    except (ClonegateError, OSError):
        return None
