"""The code actions on a clone: its patch, and a marker that keeps it."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.workspace import PositionCodec

from clonegate.records.methods import Method
from clonegate.records.patches import Edit, Patch
from clonegate.report.assistants import shortened
from clonegate.servers.lsp.desk import Desk, Home
from clonegate.servers.lsp.diagnostics import diagnostics_in
from clonegate.servers.lsp.texts import column_at, lines_of, position_at

MARKER = "clonegate: ignore"
_UTF_16 = PositionCodec(types.PositionEncodingKind.Utf16)


def actions_at(
    desk: Desk, home: Home, selected: types.Range, codec: PositionCodec, can_create_files: bool
) -> Iterator[types.CodeAction]:
    """For the clones whose methods the selection touches."""
    for remark, diagnostic in diagnostics_in(desk, home, codec):
        if not (finding := remark.finding):
            continue
        method = finding.method if finding.method.path == home.path else finding.best.method
        if selected.end.line + 1 < method.start_line or method.end_line < selected.start.line + 1:
            continue
        quick_fix = types.CodeActionKind.QuickFix
        patch = finding.patch()
        if isinstance(patch, Patch) and (can_create_files or all(file.old is not None for file in patch.files)):
            title = shortened(f"{patch.summary[0].upper()}{patch.summary[1:]}")
            edit = _workspace_edit(desk, home, patch, codec)
            yield types.CodeAction(title, quick_fix, [diagnostic], is_preferred=True, edit=edit)
        if home.editing.verdict.markers != "forbid" and method is finding.method:
            marker = _marker(method, lines_of(home.editing.text_of(home.path)), codec)
            edit = types.WorkspaceEdit({desk.uri_of(home.editing, home.path): [marker]})
            yield types.CodeAction(f"Keep both: add `// {MARKER}`, and say why", quick_fix, [diagnostic], edit=edit)


def _workspace_edit(desk: Desk, home: Home, patch: Patch, codec: PositionCodec) -> types.WorkspaceEdit:
    changes, created = {}, []
    for file in patch.files:
        uri, lines = desk.uri_of(home.editing, file.path), lines_of(home.editing.text_of(file.path))
        changes[uri] = [_text_edit(edit, lines, codec) for edit in file.edits]
        if file.old is None:
            created.append(types.CreateFile(uri))
    if not created:
        return types.WorkspaceEdit(changes)
    named = types.OptionalVersionedTextDocumentIdentifier
    edits = [types.TextDocumentEdit(named(uri=uri, version=None), edits) for uri, edits in changes.items()]
    return types.WorkspaceEdit(document_changes=[*created, *edits])


def _text_edit(edit: Edit, lines: list[str], codec: PositionCodec) -> types.TextEdit:
    def position(line: int, units: int) -> types.Position:
        return position_at(lines, line - 1, column_at(lines[min(line, len(lines)) - 1], units - 1, _UTF_16), codec)

    start, end = position(edit.start_line, edit.start_column), position(edit.end_line, edit.end_column)
    return types.TextEdit(types.Range(start, end), edit.text)


def _marker(method: Method, lines: list[str], codec: PositionCodec) -> types.TextEdit:
    """On a line of its own, unless the method shares its first line with other code."""
    line = lines[method.start_line - 1]
    indentation = line[: len(line) - len(line.lstrip())]
    column = line.find(method.text.partition("\n")[0])
    if column > len(indentation):
        text = f"/* {MARKER} */ "
    else:
        column, text = 0, f"{indentation}// {MARKER} " + (line[len(line.rstrip("\r\n")) :] or "\n")
    position = position_at(lines, method.start_line - 1, column, codec)
    return types.TextEdit(types.Range(position, position), text)
