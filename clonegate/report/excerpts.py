"""Source lines of a method, ready to print."""

from textwrap import dedent

from clonegate.records.methods import Method

LONGEST_LINE = 140


def source_lines(method: Method) -> dict[int, str]:
    """By line number, without the indentation that they share."""
    first, *rest = method.text.expandtabs(4).split("\n")
    lines = [first, *dedent("\n".join(rest)).split("\n")] if rest else [first]
    return dict(enumerate((line.rstrip() for line in lines), method.start_line))


def clipped(line: str, width: int = LONGEST_LINE) -> str:
    return line if len(line) <= width else line[: width - 3] + "..."
