"""The reports of `check` and `scan`: several from one run, some for CI systems."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from clonegate.commands.options import add_output
from clonegate.errors import ClonegateError
from clonegate.report.output import emit

if TYPE_CHECKING:
    from clonegate.report.ci.alerts import Alerts
    from clonegate.report.ci.github import LineFinder

CI_FORMATS = ("github", "sarif", "gitlab", "markdown", "outputs")


class Report(NamedTuple):
    format: str
    output: Path | None  # None: stdout


def add_reports(parser: ArgumentParser, own_formats: Sequence[str]) -> None:
    formats = (*own_formats, *CI_FORMATS)
    add_output(parser, formats)
    parser.add_argument(
        "--report",
        action="append",
        default=[],
        type=partial(_report, formats),
        metavar="FORMAT=FILE",
        help="also write a report in this format; repeatable",
    )


def reports_of(arguments: Namespace) -> list[Report]:
    """The one for stdout comes first, so that a file which cannot be written does not hide the verdict."""
    reports = [Report(arguments.format, arguments.output), *arguments.report]
    files = [report.output.resolve() for report in reports if report.output]
    if twice := next((file for file in files if files.count(file) > 1), None):
        raise ClonegateError(f"two reports would be written to {twice}", "Give each a file of its own")
    return reports


def render_for_ci(name: str, alerts: "Alerts", commit: str | None, shown_line: "LineFinder | None" = None) -> str:
    """`commit` holds the code that the alerts point to, if any commit does."""
    from clonegate.ci.hosting import permalink_root
    from clonegate.report.ci import github, gitlab, markdown, sarif

    renderers: dict[str, Callable[[Alerts], str]] = {
        "github": partial(github.render_annotations, shown_line=shown_line),
        "sarif": sarif.render_sarif,
        "gitlab": gitlab.render_code_quality,
        "markdown": partial(markdown.render_markdown, link_root=commit and permalink_root(os.environ, commit)),
        "outputs": github.render_outputs,
    }
    return renderers[name](alerts)


@contextmanager
def failure_reported(command: str, reports: Sequence[Report]) -> Iterator[None]:
    """Says why there is no verdict where people look for one, since few open a job's log."""
    try:
        yield
    except ClonegateError as error:
        from clonegate.report.ci import github, markdown

        for name, output in reports:
            if name == "github":
                emit(github.command("error", [str(error)], title="clonegate could not run") + "\n", output)
            elif name == "markdown":
                emit(markdown.render_error(command, str(error)), output)
        raise


def _report(formats: Sequence[str], text: str) -> Report:
    name, _, file = text.partition("=")
    if name not in formats or not file:
        raise ArgumentTypeError(f"{text!r} is not FORMAT=FILE with one of {', '.join(formats)}")
    return Report(name, Path(file))
