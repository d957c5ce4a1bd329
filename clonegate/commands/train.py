"""`clonegate train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.extras import require_train_extra
from clonegate.commands.options import add_output
from clonegate.report.figures import figures_json, figures_table
from clonegate.report.json_report import dump
from clonegate.report.output import emit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sources", type=Path, required=True, metavar="DIR", help="the source releases to learn from")
    parser.add_argument("--data", type=Path, default=Path("training-data"), metavar="DIR", help="labels and rewrites")
    parser.add_argument("--save", type=Path, required=True, metavar="FILE", help="where to write the model")
    parser.add_argument("--classifier", choices=("boosted", "random-forest", "cascade"), default="boosted")
    parser.add_argument("--seed", type=int, default=0)
    add_output(parser)


def run(arguments: Namespace) -> int:
    require_train_extra("training")
    from clonegate.training.default_model import build_default

    model, figures = build_default(
        arguments.sources, arguments.data, arguments.save, arguments.classifier, arguments.seed
    )
    if arguments.format == "json":
        emit(dump({"model": model.id, "held_out": {row.name: figures_json(row) for row in figures}}), arguments.output)
    else:
        emit(f"With each project left out in turn:\n{figures_table(figures)}Saved {model.id}.\n", arguments.output)
    return 0
