"""Source lines of a method, ready to print."""

import re
from itertools import pairwise
from textwrap import dedent

from clonegate.records.clones import Marks
from clonegate.records.methods import Method

LONGEST_LINE = 140
CUT = "..."
# What is kept of a line that differs far to the right: its start, and some characters before and from each mark.
HEAD, BEFORE_MARK, FROM_MARK = 16, 12, 36
MOST_MARKS = 4

Pieces = list[tuple[str, bool]]  # the text of a line, each part with whether it differs


def source_lines(method: Method) -> dict[int, str]:
    """By line number, without the indentation that they share. A later tab is one space, so that marks fit."""
    text = re.sub(r"(?m)^[ \t]+", lambda indentation: indentation[0].expandtabs(4), method.text).replace("\t", " ")
    first, *rest = text.split("\n")
    lines = [first, *dedent("\n".join(rest)).split("\n")] if rest else [first]
    return dict(enumerate((line.rstrip() for line in lines), method.start_line))


def indentation_of(method: Method, number: int) -> int:
    """In the file. That of the method's first line is not kept, but is the closing brace's."""
    lines = method.text.split("\n")
    line = lines[number - method.start_line if number > method.start_line else -1]
    return len(line) - len(line.lstrip())


def clipped(line: str, width: int = LONGEST_LINE, marks: Marks = ()) -> str:
    return "".join(text for text, _ in marked(line, marks, width))


def marked(line: str, marks: Marks, width: int = LONGEST_LINE) -> Pieces:
    """A line that is too long loses what does not differ."""
    indentation = len(line) - len(line.lstrip())
    spans = [(start + indentation, end + indentation) for start, end in marks]
    pieces: Pieces = []
    shown = 0
    for start, end in _kept(len(line), indentation, spans, width):
        pieces += [(CUT, False)] * (start > shown)
        edges = sorted({start, end, *(edge for span in spans for edge in span if start < edge < end)})
        pieces += ((line[a:b], any(x <= a < y for x, y in spans)) for a, b in pairwise(edges))
        shown = end
    return pieces + [(CUT, False)] * (shown < len(line))


def strokes_under(pieces: Pieces) -> str:
    """Empty where most of the line differs: then strokes tell nothing."""
    strokes = "".join(("~" if differs else " ") * len(text) for text, differs in pieces).rstrip()
    return strokes if strokes.count("~") < 0.7 * len("".join(text for text, _ in pieces).strip()) else ""


def _kept(length: int, indentation: int, spans: list[tuple[int, int]], width: int) -> list[tuple[int, int]]:
    if length <= width:
        return [(0, length)]
    if all(min(end, start + BEFORE_MARK) + len(CUT) < width for start, end in spans):
        return [(0, width - len(CUT))]
    kept = [(0, min(indentation + HEAD, length))]
    for start, end in spans[:MOST_MARKS]:
        start, end = max(start - BEFORE_MARK, 0), min(end + BEFORE_MARK, start + FROM_MARK, length)
        if start <= kept[-1][1] + len(CUT):
            start, head_end = kept.pop()
            end = max(end, head_end)
        kept.append((start, end))
    is_too_long = sum(end - start + len(CUT) for start, end in kept) > width
    return kept[1:] if is_too_long and spans[0][0] > kept[0][1] else kept
