"""What `init` adds to `.clonegate.toml`."""

from collections.abc import Sequence
from pathlib import Path

import tomlkit

from clonegate.adoption import journal
from clonegate.adoption.documents import saved_like, text_of
from clonegate.adoption.journal import Step
from clonegate.config import SETTINGS_FILE, parse_settings


def with_apart(root: Path, patterns: Sequence[str]) -> Step:
    content = journal.read_inside(root, root / SETTINGS_FILE)
    if tuple(patterns) in parse_settings(content).apart:
        return {}
    document = tomlkit.parse(text_of(content))
    if "apart" not in document:
        document["apart"] = tomlkit.array().multiline(True)
        document["apart"].trivia.trail += "\n" * ("budget" in document)
    document["apart"].append(list(patterns) if len(patterns) > 1 else patterns[0])
    return _saved(root, content, document)


def with_max_total(root: Path, count: int) -> Step:
    content = journal.read_inside(root, root / SETTINGS_FILE)
    document = tomlkit.parse(text_of(content))
    if "budget" not in document:
        document["budget"] = tomlkit.aot()
    document["budget"].append({"paths": ["*"], "max-total": count})
    return _saved(root, content, document)


def _saved(root: Path, content: bytes, document: tomlkit.TOMLDocument) -> Step:
    changed = saved_like(content, document.as_string())
    parse_settings(changed)  # a pattern that the user typed may be wrong
    return journal.rewritten(root / SETTINGS_FILE, changed)
