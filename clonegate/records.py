"""What the stages hand to each other, and all that a report sees.

Named tuples, since defining a dataclass adds a millisecond to every commit.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

CloneType = Literal["T1", "T2", "T3", "T4"]
CLONE_TYPES: tuple[CloneType, ...] = ("T1", "T2", "T3", "T4")
MethodKind = Literal["method", "constructor", "initializer", "block"]


class Method(NamedTuple):
    """A method, constructor or initializer. A tuple, because a cold index makes millions."""

    path: str
    owner: str  # enclosing types, such as "Outer.Inner"
    name: str
    parameters: str  # types only, such as "String,int[]"; for a block, the locals that it takes from its method
    kind: MethodKind
    supertypes: str  # of the owner, separated by spaces
    start_line: int
    end_line: int
    start_byte: int  # in the decoded file; orders methods and tells which encloses which
    end_byte: int
    modifiers: str  # source from the first annotation up to `code`
    code: str  # the rest of the declaration: what is compared
    token_count: int
    digest: int  # of the tokens of `code`: blind to layout and comments
    suppression: str | None  # the reason, possibly empty, if the source silences this method

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def signature(self) -> str:
        return f"{self.qualified_name}({self.parameters})"

    @property
    def text(self) -> str:
        return self.modifiers + self.code

    @property
    def code_line(self) -> int:
        """The line of the signature, below any annotations."""
        return self.start_line + self.modifiers.count("\n")

    @property
    def place(self) -> tuple[str, int]:
        return self.path, self.start_byte

    def overlaps(self, other: "Method") -> bool:
        return self.path == other.path and self.start_byte < other.end_byte and other.start_byte < self.end_byte


Places = frozenset[tuple[str, int]]


def places_of(one: Method, other: Method) -> Places:
    """Identifies a pair within one tree, in either order."""
    return frozenset((one.place, other.place))


class Lines(NamedTuple):
    start: int
    end: int


class Block(NamedTuple):
    """A run of statements that stands in both methods."""

    lines: Lines
    match_lines: Lines
    whole_match: bool  # the run is the whole body of the match, which could simply be called


class AlignedLine(NamedTuple):
    """One row of a side-by-side view. A line number is None where that side has no counterpart."""

    first: int | None
    second: int | None
    same: bool  # but for layout, comments and the names of locals


class Explanation(NamedTuple):
    shared: str
    differs: str
    alignment: tuple[AlignedLine, ...]


class Match(NamedTuple):
    method: Method
    type: CloneType
    score: float
    block: Block | None = None


class Budget(NamedTuple):
    """A `[[budget]]` table."""

    paths: tuple[str, ...]
    max_new: int | None = None
    max_total: int | None = None


class Anchor(NamedTuple):
    """What a decision remembers of a method, to know it again without any history."""

    path: str
    signature: str
    names: str  # some of its identifiers, separated by spaces: they find it in the index once it has moved
    sketch: str  # of its code, in hexadecimal


class Decision(NamedTuple):
    id: str
    reason: str
    not_a_clone: bool
    until: str | None  # the last day on which it holds, as YYYY-MM-DD
    method: Anchor | None  # with one, the decision covers its pair with each match; without, every pair of matches
    matches: tuple[Anchor, ...]
    bystanders: frozenset[str]  # keys of the lookalikes that stood elsewhere when it was made

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        return (self.method, *self.matches) if self.method else self.matches


class Finding(NamedTuple):
    id: str
    method: Method
    matches: tuple[Match, ...]  # best first, never empty
    explanation: Explanation  # of the best match
    edited: bool  # the method stood here before the change
    changed_line: int  # a line of the new code that the change touches
    counted: bool  # against a budget; false for test code that only warns
    budget: Budget | None = None  # None: the top-level `max-new`
    decision: Decision | None = None  # that settles it

    @property
    def best(self) -> Match:
        return self.matches[0]


@dataclass(frozen=True)
class Skipped:
    path: str
    reason: str


class Spending(NamedTuple):
    """What a change took from one budget."""

    paths: tuple[str, ...]  # none for the top-level `max-new`
    allowed: int
    new: int

    @property
    def excess(self) -> int:
        return max(self.new - self.allowed, 0)


class MissedTwins(NamedTuple):
    """An edit that was not made in the method's clones."""

    method: Method
    line: int  # of the edit
    twins: tuple[tuple[Method, int], ...]  # each with the line where the old code still stands


class Verdict(NamedTuple):
    findings: tuple[Finding, ...] = ()
    ignored: tuple[Finding, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notices: tuple[str, ...] = ()
    max_new: int = 0
    enforced: bool = True  # false in warn mode
    nothing_checked: str | None = None  # why, if no method was looked at
    changed_methods: int = 0
    indexed_methods: int = 0
    model: str | None = None
    threshold: float | None = None
    accepted: tuple[Finding, ...] = ()  # settled by decisions
    missed_twins: tuple[MissedTwins, ...] = ()
    loosened: tuple[str, ...] = ()  # how the change weakens the gate, each to follow "This change"
    base: str | None = None  # as `--base` named it
    head: str | None = None  # as `--head` named it

    @property
    def spending(self) -> list[Spending]:
        """Of each budget that some finding counts against."""
        counts = Counter(finding.budget for finding in self.findings if finding.counted)
        return sorted(
            Spending(budget.paths, budget.max_new or 0, new) if budget else Spending((), self.max_new, new)
            for budget, new in counts.items()
        )

    @property
    def over_budget(self) -> bool:
        return any(spent.excess for spent in self.spending)

    @property
    def passed(self) -> bool:
        return not (self.enforced and self.over_budget)

    def fails_on(self, finding: Finding) -> bool:
        """Whether the finding is an error rather than a warning."""
        paths = finding.budget.paths if finding.budget else ()
        return self.enforced and finding.counted and any(s.excess for s in self.spending if s.paths == paths)


class Replayed(NamedTuple):
    """What the gate says about one past commit."""

    commit: str
    subject: str
    verdict: Verdict | None
    error: str | None  # why there is no verdict
    seconds: float

    @property
    def stopped(self) -> bool:
        """Or would be, were the mode not `warn`."""
        return self.verdict is not None and self.verdict.over_budget


class Suppression(NamedTuple):
    """A decision or a source marker, and how it stands today."""

    reason: str
    status: Literal["active", "expired", "stale"]
    methods: tuple[Method, ...]  # those that the tree still holds
    decision: Decision | None = None


class Comparison(NamedTuple):
    """The answer of `compare`."""

    first: Method
    second: Method
    is_clone: bool
    reason: str
    type: CloneType
    score: float
    threshold: float
    explanation: Explanation
    model: str
    block: Block | None = None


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
