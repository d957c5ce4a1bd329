"""New clones gathered into findings: one a method, and beside a sure one a note for its doubtful matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING

from clonegate.detect.clone import Clone
from clonegate.detect.pipeline import Detector
from clonegate.detect.screen import MOST_MATCHES
from clonegate.gate.history import History
from clonegate.parallel import meanwhile
from clonegate.policy.budgets import exemption_of, new_budget_of
from clonegate.policy.decisions import Decisions
from clonegate.policy.ids import Ids
from clonegate.records.methods import Method
from clonegate.records.policy import Decision
from clonegate.records.verdict import Details, Finding
from clonegate.snapshot.base import Snapshot

if TYPE_CHECKING:
    from clonegate.project.project import Project

JUST_SHORT = 0.05  # of a score
LazyProject = Callable[[], "Project"]


def lazy_project(snapshot: Snapshot, encoding: str) -> LazyProject:
    """A check that prints no advice never calls it, and so neither imports the model nor lists the tree."""

    @cache
    def project() -> "Project":
        with meanwhile(snapshot.files):
            import_module("clonegate.gate.details")
        from clonegate.project.project import Project

        return Project(snapshot, encoding)

    return project


def findings_of(
    clones: Iterable[Clone], detector: Detector, history: History, decisions: Decisions, project: LazyProject
) -> list[Finding]:
    settled = {clone: decisions.settling(clone.method, clone.match, clone.block) for clone in clones}
    listed = _listed_by_method(settled)
    copied: dict[str, Counter[str]] = defaultdict(Counter)
    named = {method: _counted_if_any(own, detector) for method, own in listed.items()}
    for method, own in named.items():
        copied[method.path].update({clone.match.path for clone in own})
    levels = [
        level
        for method, own in named.items()
        for level in (own, [clone for clone in listed[method] if not (clone.sure or settled[clone] or clone in own)])
        if level
    ]

    @cache
    def details_by_clone(sure: bool) -> dict[Clone, Details]:
        """Of all the notes, or of all the others, by the first clone of each."""
        wanted, modelled = [level for level in levels if level[0].sure == sure], project()
        from clonegate.gate.details import details_of

        found = details_of(wanted, modelled, detector.model.lexicon, lambda m: history.heritage(m).is_new, copied)
        return {level[0]: details for level, details in zip(wanted, found, strict=True)}

    def details(first: Clone) -> Details:
        return details_by_clone(first.sure)[first]

    ids = Ids(detector.index)
    return [_finding(level, partial(details, level[0]), settled, detector, history, ids) for level in levels]


def _listed_by_method(settled: Mapping[Clone, Decision | None]) -> dict[Method, list[Clone]]:
    by_method: dict[Method, dict[Method, Clone]] = defaultdict(dict)
    for clone in sorted(settled, key=_strongest_first):
        # Of several blocks in one match the strongest is shown, unless a decision settles it and not another.
        if settled[by_method[clone.method].setdefault(clone.match, clone)] and not settled[clone]:
            by_method[clone.method][clone.match] = clone
    listed = {}
    enclosing: list[Clone] = []
    for method in sorted(by_method, key=lambda method: method.place):
        # A copied method brings the methods of its anonymous classes along; they are no further findings.
        enclosing = [outer for outer in enclosing if outer.method.overlaps(method)]
        own = [c for c in by_method[method].values() if not any(c.match.overlaps(outer.match) for outer in enclosing)]
        enclosing += own
        if own:
            # Cut first, or accepting the matches that were shown would bring up the next ones.
            shown = own[:MOST_MATCHES]
            listed[method] = [clone for clone in shown if not settled[clone]] or shown
    return listed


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


def _finding(
    clones: list[Clone],
    details: Callable[[], Details],
    settled: Mapping[Clone, Decision | None],
    detector: Detector,
    history: History,
    ids: Ids,
) -> Finding:
    method = clones[0].method
    match = details().matches[0] if clones[0].sure else clones[0].as_match()
    best = next(clone for clone in clones if clone.match == match.method)
    earlier = [old for old in history.heritage(method).predecessors if old.path == method.path]
    exemption = exemption_of(method, best.match, detector.settings, detector.index) if clones[0].sure else "doubtful"
    return Finding(
        id=ids.of_pair(method, best.match, best.block),
        method=method,
        best=match,
        details=details,
        edited=any(old.name == method.name for old in earlier),
        changed_line=_first_changed_line(method, best.sides[0], earlier),
        counted=not exemption,
        exemption=exemption or "test",
        budget=new_budget_of(method.path, detector.settings),
        decision=settled[best],
    )


def _first_changed_line(method: Method, part: Method, earlier: list[Method]) -> int:
    old_lines = {line.strip() for old in earlier for line in old.text.split("\n")}
    lines = enumerate(method.text.split("\n"), method.start_line)
    changed = (n for n, line in lines if part.code_line <= n <= part.end_line and line.strip() not in old_lines)
    return next(changed, part.code_line)
