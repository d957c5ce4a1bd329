"""Where a report goes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.report.wording import printable


def wants_colour(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty()


def emit(report: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(report)
        return
    try:
        output.write_text(report, encoding="utf-8", errors="backslashreplace", newline="\n")
    except OSError as error:
        raise ClonegateError(f"cannot write {output}: {error.strerror}", "Give `--output` another path") from None


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        print(printable(f"clonegate: notice: {notice}"), file=sys.stderr)
