"""Remarks in the protocol's terms."""

import re
from functools import cache

from lsprotocol import types
from pygls.workspace import PositionCodec

from clonegate.report.assistants import shortened
from clonegate.servers.lsp.desk import Desk, Home
from clonegate.servers.lsp.remarks import Remark, Spot
from clonegate.servers.lsp.texts import lines_of, position_at

MOST_RELATED = 5
_SEVERITIES = {
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}


def diagnostics_in(desk: Desk, home: Home, codec: PositionCodec) -> list[tuple[Remark, types.Diagnostic]]:
    lines_in = cache(lambda path: lines_of(home.editing.text_of(path)))

    def related(spot: Spot, text: str) -> types.DiagnosticRelatedInformation:
        location = types.Location(desk.uri_of(home.editing, spot.path), _range(spot, lines_in(spot.path), codec))
        return types.DiagnosticRelatedInformation(location, shortened(text))

    def diagnostic(remark: Remark) -> types.Diagnostic:
        return types.Diagnostic(
            range=_range(remark.spot, lines_in(home.path), codec),
            message=shortened(remark.message),
            severity=_SEVERITIES[remark.level],
            code=remark.rule,
            source="clonegate",
            related_information=[related(*each) for each in remark.related[:MOST_RELATED]],
        )

    return [(remark, diagnostic(remark)) for remark in home.editing.remarks if remark.spot.path == home.path]


def _range(spot: Spot, lines: list[str], codec: PositionCodec) -> types.Range:
    first, last = (min(line, len(lines)) - 1 for line in spot.lines)
    name = spot.word and re.search(rf"(?<![\w$]){re.escape(spot.word)}(?=\s*[(={{])", lines[first])
    start, end = name.span() if name else (len(lines[first]) - len(lines[first].lstrip()), len(lines[last].rstrip()))
    return types.Range(
        position_at(lines, first, min(start, len(lines[first].rstrip())), codec), position_at(lines, last, end, codec)
    )
