"""`clonegate find`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import INDEX_SETTINGS, add_output, add_settings, flags_of
from clonegate.gate.focus import path_inside
from clonegate.git import Repository
from clonegate.parallel import meanwhile
from clonegate.report.found import render_found, render_found_json
from clonegate.report.output import emit, notify, wants_colour
from clonegate.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="the job, as in: wrap text at a width")
    parser.add_argument(
        "--from", dest="caller", type=Path, metavar="FILE", help="say whether each can be called from this Java file"
    )
    parser.add_argument("--top", type=int, default=10, metavar="N", help="how many to show (default 10)")
    add_output(parser)
    add_settings(parser, INDEX_SETTINGS)


def run(arguments: Namespace) -> int:
    repository = Repository.discover(Path.cwd())
    workspace = Workspace(repository, flags_of(arguments))
    caller = arguments.caller and path_inside(repository.root, arguments.caller)
    # git looks at every file on disk, which takes about as long as importing numpy, so both go on at once.
    with meanwhile(lambda: workspace.rules.changes_from(repository.head_or_empty_tree())):
        from clonegate.find.search import find
    results = find(workspace, workspace.rules, " ".join(arguments.words), arguments.top, caller)
    notify([*workspace.model_and_notices[1], *workspace.indexer.store.notices()])
    if arguments.format == "json":
        emit(render_found_json(results), arguments.output)
    else:
        emit(render_found(results, caller is not None, wants_colour(arguments.output)), arguments.output)
    return 0
