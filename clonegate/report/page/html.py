"""The HTML report of `scan`: one page that loads nothing. Users' text travels as JSON and is never parsed as HTML."""

import json
from base64 import b64encode
from collections import defaultdict
from hashlib import sha256
from itertools import count
from pathlib import Path
from string import Template
from typing import Any

from clonegate.installation import NAME
from clonegate.records.clones import AlignedLine, Marks
from clonegate.records.methods import Lines
from clonegate.records.parts import Part
from clonegate.records.scan import Group, Hosted, Link, Scan, Since, TotalBudget, Totals
from clonegate.report.ci.links import uri_of
from clonegate.report.excerpts import source_lines
from clonegate.report.scan import wording
from clonegate.report.wording import TYPE_NAMES, part_location, printable

PAGE = Path(__file__).parent
SCRIPTS = (
    "dom.js",
    "lists.js",
    "address.js",
    "search.js",
    "charts.js",
    "code.js",
    "detail.js",
    "overview.js",
    "main.js",
)
# The first could end the script element, and a CI log that the page is printed to would obey `##[`.
_IN_A_SCRIPT = str.maketrans({"<": "\\u003c", "#": "\\u0023"})


def render_scan(scan: Scan) -> str:
    """Every pair must have its explanation."""
    script = "".join(map(_asset, SCRIPTS))
    return Template(_asset("scan.html")).substitute(
        style=_asset("scan.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=json.dumps(_data(scan), separators=(",", ":")).translate(_IN_A_SCRIPT),
    )


def _asset(name: str) -> str:
    return (PAGE / name).read_text(encoding="utf-8")


def _shown(text: str) -> str:
    """Invisible characters are spelled out as in other reports. `##[` means nothing to a browser, and stays."""
    return "#".join(map(printable, text.split("#")))


def _data(scan: Scan) -> dict[str, Any]:
    sources: dict[str, int] = defaultdict(count().__next__)  # copies are often equal, so each text is stored once
    groups = [_group(group, scan, sources) for group in scan.groups]
    past = [_totals(point.totals) | {"commit": point.commit[:10], "date": point.date} for point in scan.history]
    return {
        "project": _shown(scan.project),
        "summary": _shown(wording.scan_summary(scan)),
        "typeNames": TYPE_NAMES,
        "commands": {verb: _shown(wording.command_for(scan, NAME, verb, "ID")) for verb in ("accept", "fix")},
        "totals": _totals(scan.totals),
        "testsLeftOut": scan.test_methods_left_out,
        "modules": [_totals(module) for module in scan.modules],
        "folders": [_totals(f) | {"module": _shown(scan.modules_by_folder[f.name])} for f in scan.folders],
        "budgets": [_budget(budget) for budget in scan.budgets],
        "since": scan.since and _since(scan.since, scan),
        "history": past and [*past, _totals(scan.totals) | {"commit": "as scanned", "date": "now"}],
        "notices": [_shown(notice) for notice in scan.notices],
        "skipped": [_shown(f"{skipped.path}: {skipped.reason}") for skipped in scan.skipped],
        "groups": groups,
        "sources": list(sources),
    }


def _totals(totals: Totals) -> dict[str, Any]:
    return {
        "name": _shown(totals.name),
        "methods": totals.methods,
        "cloned": totals.cloned_methods,
        "groups": totals.groups,
        "saved": totals.lines_saved,
    }


def _budget(budget: TotalBudget) -> dict[str, Any]:
    links = budget.cause.links if budget.cause else ()
    return {
        "text": _shown(wording.budget_state(budget)),
        "used": len(budget.cloned),
        "limit": budget.max_total,
        "cause": _shown(wording.budget_cause(budget)) if budget.excess else None,
        "pairs": [
            {"id": link.id, "text": _shown(f"{wording.link_headline(link)} ({part_location(link.part)})")}
            for link in links
        ],
    }


def _since(since: Since, scan: Scan) -> dict[str, Any]:
    changes = [{"kind": c.kind, "id": c.group.id, "text": _shown(wording.change_headline(c))} for c in since.changes]
    return {"ref": _shown(since.ref), "text": _shown(wording.since_summary(since, scan)), "changes": changes}


def _group(group: Group, scan: Scan, sources: dict[str, int]) -> dict[str, Any]:
    links, numbers = group.shown_links, {part: number for number, part in enumerate(group.parts)}
    texts = {part: source_lines(part.method) for part in numbers}
    compared = {part: set(part.lines) for part in numbers}  # a pair's own cut of a block can reach past the member
    for link in links:
        for row in scan.explanations[link.id].alignment:
            compared[link.part].add(row.first or link.part.lines.start)
            compared[link.match].add(row.second or link.match.lines.start)
    return {
        "id": group.id,
        "saved": group.lines_saved,
        "block": group.is_block,
        "test": group.in_tests,
        "counted": group.counted,
        "helper": group.has_helper,
        "fixable": scan.can_fix(group),
        "members": [
            _member(part, scan.hosted) | _source(texts[part], Lines(min(lines), max(lines)), sources)
            for part, lines in compared.items()
        ],
        "pairs": [_pair(link, scan, numbers, texts) for link in links],
        "values": [
            {"members": table.members, "rows": [list(map(_shown, row)) for row in table.rows]}
            for table in group.values or ()
        ],
    }


def _member(part: Part, hosted: Hosted | None) -> dict[str, Any]:
    method = part.method
    member = {
        "path": _shown(method.path),
        "name": _shown(method.qualified_name),
        "parameters": _shown(method.parameters),
        "line": part.line,
        "lines": part.lines,
        "methodLines": (method.start_line, method.end_line),
    }
    if hosted and method.path not in hosted.changed:
        member["url"] = f"{hosted.root}/{uri_of(method.path)}{hosted.lines.format(**part.lines._asdict())}"
    return member


def _source(lines: dict[int, str], wanted: Lines, sources: dict[str, int]) -> dict[str, Any]:
    text = "\n".join(_shown(lines[number]) for number in range(wanted.start, wanted.end + 1))
    return {"start": wanted.start, "source": sources[text]}


def _pair(link: Link, scan: Scan, numbers: dict[Part, int], texts: dict[Part, dict[int, str]]) -> dict[str, Any]:
    explanation, advice = scan.explanations[link.id], scan.advice.get(link)
    return {
        "id": link.id,
        "copy": numbers[link.part],
        "match": numbers[link.match],
        "type": link.type,
        "score": link.score,
        "shared": _shown(explanation.shared),
        "differs": _shown(explanation.differs),
        "advice": advice and _shown(advice.text),
        "fixable": scan.is_fixable(link),
        "rows": [_row(row, texts[link.part], texts[link.match]) for row in explanation.alignment],
    }


def _row(row: AlignedLine, own: dict[int, str], others: dict[int, str]) -> list[Any]:
    """The line of the match and of the copy, 0 for none, and if they differ the marks of each."""
    numbers = [row.second or 0, row.first or 0]
    if row.same:
        return numbers
    return [
        *numbers,
        _marks(row.second_marks, others.get(numbers[0], "")),
        _marks(row.first_marks, own.get(numbers[1], "")),
    ]


def _marks(marks: Marks, line: str) -> list[list[int]]:
    return [[len(_shown(line.lstrip()[:edge])) for edge in mark] for mark in marks]
