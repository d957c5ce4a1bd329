"""Precision, recall and F1."""

import numpy as np

from clonegate.ragged import Array
from clonegate.records.figures import Figures


def figures_of(name: str, is_clone: Array, reported: Array) -> Figures:
    return Figures(name, len(is_clone), int(is_clone.sum()), int(reported.sum()), int((is_clone & reported).sum()))


def figures_by_kind(kinds: Array, is_clone: Array, reported: Array) -> list[Figures]:
    """Overall, then for each kind in the order in which it first appears."""
    names = [kind for kind in dict.fromkeys(kinds.tolist()) if kind]
    masks = [("all", np.ones(len(kinds), bool)), *((name, kinds == name) for name in names)]
    return [figures_of(name, is_clone[mask], reported[mask]) for name, mask in masks]
