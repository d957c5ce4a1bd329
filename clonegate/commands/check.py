"""`clonegate check`."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from clonegate.commands.options import add_settings, flags_of, head_of, settings_of
from clonegate.commands.reports import Report, add_reports, failure_reported, render_for_ci, reports_of
from clonegate.gate.change import Change
from clonegate.git import STAGED, Repository
from clonegate.records.verdict import Verdict
from clonegate.report.check import document, text
from clonegate.report.output import emit, wants_colour
from clonegate.workspace import Workspace

if TYPE_CHECKING:
    from clonegate.report.ci.github import LineFinder


class _Subject(NamedTuple):
    change: Change
    target: str | None  # the commit that holds the base's settings
    shown_line: "LineFinder | None" = None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="check what HEAD adds since its merge base with REF")
    parser.add_argument("--head", metavar="REF", help="with --base: check this commit instead of HEAD")
    parser.add_argument(
        "--ci",
        action="store_true",
        help="fetch the base and the model if the clone lacks them; without --base, take it from GitHub's event",
    )
    parser.add_argument(
        "--settings-from",
        choices=("head", "base"),
        default="head",
        help="whose settings and decisions judge the change (default: head, as they stand in the working tree)",
    )
    add_reports(parser, ("text", "json"))
    add_settings(parser)


def run(arguments: Namespace) -> int:
    reports = reports_of(arguments)
    with failure_reported("check", reports):
        repository = Repository.discover(Path.cwd())
        subject = _subject(repository, arguments)
        verdict = _verdict(repository, subject, arguments)._replace(head=arguments.head)
    for report in reports:
        emit(_render(verdict, subject, report), report.output)
    return 0 if verdict.passed else 1


def _subject(repository: Repository, arguments: Namespace) -> _Subject:
    base, head = arguments.base, head_of(arguments)
    if arguments.ci:
        from clonegate.ci.events import event_range, named_range
        from clonegate.ci.remote import Remote

        remote = Remote(repository)
        found = event_range(remote, os.environ) if base is None else named_range(remote, base, head)
        return _Subject(found.change(remote), found.target, partial(found.shown_line, remote))
    change = Change.for_hook(repository, os.environ) if base is None else Change.since(repository, base, head)
    return _Subject(change, change.base or change.parent)


def _verdict(repository: Repository, subject: _Subject, arguments: Namespace) -> Verdict:
    # Read even where the base's settings judge: once merged, a broken file would fail every later change.
    settings = settings_of(repository.root, arguments)
    if arguments.settings_from == "head":
        return _check(Workspace(repository, settings), subject.change, arguments.ci)
    from clonegate.ci.base_rules import NOTICE, gate_of_base

    with gate_of_base(repository, subject.target, flags_of(arguments)) as gate:
        verdict = _check(gate, subject.change, arguments.ci)
    return verdict._replace(notices=(*verdict.notices, NOTICE)) if verdict.loosened else verdict


def _check(gate: Workspace, change: Change, may_fetch: bool) -> Verdict:
    if may_fetch:
        from clonegate.ci.remote import Remote

        Remote(gate.repository).fetch_model(gate.settings.model)
    return gate.check(change)


def _render(verdict: Verdict, subject: _Subject, report: Report) -> str:
    if report.format == "text":
        return text.render_verdict(verdict, wants_colour(report.output))
    if report.format == "json":
        return document.render_verdict(verdict)
    from clonegate.report.check.alerts import verdict_alerts

    commit = None if subject.change.head == STAGED else subject.change.head
    return render_for_ci(report.format, verdict_alerts(verdict), commit, subject.shown_line)
