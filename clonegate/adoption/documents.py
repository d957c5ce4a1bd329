"""Adding to a team's JSON, YAML or TOML file, and taking that out again, with everything else in it kept."""

import codecs
import json
import re
import tomllib
from difflib import SequenceMatcher
from typing import Any

import tomlkit
import yaml

from clonegate.installation import NAME

SUFFIXES = (".json", ".jsonc", ".yml", ".yaml", ".toml")
_NAMES_CLONEGATE = re.compile(rf"(?<![.\w]){NAME}(?![\w/.-])")

Document = dict[str, Any]


class UnusableFileError(Exception):
    """The file is left alone. The message says why, to follow its name."""


def parse(suffix: str, content: bytes) -> Document:
    load = json.loads if suffix.startswith(".json") else tomllib.loads if suffix == ".toml" else yaml.safe_load
    try:
        text = content.decode("utf-8-sig")
        document = load(text) if text.strip() else None
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise UnusableFileError(f"cannot be parsed ({' '.join(str(error).split())})") from None
    if not isinstance(document, dict | None):
        raise UnusableFileError("does not hold keys and values")
    return document or {}


def names_clonegate(value: Any) -> bool:
    return bool(_NAMES_CLONEGATE.search(str(value)))


def with_additions(suffix: str, content: bytes, additions: Document) -> bytes:
    """An entry of clonegate's that is already there stays as the team has it."""
    document = parse(suffix, content)
    if not (missing := _missing(document, additions)):
        return content
    text, merged = text_of(content), _merged(document, missing)
    if suffix.startswith(".json"):
        return saved_like(content, _json_like(text, merged))
    text += "\n" * (text[-1:] not in ("", "\n"))
    if suffix == ".toml":
        text += "\n" * bool(text) + tomlkit.dumps(missing)
    else:
        text = _yaml_with(text, missing)
    if not _reads_as(suffix, changed := saved_like(content, text), merged):
        raise UnusableFileError("is laid out in a way that clonegate cannot add to")
    return changed


def without_additions(suffix: str, before: bytes, after: bytes, current: bytes) -> bytes | None:
    """`current` without what `after` added to `before`, or None if that no longer comes out cleanly."""
    try:
        wanted = _withdrawn(*(parse(suffix, content) for content in (before, after, current)))
    except UnusableFileError:
        return None
    if suffix.startswith(".json"):
        return saved_like(current, _json_like(text_of(current), wanted))
    rest = without_inserted_lines(before, after, current)
    return rest if rest is not None and _reads_as(suffix, rest, wanted) else None


def without_inserted_lines(before: bytes, after: bytes, current: bytes) -> bytes | None:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    for kind, _, _, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            continue
        # A script that others have added to still needs its first line.
        inserted = b"".join(line for line in new[start:end] if not line.startswith(b"#!"))
        if kind != "insert" or current.count(inserted) != 1:
            return None
        current = current.replace(inserted, b"")
    return current


def text_of(content: bytes) -> str:
    return content.decode("utf-8-sig").replace("\r\n", "\n")


def saved_like(content: bytes, text: str) -> bytes:
    """With the line ends and the byte order mark of the old content."""
    text = text.replace("\n", "\r\n") if b"\r\n" in content else text
    return text.encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8", "backslashreplace")


def _reads_as(suffix: str, content: bytes, document: Document) -> bool:
    try:
        return parse(suffix, content) == document
    except UnusableFileError:
        return False


def _missing(document: Any, additions: Document) -> Document:
    missing = {}
    for key, value in additions.items():
        if (present := document.get(key)) is None:
            missing[key] = value
        elif key == NAME or not isinstance(value, dict | list):
            continue
        elif type(present) is not type(value):
            raise UnusableFileError(f"holds something unexpected under `{key}`")
        elif isinstance(value, list) and not names_clonegate(present):
            missing[key] = value
        elif isinstance(value, dict) and (inner := _missing(present, value)):
            missing[key] = inner
    return missing


def _merged(present: Any, missing: Any) -> Any:
    if present is None:
        return missing
    if isinstance(missing, list):
        return present + missing
    return present | {key: _merged(present.get(key), value) for key, value in missing.items()}


def _withdrawn(before: Any, after: Any, current: Any) -> Any:
    if isinstance(after, list) and isinstance(current, list):
        return [item for item in current if item not in after or item in (before or [])]
    if not (isinstance(after, dict) and isinstance(current, dict)):
        return current
    before, rest = before or {}, {}
    for key, value in current.items():
        is_added = key in after and key not in before
        kept = _withdrawn(before.get(key), after.get(key), value)
        if not (is_added and (key == NAME or kept in ({}, []))):
            rest[key] = kept
    return rest


def _json_like(text: str, document: Document) -> str:
    indent = re.search(r"\n([ \t]+)\S", text)
    return json.dumps(document, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"


def _yaml_with(text: str, missing: Document) -> str:
    """Only lines are added, so comments and quoting stay. `missing` is one chain of keys."""
    node, value = yaml.compose(text), missing
    start, column = len(text), 0
    while isinstance(node, yaml.MappingNode) and isinstance(value, dict):
        [(name, inner)] = value.items()
        if not (entry := next((pair for pair in node.value if pair[0].value == name), None)):
            break
        (key, node), value = entry, inner
        if not node.value:  # as `repos: []`
            text = text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
            start, column = _next_line(text, key.end_mark.index), key.start_mark.column + 2
            break
        start = _after_last_value(text, node)
        first = node.value[0][0] if isinstance(node, yaml.MappingNode) else None
        column = first.start_mark.column if first else _dash_column(text, node)
    lines = yaml.safe_dump(value, sort_keys=False, width=1 << 16).splitlines(keepends=True)
    return text[:start] + "".join(" " * column + line for line in lines) + text[start:]


def _after_last_value(text: str, node: Any) -> int:
    """A collection's own end lies beyond the comments that belong to what follows it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style and node.value:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return _next_line(text, node.end_mark.index - 1)


def _dash_column(text: str, node: Any) -> int:
    line = text[text.rfind("\n", 0, node.value[0].start_mark.index) + 1 :]
    return len(line) - len(line.lstrip(" "))


def _next_line(text: str, position: int) -> int:
    return text.index("\n", position) + 1
