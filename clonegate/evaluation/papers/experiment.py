"""Trains a recipe on a labelled set and tests it, under each split that the plan names."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from clonegate.errors import ClonegateError
from clonegate.evaluation.datasets import Dataset
from clonegate.evaluation.papers.ensemble import Ensemble
from clonegate.evaluation.papers.features import GateFeatures
from clonegate.evaluation.papers.gcforest import GcForest
from clonegate.evaluation.papers.outcome import Outcome, Trial, clone_figures, confusion_of, other_figures
from clonegate.evaluation.papers.pairs import Pairs, across_groups, class_count_of, joined, read_pairs
from clonegate.evaluation.papers.plan import Plan
from clonegate.evaluation.papers.recipe import Recipe
from clonegate.evaluation.papers.splits import Round, rounds_of
from clonegate.progress import track
from clonegate.ragged import Array
from clonegate.records.methods import Method

RECIPES: dict[str, Callable[[Sequence[Method], int, Plan], Recipe]] = {
    "ensemble": Ensemble,
    "gcforest": GcForest,
    "features": GateFeatures,
}
FEWEST_TRAINED = 3  # clones, and non-clones: one for each fold of a cascade


@dataclass(frozen=True)
class _Bench:
    """What all splits share."""

    recipe: Recipe
    pairs: Pairs
    is_across: Array
    rows: Array
    class_count: int
    others: dict[str, tuple[Pairs, Array]]  # further sets to test on, with their rows


def reproduce(dataset: Dataset, others: Mapping[str, Dataset], plan: Plan) -> Outcome:
    methods: list[Method] = []
    given = read_pairs(dataset, methods, plan.min_lines)
    class_count = class_count_of(given, plan)
    pairs, is_across = _draw(given, plan)
    used, sides = np.unique(pairs.sides, return_inverse=True)
    methods, pairs = [methods[number] for number in used], pairs._replace(sides=sides.reshape(-1, 2))
    rounds = {split: rounds_of(split, pairs, is_across, methods, plan.seed) for split in plan.split}
    for split, its_rounds in rounds.items():
        _require_enough(split, its_rounds, pairs)
    other_pairs = {name: read_pairs(other, methods, 1) for name, other in others.items()}
    seconds: dict[str, float] = defaultdict(float)
    with _timed(seconds, "embedding"):
        recipe = RECIPES[plan.recipe](methods, len(used), plan)
    with _timed(seconds, "describing"):
        rows = recipe.describe(pairs.sides)
    described = {name: (other, recipe.describe(other.sides)) for name, other in other_pairs.items()}
    bench = _Bench(recipe, pairs, is_across, rows, class_count, described)
    trials = [_run_trial(bench, split, its_rounds) for split, its_rounds in rounds.items()]
    left_out = len(dataset.pairs) - len(given.sides)
    left_out += sum(len(others[name].pairs) - len(other.sides) for name, other in other_pairs.items())
    return Outcome(plan, int((~is_across).sum()), left_out, seconds, trials)


def _draw(given: Pairs, plan: Plan) -> tuple[Pairs, Array]:
    """A sample of the pairs, followed by as many pairs across clone groups as it has non-clones."""
    random = np.random.default_rng(plan.seed)
    sample = given.where(np.sort(random.permutation(len(given.sides))[: plan.sample]))
    pairs = joined([sample, across_groups(given, int((~sample.is_clone).sum()), random)])
    return pairs, np.arange(len(pairs.sides)) >= len(sample.sides)


def _require_enough(split: str, rounds: Sequence[Round], pairs: Pairs) -> None:
    for trained, tested in rounds:
        if not tested.any() or np.bincount(pairs.is_clone[trained], minlength=2).min() < FEWEST_TRAINED:
            raise ClonegateError(
                f"the {split} split leaves too few clones or non-clones to train and test on",
                "Use a larger set or --sample, or another --split",
            )


def _run_trial(bench: _Bench, split: str, rounds: Sequence[Round]) -> Trial:
    """The rounds' predictions are pooled. Further sets are judged by the last round's model."""
    labels, none = bench.pairs.labels(bench.class_count), bench.class_count - 1
    predicted = np.full(len(labels), -1)
    seconds: dict[str, float] = defaultdict(float)
    for trained, tested in track(rounds, len(rounds), f"fitting the {split} split"):
        with _timed(seconds, "training"):
            predict = bench.recipe.fit(bench.rows[trained], labels[trained])
        with _timed(seconds, "prediction"):
            predicted[tested] = predict(bench.rows[tested])
    apart = (predicted >= 0) & bench.is_across & (split != "hard")
    counted = (predicted >= 0) & ~apart
    return Trial(
        split,
        int(trained.sum()),
        int((predicted >= 0).sum()),
        clone_figures(bench.pairs.where(counted), predicted[counted] != none),
        other_figures(
            predicted[apart] != none,
            {name: (other, predict(rows) != none) for name, (other, rows) in bench.others.items()},
        ),
        confusion_of(labels[counted], predicted[counted]) if bench.class_count == 4 else None,
        seconds,
    )


@contextmanager
def _timed(seconds: dict[str, float], step: str) -> Iterator[None]:
    """Adds the CPU time of all threads and of worker processes that have ended."""
    started = sum(os.times()[:4])
    yield
    seconds[step] += sum(os.times()[:4]) - started
