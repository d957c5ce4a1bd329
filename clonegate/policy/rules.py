"""A team's settings and decisions, as one snapshot holds them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from clonegate.config import SETTINGS_FILE, Settings, parse_settings, with_flags
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.installation import shell_line
from clonegate.policy.decision_files import DECISIONS_FOLDER, is_decision_file, parse_decision
from clonegate.records.policy import Decision
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.disk import WorkingTree
from clonegate.snapshot.stored import Stored


def read_settings(files: Snapshot, flags: Mapping[str, Any]) -> Settings:
    """`flags` is keyed like the file, and overrides it."""
    content = files.read_or_fail(SETTINGS_FILE)
    return with_flags(Settings() if content is None else parse_settings(content), flags)


def read_decisions(files: Snapshot) -> list[Decision]:
    """Expired ones included, in order of id."""
    paths = list(filter(is_decision_file, files.paths_in(DECISIONS_FOLDER)))
    contents = files.read_all(paths)
    if absent := [path for path in paths if path not in contents]:
        raise ClonegateError(
            f"{absent[0]} is not downloaded in this partial clone",
            f"Run `git sparse-checkout add {DECISIONS_FOLDER}`",
        )
    return [parse_decision(path, contents[path]) for path in paths]


def decisions_elsewhere(repository: Repository, rules: Snapshot, commit: str | None) -> list[Decision]:
    """Those of the commit being checked, where the working tree's rules apply and that commit is not checked out."""
    if not commit or not isinstance(rules, WorkingTree):
        return []
    files = Stored(repository, commit)
    is_elsewhere = files.paths_in(DECISIONS_FOLDER) and repository.merge_bases(commit, "HEAD") != [commit]
    return read_decisions(files) if is_elsewhere else []


def staging_command(repository: Repository, paths: Sequence[str]) -> str:
    """What stages these decisions from the current folder.

    In a sparse checkout `git add` refuses them, and only from git 2.34 on does it know `--sparse`.
    """
    verb = ["update-index", "--add"] if (repository.git_dir / "info/sparse-checkout").exists() else ["add"]
    return shell_line(["git", *verb, *(os.path.relpath(repository.root / path) for path in paths)])
