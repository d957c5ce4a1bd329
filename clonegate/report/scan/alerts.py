"""The alerts of `scan`: one for each copy, and one for each broken budget. What is new comes first."""

from collections.abc import Iterator
from dataclasses import replace

from clonegate.config import SETTINGS_FILE
from clonegate.installation import NAME
from clonegate.records.methods import Lines
from clonegate.records.scan import Group, Link, Scan, TotalBudget
from clonegate.records.verdict import Level
from clonegate.report.ci.alerts import Alert, Alerts, Place, place_of, ranked, width_of
from clonegate.report.scan import wording
from clonegate.report.wording import TYPE_NAMES, counted, first_few, part_location

MOST_CAUSES = 10


def scan_alerts(scan: Scan) -> Alerts:
    level: Level = "warning" if scan.passed else "error"
    broken = [budget for budget in scan.budgets if budget.excess]
    # A cause takes the place of the copy that it is about, so that no clone is told twice.
    causes = {link.id: (link, budget) for budget in broken if budget.cause for link in budget.cause.links}
    blamed = {link.part for link, _ in causes.values()}
    items = [_broken(budget, level) for budget in broken]
    for link, budget in causes.values():
        why = f"it adds to the count, and {wording.budget_state(budget)}"
        items.append(replace(_copy(link, scan, why), level=level))
    items += (alert for link, alert in _copies(scan) if link.id not in causes and link.part not in blamed)
    summary = " ".join([wording.scan_summary(scan), *_changes(scan)])
    return Alerts("scan", ranked(items), summary, scan.passed, scan.over_budget, scan.model, scan.skipped, scan.notices)


def _changes(scan: Scan) -> Iterator[str]:
    changes = scan.since.changes if scan.since else ()
    for kind in wording.CHANGE_KINDS:
        told = [wording.change_headline(change) for change in changes if change.kind == kind]
        more = [f"and {len(told) - wording.MOST_NAMED:,} more"] * (len(told) > wording.MOST_NAMED)
        if told:
            yield f"{kind.capitalize()}: {'; '.join([*told[: wording.MOST_NAMED], *more])}."


def _broken(budget: TotalBudget, level: Level) -> Alert:
    links = budget.cause.links if budget.cause else ()
    named = (f"`{link.part.method.qualified_name}` at {part_location(link.part)}" for link in links)
    return Alert(
        rule="max-total",
        id=f"max-total:{','.join(budget.paths)}",
        level=level,
        title="Too many cloned methods",
        headline=wording.budget_state(budget),
        place=Place("max-total", SETTINGS_FILE, Lines(1, 1)),
        line=1,
        width=1,
        related=tuple(place_of(link.part) for link in links[:MOST_CAUSES]),
        details=(wording.budget_cause(budget) + (f": {first_few(named, MOST_CAUSES)}" if links else ""),),
    )


def _copies(scan: Scan) -> list[tuple[Link, Alert]]:
    """A new member is told once, at its own place, even if it leads its group."""
    joined = {c.group.id: c.methods for c in scan.since.changes if c.is_current} if scan.since else {}
    new: list[tuple[Link, Alert]] = []
    old: list[tuple[Link, Alert]] = []
    for group in scan.groups:
        untold = dict.fromkeys(joined.get(group.id, ()))  # those that were written since come first
        for copy in group.copies:
            saving = _saving(copy.lines_saved, group)
            subject = next((method for method in untold if method in copy.link.methods), None)
            if scan.since and subject:
                del untold[subject]
                link = copy.link if subject == copy.part.method else copy.link.turned()
                alert = _copy(link, scan, saving)
                new.append((link, replace(alert, headline=f"new since {scan.since.ref}: {alert.headline}")))
            else:
                old.append((copy.link, _copy(copy.link, scan, saving)))
    return new + old


def _saving(lines: int, group: Group) -> str:
    whole = f", and {group.lines_saved:,} in its whole group" if len(group.copies) > 1 else ""
    return f"sharing would save {counted(lines, 'line')}{whole}"


def _copy(link: Link, scan: Scan, note: str) -> Alert:
    advice = scan.advice.get(link)
    remedies = [advice.text] if advice else []
    if scan.is_fixable(link):
        remedies.append(f"to patch it, run `{wording.command_for(scan, NAME, 'fix', link.id)}`")
    return Alert(
        rule="clone",
        id=link.id,
        level="warning" if link.counted else "note",
        title=f"Clone of {link.match.method.qualified_name}",
        headline=wording.link_headline(link),
        place=place_of(link.part),
        line=link.part.line,
        width=width_of(link.part.method, link.part.line),
        related=(place_of(link.match),),
        details=(
            f"{link.type} ({TYPE_NAMES[link.type]}), score {link.score:.2f}",
            note,
            *remedies,
            f"to keep both, run `{wording.command_for(scan, NAME, 'accept', link.id)}`",
        ),
    )
