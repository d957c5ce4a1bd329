"""`clonegate train`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from clonegate.commands.extras import require_train_extra
from clonegate.commands.options import add_output, add_settings, flags_of, require_commits, settings_of
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.publishing.branch import DEFAULT_BRANCH
from clonegate.publishing.destination import DEFAULT_FILE, Destination
from clonegate.report.documents import dump
from clonegate.report.models import retraining as retrained
from clonegate.report.models.figures import figures_json, figures_table
from clonegate.report.output import emit, notify
from clonegate.snapshot.disk import WorkingTree
from clonegate.workspace import Workspace

MOST_SEED = 2**32 - 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--publish",
        nargs="?",
        const=DEFAULT_BRANCH,
        metavar="BRANCH",
        help=f"commit a promoted model to this local branch (default {DEFAULT_BRANCH})",
    )
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help=f"write it here (default: the `model` setting, or {DEFAULT_FILE})"
    )
    parser.add_argument("--commits", type=int, default=50, metavar="N", help="replay with both models (default 50)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default 0")
    add_output(parser)
    add_settings(parser, ("threshold", "exclude", "encoding", "model"))
    group = parser.add_argument_group("the default model", "These build the model that clonegate ships.")
    group.add_argument("--sources", type=Path, metavar="DIR", help="releases and clones to learn from; needs --save")
    group.add_argument("--data", type=Path, metavar="DIR", help="labels and rewrites (default training-data)")
    group.add_argument("--classifier", choices=("boosted", "random-forest", "cascade"), help="default: boosted")


def run(arguments: Namespace) -> int:
    if not 0 <= arguments.seed <= MOST_SEED:
        raise ClonegateError(f"`--seed` cannot be {arguments.seed}", f"Set it to a whole number from 0 to {MOST_SEED}")
    require_train_extra("training")
    emit(_build_default(arguments) if arguments.sources else _retrain(arguments), arguments.output)
    return 0


def _retrain(arguments: Namespace) -> str:
    if arguments.data or arguments.classifier:
        raise ClonegateError("`--data` and `--classifier` need `--sources`", "Leave them out to train on a repository")
    require_commits(arguments, least=0)
    repository = Repository.discover(Path.cwd())
    settings = settings_of(WorkingTree(repository), arguments)
    stored = settings_of(WorkingTree(repository), Namespace()).model
    destination = Destination.of(repository, stored, arguments.save, arguments.publish)
    current, notices = destination.current_model(settings.model)
    notify(notices)
    from clonegate.training.retrain import retrain

    model, result = retrain(Workspace(repository, flags_of(arguments), current), arguments.commits, arguments.seed)
    if model:
        destination.store(model)
        branch = destination.branch and destination.branch.name
        result = replace(result, file=destination.file_name, branch=branch, setting=destination.missing_setting)
    return retrained.render_json(result) if arguments.format == "json" else retrained.render_text(result)


def _build_default(arguments: Namespace) -> str:
    if not arguments.save or arguments.publish is not None:
        raise ClonegateError("`--sources` writes its model to a file", "Give `--save FILE` and no `--publish`")
    from clonegate.training.default_model import build_default

    data, classifier = arguments.data or Path("training-data"), arguments.classifier or "boosted"
    model, figures = build_default(arguments.sources, data, arguments.save, classifier, arguments.seed)
    if arguments.format == "json":
        return dump({"model": model.id, "held_out": {row.name: figures_json(row) for row in figures}})
    return f"With projects left out in turn:\n{figures_table(figures)}Saved {model.id}.\n"
