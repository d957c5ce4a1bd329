"""The alerts of `check`: one for each finding, and one for each missed twin."""

from collections.abc import Iterator

from clonegate.records.methods import Lines
from clonegate.records.verdict import Finding, MissedTwins, Verdict
from clonegate.report.check import wording
from clonegate.report.ci.alerts import Alert, Alerts, place_of, ranked, width_of


def verdict_alerts(verdict: Verdict) -> Alerts:
    findings = sorted(verdict.findings, key=lambda finding: (not finding.counted, -finding.best.score))
    items = [*(_new_clone(finding, verdict) for finding in findings), *map(_missed_twin, verdict.missed_twins)]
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


def _new_clone(finding: Finding, verdict: Verdict) -> Alert:
    best = finding.best
    return Alert(
        rule="new-clone",
        id=finding.id,
        level="error" if verdict.fails_on(finding) else "warning",
        title=f"New clone of {best.method.qualified_name}",
        headline=wording.headline(finding),
        place=place_of(finding.method, best.block.lines if best.block else None),
        line=finding.changed_line,
        width=width_of(finding.method, finding.changed_line),
        related=tuple(place_of(m.method, m.block.match_lines if m.block else None) for m in finding.matches),
        details=tuple(_details(finding, verdict)),
        finding=finding,
    )


def _details(finding: Finding, verdict: Verdict) -> Iterator[str]:
    yield wording.evidence(finding, verdict.threshold)
    if further := wording.further_matches(finding):
        yield further
    yield wording.remedy(finding)
    yield f"{wording.how_to_keep(finding)}, {wording.how_to_accept(finding, verdict)}"
    if not finding.counted:
        yield "test code counts against no budget"


def _missed_twin(missed: MissedTwins) -> Alert:
    method = missed.method
    return Alert(
        rule="missed-twin",
        id=f"missed-twin:{method.path}:{method.signature}",
        level="note",
        title=f"A clone of {method.qualified_name} lacks this edit",
        headline=wording.missed_twin(missed),
        place=place_of(method),
        line=missed.line,
        width=width_of(method, missed.line),
        related=tuple(place_of(twin, Lines(line, line)) for twin, line in missed.twins),
    )
