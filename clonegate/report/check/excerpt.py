"""The source that the text report shows of a finding: enough to recognise the new code, and what differs."""

from collections.abc import Iterator
from typing import NamedTuple

from clonegate.records.clones import AlignedLine, Marks
from clonegate.records.methods import Lines, Method
from clonegate.records.verdict import Finding
from clonegate.report.excerpts import CUT, Pieces, marked, source_lines, strokes_under
from clonegate.report.styled import Line, plain
from clonegate.report.wording import part_location

MOST_LINES = 8  # of one side, below its signature
MOST_DIFFERING_ROWS = 6
MOST_UNDERLINED = 3
GUTTER, DIFFERING = "blue", "bold yellow"


class _Side(NamedTuple):
    method: Method
    block: Lines | None
    marks: dict[int, Marks]  # of every line that was compared
    arrow: str
    stroke: str
    label: str


def margin_of(finding: Finding) -> str:
    return " " * len(str(max(finding.method.end_line, finding.best.method.end_line)))


def styled(pieces: Pieces) -> Line:
    return [(text, DIFFERING if differs else "") for text, differs in pieces]


def excerpts(finding: Finding, with_source: bool) -> Iterator[Line]:
    """The match's lines that are the same as the new ones are not shown a second time."""
    block, rows, margin = finding.best.block, finding.explanation.alignment, margin_of(finding)
    label = "rewritten" if finding.edited else "added"
    label = "pasted" if block and not block.whole_method else label
    marks = {row.first: row.first_marks for row in rows if row.first}
    own = _Side(*finding.parts[0], marks, "-->", "^", f"{label} in this change")
    marks = {row.second: row.second_marks for row in rows if row.second}
    match = _Side(*finding.parts[1], marks, ":::", "-", "the match")
    differing = _differing(rows, finding)
    chosen = (
        _filled([row.first for row in differing if row.first], own),
        [*list(match.marks)[: bool(block)], *(row.second for row in differing if row.second)],
    )
    for side, part, numbers in zip((own, match), finding.parts, chosen, strict=True):
        yield [(f"{margin}{side.arrow} ", GUTTER), (part_location(part), "")]
        if with_source:
            yield from _source(side, sorted({side.method.code_line, *numbers}), margin)


def _differing(rows: tuple[AlignedLine, ...], finding: Finding) -> list[AlignedLine]:
    """Statements come before annotations, which are told in words anyway."""
    own, match = finding.method.code_line, finding.best.method.code_line
    ranked = sorted(
        (row for row in rows if not row.same), key=lambda row: (row.first or own) < own or (row.second or match) < match
    )
    return ranked[:MOST_DIFFERING_ROWS]


def _filled(numbers: list[int], side: _Side) -> list[int]:
    body = [number for number in side.marks if number > side.method.code_line or side.block]
    others = [number for number in body if number not in numbers]
    room = MOST_LINES - len(numbers)
    return numbers + (others if len(others) <= room + 1 else others[:room])


def _source(side: _Side, numbers: list[int], margin: str) -> Iterator[Line]:
    """`~` marks a line that differs, and `>` any other line of the block."""
    source = source_lines(side.method)
    previous, underlined = numbers[0], 0
    for number in numbers:
        if any(skipped in side.marks for skipped in range(previous + 1, number)):
            yield plain(CUT, GUTTER)
        pieces = marked(source[number], side.marks.get(number, ()))
        sign = "~" if side.marks.get(number) else ">" if side.block and number in side.marks else "|"
        yield [(f"{number:>{len(margin)}} {sign} ", GUTTER), *styled(pieces)]
        strokes = strokes_under(pieces) if underlined < MOST_UNDERLINED else ""
        underlined += bool(strokes)
        if strokes:
            yield [(f"{margin} | ", GUTTER), (strokes, DIFFERING)]
        if number == side.method.code_line:
            yield [(f"{margin} | ", GUTTER), (_label(side, pieces), "bold")]
        previous = number
    yield plain(CUT if previous < max(side.marks, default=0) else f"{margin} |", GUTTER)


def _label(side: _Side, signature: Pieces) -> str:
    method = side.method
    start, end = side.block or (method.start_line, method.end_line)
    column = "".join(text for text, _ in signature).find(f"{method.name}(")
    underline = " " * column + side.stroke * len(method.name) if column >= 0 else side.stroke
    return f"{underline} {side.label} (lines {start}-{end})"
