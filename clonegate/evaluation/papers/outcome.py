"""The figures of a reproduction, and their text and JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clonegate.evaluation.papers.pairs import FOUR_CLASSES, Pairs
from clonegate.evaluation.papers.plan import SPLITS, Plan
from clonegate.model.metrics import figures_of
from clonegate.ragged import Array
from clonegate.records.figures import Figures
from clonegate.report.models.figures import aligned, figures_json, figures_table, ratio_text


@dataclass(frozen=True)
class Trial:
    """One split."""

    split: str
    trained: int  # pairs, in the last round
    predicted: int  # pairs, in all rounds
    figures: list[Figures]  # overall, then by type
    others: list[Figures]  # of pairs that are unlike those trained on
    confusion: Array | None  # true classes down, predicted ones across
    seconds: Mapping[str, float]


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    pairs: int
    left_out: int
    seconds: Mapping[str, float]
    trials: list[Trial]


def clone_figures(pairs: Pairs, reported: Array) -> list[Figures]:
    """Each type stands against all non-clones, so every false alarm lowers its precision."""
    types = [name for name in dict.fromkeys(pairs.types[pairs.is_clone].tolist()) if name]
    masks = [(name, (pairs.types == name) | ~pairs.is_clone) for name in types]
    by_type = [figures_of(name, pairs.is_clone[mask], reported[mask]) for name, mask in masks]
    return [figures_of("all", pairs.is_clone, reported), *by_type]


def other_figures(reported_across: Array, sets: Mapping[str, tuple[Pairs, Array]]) -> list[Figures]:
    across = figures_of("across groups", np.zeros(len(reported_across), bool), reported_across)
    by_set = [figures_of(name, pairs.is_clone, reported) for name, (pairs, reported) in sets.items()]
    return [across, *by_set] if across.pairs else by_set


def confusion_of(labels: Array, predicted: Array) -> Array:
    size = len(FOUR_CLASSES)
    return np.bincount(labels * size + predicted, minlength=size * size).reshape(size, size)


def class_figures(confusion: Array) -> list[Figures]:
    """Each class against the other three."""
    counts = zip(FOUR_CLASSES, confusion.sum(axis=1), confusion.sum(axis=0), confusion.diagonal(), strict=True)
    return [Figures(name, int(confusion.sum()), *map(int, numbers)) for name, *numbers in counts]


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "recipe": outcome.plan.recipe,
        "seed": outcome.plan.seed,
        "pairs": outcome.pairs,
        "left_out": outcome.left_out,
        "cpu_seconds": _rounded(outcome.seconds),
        "splits": {trial.split: _trial_json(trial) for trial in outcome.trials},
    }


def outcome_text(outcome: Outcome) -> str:
    heading = f"Recipe {outcome.plan.recipe} on {outcome.pairs:,} pairs. {_seconds_text(outcome.seconds)}\n"
    return "\n".join([heading, *map(_trial_text, outcome.trials)])


def _trial_json(trial: Trial) -> dict[str, Any]:
    overall, *by_type = trial.figures
    facts = {
        "trained": trial.trained,
        "predicted": trial.predicted,
        "cpu_seconds": _rounded(trial.seconds),
        "overall": figures_json(overall),
        "types": _by_name(by_type),
        "others": _by_name(trial.others),
    }
    if trial.confusion is not None:
        facts |= {"confusion": trial.confusion.tolist(), "classes": _by_name(class_figures(trial.confusion))}
    return facts


def _trial_text(trial: Trial) -> str:
    text = f"Split {trial.split}: {SPLITS[trial.split]}.\n{figures_table(trial.figures + trial.others)}"
    if trial.confusion is not None:
        table = [["true \\ predicted", *FOUR_CLASSES, "precision", "recall", "F1"]]
        for figures, counts in zip(class_figures(trial.confusion), trial.confusion, strict=True):
            ratios = map(ratio_text, (figures.precision, figures.recall, figures.f1))
            table.append([figures.name, *(f"{count:,}" for count in counts), *ratios])
        text += f"\n{aligned(table)}"
    return f"{text}Trained on {trial.trained:,} pairs, predicted {trial.predicted:,}. {_seconds_text(trial.seconds)}\n"


def _by_name(rows: list[Figures]) -> dict[str, Any]:
    return {figures.name: figures_json(figures) for figures in rows}


def _rounded(seconds: Mapping[str, float]) -> dict[str, float]:
    return {step: round(spent, 2) for step, spent in seconds.items()}


def _seconds_text(seconds: Mapping[str, float]) -> str:
    return f"CPU time: {', '.join(f'{step} {spent:.1f} s' for step, spent in seconds.items())}."
