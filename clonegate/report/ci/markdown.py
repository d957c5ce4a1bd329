"""Markdown for a job summary or a comment. Whatever could be read as markup is set as code."""

import re
from collections.abc import Iterator
from itertools import groupby

from clonegate.records.clones import Marks
from clonegate.records.patches import Patch
from clonegate.records.verdict import Finding
from clonegate.report.ci.alerts import Alert, Alerts, Place, sentence
from clonegate.report.ci.links import uri_of
from clonegate.report.excerpts import clipped, source_lines
from clonegate.report.wording import counted, printable

MOST_BYTES = 1_000_000  # GitHub drops a step's summary above 1 MiB
MOST_SHOWN_IN_FULL = 20
MOST_DIFF_LINES = 60
MOST_PATCHES = 10  # of one copied class
MOST_PATCH_LINES = 400
MOST_SKIPPED = 50
# A name that our own wording set in backticks, or else a word. Two of them never touch, so their fences never merge.
_PIECE = re.compile(r"`([^`]+)`(?=[.:]?(?:[ (),;]|$))|[^ (),;]+")
_HARMLESS = re.compile(r"(?!.*www\.|.*//)[A-Za-z0-9./%'+-]*(?::[0-9-]*)?\.?", re.IGNORECASE)


def render_markdown(alerts: Alerts, link_root: str | None = None) -> str:
    blocks, size = [], 0
    for block in _blocks(alerts, link_root):
        size += len(block.encode()) + 2
        if size > MOST_BYTES:
            blocks.append("The rest does not fit in a job summary. The JSON report lists everything.")
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def render_error(command: str, message: str) -> str:
    return f"## clonegate {command}\n\n**Could not run:** {_prose(message)}\n"


def _blocks(alerts: Alerts, link_root: str | None) -> Iterator[str]:
    yield f"## clonegate {alerts.command}"
    yield _prose(alerts.summary)
    for notice in alerts.notices:
        yield f"**Notice:** {_prose(notice)}"
    for file in alerts.skipped[:MOST_SKIPPED]:
        yield f"**Skipped** {_code(file.path)}: {_prose(file.reason)}"
    if (unshown := len(alerts.skipped) - MOST_SKIPPED) > 0:
        yield f"**Skipped** {unshown:,} more. The JSON report lists them."
    items = [alert for alert in alerts.items if alert.rule != "possible-clone"]
    for alert in items[:MOST_SHOWN_IN_FULL]:
        yield _in_full(alert, link_root)
    if rest := items[MOST_SHOWN_IN_FULL:]:
        yield f"### {len(rest):,} more"
    yield from (_in_brief(alert, link_root) for alert in rest)
    if notes := [alert for alert in alerts.items if alert.rule == "possible-clone"]:
        yield "### Possible clones, which stop nothing"
    yield from (_in_brief(alert, link_root) for alert in notes)


def _in_brief(alert: Alert, link_root: str | None) -> str:
    places = ", ".join(_link(place, link_root) for place in (alert.place, *alert.related[:1]))
    accepted_by = f"; ID {_code(alert.id)}" if alert.is_clone else ""
    return f"- {alert.level.capitalize()}: {_prose(alert.headline)} ({places}{accepted_by})"


def _in_full(alert: Alert, link_root: str | None) -> str:
    places = [f"- {_code(place.name)}: {_link(place, link_root)}" for place in (alert.place, *alert.related)]
    parts = [
        f"### {alert.level.capitalize()}: {_prose(alert.headline)}",
        "\n".join(places),
        *(_prose(sentence(detail)) for detail in alert.details),
        *map(_patch, alert.patches[:MOST_PATCHES]),
        _difference(alert.findings[0]) if len(alert.findings) == 1 else "",
    ]
    return "\n\n".join(filter(None, parts))


def _difference(finding: Finding) -> str:
    title = "The new code (+) against its match (-), ignoring the names of the method and its locals"
    return _folded(title, "", list(_diff_lines(finding)), MOST_DIFF_LINES)


def _patch(patch: Patch) -> str:
    lines = patch.diff.decode(errors="replace").replace("\r\n", "\n").removesuffix("\n").split("\n")
    # A CI log which shows the report would obey a line of context that starts with two colons.
    lines = [re.sub(r"^(\s*):(?=:)", r"\1\\u003a", line) for line in lines]
    return _folded("The patch of <code>clonegate fix</code>", _prose(sentence(patch.summary)), lines, MOST_PATCH_LINES)


def _folded(title: str, preface: str, lines: list[str], most: int) -> str:
    body = "\n".join(map(printable, lines[:most]))
    fence = _fence(body, 3)
    rest = f"... and {counted(len(lines) - most, 'more line')}." if len(lines) > most else ""
    parts = [f"<details><summary>{title}</summary>", preface, f"{fence}diff\n{body}\n{fence}", rest, "</details>"]
    return "\n\n".join(filter(None, parts))


def _diff_lines(finding: Finding) -> Iterator[str]:
    """Each starts with its number, so that a CI log which shows the report finds no command at the start of one."""
    new, old = source_lines(finding.method), source_lines(finding.best.method)
    for same, group in groupby(finding.explanation.alignment, lambda row: row.same):
        rows = list(group)
        if not same:
            yield from (_numbered("-", row.second, old, row.second_marks) for row in rows if row.second)
        yield from (_numbered(" " if same else "+", row.first, new, row.first_marks) for row in rows if row.first)


def _numbered(sign: str, number: int, source: dict[int, str], marks: Marks) -> str:
    return f"{sign} {number:>4}  {clipped(source[number], marks=marks)}"


def _link(place: Place, link_root: str | None) -> str:
    text = _code(place.location)
    return f"[{text}]({link_root}/{uri_of(place.path)}#L{place.lines.start}-L{place.lines.end})" if link_root else text


def _prose(text: str) -> str:
    """Backslashes would not do: GitHub links addresses, mentions and references after it has removed them."""

    def rendered(piece: re.Match[str]) -> str:
        return piece[0] if _HARMLESS.fullmatch(piece[0]) else _code(piece[1] or piece[0])

    return _PIECE.sub(rendered, printable(text))


def _code(text: str) -> str:
    fence = _fence(text, 1)
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
