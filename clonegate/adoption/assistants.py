"""The coding assistants that a repository is set up for, and what each one's files need to call clonegate."""

from pathlib import Path
from typing import NamedTuple

from clonegate.adoption.documents import Document
from clonegate.installation import NAME


class Assistant(NamedTuple):
    name: str
    signs: tuple[str, ...]  # any of these paths shows that the team uses it
    additions: tuple[tuple[str, Document], ...]  # by file: its hooks, then its MCP entry


def _nested(command: str, after_edit: str, tools: str, end_of_turn: str) -> Document:
    handlers = {"hooks": [{"type": "command", "command": command}]}
    return {"hooks": {after_edit: [{"matcher": tools, **handlers}], end_of_turn: [handlers]}}


def _flat(handler: Document, after_edit: str, tools: str, end_of_turn: str) -> Document:
    return {"version": 1, "hooks": {after_edit: [handler | {"matcher": tools}], end_of_turn: [handler]}}


_SERVER = {"command": NAME, "args": ["mcp"]}
_TYPED_SERVER = {"mcpServers": {NAME: {"type": "stdio", **_SERVER}}}
_CLAUDE = _nested("clonegate hook claude", "PostToolUse", "Edit|Write", "Stop")
_CODEX = _nested("clonegate hook codex", "PostToolUse", "apply_patch", "Stop")
# Gemini CLI takes any exit code above 1 for a refusal, "command not found" included.
_GEMINI = _nested("clonegate hook gemini || exit 1", "AfterTool", "write_file|replace", "AfterAgent")
_CURSOR = _flat({"command": "clonegate hook cursor"}, "postToolUse", "Write", "stop")
_COPILOT = _flat(
    {"type": "command", "command": "clonegate hook copilot"}, "postToolUse", "create|edit|apply_patch", "agentStop"
)
ASSISTANTS = (
    Assistant("Claude Code", (".claude",), ((".claude/settings.json", _CLAUDE), (".mcp.json", _TYPED_SERVER))),
    Assistant(
        "Codex", (".codex",), ((".codex/hooks.json", _CODEX), (".codex/config.toml", {"mcp_servers": {NAME: _SERVER}}))
    ),
    Assistant("Gemini CLI", (".gemini",), ((".gemini/settings.json", _GEMINI | {"mcpServers": {NAME: _SERVER}}),)),
    Assistant("Cursor", (".cursor",), ((".cursor/hooks.json", _CURSOR), (".cursor/mcp.json", _TYPED_SERVER))),
    Assistant(
        "Copilot",
        (".github/hooks", ".github/instructions", ".github/copilot-instructions.md"),
        ((".github/hooks/clonegate.json", _COPILOT), (".mcp.json", _TYPED_SERVER)),
    ),
)


def assistants_in(root: Path) -> list[Assistant]:
    return [assistant for assistant in ASSISTANTS if any((root / sign).exists() for sign in assistant.signs)]
