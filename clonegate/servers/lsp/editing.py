"""One repository under an editor's open files. A keystroke lists nothing: the disk is read again only once it moves."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from clonegate.config import SETTINGS_FILE
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.policy.decision_files import DECISIONS_FOLDER
from clonegate.records.verdict import Verdict
from clonegate.servers.lsp.remarks import Remark, remarks_of, steadied
from clonegate.servers.lsp.remembering import Remembering
from clonegate.snapshot.disk import WorkingTree, read_source
from clonegate.snapshot.overlay import Overlaid
from clonegate.workspace import Workspace

_GIT_STATE = ("HEAD", "index", "logs/HEAD", "reftable/tables.list", "MERGE_HEAD")


class Editing:
    def __init__(self, repository: Repository) -> None:
        self.repository = Remembering(*repository)
        self.is_indexed = False
        self.texts: Mapping[str, str] = {}  # of the open files at the last look, by path
        self.verdict = Verdict()
        self.remarks: list[Remark] = []
        self._workspace: Workspace | None = None
        self._stamps: list[tuple[int, int] | None] = []

    @property
    def has_moved(self) -> bool:
        """Since the last look: HEAD, the stage, the rules, or an open file on disk."""
        return self._stamps != self._stamps_now(self.texts)

    def index(self) -> None:
        self.is_indexed = True
        workspace = self._follow_the_disk()
        workspace.indexer.index(workspace.rules)

    def look(self, texts: Mapping[str, str], is_disk_stale: bool) -> None:
        stamps = self._stamps_now(texts)
        earlier, shown, has_moved = self.texts, self.remarks, is_disk_stale or stamps != self._stamps
        self.texts, self._stamps = texts, stamps
        self.verdict, self.remarks = Verdict(), []
        if not texts:
            return
        workspace = self._follow_the_disk() if has_moved or not self._workspace else self._workspace
        contents = {path: text.encode(workspace.settings.encoding, "replace") for path, text in texts.items()}
        unsaved = {path: text for path, text in contents.items() if text != read_source(self.repository.root / path)}
        change = Change.uncommitted(self.repository, Overlaid(workspace.rules, unsaved))
        self.verdict = workspace.check(change._replace(focus=frozenset(texts)))
        self.remarks = steadied(list(remarks_of(self.verdict, texts)), shown, texts, earlier)

    def text_of(self, path: str) -> str:
        if path in self.texts or not self._workspace:
            return self.texts.get(path, "")
        content = read_source(self.repository.root / path) or b""
        return content.decode(self._workspace.settings.encoding, "replace").removeprefix("\ufeff")

    def _follow_the_disk(self) -> Workspace:
        """Under settings that cannot be read there is no workspace, so the old ones never judge in their place."""
        self.repository.forget()
        workspace, self._workspace = self._workspace, None
        if workspace:
            workspace.follow(WorkingTree(self.repository))
        self._workspace = workspace or Workspace(self.repository)
        return self._workspace

    def _stamps_now(self, texts: Mapping[str, str]) -> list[tuple[int, int] | None]:
        of_git = (self.repository.git_dir / name for name in _GIT_STATE)
        in_tree = (self.repository.root / path for path in (SETTINGS_FILE, DECISIONS_FOLDER, *texts))
        return list(map(_stamp, (*of_git, *in_tree)))


def _stamp(file: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_mtime_ns, status.st_size
    return None
