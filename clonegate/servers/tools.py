"""What the MCP server's tools do. Paths start from the top of the repository, and never leave it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from clonegate.errors import ClonegateError
from clonegate.find.caller import new_file
from clonegate.find.search import find
from clonegate.gate.change import Change
from clonegate.gate.focus import focus_on, only_in, path_inside
from clonegate.git import Repository
from clonegate.java.drafts import placed
from clonegate.java.source import MAX_FILE_BYTES, decode
from clonegate.project.project import Project
from clonegate.records.patches import Declined
from clonegate.records.verdict import Verdict
from clonegate.report.tool_results import check_result, find_result, patch_result
from clonegate.scope import is_java
from clonegate.snapshot.disk import WorkingTree, read_source
from clonegate.snapshot.overlay import Overlaid
from clonegate.workspace import Workspace

NOWHERE = "~Draft.java"  # last by path, so that of two new copies it is the draft that answers


class Tools:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _workspace(self) -> Workspace:
        """Not at start-up: a client shows the error of a call, but not that of a server which has exited."""
        return Workspace(Repository.discover(self._folder))

    def find(self, query: str, caller: str | None, most: int) -> dict[str, Any]:
        caller = self._java_path(caller) if caller else None
        return find_result(find(self._workspace, self._disk(), query, most, caller), caller is not None)

    def check(self, files: Sequence[str], draft: str | None, path: str | None) -> dict[str, Any]:
        return check_result(self._verdict(files, draft, path), is_draft=draft is not None)

    def patch(self, wanted: str, draft: str | None, path: str | None) -> dict[str, Any]:
        verdict = self._verdict((), draft, path if draft else None)
        finding = next((finding for finding in verdict.findings if finding.id == wanted.lower()), None)
        if finding is None:
            next_step = "Call `check` for the current ones, and give any `draft` and `path` here as you do there"
            raise ClonegateError(f"no finding has the ID `{wanted[:40]}`", next_step)
        advice = f"By hand: {finding.advice.text}"
        if (patch := finding.patch()) is None:
            raise ClonegateError("there is no patch that is sure to keep behaviour", advice)
        if isinstance(patch, Declined):
            raise ClonegateError(f"there is no patch, since {patch.reason}", advice)
        return patch_result(finding, patch, self._workspace.settings.encoding, is_draft=draft is not None)

    def _disk(self) -> WorkingTree:
        disk = WorkingTree(self._workspace.repository)
        self._workspace.follow(disk)
        return disk

    def _verdict(self, files: Sequence[str], draft: str | None, path: str | None) -> Verdict:
        repository, disk = self._workspace.repository, self._disk()
        if draft is not None:
            path = self._java_path(path) if path else NOWHERE
            change = Change.uncommitted(repository, Overlaid(disk, {path: self._with_draft(disk, path, draft)}))
            return self._workspace.check(change._replace(focus=frozenset([path])))
        change = Change.uncommitted(repository, disk)
        if not (named := [repository.root / file for file in (*files, path) if file]):
            return self._workspace.check(change)
        focus = focus_on(named, change)
        return only_in(focus, self._workspace.check(change._replace(focus=focus)))

    def _with_draft(self, disk: WorkingTree, path: str, draft: str) -> bytes:
        if len(draft) > MAX_FILE_BYTES:
            raise ClonegateError(f"the draft is larger than {MAX_FILE_BYTES >> 20} MB", "Send only the new methods")
        encoding, saved = self._workspace.settings.encoding, read_source(disk.root / path)
        file = decode(saved, encoding) if saved else new_file(path, Project(disk, encoding))
        return placed(draft, file).encode(encoding, "replace")

    def _java_path(self, given: str) -> str:
        root = self._workspace.repository.root
        if not is_java(path := path_inside(root, root / given)):
            raise ClonegateError(f"{given} is no Java file", "Name a file that ends in .java")
        return path
