"""The text report of `check`."""

from collections.abc import Iterator, Sequence

from clonegate.records.methods import Lines, Method, Skipped
from clonegate.records.verdict import Finding, Verdict
from clonegate.report.check import wording
from clonegate.report.excerpts import clipped, source_lines
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import location

EXCERPT_LINES = 10
MOST_SHOWN_IN_FULL = 10
MOST_LISTED = 50
GUTTER = "blue"


def render_verdict(verdict: Verdict, colour: bool) -> str:
    return as_text(verdict_lines(verdict), colour)


def verdict_lines(verdict: Verdict) -> Iterator[Line]:
    findings = sorted(verdict.findings, key=lambda finding: not finding.counted)
    for finding in findings[:MOST_SHOWN_IN_FULL]:
        yield from _finding(finding, verdict)
    for finding in findings[MOST_SHOWN_IN_FULL:MOST_LISTED]:
        yield [*_title(finding, verdict), (f" at {location(finding.method)} (id {finding.id})", "")]
    if len(findings) > MOST_LISTED:
        yield plain(f"... and {len(findings) - MOST_LISTED:,} more; `--format json` lists them all")
    for missed in verdict.missed_twins[:MOST_SHOWN_IN_FULL]:
        yield plain(f"notice[missed-twin]: {wording.missed_twin(missed)}")
    if (unshown := len(verdict.missed_twins) - MOST_SHOWN_IN_FULL) > 0:
        yield plain(f"... and {unshown:,} more with missed twins; `--format json` lists them all")
    yield from skipped_lines(verdict.skipped)
    for notice in verdict.notices:
        yield plain(f"notice: {notice}")
    yield plain(wording.summary(verdict), "bold" if findings else "")


def skipped_lines(files: Sequence[Skipped]) -> Iterator[Line]:
    for skipped in files[:MOST_LISTED]:
        yield plain(f"skipped: {skipped.path}: {skipped.reason}")
    if len(files) > MOST_LISTED:
        yield plain(f"... and {len(files) - MOST_LISTED:,} more skipped; `--format json` lists them all")


def _title(finding: Finding, verdict: Verdict) -> Line:
    level, style = ("error", "bold red") if verdict.fails_on(finding) else ("warning", "bold yellow")
    return [(f"{level}[new-clone]", style), (f": {wording.headline(finding)}", "bold")]


def _finding(finding: Finding, verdict: Verdict) -> Iterator[Line]:
    match, block, alignment = finding.best.method, finding.best.block, finding.explanation.alignment
    margin = " " * len(str(max(finding.method.end_line, match.end_line)))
    own_lines = {row.first: row.same for row in alignment if row.first}
    match_lines = {row.second: row.same for row in alignment if row.second}
    label = "pasted" if block else "rewritten" if finding.edited else "added"
    yield _title(finding, verdict)
    yield from _excerpt(
        finding.method, block.lines if block else None, own_lines, margin, "-->", f"{label} in this change"
    )
    yield from _excerpt(match, block.match_lines if block else None, match_lines, margin, ":::", "the match")
    notes = [
        ("note", wording.evidence(finding, verdict.threshold)),
        ("differs", finding.explanation.differs),
        ("note", wording.further_matches(finding)),
        ("help", wording.remedy(finding)),
        ("help", wording.how_to_keep(finding)),
        ("help", wording.how_to_accept(finding, verdict)),
    ]
    for kind, text in notes:
        if text:
            yield [(f"{margin} = ", GUTTER), (f"{kind}: ", "bold"), (text, "")]
    yield []


def _excerpt(
    method: Method, block: Lines | None, same: dict[int, bool], margin: str, arrow: str, label: str
) -> Iterator[Line]:
    """`~` marks a line that the other side lacks, and `>` a line of the block."""
    source = source_lines(method)
    start, end = block or (method.start_line, method.end_line)
    yield [(f"{margin}{arrow} ", GUTTER), (f"{method.path}:{start if block else method.code_line}", "")]
    previous = None
    for number in _fold(method, same, source):
        if previous and any(skipped in same for skipped in range(previous + 1, number)):
            yield plain("...", GUTTER)
        differs = not same.get(number, True)
        mark = "~" if differs else ">" if block and number in same else "|"
        yield [(f"{number:>{len(margin)}} {mark} ", GUTTER), (clipped(source[number]), "yellow" if differs else "")]
        if number == method.code_line:
            yield _underline(method, source[number], margin, "^" if arrow == "-->" else "-", label, Lines(start, end))
        previous = number
    if previous and previous < max(same, default=0):
        yield plain("...", GUTTER)
    yield plain(f"{margin} |", GUTTER)


def _underline(method: Method, line: str, margin: str, stroke: str, label: str, lines: Lines) -> Line:
    column = clipped(line).find(f"{method.name}(")
    mark = " " * column + stroke * len(method.name) if column >= 0 else stroke
    return [(f"{margin} | ", GUTTER), (f"{mark} {label} (lines {lines.start}-{lines.end})", "bold")]


def _fold(method: Method, same: dict[int, bool], source: dict[int, str]) -> list[int]:
    """The signature, and the stretch with the most shared code."""
    body = [number for number in same if number != method.code_line]
    if len(body) <= EXCERPT_LINES + 2:
        return [method.code_line, *body]
    worth = [same[number] and len(source[number].strip()) > 2 for number in body]
    first = max(range(len(body) - EXCERPT_LINES + 1), key=lambda at: sum(worth[at : at + EXCERPT_LINES]))
    return [method.code_line, *body[first : first + EXCERPT_LINES]]
