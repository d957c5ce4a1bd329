"""`clonegate replay`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import add_output, add_settings, flags_of, require_commits
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.replay import recent_commits, replay
from clonegate.report.check import replay as replayed
from clonegate.report.output import emit, notify, wants_colour
from clonegate.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--commits", type=int, default=100, metavar="N", help="how many to replay (default 100)")
    parser.add_argument("--head", default="HEAD", metavar="REF", help="the newest of them (default HEAD)")
    add_output(parser)
    add_settings(parser)


def run(arguments: Namespace) -> int:
    require_commits(arguments, least=1)
    repository = Repository.discover(Path.cwd())
    workspace = Workspace(repository, flags_of(arguments))
    commits = recent_commits(repository, arguments.commits, arguments.head)
    if not commits:
        raise ClonegateError("there is no history to replay", "Commit first, or run `git fetch --unshallow`")
    if len(commits) < arguments.commits and commits[0].parents:
        notify([f"this shallow clone ends after {len(commits):,} commits; `git fetch --unshallow` brings the rest"])
    notify(workspace.model_and_notices[1])
    results = replay(workspace, commits)
    if arguments.format == "json":
        emit(replayed.render_json(results), arguments.output)
    else:
        emit(replayed.render_text(results, wants_colour(arguments.output)), arguments.output)
    return 0
