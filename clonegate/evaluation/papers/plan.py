"""What a reproduction is asked to do. The command line reads this, so it imports nothing heavy."""

from dataclasses import dataclass, replace
from typing import Any

from clonegate.errors import ClonegateError

SPLITS = {
    "ten-fold": "ten-fold cross-validation over pairs",
    "random": "a random fifth of the pairs is tested",
    "methods": "a third of the methods is tested, and none of them is trained on",
    "hard": "as random, with pairs across the two largest clone groups as the only non-clones",
}


@dataclass(frozen=True)
class Plan:
    recipe: str
    split: tuple[str, ...]
    sample: int | None = None
    min_lines: int = 1
    classes: int | None = None  # None: four if the set's types allow it
    seed: int = 0
    trees: int = 100
    scan_trees: int = 12
    scan_windows: int = 20_000
    stride: int = 25
    nodes: int = 200
    likeness: bool = False


DEFAULT_PLANS = {
    "ensemble": Plan("ensemble", ("ten-fold",), classes=2),
    "gcforest": Plan("gcforest", ("random",), min_lines=6, trees=30),
    "features": Plan("features", ("random",)),
}
_ONLY_FOR = {"trees": ("ensemble", "gcforest")} | dict.fromkeys(
    ("scan_trees", "scan_windows", "stride", "nodes", "likeness"), ("gcforest",)
)


def make_plan(recipe: str, given: dict[str, Any]) -> Plan:
    for name in given:
        if recipe not in _ONLY_FOR.get(name, DEFAULT_PLANS):
            raise ClonegateError(f"the {recipe} recipe has no --{name.replace('_', '-')}", "Leave that option out")
    return replace(DEFAULT_PLANS[recipe], **given)
