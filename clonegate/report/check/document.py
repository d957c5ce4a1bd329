"""The JSON reports of `check` and `compare`."""

from typing import Any

from clonegate.records.clones import Comparison, Match
from clonegate.records.verdict import CopiedClass, Finding, MissedTwins, Spending, Verdict
from clonegate.report.documents import dump, method_json


def block_json(match: Match) -> dict[str, Any]:
    """Empty for a match of whole methods."""
    if match.block is None:
        return {}
    sides = {"method": match.block.lines, "match": match.block.match_lines}
    lines = {side: {"start_line": start, "end_line": end} for side, (start, end) in sides.items()}
    return {"block": {**lines, "whole_body": match.is_whole_body}}


def match_json(match: Match) -> dict[str, Any]:
    facts = {"type": match.type, "score": match.score, "reachable": match.reachable, "module": match.module or None}
    return method_json(match.method) | facts | block_json(match)


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.id,
        "type": finding.best.type,
        "score": finding.best.score,
        "counted": finding.counted,
        "budget": finding.budget.paths if finding.budget else [],
        "method": method_json(finding.method),
        "matches": [match_json(match) for match in finding.matches],
        "shared": finding.explanation.shared,
        "differs": finding.explanation.differs,
        "exemption": None if finding.counted else finding.exemption,
        "advice": finding.advice._asdict(),
    }


def copied_class_json(copied: CopiedClass) -> dict[str, Any]:
    return {
        "id": copied.id,
        "class": copied.copy._asdict(),
        "original": copied.original._asdict(),
        "findings": [finding.id for finding in copied.findings],
        "differs": copied.differs,
        "advice": copied.advice._asdict(),
    }


def spending_json(spent: Spending) -> dict[str, Any]:
    return {"paths": spent.paths, "max_new": spent.allowed, "new": spent.new, "over_by": spent.excess}


def missed_twins_json(missed: MissedTwins) -> dict[str, Any]:
    twins = [method_json(twin) | {"line": line} for twin, line in missed.twins]
    return {"method": method_json(missed.method) | {"line": missed.line}, "twins": twins}


def render_verdict(verdict: Verdict) -> str:
    return dump(verdict_json(verdict))


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "passed": verdict.passed,
        "over_budget": verdict.over_budget,
        "max_new": verdict.max_new,
        "findings": [finding_json(finding) for finding in verdict.findings],
        "copied_classes": [copied_class_json(copied) for copied in verdict.copied_classes],
        "ignored": [finding_json(finding) | {"reason": finding.method.suppression} for finding in verdict.ignored],
        "accepted": [
            finding_json(finding) | {"decision": finding.decision.id, "reason": finding.decision.reason}
            for finding in verdict.accepted
            if finding.decision
        ],
        "budgets": [spending_json(spent) for spent in verdict.spending],
        "missed_twins": [missed_twins_json(missed) for missed in verdict.missed_twins],
        "loosened": verdict.loosened,
        "skipped": [skipped._asdict() for skipped in verdict.skipped],
        "left_out": [left._asdict() for left in verdict.left_out],
        "notices": verdict.notices,
        "nothing_checked": verdict.nothing_checked,
        "changed_methods": verdict.changed_methods,
        "indexed_methods": verdict.indexed_methods,
        "model": verdict.model,
        "threshold": verdict.threshold,
    }


def render_comparison(comparison: Comparison) -> str:
    return dump(
        {
            "clone": comparison.is_clone,
            "reason": comparison.reason,
            "type": comparison.type,
            "score": comparison.score,
            "threshold": comparison.threshold,
            "methods": [method_json(comparison.first), method_json(comparison.second)],
            **block_json(Match(comparison.second, comparison.type, comparison.score, comparison.block)),
            "shared": comparison.explanation.shared,
            "differs": comparison.explanation.differs,
            "alignment": [row._asdict() for row in comparison.explanation.alignment],
            "model": comparison.model,
        }
    )
