"""What a coding assistant says has happened. One assistant may run another's hooks, so every shape is read alike."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from clonegate.errors import ClonegateError

MOST_BYTES = 64 << 20  # an event holds the whole of a written file
_AFTER_EDIT = ("posttooluse", "aftertool")
_END_OF_TURN = ("stop", "afteragent", "agentstop", "subagentstop")
_PATH_KEYS = ("file_path", "filePath", "path")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add File|Update File|Move to): (.+?)\s*$", re.MULTILINE)
_READING_TOOL = re.compile(r"read|view|list|grep|glob", re.IGNORECASE)  # VS Code's agent ignores matchers
_NEXT_STEP = "Check the hook's entry in the assistant's settings, which `clonegate init` writes"


class Event(NamedTuple):
    name: str  # as the assistant spelled it; Copilot's own events have none
    ends_turn: bool
    session: str
    folders: list[Path]
    edited: list[Path]
    was_sent_back: bool  # in this turn, by any hook
    is_broken_off: bool


def read_event(content: bytes) -> Event:
    fields = _fields_of(content)
    name = _text(fields, "hook_event_name", "hookEventName")
    if name.lower() not in _AFTER_EDIT + _END_OF_TURN and (name or "sessionId" not in fields):
        problem = f"the hook does not answer the event `{name[:40]}`" if name else "the event has no name"
        raise ClonegateError(problem, _NEXT_STEP)
    roots = fields.get("workspace_roots")
    roots = [root for root in roots if isinstance(root, str)] if isinstance(roots, list) else []
    folders = [Path(folder) for folder in roots or [_text(fields, "cwd")]]
    start = Path(_text(fields, "cwd") or folders[0]).absolute()
    only_reads = _READING_TOOL.match(_text(fields, "tool_name", "toolName"))
    edited = [] if only_reads else _paths_in(fields.get("tool_input") or fields.get("toolArgs"))
    return Event(
        name,
        ends_turn=name.lower() in _END_OF_TURN if name else "toolName" not in fields,
        session=_text(fields, "session_id", "sessionId", "conversation_id"),
        folders=[folder.absolute() for folder in folders],
        edited=[start / path for path in edited],
        was_sent_back=bool(fields.get("stop_hook_active") or fields.get("loop_count")),
        is_broken_off=fields.get("status") in ("aborted", "error"),
    )


def _fields_of(content: bytes) -> dict[str, Any]:
    if len(content) > MOST_BYTES:
        raise ClonegateError(f"the event is larger than {MOST_BYTES >> 20} MB", "Check with `check --worktree`")
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(content), dict):
            return fields
    raise ClonegateError("the event on stdin is no JSON object", _NEXT_STEP)


def _text(fields: dict[str, Any], *keys: str) -> str:
    return next((value for key in keys if isinstance(value := fields.get(key), str)), "")


def _paths_in(arguments: object) -> list[str]:
    """A tool's arguments are an object, the same as JSON text, or a patch. Some hold a list of edits."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            if isinstance(fields := json.loads(arguments), dict):
                return _paths_in(fields)
        return _PATCHED_FILE.findall(arguments)
    if isinstance(arguments, dict):
        path = _text(arguments, *_PATH_KEYS)
        return [path] if path else _paths_in(list(arguments.values()))
    return [path for each in arguments for path in _paths_in(each)] if isinstance(arguments, list) else []
