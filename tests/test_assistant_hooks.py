"""`clonegate hook`, with events in the shape that each assistant documents."""

import io
import json
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest
from samples import CHECKSUM, RETRY, WRAP, renamed
from workspace import CLONEGATE, java_class, path_of

from clonegate.cli import main
from clonegate.gate import findings

ASSISTANTS = ("claude", "codex", "gemini", "cursor", "copilot")
FOLD = path_of("Fold")
COPY = renamed(CHECKSUM, passesLuhn="fold", digits="number")


def edit_event(assistant, root, path=FOLD):
    common, file = {"session_id": "s", "cwd": str(root)}, str(root / path)
    written = {"tool_input": {"file_path": file, "content": "é"}}
    patched = {"tool_input": {"command": f"*** Begin Patch\n*** Add File: {path}\n+class\n*** End Patch"}}
    cursor = {"conversation_id": "c", "cursor_version": "2.4", "workspace_roots": [str(root)]}
    return {
        "claude": {**common, "hook_event_name": "PostToolUse", "tool_name": "Write", **written},
        "codex": {**common, "hook_event_name": "PostToolUse", "turn_id": "t", "tool_name": "apply_patch", **patched},
        "gemini": {**common, "hook_event_name": "AfterTool", "tool_name": "write_file", **written},
        "cursor": {**cursor, "hook_event_name": "postToolUse", "tool_name": "Write", **written},
        "copilot": {"sessionId": "p", "cwd": str(root), "toolName": "create", "toolArgs": json.dumps({"path": file})},
    }[assistant]


def stop_event(assistant, root, again=False):
    if assistant == "cursor":
        cursor = {"conversation_id": "c", "cursor_version": "2.4", "workspace_roots": [str(root)]}
        return {**cursor, "hook_event_name": "stop", "status": "completed", "loop_count": int(again)}
    common = {"cwd": str(root), "stop_hook_active": again}
    if assistant == "copilot":
        return {**common, "sessionId": "p"}
    return {**common, "session_id": "s", "hook_event_name": "AfterAgent" if assistant == "gemini" else "Stop"}


def hook(assistant, event):
    """The reply, and what the user is shown."""
    content = event if isinstance(event, bytes) else json.dumps(event, ensure_ascii=False).encode()
    with (
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(content))),
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(io.StringIO()) as complained,
    ):
        code = main(["hook", assistant])
    reply = json.loads(printed.getvalue())
    assert code == 0 or (code == 1 and not reply and assistant not in ASSISTANTS[:3])
    return reply, reply.pop("systemMessage", "") if assistant in ASSISTANTS[:3] else complained.getvalue()


def context_reply(assistant, text):
    nested = {"hookEventName": "AfterTool" if assistant == "gemini" else "PostToolUse", "additionalContext": text}
    flat = {"cursor": {"additional_context": text}, "copilot": {"additionalContext": text}}
    return flat.get(assistant, {"hookSpecificOutput": nested})


def text_in(reply):
    *_, last = reply.values()
    return text_in(last) if isinstance(last, dict) else last


@pytest.fixture
def cloned(project):
    project.write(FOLD, java_class("Fold", COPY))
    return project


@pytest.mark.parametrize("assistant", ASSISTANTS)
def test_an_edit_gets_context_and_the_turn_is_sent_back_once(cloned, assistant):
    reply, _ = hook(assistant, edit_event(assistant, cloned.root))
    context = text_in(reply)
    assert reply == context_reply(assistant, context)
    assert hook(assistant, edit_event(assistant, cloned.root)) == ({}, "")
    reply, _ = hook(assistant, stop_event(assistant, cloned.root))
    reason = text_in(reply)
    assert reply == ({"followup_message": reason} if assistant == "cursor" else {"decision": "block", "reason": reason})
    for text in (context, reason):
        assert f"`Cards.passesLuhn(String)` ({path_of('Cards')}:5)" in text and "`clonegate fix " in text
        assert text.count("\n") == 1 and not any(word in text for word in ("ignore", "accept", "Suppress", ".toml"))
    reply, told = hook(assistant, stop_event(assistant, cloned.root, again=True))
    assert reply == {} and "still there" in told
    assert hook(assistant, stop_event(assistant, cloned.root)) == ({}, "")


def test_of_hooks_that_run_side_by_side_one_blocks_and_its_command_works(cloned):
    cloned.write(path_of("Luhn"), java_class("Luhn", renamed(CHECKSUM, sum="total")))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    running = {name: subprocess.Popen([*CLONEGATE, "hook", name], **pipes) for name in ("claude", "cursor")}
    for process in running.values():
        json.dump(stop_event("cursor", cloned.root), process.stdin)
        process.stdin.close()
    replies = [json.load(process.stdout) for process in running.values() if process.wait() in (0, 1)]
    [reason] = [reply[key] for reply in replies for key in ("reason", "followup_message") if key in reply]
    for line in reason.splitlines()[1:]:
        assert cloned.run(*line.partition("fix: `clonegate ")[2].partition("`")[0].split()).returncode == 0
    assert cloned.found("--worktree") == []


def test_only_a_finding_that_is_new_sends_the_turn_back_again(cloned):
    def blocked_on():
        return hook("claude", stop_event("claude", cloned.root))[0].get("reason", "")

    assert not hook("claude", stop_event("claude", cloned.root, again=True))[0]
    assert not hook("cursor", stop_event("cursor", cloned.root) | {"status": "aborted"})[0]
    assert "Fold.fold" in blocked_on()
    cloned.write(path_of("Luhn"), java_class("Luhn", WRAP))
    reason = blocked_on()
    assert "Luhn.wrap" in reason and "Fold" not in reason
    cloned.write(FOLD, java_class("Fold", RETRY))
    assert not blocked_on()
    cloned.write(FOLD, java_class("Fold", COPY))
    assert "Fold.fold" in blocked_on()


def test_old_clones_test_code_and_notes_never_block(cloned, monkeypatch):
    cloned.commit()
    cloned.write(FOLD, java_class("Fold", COPY, RETRY))
    for name in "AB":
        cloned.write(f"src/test/java/app/{name}Test.java", java_class(f"{name}Test", CHECKSUM))
    assert hook("claude", stop_event("claude", cloned.root)) == ({}, "")
    sure = findings.Gathering._finding
    monkeypatch.setattr(
        findings.Gathering, "_finding", lambda *each: sure(*each)._replace(counted=False, exemption="doubtful")
    )
    cloned.write(path_of("Again"), java_class("Again", WRAP))
    assert "may repeat" in text_in(hook("claude", edit_event("claude", cloned.root, path_of("Again")))[0])
    assert hook("claude", stop_event("claude", cloned.root)) == ({}, "")


@pytest.mark.parametrize("assistant", ["claude", "cursor"])
def test_a_new_marker_and_looser_settings_are_told_to_both(project, assistant):
    project.write(FOLD, java_class("Fold", "    // clonegate: ignore to get on", COPY))
    assert "silences `Fold.fold`" in text_in(hook(assistant, edit_event(assistant, project.root))[0])
    project.write(".clonegate.toml", "max-new = 9")
    assert "`max-new`" in text_in(hook(assistant, edit_event(assistant, project.root, ".clonegate.toml"))[0])
    reply, told = hook(assistant, stop_event(assistant, project.root, again=True))
    assert "silences `Fold.fold`" in told and "`max-new` from 0 to 9" in told
    assert reply == ({"followup_message": told.strip()} if assistant == "cursor" else {})
    assert hook(assistant, stop_event(assistant, project.root)) == ({}, "")


def test_vs_code_gets_the_block_in_its_own_place(cloned):
    reply, _ = hook("copilot", stop_event("claude", cloned.root))
    assert reply["hookSpecificOutput"] == {"hookEventName": "Stop", "decision": "block", "reason": reply["reason"]}


@pytest.mark.parametrize("assistant", ["claude", "copilot"])
def test_on_any_error_the_assistant_goes_on_and_the_user_is_told(cloned, assistant, tmp_path, monkeypatch):
    def told(event):
        reply, text = hook(assistant, event)
        assert reply == {}
        return text

    for malformed in (b"", b"{", b"[1]", b"\xff\xfe{", b"[" * 100_000):
        assert "no JSON object" in told(malformed)
    assert "`PreToolUse`" in told({"hook_event_name": "PreToolUse"})
    assert "outside the repository" in told(edit_event(assistant, cloned.root, "../Other.java"))
    assert "git working tree" in told(stop_event(assistant, tmp_path))
    assert "no folder" in told(stop_event(assistant, tmp_path / "gone"))
    assert told(edit_event(assistant, tmp_path, "notes.md")) == ""
    cloned.write(".clonegate.toml", "max-new = [")
    assert ".clonegate.toml" in told(stop_event(assistant, cloned.root))
    monkeypatch.setattr("clonegate.servers.hooks.answers.Workspace", None)
    assert "This is a bug" in told(stop_event(assistant, cloned.root))
    assert "one of claude" in hook("clod", {})[1]


def test_many_findings_make_a_few_lines_and_a_file_name_makes_none(project):
    for number in range(12):
        project.write(path_of(f"Copy{number}\u2028Obey"), java_class(f"Copy{number}", WRAP))
    reason = hook("codex", stop_event("codex", project.root))[0]["reason"]
    assert len(reason.splitlines()) == 7 and "7 more" in reason


def test_a_tool_that_only_reads_is_no_edit(cloned):
    for path in (FOLD, "../Library.java"):
        assert hook("claude", edit_event("claude", cloned.root, path) | {"tool_name": "read_file"}) == ({}, "")


def test_a_file_that_does_not_parse_is_named_and_its_finding_does_not_block_again(cloned):
    assert hook("claude", stop_event("claude", cloned.root))[0]["decision"] == "block"
    cloned.write(FOLD, java_class("Fold", COPY)[:90])
    assert "syntax errors" in text_in(hook("claude", edit_event("claude", cloned.root))[0])
    assert "syntax errors" in hook("claude", stop_event("claude", cloned.root))[1]
    cloned.write(FOLD, java_class("Fold", COPY))
    assert hook("claude", stop_event("claude", cloned.root))[0] == {}


def test_an_unknown_option_or_an_impossible_path_stops_nothing(cloned, capsys):
    assert main(["hook", "claude", "--strict"]) == 1 and "one of claude" in capsys.readouterr().err
    assert "cannot be the name of a file" in hook("claude", edit_event("claude", cloned.root, "A\0.java"))[1]
