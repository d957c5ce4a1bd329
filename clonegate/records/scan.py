"""What `scan` found: all that its reports see."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from clonegate.records.clones import CloneType, Explanation
from clonegate.records.methods import Method, Skipped
from clonegate.records.parts import Part


class Link(NamedTuple):
    """Two parts that the model calls clones."""

    id: str  # the pair's, as `check` prints it and `accept` takes it
    part: Part
    match: Part
    type: CloneType
    score: float

    @property
    def methods(self) -> tuple[Method, Method]:
        return self.part.method, self.match.method


@dataclass(frozen=True)
class Copy:
    """A member of a group, with its link to the original or to an earlier copy."""

    link: Link  # `link.part` is the copy
    lines_saved: int
    explanation: Explanation | None = None  # only where a report asks for it

    @property
    def part(self) -> Part:
        return self.link.part


@dataclass(frozen=True)
class Group:
    """Whole methods only, or blocks only."""

    id: str  # `accept` takes it for all the members at once; a group of two has the ID of its pair
    original: Part  # the member with the most matches, whichever was written first
    copies: tuple[Copy, ...]  # never empty
    links: tuple[Link, ...]  # every match found among the members
    counted: bool  # against budgets; false for test code that only warns
    in_tests: bool = False

    @property
    def parts(self) -> list[Part]:
        return [self.original, *(copy.part for copy in self.copies)]

    @property
    def is_block(self) -> bool:
        return self.original.block is not None

    @property
    def type(self) -> CloneType:
        """Of the copy that differs most."""
        return max(copy.link.type for copy in self.copies)

    @property
    def lines_saved(self) -> int:
        return sum(copy.lines_saved for copy in self.copies)


@dataclass(frozen=True)
class Totals:
    """Of a folder, a module or everything. A method or a line in two groups counts once."""

    name: str
    methods: int
    cloned_methods: int
    groups: int
    lines_saved: int

    @property
    def cloned_share(self) -> float:
        return self.cloned_methods / self.methods if self.methods else 0.0


@dataclass(frozen=True)
class TotalBudget:
    number: int  # among the `[[budget]]` tables, from 1
    paths: tuple[str, ...]
    max_total: int
    cloned: tuple[Method, ...]  # the methods that count against it
    lowered_from: int | None = None  # by `--ratchet`, in this run

    @property
    def excess(self) -> int:
        return max(len(self.cloned) - self.max_total, 0)


@dataclass(frozen=True)
class TrendPoint:
    """One point of the trend."""

    commit: str
    date: str  # YYYY-MM-DD
    totals: Totals


@dataclass(frozen=True)
class Scan:
    project: str  # the name of its root folder
    groups: tuple[Group, ...]  # most lines saved first
    totals: Totals
    modules: tuple[Totals, ...]  # most lines saved first
    folders: tuple[Totals, ...]  # each of the files directly in it, in path order
    modules_by_folder: Mapping[str, str]
    files: int
    model: str
    threshold: float
    budgets: tuple[TotalBudget, ...] = ()
    enforced: bool = True  # false in warn mode
    accepted_pairs: int = 0  # clones left out by a decision or a marker in the source
    history: tuple[TrendPoint, ...] = ()  # oldest first
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[str, ...] = ()
    complete: bool = True  # every file of the project was at hand

    @property
    def over_budget(self) -> bool:
        return any(budget.excess for budget in self.budgets)

    @property
    def passed(self) -> bool:
        return not (self.enforced and self.over_budget)
