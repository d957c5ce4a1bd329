"""How a model fared on labelled pairs."""

from typing import NamedTuple


class Figures(NamedTuple):
    """How one set of labelled pairs fared. A ratio is None where it would divide by zero or say nothing."""

    name: str
    pairs: int
    clones: int
    reported: int
    found: int  # clones that were reported

    @property
    def precision(self) -> float | None:
        return self.found / self.reported if self.reported and self.clones else None

    @property
    def recall(self) -> float | None:
        return self.found / self.clones if self.clones else None

    @property
    def f1(self) -> float | None:
        return 2 * self.found / (self.reported + self.clones) if self.clones else None

    @property
    def false_alarms(self) -> float | None:
        """The share of the other pairs that were reported."""
        others = self.pairs - self.clones
        return (self.reported - self.found) / others if others else None
