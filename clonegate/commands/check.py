"""`clonegate check`."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from clonegate.commands.options import add_settings, flags_of, head_of
from clonegate.commands.reports import Report, add_reports, failure_reported, render_for_ci, reports_of
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.parallel import meanwhile
from clonegate.report.output import emit, wants_colour
from clonegate.snapshot.disk import WorkingTree
from clonegate.snapshot.stored import Stored

if TYPE_CHECKING:
    from clonegate.records.verdict import Verdict
    from clonegate.report.ci.github import LineFinder


BASE_JUDGED = "the base's settings and decisions judged this change; its own apply once it is merged"
# These fit in the wait for git. numpy does not, and a change with no code must not wait for it.
IMPORTED_BESIDE_GIT = ("clonegate.workspace", "rapidfuzz.distance")


class _Subject(NamedTuple):
    change: Change
    target: str | None  # the commit that holds the base's settings
    shown_line: "LineFinder | None" = None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="with --worktree: only findings here count")
    parser.add_argument(
        "--worktree", action="store_true", help="check what the files on disk add to HEAD, untracked ones included"
    )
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
    add_reports(parser, ("text", "json", "concise"))
    add_settings(parser)


def run(arguments: Namespace) -> int:
    reports = reports_of(arguments)
    with failure_reported("check", reports):
        with meanwhile(*(partial(import_module, name) for name in IMPORTED_BESIDE_GIT)):
            repository = Repository.discover(Path.cwd())
            subject = _subject(repository, arguments)
            subject.change.read_ahead()
        verdict = _verdict(repository, subject, reports, arguments)._replace(head=arguments.head)
    for report in reports:
        emit(_render(verdict, subject, report), report.output)
    return 0 if verdict.passed else 1


def _subject(repository: Repository, arguments: Namespace) -> _Subject:
    base, head = arguments.base, head_of(arguments)
    if arguments.worktree:
        change = _on_disk(repository, arguments)
        return _Subject(change, change.parent)
    if arguments.files:
        raise ClonegateError("files can be named only with `--worktree`", "Add it, or leave the files out")
    if arguments.ci:
        from clonegate.ci.events import event_range, named_range
        from clonegate.ci.remote import Remote

        remote = Remote(repository)
        found = event_range(remote, os.environ) if base is None else named_range(remote, base, head, os.environ)
        return _Subject(found.change(remote), found.target, partial(found.shown_line, remote))
    change = Change.for_hook(repository, os.environ) if base is None else Change.since(repository, base, head)
    return _Subject(change, change.base or change.parent)


def _on_disk(repository: Repository, arguments: Namespace) -> Change:
    from clonegate.gate.focus import focus_on

    if arguments.base is not None or arguments.ci:
        raise ClonegateError("`--worktree` compares with HEAD, so it takes no `--base` or `--ci`", "Leave one out")
    change = Change.uncommitted(repository, WorkingTree(repository))
    return change._replace(focus=focus_on(arguments.files, change)) if arguments.files else change


def _verdict(repository: Repository, subject: _Subject, reports: list[Report], arguments: Namespace) -> "Verdict":
    from clonegate.workspace import Workspace

    # Read even where the base's rules judge: once merged, a broken file would fail every later change.
    workspace = Workspace(repository, flags_of(arguments))
    if arguments.settings_from == "base":
        try:
            workspace.follow(Stored(repository, subject.target or repository.empty_tree()))
        except ClonegateError as error:
            raise ClonegateError(f"in the base, {error.problem}", error.next_step) from None
    if arguments.ci:
        from clonegate.ci.remote import Remote

        Remote(repository).fetch_model(workspace.settings.model)
    verdict = workspace.check(subject.change, advises_notes=any(report.format != "text" for report in reports))
    if subject.change.focus is not None:
        from clonegate.gate.focus import only_in

        verdict = only_in(subject.change.focus, verdict)
    is_overruled = arguments.settings_from == "base" and verdict.loosened
    return verdict._replace(notices=(*verdict.notices, BASE_JUDGED)) if is_overruled else verdict


def _render(verdict: "Verdict", subject: _Subject, report: Report) -> str:
    if report.format == "text":
        from clonegate.report.check import text

        return text.render_verdict(verdict, wants_colour(report.output))
    if report.format == "json":
        from clonegate.report.check import document

        return document.render_verdict(verdict)
    if report.format == "concise":
        from clonegate.report.check.concise import render_concise

        return render_concise(verdict)
    from clonegate.report.check.alerts import verdict_alerts

    return render_for_ci(report.format, verdict_alerts(verdict), subject.change.commit, subject.shown_line)
