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
from clonegate.records.policy import Anchor, Clause, Decision, StoredBlock

DECISIONS_FOLDER = ".clonegate/decisions"
SUFFIX = ".txt"
_HEADER = "# A clonegate decision. Edit its reason or date freely; delete the file to withdraw it."
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_REQUIRED = ("format", "verdict", "reason", "match")
_ANCHOR_TEXTS = ("path", "signature", "names", "sketch")
_REPAIR = "Correct the line, restore the file from git, or delete it and accept the finding again"


def decision_path(decision_id: str) -> str:
    return f"{DECISIONS_FOLDER}/{decision_id}{SUFFIX}"


def is_decision_file(path: str) -> bool:
    return path.rpartition("/")[0] == DECISIONS_FOLDER and path.endswith(SUFFIX)


def write_decision(root: Path, decision: Decision) -> None:
    """In the lowest format that can hold it, so that a colleague's older release reads as much as it can."""
    is_plain = len(decision.clauses) == 1 and not any(anchor.nth or anchor.block for anchor in decision.anchors)
    entries: list[tuple[str, Any]] = [
        ("format", 1 if is_plain else 2),
        ("verdict", "not-a-clone" if decision.not_a_clone else "keep"),
        ("reason", decision.reason),
        ("until", decision.until),
    ]
    # A `match` belongs to the `method` above it, so a group, which has none, comes first.
    for method, matches in sorted(decision.clauses, key=lambda clause: clause.method is not None):
        entries += [("method", _stored(method))] if method else []
        entries += [("match", _stored(match)) for match in sorted(matches, key=lambda anchor: anchor[:-1])]
    entries.append(("bystanders", " ".join(sorted(decision.bystanders))))
    lines = [_HEADER, *(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries if value), ""]
    with replacing(root / decision_path(decision.id)) as file:
        file.write("\n".join(lines).encode("utf-8", "backslashreplace"))  # which is JSON's escape for a stray byte too


def _stored(anchor: Anchor) -> dict[str, Any]:
    return {key: value for key, value in anchor._asdict().items() if value or key in _ANCHOR_TEXTS}


def parse_decision(path: str, content: bytes) -> Decision:
    values: dict[str, Any] = {}
    anchors = []
    number = 1
    for number, key, value in _entries(path, content):
        if key in ("method", "match"):
            block = StoredBlock(*value["block"]) if "block" in value else None
            anchors.append((key, Anchor(**value)._replace(block=block)))
        elif key in values:
            raise ClonegateError(f"{path}:{number}: `{key}` is set twice", _REPAIR)
        values[key] = value
    if values.get("format") == 1:  # it has one clause, whose lines may stand in any order
        anchors.sort(key=lambda entry: entry[0] != "method")
    clauses = _clauses(anchors)
    missing = [key for key in _REQUIRED if key not in values]
    missing += ["match" if clause.method else "method" for clause in clauses if len(clause.anchors) < 2]
    if missing:
        raise ClonegateError(f"{path}:{number}: the decision ends without a `{missing[0]}` line", _REPAIR)
    return Decision(
        id=path.rpartition("/")[2].removesuffix(SUFFIX),
        reason=values["reason"],
        not_a_clone=values["verdict"] == "not-a-clone",
        until=values.get("until"),
        clauses=tuple(clauses),
        bystanders=frozenset(values.get("bystanders", "").split()),
    )


def _clauses(anchors: list[tuple[str, Anchor]]) -> list[Clause]:
    clauses: list[tuple[Anchor | None, list[Anchor]]] = [(None, [])]
    for key, anchor in anchors:
        if key == "method":
            clauses.append((anchor, []))
        else:
            clauses[-1][1].append(anchor)
    return [Clause(method, tuple(matches)) for method, matches in clauses if method or matches]


def is_day(value: Any) -> bool:
    from datetime import date

    try:
        return bool(date.fromisoformat(value).isoformat() == value)
    except (TypeError, ValueError):
        return False


def _is_anchor(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and set(value) <= set(Anchor._fields)
        and all(isinstance(value.get(key), str) for key in _ANCHOR_TEXTS)
        and _is_sketch(value["sketch"])
        and _is_count(value.get("nth", 0))
        and ("block" not in value or _is_block(value["block"]))
    )


def _is_block(value: Any) -> bool:
    match value:
        case [start, size, sketch]:
            return _is_count(start) and _is_count(size) and size > 0 and _is_sketch(sketch)
    return False


def _is_sketch(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("(?:[0-9a-f]{4})+", value))


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "format": ("1 or 2; a higher one needs a newer clonegate", lambda value: value in (1, 2)),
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
