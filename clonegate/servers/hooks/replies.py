"""An answer in the shape that each assistant reads."""

from typing import Any, NamedTuple

from clonegate.servers.hooks.events import Event

ASSISTANTS = ("claude", "codex", "gemini", "cursor", "copilot")
_SHOW_MESSAGES = ("claude", "codex", "gemini")


class Answer(NamedTuple):
    to_assistant: str = ""  # after an edit, context; at the end of a turn, what sends it back
    to_user: str = ""


class Reply(NamedTuple):
    fields: dict[str, Any]
    stderr: str
    code: int


def reply_of(assistant: str, event: Event | None, answer: Answer) -> Reply:
    """Where the reply has no field for the user, a hook that exits 1 has its stderr shown. No assistant stops on 1."""
    fields = _to_assistant(assistant, event, answer.to_assistant) if event and answer.to_assistant else {}
    if answer.to_user and assistant in _SHOW_MESSAGES:
        return Reply(fields | {"systemMessage": answer.to_user}, answer.to_user, 0)
    return Reply(fields, answer.to_user, 1 if answer.to_user and not fields else 0)


def _to_assistant(assistant: str, event: Event, text: str) -> dict[str, Any]:
    if assistant == "cursor":
        return {"followup_message" if event.ends_turn else "additional_context": text}
    fields = {"decision": "block", "reason": text} if event.ends_turn else {"additionalContext": text}
    nested = {"hookSpecificOutput": {"hookEventName": event.name, **fields}}
    if assistant == "copilot":  # VS Code's agent names its events, and reads only the nested form
        return fields | nested if event.name else fields
    return fields if event.ends_turn else nested
