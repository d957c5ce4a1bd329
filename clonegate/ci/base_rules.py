"""The settings, decisions and model file of the base, for changes that may not loosen their own gate."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from clonegate.config import SETTINGS_FILE, Settings, parse_settings, with_flags
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.policy.decision_files import is_decision_file, parse_decision
from clonegate.workspace import Workspace

NOTICE = "the base's settings and decisions judged this change; its own apply once it is merged"


@contextmanager
def gate_of_base(repository: Repository, commit: str | None, flags: Mapping[str, Any]) -> Iterator[Workspace]:
    """With no commit there is no base, and the defaults apply."""
    files = repository.files(commit) if commit else {}

    def read(wanted: Callable[[str], bool]) -> dict[str, bytes]:
        paths = sorted(filter(wanted, files))
        return dict(zip(paths, repository.read_blobs([files[path] for path in paths]), strict=True))

    try:
        stored = read(lambda path: path == SETTINGS_FILE)
        settings = parse_settings(stored[SETTINGS_FILE]) if stored else Settings()
        decisions = [parse_decision(path, content) for path, content in read(is_decision_file).items()]
    except ClonegateError as error:
        raise ClonegateError(f"in the base, {error.problem}", error.next_step) from None
    model_file = posixpath.normpath(settings.model or ".")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # Windows cannot remove a model that is mapped
        for content in read(lambda path: path == model_file).values():
            copy = Path(folder, "base.model")
            copy.write_bytes(content)
            settings = replace(settings, model=str(copy))
        gate = Workspace(repository, with_flags(settings, flags))
        gate.decisions = decisions
        yield gate
