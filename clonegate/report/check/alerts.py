"""The alerts of `check`: one for each copied class and other finding, a few notes, and one for each missed twin."""

from collections.abc import Iterator

from clonegate.installation import NAME
from clonegate.records.methods import Lines, Method
from clonegate.records.parts import Part, parts_of
from clonegate.records.verdict import CopiedClass, Finding, JavaClass, MissedTwins, Verdict, findings_in, fixable_in
from clonegate.report.check import wording
from clonegate.report.ci.alerts import Alert, Alerts, Place, place_of, ranked, width_of


def verdict_alerts(verdict: Verdict) -> Alerts:
    told = [*sorted(verdict.told, key=_strongest_first), *verdict.notes[: wording.MOST_NOTES]]
    items = [*(_clone(item, verdict) for item in told), *map(_missed_twin, verdict.missed_twins)]
    return Alerts(
        command="check",
        items=ranked(items),
        summary=wording.summary(verdict),
        passed=verdict.passed,
        over_budget=verdict.over_budget,
        model=verdict.model,
        skipped=verdict.skipped,
        notices=verdict.notices,
        loosened=verdict.loosened,
    )


def _strongest_first(item: Finding | CopiedClass) -> tuple[bool, int, float]:
    findings = findings_in(item)
    return not findings[0].counted, -len(findings), -findings[0].best.score


def _clone(item: Finding | CopiedClass, verdict: Verdict) -> Alert:
    findings = findings_in(item)
    first = findings[0]
    if isinstance(item, CopiedClass):
        title = f"Copy of {item.original.name}"
        place = _class_place(item.copy, [finding.method for finding in findings])
        related: tuple[Place, ...] = (_class_place(item.original, [match.method for match in item.originals]),)
    else:
        title = f"{'Possible' if item.is_note else 'New'} clone of {item.best.method.qualified_name}"
        place = place_of(item.parts[0])
        related = tuple(place_of(parts_of(item.method, match.method, match.block)[1]) for match in item.matches)
    return Alert(
        rule=wording.rule(item),
        id=item.id,
        level=verdict.level_of(item),
        title=title,
        headline=wording.headline(item),
        place=place,
        line=first.changed_line,
        width=width_of(first.method, first.changed_line),
        related=related[:1] if first.is_note else related,
        details=tuple(filter(None, _details(item, verdict))),
        findings=() if first.is_note else findings,
        fixable=() if first.is_note else fixable_in(item),
    )


def _class_place(java_class: JavaClass, methods: list[Method]) -> Place:
    lines = Lines(min(method.start_line for method in methods), max(method.end_line for method in methods))
    return Place(java_class.name, java_class.path, lines)


def _details(item: Finding | CopiedClass, verdict: Verdict) -> Iterator[str | None]:
    """The way out comes first, since some viewers show little more."""
    yield wording.remedy(item)
    if isinstance(item, Finding) and item.is_note:
        yield wording.exemption(item)
        return
    fix = wording.how_to_fix(item, verdict, NAME)
    yield fix and f"fix: {fix}"
    yield f"differs: {wording.differs(item)}"
    if isinstance(item, CopiedClass):
        yield f"methods: {wording.methods_of(item)}"
    else:
        yield from (wording.evidence(item), wording.further_matches(item))
    yield wording.exemption(item)
    yield f"to keep both: {wording.how_to_keep(item, verdict, NAME)}"


def _missed_twin(missed: MissedTwins) -> Alert:
    method = missed.method
    return Alert(
        rule="missed-twin",
        id=f"missed-twin:{method.path}:{method.signature}",
        level="note",
        title=f"A clone of {method.qualified_name} lacks this edit",
        headline=wording.missed_twin(missed),
        place=place_of(Part(method)),
        line=missed.line,
        width=width_of(method, missed.line),
        related=tuple(place_of(Part(twin, Lines(line, line))) for twin, line in missed.twins),
    )
