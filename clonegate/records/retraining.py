"""What `train` found on a repository: all that its reports see."""

from dataclasses import dataclass, field
from typing import NamedTuple

from clonegate.records.figures import Figures
from clonegate.records.verdict import Finding


class Trial(NamedTuple):
    """Both models on pairs that neither was fitted on."""

    current: Figures
    candidate: Figures


class ChangedFinding(NamedTuple):
    commit: str
    finding: Finding
    added: bool  # only the candidate reports it, or is sure of it; otherwise that holds of the current model


@dataclass(frozen=True)
class Retraining:
    current: str
    reason: str  # why the candidate was or was not promoted
    promoted: bool = False
    candidate: str | None = None  # None: there was too little to learn from
    added_words: int = 0
    examples: dict[str, int] = field(default_factory=dict)  # the repository's own, by source
    strength: float | None = None
    trials: tuple[Trial, ...] = ()
    replayed: int = 0
    changes: tuple[ChangedFinding, ...] = ()
    file: str | None = None  # where a promoted model was written
    branch: str | None = None
    setting: str | None = None  # the `model` setting that would use it, unless that is in force

    @property
    def model(self) -> str | None:
        return self.candidate if self.promoted else self.current
