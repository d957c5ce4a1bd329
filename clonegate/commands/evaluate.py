"""`clonegate evaluate`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

import numpy as np

from clonegate.commands.extras import require_train_extra
from clonegate.commands.options import add_output, add_settings, flags_of, settings_of, working_files
from clonegate.detect.judge import threshold_of
from clonegate.errors import ClonegateError
from clonegate.evaluation.datasets import read_dataset
from clonegate.evaluation.papers.plan import DEFAULT_PLANS, SPLITS, Plan, make_plan
from clonegate.evaluation.verdicts import reported_by_gate
from clonegate.model.metrics import figures_by_kind
from clonegate.publishing.choice import choose_model
from clonegate.report.documents import dump
from clonegate.report.models.figures import figures_json, figures_table
from clonegate.report.output import emit, notify
from clonegate.report.wording import counted


def _whole_number(text: str, least: int = 1) -> int:
    if not (text.isdecimal() and least <= int(text) < 2**31):
        raise ArgumentTypeError(f"expected a whole number from {least} to {2**31 - 1}")
    return int(text)


def _splits(text: str) -> tuple[str, ...]:
    names = tuple(text.split(","))
    if not set(names) <= SPLITS.keys():
        raise ArgumentTypeError(f"expected some of {','.join(SPLITS)}")
    return names


def _count(meaning: str) -> dict[str, Any]:
    return {"type": _whole_number, "metavar": "N", "help": meaning}


_RECIPE_FLAGS: dict[str, dict[str, Any]] = {
    "split": {"type": _splits, "metavar": ",".join(SPLITS), "help": "one or more (default: the paper's)"},
    "also": {"type": Path, "action": "append", "metavar": "DIR", "help": "test on this set too; repeatable"},
    "sample": _count("use this many pairs, drawn at random (default: all)"),
    "min-lines": _count("leave out pairs with a shorter method"),
    "classes": {"type": int, "choices": (2, 4), "help": "clone or not, or NT1 to NT4"},
    "seed": {"type": lambda text: _whole_number(text, 0), "metavar": "N", "help": f"default: {Plan.seed}"},
    "trees": _count("of the ensemble, or of each forest in gcforest's cascade"),
    "scan-trees": _count(f"of each scanning forest (default {Plan.scan_trees})"),
    "scan-windows": _count(f"that a scanning tree learns from (default {Plan.scan_windows})"),
    "stride": _count(f"nodes from one window to the next (default {Plan.stride})"),
    "nodes": _count(f"of a method that are scanned (default {Plan.nodes})"),
    "likeness": {"action": "store_const", "const": True, "help": "also tell gcforest how alike the two methods are"},
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="holds methods.jsonl[.gz] and pairs.csv[.gz]")
    add_output(parser)
    add_settings(parser, ("types", "threshold", "min-tokens", "model"))
    group = parser.add_argument_group(
        "recipes", "Train on part of DIR and test on the rest; see docs/research/papers.md."
    )
    group.add_argument("--recipe", choices=DEFAULT_PLANS, help="a paper's recipe, or the gate's features")
    for name, definition in _RECIPE_FLAGS.items():
        group.add_argument(f"--{name}", **definition)


def run(arguments: Namespace) -> int:
    keys = (name.replace("-", "_") for name in _RECIPE_FLAGS)
    given = {key: getattr(arguments, key) for key in keys if getattr(arguments, key) is not None}
    if arguments.recipe:
        return _reproduce(arguments, given)
    if given:
        raise ClonegateError(f"--{min(given).replace('_', '-')} is for recipes", "Add --recipe, or leave it out")
    return _measure_gate(arguments)


def _reproduce(arguments: Namespace, given: dict[str, Any]) -> int:
    if settings := flags_of(arguments):
        raise ClonegateError(f"--{min(settings)} sets the gate, which --recipe replaces", "Leave one of them out")
    others = {str(folder): read_dataset(folder) for folder in given.pop("also", ())}
    plan = make_plan(arguments.recipe, given)
    require_train_extra("a recipe")
    from clonegate.evaluation.papers.experiment import reproduce
    from clonegate.evaluation.papers.outcome import outcome_json, outcome_text

    outcome = reproduce(read_dataset(arguments.folder), others, plan)
    if outcome.left_out:
        notify([f"left out {counted(outcome.left_out, 'pair')} with a snippet that is too short or holds no method"])
    emit(dump(outcome_json(outcome)) if arguments.format == "json" else outcome_text(outcome), arguments.output)
    return 0


def _measure_gate(arguments: Namespace) -> int:
    files = working_files()
    settings = settings_of(files, arguments)
    dataset = read_dataset(arguments.folder)
    model, notices = choose_model(files, settings.model)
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
