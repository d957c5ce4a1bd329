"""What to do about a clone."""

from typing import Literal, NamedTuple

Action = Literal["call", "widen", "extract", "pull-up", "move", "merge"]


class Advice(NamedTuple):
    action: Action
    text: str  # one sentence without a final stop, with code in backticks
    fixable: bool = False  # `clonegate fix` has a patch that is proven safe
