"""The HTML report of `scan`: one page that loads nothing. Users' text travels as JSON and is never parsed as HTML."""

import json
from base64 import b64encode
from collections import defaultdict
from hashlib import sha256
from itertools import count
from pathlib import Path
from string import Template
from typing import Any

from clonegate.records.parts import Part
from clonegate.records.scan import Copy, Group, Scan, Totals
from clonegate.report.excerpts import clipped, source_lines
from clonegate.report.scan.wording import budget_state, scan_summary
from clonegate.report.wording import TYPE_NAMES, printable

PAGE = Path(__file__).parent
SCRIPTS = ("dom.js", "charts.js", "code.js", "main.js")
LONGEST_LINE = 400


def render_scan(scan: Scan) -> str:
    """Every copy must carry its explanation."""
    script = "".join(map(_asset, SCRIPTS))
    return Template(_asset("scan.html")).substitute(
        style=_asset("scan.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=json.dumps(_data(scan), separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _data(scan: Scan) -> dict[str, Any]:
    sources: dict[str, int] = defaultdict(count().__next__)  # copies are often equal, so each text is stored once
    groups = [_group(group, sources) for group in scan.groups]
    return {
        "project": printable(scan.project),
        "summary": scan_summary(scan),
        "typeNames": TYPE_NAMES,
        "totals": _totals(scan.totals),
        "modules": [_totals(module) for module in scan.modules],
        "folders": [_totals(f) | {"module": printable(scan.modules_by_folder[f.name])} for f in scan.folders],
        "budgets": [
            {"text": printable(budget_state(budget)), "used": len(budget.cloned), "limit": budget.max_total}
            for budget in scan.budgets
        ],
        "history": [
            _totals(point.totals) | {"commit": point.commit[:10], "date": point.date} for point in scan.history
        ],
        "notices": [printable(notice) for notice in scan.notices],
        "skipped": [printable(f"{skipped.path}: {skipped.reason}") for skipped in scan.skipped],
        "groups": groups,
        "sources": list(sources),
    }


def _totals(totals: Totals) -> dict[str, Any]:
    return {
        "name": printable(totals.name),
        "methods": totals.methods,
        "cloned": totals.cloned_methods,
        "groups": totals.groups,
        "saved": totals.lines_saved,
    }


def _group(group: Group, sources: dict[str, int]) -> dict[str, Any]:
    numbers = {part: number for number, part in enumerate(group.parts)}
    copies = [_member(copy.part, sources) | _comparison(copy, numbers[copy.link.match]) for copy in group.copies]
    return {
        "id": group.id,
        "saved": group.lines_saved,
        "block": group.is_block,
        "test": group.in_tests,
        "members": [_member(group.original, sources), *copies],
    }


def _member(part: Part, sources: dict[str, int]) -> dict[str, Any]:
    start, end = part.lines
    lines = source_lines(part.method)
    text = "\n".join(printable(clipped(lines[number], LONGEST_LINE)) for number in range(start, end + 1))
    return {
        "path": printable(part.method.path),
        "signature": printable(part.method.signature),
        "line": part.line,
        "start": start,
        "source": sources[text],
    }


def _comparison(copy: Copy, match: int) -> dict[str, Any]:
    assert copy.explanation is not None
    return {
        "pair": copy.link.id,
        "match": match,
        "type": copy.link.type,
        "score": copy.link.score,
        "shared": printable(copy.explanation.shared),
        "differs": printable(copy.explanation.differs),
        "rows": [[row.second or 0, row.first or 0, int(row.same)] for row in copy.explanation.alignment],
    }
