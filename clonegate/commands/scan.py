"""`clonegate scan`."""

import gc
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from clonegate.ci.remote import Remote
from clonegate.commands.options import PAIR_SETTINGS, add_settings, flags_of, settings_of, working_files
from clonegate.commands.reports import Report, add_reports, failure_reported, render_for_ci, reports_of
from clonegate.config import SETTINGS_FILE, Settings
from clonegate.errors import ClonegateError
from clonegate.policy.decision_files import is_day
from clonegate.publishing.choice import choose_model
from clonegate.records.scan import Scan
from clonegate.report.output import emit, wants_colour
from clonegate.report.page import html
from clonegate.report.scan import document
from clonegate.report.scan import text as scan_text
from clonegate.report.scan.alerts import scan_alerts
from clonegate.scan.budgets import ratchet
from clonegate.scan.parts import explained
from clonegate.scan.survey import Survey
from clonegate.snapshot.sources import Sources

FORMATS = ("text", "json", "html")
HISTORY_POINTS = 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: this repository, or this folder")
    parser.add_argument("--top", type=_top, default=10, metavar="N|all", help="groups in the text report (default 10)")
    parser.add_argument("--ratchet", action="store_true", help="lower each `max-total` to today's count")
    parser.add_argument(
        "--history",
        nargs="?",
        type=_positive,
        const=HISTORY_POINTS,
        metavar="N",
        help=f"add the trend over N evenly spaced commits (default {HISTORY_POINTS})",
    )
    parser.add_argument("--since", type=_day, metavar="YYYY-MM-DD", help="with --history: start on this day")
    parser.add_argument("--ci", action="store_true", help="fetch the model if the clone lacks it")
    add_reports(parser, FORMATS)
    add_settings(parser, (*PAIR_SETTINGS, "exclude", "tests", "mode"))


def run(arguments: Namespace) -> int:
    gc.set_threshold(1_000_000)  # a scan makes millions of objects and hardly a cycle, so collecting is wasted
    reports = reports_of(arguments)
    with failure_reported("scan", reports):
        sources = Sources.at(arguments.paths or [working_files().root])
        scan = _scan(sources, arguments, any(report.format == "html" for report in reports))
    for report in reports:
        emit(_render(scan, report, sources, arguments.top), report.output)
    return 0 if scan.passed else 1


def _scan(sources: Sources, arguments: Namespace, with_explanations: bool) -> Scan:
    settings = settings_of(sources.files, arguments)
    _check_usage(arguments, settings)
    if arguments.ci and sources.repository:
        Remote(sources.repository).fetch_model(settings.model)
    model, notices = choose_model(sources.files, settings.model)
    survey = Survey(sources, settings, model)
    # The past first, so that the cache is left holding the present.
    history = tuple(survey.history(arguments.history, arguments.since)) if arguments.history else ()
    scan = survey.scan()
    scan = replace(scan, history=history, notices=(*notices, *scan.notices))
    if arguments.ratchet:
        if not scan.complete:
            raise ClonegateError("`--ratchet` needs every file of the project", "Scan all of it, in a full clone")
        scan = replace(scan, budgets=ratchet(sources.root, settings, scan))
    return replace(scan, groups=explained(scan.groups, model.lexicon)) if with_explanations else scan


def _check_usage(arguments: Namespace, settings: Settings) -> None:
    if arguments.since and not arguments.history:
        raise ClonegateError("`--since` needs `--history`", "Add it")
    if not arguments.ratchet:
        return
    if all(budget.max_total is None for budget in settings.budgets):
        raise ClonegateError(
            "there is no `max-total` to lower",
            f'Add a [[budget]] table to {SETTINGS_FILE} with `paths = ["*"]` and a `max-total` that is surely too high',
        )
    if flags := sorted(flags_of(arguments).keys() - {"mode"}):
        raise ClonegateError(
            f"`--ratchet` with `--{flags[0]}` could store a limit that a plain scan breaks",
            f"Set `{flags[0]}` in {SETTINGS_FILE} instead",
        )


def _render(scan: Scan, report: Report, sources: Sources, top: int | None) -> str:
    if report.format == "text":
        return scan_text.render_scan(scan, wants_colour(report.output), top)
    if report.format == "json":
        return document.render_scan(scan)
    if report.format == "html":
        return html.render_scan(scan)
    commit = sources.repository.find_commit("HEAD") if sources.repository else None
    return render_for_ci(report.format, scan_alerts(scan), commit)


def _top(text: str) -> int | None:
    return None if text == "all" else _positive(text)


def _day(text: str) -> str:
    if not is_day(text):
        raise ArgumentTypeError(f"{text!r} is not a day such as 2030-12-31")
    return text


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)
