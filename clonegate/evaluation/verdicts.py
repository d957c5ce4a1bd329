"""What the gate says of each pair of a dataset."""

import numpy as np

from clonegate.config import Settings
from clonegate.detect.evidence import Evidence, Pairs
from clonegate.detect.judge import Judge
from clonegate.evaluation.datasets import Dataset
from clonegate.model.bundle import Model
from clonegate.ragged import Array


def reported_by_gate(dataset: Dataset, model: Model, settings: Settings) -> tuple[Array, list[str]]:
    """Whether each pair is reported, and the ids of the snippets that hold no method, whose pairs are not."""
    methods = dataset.methods()
    # Sorted, so that a method's pairs fall in one batch and it is profiled once.
    order = sorted(range(len(dataset.pairs)), key=dataset.pairs.__getitem__)
    pairs = {}
    for number in order:
        first, second = methods[dataset.pairs[number].a], methods[dataset.pairs[number].b]
        if first and second:
            # A method paired with itself stands for two identical ones.
            pairs[number] = (first, second._replace(path=f"copy/{second.path}") if first is second else second)
    reported = np.zeros(len(dataset.pairs), bool)
    found = Judge(Evidence(model), settings).clones(Pairs.of(list(pairs.values())))
    reported[np.array(list(pairs), np.int64)[list(found)]] = True
    return reported, [name for name, method in methods.items() if method is None]
