"""`clonegate check`."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from clonegate.commands.options import add_output, add_settings, settings_of
from clonegate.config import Settings
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.gate.shortcut import reason_to_check_nothing
from clonegate.git import Repository
from clonegate.records import Verdict
from clonegate.report import json_report, terminal
from clonegate.report.output import emit, wants_colour


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="check what HEAD adds since its merge base with REF")
    parser.add_argument("--head", metavar="REF", help="with --base: check this commit instead of HEAD")
    add_output(parser)
    add_settings(parser)


def run(arguments: Namespace) -> int:
    repository = Repository.discover(Path.cwd())
    verdict = check(repository, _change(repository, arguments), settings_of(repository.root, arguments))
    if arguments.format == "json":
        emit(json_report.render_verdict(verdict), arguments.output)
    else:
        emit(terminal.render_verdict(verdict, wants_colour(arguments.output)), arguments.output)
    return 0 if verdict.passed else 1


def check(repository: Repository, change: Change, settings: Settings) -> Verdict:
    if reason := reason_to_check_nothing(repository, change, settings):
        return Verdict(max_new=settings.max_new, nothing_checked=reason)
    # Imported here, so that a commit with no code to check does not wait for numpy.
    from clonegate.gate.verdict import judge
    from clonegate.index.cache import Cache
    from clonegate.model.bundle import choose_model

    model, notices = choose_model(repository.root, settings.model)
    verdict = judge(change, Cache(repository, settings), model)
    return replace(verdict, notices=(*notices, *verdict.notices))


def _change(repository: Repository, arguments: Namespace) -> Change:
    if arguments.base is not None:
        return Change.since(repository, arguments.base, "HEAD" if arguments.head is None else arguments.head)
    if arguments.head is not None:
        raise ClonegateError("`--head` needs `--base`", "Name the branch to compare with, as in `--base main`")
    return Change.for_hook(repository, os.environ)
