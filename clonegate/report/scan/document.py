"""The JSON report of `scan`."""

from typing import Any

from clonegate.records.parts import Part
from clonegate.records.scan import Cause, Group, GroupChange, Link, Scan, Since, TotalBudget, Totals
from clonegate.report.documents import dump, method_json


def render_scan(scan: Scan) -> str:
    return dump(
        {
            "passed": scan.passed,
            "over_budget": scan.over_budget,
            "totals": _counts(scan.totals)
            | {
                "files": scan.files,
                "accepted_pairs": scan.accepted_pairs,
                "test_methods_left_out": scan.test_methods_left_out,
            },
            "base": scan.since and _since(scan.since),
            "budgets": [_budget(budget) for budget in scan.budgets],
            "modules": [vars(module) for module in scan.modules],
            "groups": [_group(group, scan) for group in scan.groups],
            "history": [{"commit": at.commit, "date": at.date, **_counts(at.totals)} for at in scan.history],
            "skipped": [skipped._asdict() for skipped in scan.skipped],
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
        "cause": budget.cause and _cause(budget.cause),
    }


def _cause(cause: Cause) -> dict[str, Any]:
    pairs = [{"id": link.id, "method": _member(link.part), "match": _member(link.match)} for link in cause.links]
    return {"since": cause.since, "cloned_methods": cause.cloned, "max_total": cause.limit, "pairs": pairs}


def _since(since: Since) -> dict[str, Any]:
    changes = list(map(_change, since.changes))
    return {"ref": since.ref, "commit": since.commit, **_counts(since.totals), "changes": changes}


def _change(change: GroupChange) -> dict[str, Any]:
    return {"change": change.kind, "id": change.group.id, "methods": list(map(method_json, change.methods))}


def _group(group: Group, scan: Scan) -> dict[str, Any]:
    numbers = {part: number for number, part in enumerate(group.parts)}
    return {
        "id": group.id,
        "kind": "block" if group.is_block else "method",
        "type": group.type,
        "lines_saved": group.lines_saved,
        "counted": group.counted,
        "has_helper": group.has_helper,
        "fixable": scan.can_fix(group) if group.copies[0].link in scan.advice else None,
        "values": None if group.values is None else [table._asdict() for table in group.values],
        "members": [_member(part) for part in group.parts],
        "pairs": [_pair(link, numbers, scan) for link in group.shown_links],
    }


def _pair(link: Link, numbers: dict[Part, int], scan: Scan) -> dict[str, Any]:
    members, advice = (numbers[link.part], numbers[link.match]), scan.advice.get(link)
    pair = {"id": link.id, "members": sorted(members), "type": link.type, "score": link.score}
    return pair | ({"advice": {"member": members[0], **advice._asdict()}} if advice else {})


def _member(part: Part) -> dict[str, Any]:
    block = {"block": {"start_line": part.block.start, "end_line": part.block.end}} if part.block else {}
    return method_json(part.method) | block
