"""What to do about a clone."""

from typing import Literal, NamedTuple

from clonegate.records.methods import Method

Action = Literal["call", "widen", "extract", "pull-up", "move", "merge"]


class Advice(NamedTuple):
    action: Action
    text: str  # one sentence without a final stop, with code in backticks
    fixable: bool = False  # `clonegate fix` has a patch that is proven safe


class Hints(NamedTuple):
    """What a check knows of a method's matches, by which it chooses among them."""

    new: frozenset[Method] = frozenset()  # those that the change wrote
    copied: frozenset[tuple[str, int]] = frozenset()  # their paths, with how many methods of its file match there
