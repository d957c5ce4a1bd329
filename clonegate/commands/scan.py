"""`clonegate scan`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from clonegate.commands.options import PAIR_SETTINGS, add_output, add_settings, settings_of, working_root
from clonegate.index.disk import Sources
from clonegate.model.bundle import choose_model
from clonegate.report import scan_json, scan_text
from clonegate.report.output import emit, wants_colour
from clonegate.scan.survey import Survey
from clonegate.scan_records import Scan

FORMATS = ("text", "json")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: this repository, or this folder")
    parser.add_argument("--top", type=_top, default=10, metavar="N|all", help="groups in the text report (default 10)")
    add_output(parser, FORMATS)
    add_settings(parser, (*PAIR_SETTINGS, "exclude", "tests", "mode"))


def run(arguments: Namespace) -> int:
    sources = Sources.at(arguments.paths or [working_root()])
    settings = settings_of(sources.root, arguments)
    model, notices = choose_model(sources.root, settings.model)
    scan = Survey(sources, settings, model).scan()
    scan = replace(scan, notices=(*notices, *scan.notices))
    emit(_render(scan, arguments), arguments.output)
    return 0 if scan.passed else 1


def _render(scan: Scan, arguments: Namespace) -> str:
    if arguments.format == "json":
        return scan_json.render_scan(scan)
    return scan_text.render_scan(scan, wants_colour(arguments.output), arguments.top)


def _top(text: str) -> int | None:
    return None if text == "all" else _positive(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)
