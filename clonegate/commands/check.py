"""`clonegate check`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import add_output, add_settings, settings_of
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.gate.run import Gate
from clonegate.git import Repository
from clonegate.report import json_report, terminal
from clonegate.report.output import emit, wants_colour


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="check what HEAD adds since its merge base with REF")
    parser.add_argument("--head", metavar="REF", help="with --base: check this commit instead of HEAD")
    add_output(parser)
    add_settings(parser)


def run(arguments: Namespace) -> int:
    repository = Repository.discover(Path.cwd())
    change = _change(repository, arguments)
    verdict = Gate(repository, settings_of(repository.root, arguments)).check(change)
    if arguments.format == "json":
        emit(json_report.render_verdict(verdict), arguments.output)
    else:
        emit(terminal.render_verdict(verdict, wants_colour(arguments.output)), arguments.output)
    return 0 if verdict.passed else 1


def _change(repository: Repository, arguments: Namespace) -> Change:
    if arguments.base is not None:
        return Change.since(repository, arguments.base, "HEAD" if arguments.head is None else arguments.head)
    if arguments.head is not None:
        raise ClonegateError("`--head` needs `--base`", "Name the branch to compare with, as in `--base main`")
    return Change.for_hook(repository, os.environ)
