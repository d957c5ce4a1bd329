"""`clonegate suppressions`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import PAIR_SETTINGS, add_output, add_settings, settings_of
from clonegate.detect.pipeline import Detector
from clonegate.git import Repository
from clonegate.index.folders import index_working_tree
from clonegate.report.check import decisions as suppressed
from clonegate.report.output import emit, notify, wants_colour
from clonegate.scan.suppressions import suppressions_in
from clonegate.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser)
    add_settings(parser, (*PAIR_SETTINGS, "exclude", "tests"))


def run(arguments: Namespace) -> int:
    repository = Repository.discover(Path.cwd())
    gate = Workspace(repository, settings_of(repository.root, arguments))
    model, notices = gate.model_and_notices
    notify(notices)
    listed = suppressions_in(Detector(index_working_tree(gate.cache), model, gate.settings), gate.decisions)
    if arguments.format == "json":
        emit(suppressed.render_json(listed), arguments.output)
    else:
        emit(suppressed.render_text(listed, wants_colour(arguments.output)), arguments.output)
    return 0
