"""The JSON report of `scan`."""

from typing import Any

from clonegate.records.parts import Part
from clonegate.records.scan import Group, Scan, TotalBudget, Totals
from clonegate.report.documents import dump, method_json


def render_scan(scan: Scan) -> str:
    return dump(
        {
            "passed": scan.passed,
            "over_budget": scan.over_budget,
            "totals": _counts(scan.totals) | {"files": scan.files, "accepted_pairs": scan.accepted_pairs},
            "budgets": [_budget(budget) for budget in scan.budgets],
            "modules": [vars(module) for module in scan.modules],
            "groups": [_group(group) for group in scan.groups],
            "history": [{"commit": at.commit, "date": at.date, **_counts(at.totals)} for at in scan.history],
            "skipped": [vars(skipped) for skipped in scan.skipped],
            "notices": scan.notices,
            "model": scan.model,
            "threshold": scan.threshold,
        }
    )


def _counts(totals: Totals) -> dict[str, Any]:
    return {key: value for key, value in vars(totals).items() if key != "name"}


def _budget(budget: TotalBudget) -> dict[str, Any]:
    return {
        "paths": budget.paths,
        "max_total": budget.max_total,
        "cloned_methods": len(budget.cloned),
        "over_by": budget.excess,
        "lowered_from": budget.lowered_from,
    }


def _group(group: Group) -> dict[str, Any]:
    numbers = {part: number for number, part in enumerate(group.parts)}
    return {
        "id": group.id,
        "kind": "block" if group.is_block else "method",
        "type": group.type,
        "lines_saved": group.lines_saved,
        "counted": group.counted,
        "members": [_member(part) for part in group.parts],
        "pairs": [
            {"id": id_, "members": sorted((numbers[part], numbers[match])), "type": kind, "score": score}
            for id_, part, match, kind, score in group.links
        ],
    }


def _member(part: Part) -> dict[str, Any]:
    block = {"block": {"start_line": part.block.start, "end_line": part.block.end}} if part.block else {}
    return method_json(part.method) | block
