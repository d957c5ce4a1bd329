"""New clones gathered into findings: one a method, whatever number of matches it has."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

from clonegate.detect.clone import Clone
from clonegate.detect.explain import explain
from clonegate.detect.pipeline import Detector
from clonegate.detect.screen import MOST_MATCHES
from clonegate.gate.history import History
from clonegate.policy.budgets import is_counted, new_budget_of
from clonegate.policy.decisions import Decisions
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.records.verdict import Finding
from clonegate.snapshot.base import Snapshot

if TYPE_CHECKING:
    from clonegate.project.project import Project


def pair_id(one: Method, other: Method) -> str:
    sides = sorted(f"{method.path}\0{method.signature}" for method in (one, other))
    return sha256("\0".join(sides).encode("utf-8", "surrogateescape")).hexdigest()[:8]


def lazy_project(snapshot: Snapshot, encoding: str) -> "Callable[[], Project]":
    """A check without findings never calls it, and so neither imports the model nor lists the tree."""

    @cache
    def project() -> "Project":
        from clonegate.project.project import Project

        return Project(snapshot, encoding)

    return project


def findings_of(
    clones: Iterable[Clone],
    detector: Detector,
    history: History,
    decisions: Decisions,
    project: "Callable[[], Project]",
) -> list[Finding]:
    by_method = _shown_by_method(clones, decisions)
    copied: dict[str, Counter[str]] = defaultdict(Counter)
    for method, shown in by_method.items():
        copied[method.path].update({clone.match.path for clone in shown})
    findings = (_finding(shown, detector, history, project(), copied[m.path]) for m, shown in by_method.items())
    return [each._replace(decision=decisions.covering(each.method, each.best.method)) for each in findings]


def _shown_by_method(clones: Iterable[Clone], decisions: Decisions) -> dict[Method, list[Clone]]:
    by_method: dict[Method, dict[Method, Clone]] = defaultdict(dict)
    for clone in sorted(clones, key=_strongest_first):
        by_method[clone.method].setdefault(clone.match, clone)
    found = {}
    enclosing: list[Clone] = []
    for method in sorted(by_method, key=lambda method: method.place):
        # A copied method brings the methods of its anonymous classes along; they are no further findings.
        enclosing = [outer for outer in enclosing if outer.method.overlaps(method)]
        own = [c for c in by_method[method].values() if not any(c.match.overlaps(outer.match) for outer in enclosing)]
        enclosing += own
        if own:
            # Cut first, or accepting the matches that were shown would bring up the next ones.
            shown = own[:MOST_MATCHES]
            unsettled = [clone for clone in shown if not decisions.covering(method, clone.match)]
            found[method] = _sure_if_any(unsettled or shown)
    return found


def _sure_if_any(clones: list[Clone]) -> list[Clone]:
    """A finding that stops a commit names only matches that would each stop it."""
    return [clone for clone in clones if clone.sure] or clones


def _strongest_first(clone: Clone) -> tuple[float, str, int, int, tuple[str, int]]:
    size = clone.block.span.size if clone.block else 0
    return -clone.score, clone.type, -size, -clone.method.nearness_to(clone.match), clone.match.place


def _finding(
    clones: list[Clone], detector: Detector, history: History, project: "Project", copied: Counter[str]
) -> Finding:
    from clonegate.refactor.advice import advise
    from clonegate.refactor.originals import Hints

    method = clones[0].method
    hints = Hints(lambda match: history.heritage(match).is_new, copied)
    matches, advice, offer = advise(project, method, [Match(c.match, c.type, c.score, c.block) for c in clones], hints)
    best = next(clone for clone in clones if clone.match == matches[0].method)
    compared = best.sides
    earlier = [old for old in history.heritage(method).predecessors if old.path == method.path]
    return Finding(
        id=pair_id(method, best.match),
        method=method,
        matches=matches,
        explanation=explain(detector.model.lexicon, *compared),
        edited=any(old.name == method.name for old in earlier),
        changed_line=_first_changed_line(method, compared[0], earlier),
        counted=best.sure and is_counted(method.path, detector.settings),
        exemption="test" if best.sure else "doubtful",
        budget=new_budget_of(method.path, detector.settings),
        advice=advice,
        offer=offer,
    )


def _first_changed_line(method: Method, part: Method, earlier: list[Method]) -> int:
    old_lines = {line.strip() for old in earlier for line in old.text.split("\n")}
    lines = enumerate(method.text.split("\n"), method.start_line)
    changed = (n for n, line in lines if part.code_line <= n <= part.end_line and line.strip() not in old_lines)
    return next(changed, part.code_line)
