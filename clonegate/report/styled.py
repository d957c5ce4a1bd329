"""Lines of styled pieces, as plain or coloured text. rich is imported only for colour."""

import io
from collections.abc import Iterable

from clonegate.report.wording import printable

Line = list[tuple[str, str]]  # pieces of text, each with a rich style


def plain(text: str, style: str = "") -> Line:
    return [(text, style)]


def as_text(lines: Iterable[Line], colour: bool) -> str:
    safe = [[(printable(text), style) for text, style in line] for line in lines]
    if not (colour and any(style for line in safe for _, style in line)):
        return "".join("".join(text for text, _ in line).rstrip() + "\n" for line in safe)
    from rich.console import Console
    from rich.text import Text

    buffer = io.StringIO()
    console = Console(file=buffer, force_terminal=True, soft_wrap=True)
    for line in safe:
        console.print(Text.assemble(*line))
    return buffer.getvalue()
