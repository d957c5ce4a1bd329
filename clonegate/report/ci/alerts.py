"""A check or a scan as a list of alerts: all that the formats for CI systems see."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from clonegate.records.methods import Lines, Method, Skipped
from clonegate.records.parts import Part
from clonegate.records.patches import Patch
from clonegate.records.verdict import Finding, Level
from clonegate.report.excerpts import indentation_of

Rule = Literal["new-clone", "copied-class", "possible-clone", "missed-twin", "clone", "max-total"]
LEVELS: tuple[Level, ...] = ("error", "warning", "note")


class Place(NamedTuple):
    name: str
    path: str
    lines: Lines

    @property
    def location(self) -> str:
        start, end = self.lines
        return f"{self.path}:{start}" if start == end else f"{self.path}:{start}-{end}"


@dataclass(frozen=True)
class Alert:
    rule: Rule
    id: str  # unique in its report, and free of line numbers
    level: Level
    title: str
    headline: str
    place: Place
    line: int  # within `place`; in a check, one that the change wrote
    width: int  # of that line
    related: tuple[Place, ...] = ()
    details: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()  # of a check: the one, or those of a copied class; none for a note
    fixable: tuple[Finding, ...] = ()  # those of them for which `fix` does what the advice says

    @property
    def is_clone(self) -> bool:
        return self.rule not in ("missed-twin", "max-total")

    @cached_property
    def patches(self) -> list[Patch]:
        """Each is made from the code as it stands, so two of them may overlap. Making one can search the tree."""
        return [patch for finding in self.fixable if isinstance(patch := finding.patch(), Patch)]

    @property
    def message(self) -> list[str]:
        """Sentences that make sense without the log."""
        where = f" at {self.related[0].location}" if self.is_clone else ""
        return [sentence(text) for text in (self.headline + where, *self.details)]


@dataclass(frozen=True)
class Alerts:
    command: Literal["check", "scan"]
    items: tuple[Alert, ...]  # the gravest first
    summary: str
    passed: bool
    over_budget: bool
    model: str | None
    skipped: tuple[Skipped, ...]
    notices: tuple[str, ...]
    loosened: tuple[str, ...] = ()


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def place_of(part: Part) -> Place:
    return Place(part.method.qualified_name, part.method.path, part.lines)


def width_of(method: Method, line: int) -> int:
    """In UTF-16 code units, as SARIF counts."""
    text = method.text.split("\n")[line - method.start_line].strip()
    return indentation_of(method, line) + len(text.encode("utf-16-le", "replace")) // 2


def ranked(alerts: Iterable[Alert]) -> tuple[Alert, ...]:
    """Methods of anonymous classes can share a signature, and consumers drop an alert whose id they have seen."""
    seen: Counter[str] = Counter()
    unique = []
    for alert in alerts:
        seen[alert.id] += 1
        unique.append(replace(alert, id=f"{alert.id}-{seen[alert.id]}") if seen[alert.id] > 1 else alert)
    return tuple(sorted(unique, key=lambda alert: LEVELS.index(alert.level)))
