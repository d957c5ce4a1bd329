"""`clonegate scan`."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from clonegate.ci.remote import Remote
from clonegate.commands.options import FINDING_SETTINGS, add_settings, flags_of, settings_of, working_files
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
from clonegate.scan.details import for_page, for_top
from clonegate.scan.past import Past
from clonegate.scan.survey import Survey
from clonegate.snapshot.sources import Sources

FORMATS = ("text", "json", "html")
HISTORY_POINTS = 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="default: this repository, or this folder")
    parser.add_argument(
        "--top", type=_top, default=10, metavar="N|all", help="groups to show or advise on (default 10)"
    )
    parser.add_argument("--base", metavar="REF", help="also say which groups appeared, grew or went since REF")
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
    parser.add_argument("--ci", action="store_true", help="fetch the model, files and history that the clone lacks")
    add_reports(parser, FORMATS)
    add_settings(parser, (*FINDING_SETTINGS, "mode"))


def run(arguments: Namespace) -> int:
    reports = reports_of(arguments)
    with failure_reported("scan", reports):
        sources = Sources.at(arguments.paths or [working_files().root])
        remote = Remote(sources.repository) if arguments.ci and sources.repository else None
        survey, notices = _survey(sources, remote, arguments)
        scan = survey.scan()
        scan = replace(scan, notices=(*notices, *scan.notices), flags=_repeated_flags(arguments))
        if arguments.ratchet:
            scan = _ratcheted(scan, survey)
        scan = _with_past(scan, survey, remote, arguments)
        formats = {report.format for report in reports}
        add_details = for_page if "html" in formats else partial(for_top, only_text=formats == {"text"})
        scan = add_details(scan, survey, arguments.top)
    for report in reports:
        emit(_render(scan, report, sources, arguments.top), report.output)
    return 0 if scan.passed else 1


def _survey(sources: Sources, remote: Remote | None, arguments: Namespace) -> tuple[Survey, Sequence[str]]:
    if remote and (head := remote.repository.find_commit("HEAD")):
        remote.fetch_files_not_checked_out(head)
    settings = settings_of(sources.files, arguments)
    _check_usage(arguments, settings, sources)
    if remote:
        remote.fetch_model(settings.model)
    model, notices = choose_model(sources.files, settings.model)
    return Survey(sources, settings, model, wants_tests=arguments.tests == "warn"), notices


def _repeated_flags(arguments: Namespace) -> tuple[str, ...]:
    """As they were typed, so that a page holds no path of this machine."""
    words = []
    for key in flags_of(arguments).keys() - {"mode", "tests"}:
        given = getattr(arguments, key.replace("-", "_"))
        values = given if key == "exclude" else [",".join(given) if key == "types" else given]
        words.append([f"--{key}={value}" for value in values])
    words += [[f"--tests={arguments.tests}"]] if arguments.tests else []
    return tuple(word for flag in sorted(words) for word in flag)


def _ratcheted(scan: Scan, survey: Survey) -> Scan:
    if not scan.complete:
        raise ClonegateError("`--ratchet` needs every file of the project", "Scan all of it, in a full clone")
    return replace(scan, budgets=ratchet(survey.sources.root, survey.settings, scan))


def _with_past(scan: Scan, survey: Survey, remote: Remote | None, arguments: Namespace) -> Scan:
    repository = survey.sources.repository
    if not (repository and (arguments.history or arguments.base is not None or scan.over_budget)):
        return scan
    past = Past(survey, repository, remote)
    scan = past.with_causes(scan if arguments.base is None else past.since(arguments.base, scan))
    if arguments.history:
        scan = replace(scan, history=tuple(past.trend(arguments.history, arguments.since)))
    past.leave()
    return scan


def _check_usage(arguments: Namespace, settings: Settings, sources: Sources) -> None:
    if not sources.repository and (arguments.history or arguments.base is not None):
        flag = "--history" if arguments.history else "--base"
        raise ClonegateError(f"`{flag}` needs a git repository", "Leave it out for a plain folder")
    if sources.repository and arguments.base is not None and not arguments.ci:
        sources.repository.commit(arguments.base)  # before a long scan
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
        return scan_text.render_scan(scan, wants_colour(report.output), top, _folder_to_enter(sources))
    if report.format == "json":
        return document.render_scan(scan)
    if report.format == "html":
        return html.render_scan(scan)
    commit = sources.repository.find_commit("HEAD") if sources.repository else None
    return render_for_ci(report.format, scan_alerts(scan), commit)


def _folder_to_enter(sources: Sources) -> str | None:
    """Where `accept` and `fix` have to be run, if not here."""
    return None if Sources.at([working_files().root]).root == sources.root else os.path.relpath(sources.root)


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
