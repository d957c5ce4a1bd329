"""What `check` and `replay` found: all that their reports see."""

from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple

from clonegate.records.advice import Advice
from clonegate.records.clones import Explanation, Match
from clonegate.records.methods import Method, Skipped
from clonegate.records.parts import Part, parts_of
from clonegate.records.patches import Declined, Offer, Patch
from clonegate.records.policy import Budget, Decision

# Why a finding is shown, yet counts against no budget. A doubtful one is only a note; the others are warnings.
Exemption = Literal["test", "migration", "variant", "doubtful"]
Level = Literal["error", "warning", "note"]


class Details(NamedTuple):
    """What it takes a model of the project to say about a finding."""

    matches: tuple[Match, ...]  # best first, never empty
    explanation: Explanation  # of the best match
    advice: Advice  # about the best match
    offer: Offer | None = None  # what `fix` would do
    is_advised: bool = True  # false past the limit of one check, where nothing rests on the project


class Finding(NamedTuple):
    id: str
    method: Method
    best: Match
    details: Callable[[], Details]  # a note's are worked out when first asked for, which the text report never does
    plan: Callable[[tuple[Part, ...]], Patch | Declined]  # makes the patch of an offer
    edited: bool  # the method stood here before the change
    changed_line: int  # a line of the new code that the change touches
    counted: bool  # against a budget
    budget: Budget | None = None  # None: the top-level `max-new`
    decision: Decision | None = None  # that settles it
    exemption: Exemption = "test"  # why it is not counted, if it is not

    @property
    def matches(self) -> tuple[Match, ...]:
        return self.details().matches

    @property
    def explanation(self) -> Explanation:
        return self.details().explanation

    @property
    def advice(self) -> Advice:
        return self.details().advice

    @property
    def offer(self) -> Offer | None:
        return self.details().offer

    def patch(self) -> Patch | Declined | None:
        """None without an offer. Making it searches the whole repository, once."""
        return self.offer and self.plan(self.offer.members)

    @property
    def parts(self) -> tuple[Part, Part]:
        """Its own side, and that of its best match."""
        return parts_of(self.method, self.best.method, self.best.block)

    @property
    def is_note(self) -> bool:
        return not self.counted and self.exemption == "doubtful"

    @property
    def is_fixable(self) -> bool:
        return self.advice.fixable


class JavaClass(NamedTuple):
    path: str
    name: str  # with its enclosing types, such as "Outer.Inner"
    methods: int


class CopiedClass(NamedTuple):
    """Findings that are told as one, because one class repeats another. Budgets still count each."""

    id: str
    copy: JavaClass
    original: JavaClass
    findings: tuple[Finding, ...]  # each is among the verdict's too, and has a match in `original`
    originals: tuple[Match, ...]  # those matches
    differs: str
    advice: Advice
    fixable: tuple[Finding, ...]  # those for which `fix` does what the advice says

    @property
    def best(self) -> Match:
        return self.originals[0]


def findings_in(item: Finding | CopiedClass) -> tuple[Finding, ...]:
    return item.findings if isinstance(item, CopiedClass) else (item,)


def fixable_in(item: Finding | CopiedClass) -> tuple[Finding, ...]:
    return item.fixable if isinstance(item, CopiedClass) else (item,) if item.is_fixable else ()


class LeftOut(NamedTuple):
    """Code of the change that was not checked."""

    what: str  # in the singular, such as "Kotlin file" or "generated method"
    number: int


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
    copied_classes: tuple[CopiedClass, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    markers: str = "allow"  # the setting: "allow", "reason" or "forbid"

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

    @property
    def told(self) -> list[Finding | CopiedClass]:
        """What a reader is told, the gravest first: each copied class, and each other finding but the notes."""
        gathered = {finding.method for copied in self.copied_classes for finding in copied.findings}
        single = [finding for finding in self.findings if not finding.is_note and finding.method not in gathered]
        items: list[Finding | CopiedClass] = [*self.copied_classes, *single]
        return sorted(items, key=lambda item: (not self.fails_on(item), not findings_in(item)[0].counted))

    @property
    def notes(self) -> list[Finding]:
        """The likeliest first. A reader who is told of a method's sure matches is spared its doubtful ones."""
        told = {finding.method for finding in self.findings if not finding.is_note}
        return sorted((note for note in self.findings if note.method not in told), key=lambda note: -note.best.score)

    def level_of(self, item: Finding | CopiedClass) -> Level:
        return "note" if findings_in(item)[0].is_note else "error" if self.fails_on(item) else "warning"

    def fails_on(self, item: Finding | CopiedClass) -> bool:
        """Whether it is an error rather than a warning."""
        finding = findings_in(item)[0]  # those of a class share their file, and so their budget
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
