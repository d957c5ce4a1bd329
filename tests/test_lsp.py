"""`clonegate lsp`, through pytest-lsp and through Neovim."""

import asyncio
import gc
import json
import re
import shutil
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import pytest
from in_process import cache_files
from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec
from pytest_lsp import ClientServerConfig, client_capabilities
from samples import CHECKSUM, RETRY, WRAP, renamed
from workspace import CLONEGATE, Repo, java_class, path_of

from clonegate.git import Repository
from clonegate.java.rewriting.files import JavaFile
from clonegate.servers.lifetime import forget, forget_files
from clonegate.servers.lsp.actions import actions_at
from clonegate.servers.lsp.desk import Desk
from clonegate.servers.lsp.editing import Editing
from clonegate.servers.lsp.texts import edited

EDITORS = Path(__file__).parents[1] / "editors"
PATIENCE_SECONDS = 60
COPY = renamed(CHECKSUM, passesLuhn="fold", digits="number")
FOLD = java_class("Fold", COPY)


class Editor:
    def __init__(self, client):
        self.client, self.texts, self.version = client, {}, 0

    async def open(self, file, text):
        self.texts[uri := file.as_uri()] = text
        self.client.diagnostics.pop(uri, None)
        item = types.TextDocumentItem(uri, "java", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.shown(file)

    async def change(self, file, change):
        uri, self.version = file.as_uri(), self.version + 1
        self.texts[uri] = edited(self.texts[uri], [change], PositionCodec())
        self.client.diagnostics.pop(uri)
        named = types.VersionedTextDocumentIdentifier(self.version, uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(named, [change]))
        return await self.shown(file)

    async def replace(self, file, text):
        return await self.change(file, types.TextDocumentContentChangeWholeDocument(text))

    async def shown(self, file, count=None):
        def has_come():
            return (found := self.client.diagnostics.get(file.as_uri())) is not None and count in (None, len(found))

        await until(has_come)
        return list(self.client.diagnostics[file.as_uri()])

    async def actions(self, file, line):
        place = types.Range(types.Position(line, 0), types.Position(line, 0))
        named, context = types.TextDocumentIdentifier(file.as_uri()), types.CodeActionContext([])
        return await self.client.text_document_code_action_async(types.CodeActionParams(named, place, context))

    async def apply(self, file, action):
        for edit in reversed(action.edit.changes[file.as_uri()]):
            shown = await self.change(file, types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        return shown


async def until(is_so):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not is_so():
            await asyncio.sleep(0.01)


def folder_of(root):
    return types.WorkspaceFolder(root.as_uri(), root.name)


@asynccontextmanager
async def editor_on(*roots):
    client = await ClientServerConfig(server_command=[*CLONEGATE, "lsp"]).start()
    capabilities = client_capabilities("visual-studio-code")
    await client.initialize_session(types.InitializeParams(capabilities, workspace_folders=list(map(folder_of, roots))))
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()


def span(found):
    return found.range.start.line, found.range.start.character, found.range.end.line, found.range.end.character


async def test_a_clone_is_shown_in_place_and_fixed_or_marked_in_any_text(project):
    file = project.root / path_of("Fold")
    text = FOLD.replace("\nclass", "\n/* \f \u2028 */ class").replace("boolean fold", "/* é😀 */ boolean fold")
    text = text.replace("\n", "\r\n")
    async with editor_on(project.root) as editor:
        [found] = await editor.open(file, text)
        assert (found.code, span(found)) == ("new-clone", (4, 29, 4, 33))
        [match] = found.related_information
        assert (match.location.uri, span(match.location)) == (
            (project.root / path_of("Cards")).as_uri(),
            (4, 19, 4, 29),
        )
        [steps] = editor.client.progress_reports.values()
        assert [step.kind for step in steps] == ["begin", "report", "end"]
        assert not await editor.actions(file, 0)

        fix, marker = await editor.actions(file, 8)
        assert await editor.apply(file, marker) == []
        assert "\r\n    // clonegate: ignore \r\n    static" in editor.texts[file.as_uri()]
        assert await editor.replace(file, text) == [found]
        assert await editor.apply(file, fix) == []
        assert not file.exists()
        file.write_bytes(text.encode())
        assert project.run("fix").returncode == 0
        assert editor.texts[file.as_uri()] == file.read_bytes().decode()

        twin = java_class("Cards", CHECKSUM.replace("> 4", ">= 5"))
        project.commit(Fold=COPY)
        await editor.replace(file, FOLD)
        [missed] = await editor.open(project.root / path_of("Cards"), twin)
        assert (missed.code, missed.range.start.line) == ("missed-twin", 10)
        assert missed.related_information[0].location.uri == file.as_uri()


async def test_folders_branches_and_settings_are_followed_and_bad_input_is_survived(project, tmp_path):
    other = Repo.create(tmp_path / "other project")
    other.commit(Cards=CHECKSUM)
    file, other_file = project.root / path_of("Fold"), other.root / path_of("Luhn")
    (plain := tmp_path / "plain").mkdir()
    async with editor_on(project.root, plain) as editor:

        async def is_told(words):
            await until(lambda: any(words in each.message for each in editor.client.messages))

        assert await editor.open(plain / "A.java", FOLD) == []
        await is_told("outside a git repository")
        assert await editor.open(other_file, java_class("Luhn", CHECKSUM, WRAP)) == []
        await is_told("outside the editor's folders")
        added = types.WorkspaceFoldersChangeEvent([folder_of(other.root)], [])
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(added))
        assert "Cards.passesLuhn" in (await editor.shown(other_file, 1))[0].message

        editor.client.protocol.writer.write(b"Content-Length: 5\r\n\r\n{oops")
        editor.client.protocol.notify("no/such/event", {})
        [huge] = await editor.open(file, FOLD + "// padding\n" * 200_000)
        assert "larger than 2 MB" in huge.message
        assert [found.code for found in await editor.replace(file, FOLD)] == ["new-clone"]

        project.git("switch", "--quiet", "--create", "bare")
        project.commit(Cards=None)
        await editor.shown(file, 0)
        project.git("switch", "--quiet", "main")
        await editor.shown(file, 1)
        project.write(".clonegate.toml", "exclude = [")
        await is_told(".clonegate.toml")
        project.write(".clonegate.toml", 'markers = "forbid"')
        await editor.shown(file, 1)
        assert len(await editor.actions(file, 4)) == 1
        (project.root / path_of("Cards")).unlink()
        gone = types.FileEvent((project.root / path_of("Cards")).as_uri(), types.FileChangeType.Deleted)
        editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([gone]))
        await editor.shown(file, 0)
        editor.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(other_file.as_uri()))
        )
        await editor.shown(other_file, 0)


def shown_after(editing, text):
    editing.look({path_of("Fold"): text}, is_disk_stale=False)
    return [(remark.spot.word, text.split("\n")[remark.spot.lines.start - 1]) for remark in editing.remarks]


@pytest.mark.parametrize(
    ("before", "typed"),
    [
        ("    static boolean", RETRY.lstrip("\n")),
        ("        return sum", '        if (sum < 0) {\n            log("no {");\n        }\n'),
        ("class Fold", "/** Folds. */\n"),
    ],
)
def test_half_typed_code_neither_hides_nor_moves_a_finding_and_leaves_no_cache(project, before, typed):
    editing = Editing(Repository.discover(project.root))
    [expected] = shown_after(editing, FOLD)
    cached, at = cache_files(project), FOLD.index(before)
    for length in [*sorted(Random(0).sample(range(len(typed)), min(len(typed), 25))), len(typed)]:
        assert shown_after(editing, f"{FOLD[:at]}{typed[:length]}\n{FOLD[at:]}") == [expected], typed[:length]
    assert cache_files(project) == cached


def test_a_syntax_error_elsewhere_holds_back_neither_a_finding_nor_its_end(project):
    editing, broken = Editing(Repository.discover(project.root)), "    void broken() { int = ; }\n"
    assert shown_after(editing, java_class("Fold", broken, COPY[:-40])) == []
    assert len(shown_after(editing, java_class("Fold", broken, COPY))) == 1
    assert shown_after(editing, java_class("Fold", broken)) == []


def test_a_copy_of_uncommitted_code_is_shown_where_it_is_typed(project):
    for name in ("Early", "Late"):
        project.write(path_of(name), java_class(name, RETRY))
        editing = Editing(Repository.discover(project.root))
        assert [word for word, _ in shown_after(editing, java_class("Fold", RETRY))] == ["withRetries"]
        (project.root / path_of(name)).unlink()


def test_the_task_for_vs_code_matches_what_check_prints(project):
    [task] = json.loads((EDITORS / "vscode/tasks.json").read_text())["tasks"]
    project.write(path_of("Fold"), FOLD)
    pattern, printed = task["problemMatcher"]["pattern"], project.run(*task["args"]).stdout
    [found] = re.finditer(pattern["regexp"], printed, re.MULTILINE)
    parts = [found[pattern[part]] for part in ("file", "line", "column", "severity", "code")]
    assert parts == [path_of("Fold"), "5", "5", "error", "new-clone"]


NEOVIM_SCRIPT = """
dofile(arg[1])
vim.cmd.edit(arg[2])
local function wait_for(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "no " .. count .. " diagnostics")
end
wait_for(1)
local found = vim.diagnostic.get(0)[1]
io.write(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1])
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait_for(0)
vim.cmd("silent wall")
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim 0.11 or later")
def test_neovim_applies_a_fix(project, tmp_path, monkeypatch):
    for kind in ("STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    text = FOLD.replace("boolean fold", "/* é😀 */ boolean fold").replace("\n", "\r\n")
    project.write(path_of("Fold"), text)
    patched = project.clone(tmp_path / "patched")
    patched.write(path_of("Fold"), text)
    assert patched.run("fix").returncode == 0
    (script := tmp_path / "fix.lua").write_text(NEOVIM_SCRIPT)
    command = ["nvim", "--headless", "--clean", "-l", script, EDITORS / "neovim/clonegate.lua", path_of("Fold")]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=3 * PATIENCE_SECONDS)
    assert (done.returncode, done.stdout) == (0, "fold"), done.stderr
    assert (project.root / path_of("Fold")).read_bytes() == (patched.root / path_of("Fold")).read_bytes()


def test_a_patch_that_creates_a_file_is_offered_only_to_editors_that_can(project):
    project.commit(Cards=COPY.replace("static ", "private ").replace("% 10", "% 11"))
    text, file = java_class("Fold", COPY.replace("static ", "private ")), project.root / path_of("Fold")
    desk, cursor = Desk(), types.Range(types.Position(4, 0), types.Position(4, 0))
    desk.arrange([], [file.as_uri()])
    desk.look({file.as_uri(): text}, is_disk_stale=False)
    [fix, _], [marker] = (
        actions_at(desk, desk.homes[file.as_uri()], cursor, PositionCodec(), can) for can in (True, False)
    )
    assert "Keep both" in marker.title
    project.write(path_of("Fold"), text)
    assert project.run("fix").returncode == 0
    created, *edits = fix.edit.document_changes
    [content] = (edit.edits[0].new_text for edit in edits if edit.text_document.uri == created.uri)
    assert content == Path(to_fs_path(created.uri)).read_text()


def test_no_earlier_version_of_a_file_outlives_a_keystroke(project):
    def versions_held():
        return sum(isinstance(each, JavaFile) for each in gc.get_objects())

    editing = Editing(Repository.discover(project.root))
    forget()
    held = []
    for spaces in range(6):
        editing.look({path_of("Fold"): FOLD + " " * spaces}, is_disk_stale=False)
        assert editing.verdict.findings[0].is_fixable
        forget_files()
        held.append(versions_held())
    assert held[-1] <= held[0] + 2
