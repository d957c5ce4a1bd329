"""The pairs of a reproduction, as arrays over one list of methods."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from clonegate.errors import ClonegateError
from clonegate.evaluation.datasets import Dataset
from clonegate.evaluation.papers.plan import Plan
from clonegate.ragged import Array
from clonegate.records.methods import Method

FOUR_CLASSES = ("NT1", "NT2", "NT3", "NT4")
CLASS_OF_TYPE = {"T1": 0, "T2": 0, "VST3": 1, "ST3": 1, "MT3": 2, "WT3/T4": 2, "T4": 2}


class Pairs(NamedTuple):
    sides: Array  # method numbers, shaped (pairs, 2)
    is_clone: Array
    types: Array

    def where(self, wanted: Array) -> "Pairs":
        return Pairs(*(array[wanted] for array in self))

    def labels(self, class_count: int) -> Array:
        """The last class is always that of the non-clones."""
        clones = [CLASS_OF_TYPE.get(name, 0) for name in self.types.tolist()] if class_count == 4 else 0
        return np.where(self.is_clone, clones, class_count - 1)


def joined(parts: Sequence[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


def read_pairs(dataset: Dataset, methods: list[Method], min_lines: int) -> Pairs:
    """Appends the set's methods to `methods`. Pairs with a snippet that is too short or no method are left out."""
    numbers = {}
    for name, method in dataset.methods().items():
        if method and method.end_line - method.start_line + 1 >= min_lines:
            numbers[name] = len(methods)
            methods.append(method)
    kept = [pair for pair in dataset.pairs if pair.a in numbers and pair.b in numbers]
    if not kept:
        raise ClonegateError("no pair has two methods that are long enough", "Check the code, or lower --min-lines")
    return Pairs(
        np.array([(numbers[pair.a], numbers[pair.b]) for pair in kept]),
        np.array([pair.is_clone for pair in kept]),
        np.array([pair.type for pair in kept]),
    )


def class_count_of(pairs: Pairs, plan: Plan) -> int:
    typed = set(pairs.types[pairs.is_clone].tolist()) <= CLASS_OF_TYPE.keys()
    if plan.classes == 4 and not typed:
        raise ClonegateError(f"four classes need each clone typed as {', '.join(CLASS_OF_TYPE)}", "Use --classes 2")
    return plan.classes or (4 if typed else 2)


def across_groups(pairs: Pairs, count: int, random: np.random.Generator) -> Pairs:
    """Up to `count` non-clones, each joining the two largest groups that clone pairs connect, in either order."""
    linked = pairs.sides[pairs.is_clone]
    size = int(pairs.sides.max()) + 1
    _, groups = connected_components(coo_array((np.ones(len(linked)), tuple(linked.T)), (size, size)), directed=False)
    members = np.unique(linked)
    sizes = np.bincount(groups[members], minlength=2)
    one, other = (members[groups[members] == group] for group in np.argsort(-sizes, kind="stable")[:2])
    total = len(one) * len(other)
    firsts, seconds = np.divmod(random.choice(total, min(count, total), replace=False), max(len(other), 1))
    sides = random.permuted(np.column_stack([one[firsts], other[seconds]]), axis=1)
    return Pairs(sides, np.zeros(len(sides), bool), np.full(len(sides), ""))
