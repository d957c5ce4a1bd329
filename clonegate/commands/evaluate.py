"""`clonegate evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from clonegate.benchmark.datasets import read_dataset
from clonegate.benchmark.gate import reported_by_gate
from clonegate.benchmark.metrics import figures_by_kind
from clonegate.commands.options import add_output, add_settings, settings_of, working_root
from clonegate.detect.pipeline import threshold_of
from clonegate.model.bundle import choose_model
from clonegate.report.figures import figures_json, figures_table
from clonegate.report.json_report import dump
from clonegate.report.output import emit, notify
from clonegate.report.wording import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="holds methods.jsonl[.gz] and pairs.csv[.gz]")
    add_output(parser)
    add_settings(parser, ("types", "threshold", "min-tokens", "model"))


def run(arguments: Namespace) -> int:
    root = working_root()
    settings = settings_of(root, arguments)
    dataset = read_dataset(arguments.folder)
    model, notices = choose_model(root, settings.model)
    reported, unparsed = reported_by_gate(dataset, model, settings)
    if unparsed:
        notices.append(
            f"no method in {counted(len(unparsed), 'snippet')} (`{unparsed[0]}` first); counted as unreported"
        )
    notify(notices)
    kinds, is_clone = np.array([p.type for p in dataset.pairs]), np.array([p.is_clone for p in dataset.pairs])
    overall, *by_type = figures_by_kind(kinds, is_clone, reported)
    threshold = threshold_of(model, settings)
    if arguments.format == "json":
        types = {figures.name: figures_json(figures) for figures in by_type}
        facts = {"model": model.id, "threshold": threshold, "unparsed": unparsed}
        emit(dump({**facts, "overall": figures_json(overall), "types": types}), arguments.output)
    else:
        emit(
            f"{figures_table([overall, *by_type])}Model {model.id}, reporting from {threshold:.2f}.\n", arguments.output
        )
    return 0
