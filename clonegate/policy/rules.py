"""A team's settings and decisions, as one snapshot holds them."""

from collections.abc import Mapping
from typing import Any

from clonegate.config import SETTINGS_FILE, Settings, parse_settings, with_flags
from clonegate.errors import ClonegateError
from clonegate.policy.decision_files import DECISIONS_FOLDER, is_decision_file, parse_decision
from clonegate.records.policy import Decision
from clonegate.snapshot.base import Snapshot


def read_settings(files: Snapshot, flags: Mapping[str, Any]) -> Settings:
    """`flags` is keyed like the file, and overrides it."""
    content = files.read(SETTINGS_FILE)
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
