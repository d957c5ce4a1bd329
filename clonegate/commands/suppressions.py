"""`clonegate suppressions`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import FINDING_SETTINGS, add_output, add_settings, flags_of
from clonegate.detect.evidence import Evidence
from clonegate.detect.judge import Judge
from clonegate.detect.pipeline import Detector
from clonegate.git import Repository
from clonegate.report import decisions as suppressed
from clonegate.report.output import emit, notify, wants_colour
from clonegate.scan.suppressions import suppressions_in
from clonegate.snapshot.disk import WorkingTree
from clonegate.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser)
    add_settings(parser, FINDING_SETTINGS)


def run(arguments: Namespace) -> int:
    repository = Repository.discover(Path.cwd())
    workspace = Workspace(repository, flags_of(arguments))
    model, notices = workspace.model_and_notices
    notify(notices)
    index = workspace.indexer.index(WorkingTree(repository))
    detector = Detector(index, Judge(Evidence(model), workspace.settings, index.counts))
    listed = suppressions_in(detector, workspace.decisions)
    if arguments.format == "json":
        emit(suppressed.render_json(listed), arguments.output)
    else:
        emit(suppressed.render_text(listed, wants_colour(arguments.output)), arguments.output)
    return 0
