"""Where a report goes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.report.wording import printable


def wants_colour(output: Path | None) -> bool:
    return output is None and sys.stdout.isatty()


def emit(report: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(report)
        return
    try:
        with replacing(output) if _is_replaceable(output) else output.open("wb") as file:
            file.write(report.encode("utf-8", "backslashreplace"))
    except OSError as error:
        raise ClonegateError(f"cannot write {output}: {error.strerror}", "Give `--output` another path") from None


def _is_replaceable(path: Path) -> bool:
    """Devices, pipes and links, such as /dev/stdout, must be written through. A mistyped folder is not created."""
    return not path.is_symlink() and (path.is_file() if path.exists() else path.parent.is_dir())


def notify(notices: Iterable[str]) -> None:
    for notice in notices:
        print(printable(f"clonegate: notice: {notice}"), file=sys.stderr)
