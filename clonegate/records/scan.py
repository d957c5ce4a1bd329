"""What `scan` found: all that its reports see."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from clonegate.records.advice import Advice
from clonegate.records.clones import Block, CloneType, Explanation
from clonegate.records.methods import Method, Skipped
from clonegate.records.parts import Part
from clonegate.records.verdict import LeftOut

MOST_COPIES = 7  # of one group, in a report that shows only the first groups


class Link(NamedTuple):
    """Two parts that the model calls clones."""

    id: str  # the pair's, as `check` prints it and `accept` takes it
    part: Part
    match: Part
    type: CloneType
    score: float
    cut: Block | None = None  # as the model judged it; the parts may be wider, where several matches overlap
    counted: bool = True  # against budgets

    @property
    def methods(self) -> tuple[Method, Method]:
        return self.part.method, self.match.method

    @property
    def block(self) -> Block | None:
        return self.cut and self.cut._replace(lines=self.part.lines, match_lines=self.match.lines)

    def turned(self) -> "Link":
        return self._replace(part=self.match, match=self.part, cut=self.cut and self.cut.turned())

    def seen_from(self, part: Part) -> "Link":
        return self if self.part == part else self.turned()


@dataclass(frozen=True)
class Copy:
    """A member of a group, with a link that leads towards the first member."""

    link: Link  # `link.part` is the copy
    lines_saved: int

    @property
    def part(self) -> Part:
        return self.link.part


class ValueTable(NamedTuple):
    """Members that differ only in values."""

    members: tuple[int, ...]  # positions in the group's parts
    rows: tuple[tuple[str, ...], ...]  # one for each member, with a column for each value that differs


@dataclass(frozen=True)
class Group:
    """Whole methods only, or blocks only."""

    id: str  # `accept` takes it for all the members at once; a group of two has the ID of its pair
    original: Part  # the helper, or else the member with the most matches, whichever was written first
    copies: tuple[Copy, ...]  # never empty
    links: tuple[Link, ...]  # every match found among the members
    in_tests: bool = False
    has_helper: bool = False  # `original` was made to be called
    families: tuple[tuple[int, ...], ...] = ()  # positions in `parts` of members that are the same but for values
    values: tuple[ValueTable, ...] | None = None  # only where a report shows the group

    @property
    def counted(self) -> bool:
        return any(link.counted for link in self.links)

    @property
    def parts(self) -> list[Part]:
        return [self.original, *(copy.part for copy in self.copies)]

    @property
    def shown_links(self) -> list[Link]:
        """All of them: those of the copies first, each as its copy sees it."""
        own = {copy.link.id: copy.link for copy in self.copies}
        return [*own.values(), *(link for link in self.links if link.id not in own)]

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


class Cause(NamedTuple):
    """A broken budget, set against an earlier commit."""

    since: str  # the commit's name
    cloned: int  # methods there, by today's settings
    limit: int | None  # that the settings of that day gave
    links: tuple[Link, ...]  # that made methods count since; each part is the side that was written or edited


@dataclass(frozen=True)
class TotalBudget:
    number: int  # among the `[[budget]]` tables, from 1
    paths: tuple[str, ...]
    max_total: int
    cloned: tuple[Method, ...]  # the methods that count against it
    lowered_from: int | None = None  # by `--ratchet`, in this run
    cause: Cause | None = None  # if it is broken, and there is history to look at

    @property
    def excess(self) -> int:
        return max(len(self.cloned) - self.max_total, 0)


@dataclass(frozen=True)
class TrendPoint:
    """One point of the trend."""

    commit: str
    date: str  # YYYY-MM-DD
    totals: Totals


class GroupChange(NamedTuple):
    kind: Literal["appeared", "grew", "shrank", "went"]
    group: Group  # as it is now, or as it was if it shrank or went
    methods: tuple[Method, ...]  # that joined or left it

    @property
    def is_current(self) -> bool:
        return self.kind in ("appeared", "grew")


class Since(NamedTuple):
    """The answer to `--base`."""

    ref: str
    commit: str
    totals: Totals
    changes: tuple[GroupChange, ...]


class Hosted(NamedTuple):
    """Where the web shows the sources."""

    root: str  # the address of a commit's files
    lines: str  # what follows a file's address, with {start} and {end} to fill in
    changed: frozenset[str]  # the paths that differ from that commit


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
    left_out: tuple[LeftOut, ...] = ()
    test_methods_left_out: int = 0
    since: Since | None = None
    flags: tuple[str, ...] = ()  # that `accept` and `fix` need, to find this scan's IDs again
    advice: Mapping[Link, Advice] = field(default_factory=dict)  # to `part`, for those that a report shows
    explanations: Mapping[str, Explanation] = field(default_factory=dict)  # by ID, of `shown_links`, for the page
    hosted: Hosted | None = None

    def is_fixable(self, link: Link) -> bool:
        return link in self.advice and self.advice[link].fixable

    def can_fix(self, group: Group) -> bool:
        """At least one of its copies."""
        return any(self.is_fixable(copy.link) for copy in group.copies)

    @property
    def over_budget(self) -> bool:
        return any(budget.excess for budget in self.budgets)

    @property
    def passed(self) -> bool:
        return not (self.enforced and self.over_budget)
