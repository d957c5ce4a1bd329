"""New clones gathered into findings: one a method, and beside a sure one a note for its doubtful matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

from clonegate.detect.clone import Clone
from clonegate.detect.pipeline import Detector
from clonegate.detect.screen import MOST_MATCHES
from clonegate.gate.adviser import Adviser, Case
from clonegate.gate.history import History
from clonegate.policy.budgets import exemption_of, new_budget_of
from clonegate.policy.decisions import Decisions
from clonegate.policy.ids import Ids
from clonegate.records.advice import Hints
from clonegate.records.methods import Method, nests_of
from clonegate.records.policy import Decision
from clonegate.records.verdict import Finding
from clonegate.scope import is_test

JUST_SHORT = 0.05  # of a score
MOST_ADVISED = 100  # nobody follows more, and an import of thousands of files would wait minutes for them


class Gathering:
    """With `advises_notes`, the report will ask for the details of notes. It changes only when they are made."""

    def __init__(
        self, detector: Detector, history: History, decisions: Decisions, adviser: Adviser, advises_notes: bool
    ) -> None:
        self._detector, self._history, self._decisions, self._adviser = detector, history, decisions, adviser
        self._advises_notes = advises_notes
        self._ids = Ids(detector.index)

    def findings(self, clones: Iterable[Clone]) -> list[Finding]:
        cases = self._cases(clones)
        soon, later = list(filter(self._is_due, cases)), [case for case in cases if not self._is_due(case)]
        return [self._finding(case, soon if self._is_due(case) else later) for case in cases]

    def head_start(self, clones: Iterable[Clone]) -> list[Callable[[], object]]:
        """Steps that work out the advice which will be due, unless further clones change these findings."""
        return [partial(self._adviser.prepare, case) for case in self._cases(clones) if self._is_due(case)]

    def _is_due(self, case: Case) -> bool:
        return self._advises_notes or not case.is_note

    def _decision_on(self, clone: Clone) -> Decision | None:
        return self._decisions.settling(clone.method, clone.match, clone.block)

    def _cases(self, clones: Iterable[Clone]) -> list[Case]:
        settled = {clone: self._decision_on(clone) for clone in clones}
        copied: dict[str, Counter[str]] = defaultdict(Counter)
        levels: list[tuple[Clone, ...]] = []
        for method, listed in _listed_by_method(settled):
            own = _counted_if_any(listed, self._detector)
            copied[method.path].update({clone.match.path for clone in own})
            doubtful = [clone for clone in listed if not (clone.sure or settled[clone] or clone in own)]
            levels += filter(None, [tuple(own), tuple(doubtful)])
        in_order = sorted((level[0] for level in levels), key=lambda first: is_test(first.method.path))
        advised = {first for sure in (True, False) for first in [c for c in in_order if c.sure == sure][:MOST_ADVISED]}
        return [
            Case(level, self._hints(level, copied[level[0].method.path]) if level[0] in advised else None)
            for level in levels
        ]

    def _hints(self, clones: Sequence[Clone], copied: Mapping[str, int]) -> Hints:
        """Only what the choice among these matches needs, so that a case stays the same as others are found."""
        rivals = [clone.match for clone in clones] if clones[0].sure and len(clones) > 1 else []
        new = frozenset(match for match in rivals if self._history.heritage(match).is_new)
        return Hints(new, frozenset((match.path, copied[match.path]) for match in rivals))

    def _finding(self, case: Case, company: Sequence[Case]) -> Finding:
        first, settings = case.clones[0], self._detector.settings
        method, details = first.method, cache(partial(self._adviser.details, case, company))
        match = first.as_match() if case.is_note else details().matches[0]
        best = next(clone for clone in case.clones if clone.match == match.method)
        earlier = [old for old in self._history.heritage(method).predecessors if old.path == method.path]
        exemption = "doubtful" if case.is_note else exemption_of(method, best.match, settings, self._detector.index)
        return Finding(
            id=self._ids.of_pair(method, best.match, best.block),
            method=method,
            best=match,
            details=details,
            plan=self._adviser.plan,
            edited=any(old.name == method.name for old in earlier),
            changed_line=_first_changed_line(method, best.sides[0], earlier),
            counted=not exemption,
            exemption=exemption or "test",
            budget=new_budget_of(method.path, settings),
            decision=self._decision_on(best),
        )


def _listed_by_method(settled: Mapping[Clone, Decision | None]) -> Iterator[tuple[Method, list[Clone]]]:
    """A method comes twice if its sure matches are settled, and doubtful ones are left."""
    by_method: dict[Method, dict[Method, Clone]] = defaultdict(dict)
    for clone in sorted(settled, key=_strongest_first):
        # Of several blocks in one match the strongest is shown, unless a decision settles it and not another.
        if settled[by_method[clone.method].setdefault(clone.match, clone)] and not settled[clone]:
            by_method[clone.method][clone.match] = clone
    kept: dict[Method, list[Clone]] = {}
    for *around, method in nests_of(by_method):
        # A copied method brings the methods of its anonymous classes along; they are no further findings.
        told = [clone.match for outer in around for clone in kept[outer]]
        kept[method] = own = [clone for clone in by_method[method].values() if not any(map(clone.match.overlaps, told))]
        # Cut first, or accepting the matches that were shown would bring up the next ones.
        shown = own[:MOST_MATCHES]
        standing, accepted = ([c for c in shown if bool(settled[c]) == is_settled] for is_settled in (False, True))
        if standing:
            yield method, standing
        if accepted and (not standing or (_has_sure(accepted) and not _has_sure(standing))):
            yield method, accepted


def _has_sure(clones: Iterable[Clone]) -> bool:
    return any(clone.sure for clone in clones)


def _counted_if_any(clones: list[Clone], detector: Detector) -> list[Clone]:
    """A finding that stops a commit names the matches that would each stop it, and a nearer one that just fell short.

    Copies of one original score almost alike, so chance decides which of them pass the threshold.
    """
    sure = [clone for clone in clones if clone.sure]
    counting = [c for c in clones if not exemption_of(c.method, c.match, detector.settings, detector.index)]
    if not (stopping := [clone for clone in counting if clone.sure]):
        return sure or clones
    nearest = max(clone.method.nearness_to(clone.match) for clone in stopping)
    just_short = (clone for clone in counting if not clone.sure and clone.score >= stopping[0].score - JUST_SHORT)
    return [*stopping, *(clone for clone in just_short if clone.method.nearness_to(clone.match) > nearest)]


def _strongest_first(clone: Clone) -> tuple[float, str, int, int, tuple[str, int]]:
    size = clone.block.span.size if clone.block else 0
    return -clone.score, clone.type, -size, -clone.method.nearness_to(clone.match), clone.match.place


def _first_changed_line(method: Method, part: Method, earlier: list[Method]) -> int:
    old_lines = {line.strip() for old in earlier for line in old.text.split("\n")}
    lines = enumerate(method.text.split("\n"), method.start_line)
    changed = (n for n, line in lines if part.code_line <= n <= part.end_line and line.strip() not in old_lines)
    return next(changed, part.code_line)
