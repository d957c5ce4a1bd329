"""Whether some lines cover a piece of code so nearly that what is left does not matter."""

from collections.abc import Sequence

from clonegate.java.analysis import analysed
from clonegate.java.blocks import span_at
from clonegate.records.methods import Lines
from clonegate.records.parts import Part

MOST_LEFT = 50  # tokens


def is_covered(part: Part, stretches: Sequence[Lines]) -> bool:
    analysis, first = analysed(part.method), part.method.code_line
    span = span_at(part.method, part.block) if part.block else analysis.body
    lines = [first + line for line in analysis.lines[span.start : span.end]]
    left = sum(not any(start <= line <= end for start, end in stretches) for line in lines)
    return left < MOST_LEFT and 2 * left < len(lines)
