"""The text report of `compare`: the verdict, then the two methods side by side."""

from collections.abc import Iterator
from shutil import get_terminal_size

from clonegate.records.clones import Comparison
from clonegate.report.check.excerpt import DIFFERING, styled
from clonegate.report.excerpts import marked, source_lines, strokes_under
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import TYPE_NAMES, and_more, location

MOST_ROWS = 300


def render_comparison(comparison: Comparison, colour: bool) -> str:
    return as_text(_lines(comparison), colour)


def _lines(comparison: Comparison) -> Iterator[Line]:
    first, second, explanation = comparison.first, comparison.second, comparison.explanation
    kind = f"{comparison.type}, {TYPE_NAMES[comparison.type]}"
    yield plain(f"{f'Clone ({kind})' if comparison.is_clone else 'Not a clone'}: {comparison.reason}.", "bold")
    yield plain(
        f"  score:   {comparison.score:.2f} (reported from {comparison.threshold:.2f}), model {comparison.model}"
    )
    yield plain(f"  shared:  {explanation.shared}")
    yield plain(f"  differs: {explanation.differs}")
    yield plain(f"  left:    `{first.qualified_name}` at {location(first)}")
    yield plain(f"  right:   `{second.qualified_name}` at {location(second)}")
    yield []
    sources = source_lines(first), source_lines(second)
    digits = len(str(max(first.end_line, second.end_line)))
    width = max(30, (get_terminal_size((160, 24)).columns - 3) // 2 - digits - 1)
    width = min(width, max(len(line) for source in sources for line in source.values()))
    for row in explanation.alignment[:MOST_ROWS]:
        left = marked(sources[0][row.first], row.first_marks, width) if row.first else []
        right = marked(sources[1][row.second], row.second_marks, width) if row.second else []
        padding = " " * (width - sum(len(text) for text, _ in left))
        middle = f"{padding} {'|' if row.same else '~'} {row.second or '':>{digits}} "
        yield [(f"{row.first or '':>{digits}} ", ""), *styled(left), (middle, ""), *styled(right)]
        strokes, other_strokes = strokes_under(left), strokes_under(right)
        if strokes or other_strokes:
            left_width = sum(len(text) for text, _ in left) + len(middle)
            yield plain(f"{'':>{digits}} {strokes:<{left_width}}{other_strokes}", DIFFERING)
    yield from map(plain, and_more(len(explanation.alignment), MOST_ROWS, " lines"))
