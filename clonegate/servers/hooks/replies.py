"""An answer in the shape that each assistant reads."""

from typing import Any, NamedTuple

from clonegate.servers.hooks.events import Event

ASSISTANTS = ("claude", "codex", "gemini", "cursor", "copilot")
SHOW_MESSAGES = ("claude", "codex", "gemini")  # the replies of the others have no field for the user


class Answer(NamedTuple):
    to_assistant: str = ""  # after an edit, context; at the end of a turn, what sends it back
    to_user: str = ""


def reply_of(assistant: str, event: Event | None, answer: Answer) -> dict[str, Any]:
    fields = _to_assistant(assistant, event, answer.to_assistant) if event and answer.to_assistant else {}
    return fields | {"systemMessage": answer.to_user} if answer.to_user and assistant in SHOW_MESSAGES else fields


def _to_assistant(assistant: str, event: Event, text: str) -> dict[str, Any]:
    if assistant == "cursor":
        return {"followup_message" if event.ends_turn else "additional_context": text}
    fields = {"decision": "block", "reason": text} if event.ends_turn else {"additionalContext": text}
    nested = {"hookSpecificOutput": {"hookEventName": event.name, **fields}}
    if assistant == "copilot":  # VS Code's agent names its events, and reads only the nested form
        return fields | nested if event.name else fields
    return fields if event.ends_turn else nested
