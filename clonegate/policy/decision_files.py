"""Decisions on disk. Each has a file of its own, so two branches that both accept something never conflict.

A line is a key, a colon and a JSON value.
"""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.records.policy import Anchor, Decision

DECISIONS_FOLDER = ".clonegate/decisions"
SUFFIX = ".txt"
FORMAT = 1
_HEADER = "# A clonegate decision. Edit its reason or date freely; delete the file to withdraw it."
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_REQUIRED = ("format", "verdict", "reason", "match")
_REPAIR = "Correct the line, restore the file from git, or delete it and accept the finding again"


def decision_path(decision_id: str) -> str:
    return f"{DECISIONS_FOLDER}/{decision_id}{SUFFIX}"


def is_decision_file(path: str) -> bool:
    return path.rpartition("/")[0] == DECISIONS_FOLDER and path.endswith(SUFFIX)


def write_decision(root: Path, decision: Decision) -> None:
    entries: list[tuple[str, Any]] = [
        ("format", FORMAT),
        ("verdict", "not-a-clone" if decision.not_a_clone else "keep"),
        ("reason", decision.reason),
        ("until", decision.until),
        ("method", decision.method and decision.method._asdict()),
        *(("match", anchor._asdict()) for anchor in sorted(decision.matches)),
        ("bystanders", " ".join(sorted(decision.bystanders))),
    ]
    lines = [_HEADER, *(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries if value), ""]
    with replacing(root / decision_path(decision.id)) as file:
        file.write("\n".join(lines).encode("utf-8", "backslashreplace"))  # which is JSON's escape for a stray byte too


def parse_decision(path: str, content: bytes) -> Decision:
    values: dict[str, Any] = {}
    matches = []
    number = 1
    for number, key, value in _entries(path, content):
        if key == "match":
            matches.append(Anchor(**value))
        elif key in values:
            raise ClonegateError(f"{path}:{number}: `{key}` is set twice", _REPAIR)
        values[key] = value
    required = _REQUIRED if len(matches) > 1 else (*_REQUIRED, "method")
    if missing := [key for key in required if key not in values]:
        raise ClonegateError(f"{path}:{number}: the decision ends without a `{missing[0]}` line", _REPAIR)
    return Decision(
        id=path.rpartition("/")[2].removesuffix(SUFFIX),
        reason=values["reason"],
        not_a_clone=values["verdict"] == "not-a-clone",
        until=values.get("until"),
        method=Anchor(**values["method"]) if "method" in values else None,
        matches=tuple(matches),
        bystanders=frozenset(values.get("bystanders", "").split()),
    )


def is_day(value: Any) -> bool:
    from datetime import date

    try:
        return bool(date.fromisoformat(value).isoformat() == value)
    except (TypeError, ValueError):
        return False


def _is_anchor(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and set(value) == set(Anchor._fields)
        and all(isinstance(field, str) for field in value.values())
        and bool(re.fullmatch("(?:[0-9a-f]{4})+", value["sketch"]))
    )


_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "format": (f"{FORMAT}; a higher one needs a newer clonegate", lambda value: value == FORMAT),
    "verdict": ('"keep" or "not-a-clone"', lambda value: value in ("keep", "not-a-clone")),
    "reason": ("text in double quotes", lambda value: isinstance(value, str) and bool(value.strip())),
    "until": ('a day such as "2030-12-31"', is_day),
    "method": ("as `clonegate accept` wrote it", _is_anchor),
    "match": ("as `clonegate accept` wrote it", _is_anchor),
    "bystanders": ("as `clonegate accept` wrote it", lambda value: isinstance(value, str)),
}


def _entries(path: str, content: bytes) -> Iterator[tuple[int, str, Any]]:
    # Split as bytes, since text would also be split at the Unicode separators that a reason may hold.
    for number, line in enumerate((raw.decode("utf-8-sig", "replace") for raw in content.splitlines()), 1):
        if line.startswith(_CONFLICT_MARKS):
            raise ClonegateError(f"{path}:{number}: unresolved merge conflict", "Keep one side and remove the markers")
        if not line.strip() or line.startswith("#"):
            continue
        key, _, text = line.partition(":")
        if key not in _RULES:
            raise ClonegateError(f"{path}:{number}: this is not a line of a decision in UTF-8", _REPAIR)
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            value = None
        expected, is_valid = _RULES[key]
        if not is_valid(value):
            raise ClonegateError(f"{path}:{number}: `{key}` must be {expected}", _REPAIR)
        yield number, key, value
