"""The language server. Its handlers only note what has changed; one thread does the checks, the latest text first."""

import asyncio
import gc
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from clonegate import progress
from clonegate.report.assistants import shortened
from clonegate.servers.lifetime import forget, forget_files, prepare_to_serve
from clonegate.servers.lsp.actions import actions_at
from clonegate.servers.lsp.desk import Desk
from clonegate.servers.lsp.diagnostics import diagnostics_in
from clonegate.servers.lsp.editing import Editing
from clonegate.servers.lsp.texts import Buffer, edited

Result = TypeVar("Result")
DEBOUNCE_SECONDS = 0.005  # enough to gather a burst; edits that arrive during a check share the next one
POLL_SECONDS = 1.0  # editors do not watch .git
ROUNDS_REMEMBERED = 50
WATCHED = ("**/*.{java,gradle,kts}", "**/{pom.xml,.clonegate.toml,.gitattributes}", "**/.clonegate/**")


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("clonegate", version("clonegate"))
        self.buffers: dict[str, Buffer] = {}
        self.desk = Desk()
        self._worker = ThreadPoolExecutor(1)
        self._checking: asyncio.Task[None] | None = None
        self._is_due = self._is_disk_stale = False
        self._published: dict[str, tuple[Buffer, list[types.Diagnostic]]] = {}
        self._said: set[str] = set()  # and still true
        self._said_of_files: set[str] = set()  # never said again, or each step into a library would bring it up
        self._rounds, self._tokens = count(1), count()

    def can(self, capability: str) -> Any:
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def schedule(self, is_disk_stale: bool = False) -> None:
        self._is_due, self._is_disk_stale = True, self._is_disk_stale or is_disk_stale
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_while_due())

    async def settled(self) -> None:
        while self._checking and not self._checking.done():
            await asyncio.wait([self._checking])

    async def work(self, job: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._worker, job, *arguments)

    def poll(self) -> None:
        asyncio.get_running_loop().call_later(POLL_SECONDS, self.poll)
        if self._checking and self._checking.done() and any(each.has_moved for each in self.desk.editings.values()):
            self.schedule()

    async def _check_while_due(self) -> None:
        while self._is_due:
            await asyncio.sleep(DEBOUNCE_SECONDS)
            buffers, is_disk_stale = dict(self.buffers), self._is_disk_stale
            self._is_due = self._is_disk_stale = False
            for editing in await self.work(self.desk.arrange, list(self.workspace.folders), buffers):
                await self._index(editing)
            await self.work(self.desk.look, {uri: buffer.text for uri, buffer in buffers.items()}, is_disk_stale)
            self._publish(buffers)
            self._say_what_is_new()
            await self.work(forget_files if next(self._rounds) % ROUNDS_REMEMBERED else forget)

    def _publish(self, checked: dict[str, Buffer]) -> None:
        for uri in self._published.keys() - self.buffers.keys():
            del self._published[uri]
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        for uri, buffer in checked.items():
            if self.buffers.get(uri) is not buffer:
                continue  # its positions are out of date, and the next round is due
            home = self.desk.homes.get(uri)
            found = [each for _, each in diagnostics_in(self.desk, home, self.workspace.position_codec)] if home else []
            if self._published.get(uri) != (buffer, found):
                self._published[uri] = buffer, found
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, buffer.version))

    def _say_what_is_new(self) -> None:
        troubles = set(self.desk.troubles.values()) - self._said_of_files
        self._said_of_files |= {text for about, text in self.desk.troubles.items() if isinstance(about, str)}
        verdicts = (editing.verdict for editing in self.desk.editings.values())
        notices = {text for verdict in verdicts for text in verdict.notices}
        for text in sorted(troubles - self._said):
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Warning, shortened(f"clonegate: {text}"))
            )
        for text in sorted(notices - self._said):
            self.window_log_message(types.LogMessageParams(types.MessageType.Info, shortened(f"clonegate: {text}")))
        self._said = troubles | notices

    async def _index(self, editing: Editing) -> None:
        loop, bar, token = asyncio.get_running_loop(), self.work_done_progress, f"clonegate-{next(self._tokens)}"
        if self.can("window.work_done_progress"):
            with suppress(JsonRpcException, TimeoutError):
                await asyncio.wait_for(bar.create_async(token), 1)
        if is_shown := token in bar.tokens:
            bar.begin(token, types.WorkDoneProgressBegin(f"Indexing {editing.repository.root.name}", percentage=0))

        def report(done: int, total: int, description: str) -> None:
            step = types.WorkDoneProgressReport(message=description, percentage=100 * done // total)
            loop.call_soon_threadsafe(bar.report, token, step)

        def index() -> None:
            with self.desk.noting_trouble(editing.repository), progress.told_to(report if is_shown else None):
                editing.index()

        await self.work(index)
        if is_shown:
            bar.end(token, types.WorkDoneProgressEnd())


def serve() -> None:
    prepare_to_serve()
    server = Server()
    _follow_documents(server)
    _follow_the_workspace(server)
    gc.freeze()  # or each collection walks the protocol's thousands of classes
    # pygls closes the stream that it is given, and nothing else may write between its messages.
    messages, sys.stdout = open(os.dup(sys.stdout.fileno()), "wb"), sys.stderr  # noqa: SIM115
    server.start_io(stdout=messages)


def _follow_documents(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        if document.uri.startswith("file:") and document.uri.endswith(".java"):
            server.buffers[document.uri] = Buffer(document.text, document.version)
            server.schedule()

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := server.buffers.get(uri := params.text_document.uri):
            text = edited(buffer.text, params.content_changes, server.workspace.position_codec)
            server.buffers[uri] = Buffer(text, params.text_document.version)
            server.schedule()

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if server.buffers.pop(params.text_document.uri, None):
            server.schedule()

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        await server.settled()
        buffers, home = dict(server.buffers), server.desk.homes.get(params.text_document.uri)
        if not home:
            return []
        can_create = "create" in (server.can("workspace.workspace_edit.resource_operations") or ())
        offered = actions_at(server.desk, home, params.range, server.workspace.position_codec, can_create)
        made: list[types.CodeAction] = await server.work(list, offered)
        return made if server.buffers == buffers else []  # their edits would land in the wrong places


def _follow_the_workspace(server: Server) -> None:
    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        if server.can("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions(list(map(types.FileSystemWatcher, WATCHED)))
            watching = types.Registration("clonegate-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([watching]))
        server.schedule()
        server.poll()

    for event in (
        types.TEXT_DOCUMENT_DID_SAVE,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION,
    ):
        server.feature(event)(lambda _: server.schedule(is_disk_stale=True))
