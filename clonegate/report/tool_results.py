"""The results of the MCP server's tools. Whatever comes from the sources is a JSON string of one line, or a diff."""

from collections.abc import Sequence
from typing import Any

from clonegate.installation import command
from clonegate.records.found import Found
from clonegate.records.patches import Patch
from clonegate.records.verdict import CopiedClass, Finding, Verdict, fixable_in
from clonegate.report.assistants import loosening_line, shortened
from clonegate.report.check import wording
from clonegate.report.check.concise import finding_line
from clonegate.report.found import remarks
from clonegate.report.wording import location

MOST_LISTED = 10
LONGEST_DIFF = 20_000  # characters


def find_result(results: Sequence[Found], has_caller: bool) -> dict[str, Any]:
    def entry(found: Found) -> dict[str, str]:
        texts = {
            "signature": found.method.signature,
            "place": location(found.method),
            "summary": found.summary,
            "remarks": ", ".join(remarks(found, has_caller)),
        }
        return {key: shortened(text) for key, text in texts.items() if text}

    return {"results": list(map(entry, results))}


def check_result(verdict: Verdict, is_draft: bool = False) -> dict[str, Any]:
    items = [*verdict.told, *verdict.notes[: wording.MOST_NOTES]]
    notices = [
        *map(loosening_line, verdict.loosened),
        *map(wording.missed_twin, verdict.missed_twins),
        *(f"{file.path}: {file.reason}" for file in verdict.skipped),
        *verdict.notices,
    ]
    result = {
        "passed": verdict.passed,
        "summary": shortened(wording.summary(verdict._replace(loosened=()))),
        "findings": [_finding(item, verdict, is_draft) for item in items[:MOST_LISTED]],
    }
    extras = {"more_findings": len(items[MOST_LISTED:]), "notices": list(map(shortened, notices[:MOST_LISTED]))}
    return result | {key: value for key, value in extras.items() if value}


def _finding(item: Finding | CopiedClass, verdict: Verdict, is_draft: bool) -> dict[str, Any]:
    """`fix` knows nothing of a draft, whose patch the tool of that name gives."""
    fixable = [finding.id for finding in fixable_in(item)]
    way = {"fixable_ids": fixable} if isinstance(item, CopiedClass) else {"fixable": bool(fixable)}
    return {"id": item.id, "message": shortened(finding_line(item, verdict, with_fix=not is_draft))} | way


def patch_result(finding: Finding, patch: Patch, encoding: str, is_draft: bool) -> dict[str, Any]:
    diff = patch.diff.decode(encoding, "replace")
    return {
        "summary": shortened(patch.summary),
        "apply": f"{'write the draft, then run ' * is_draft}`{command()} fix {finding.id}`",
        "diff": diff if len(diff) <= LONGEST_DIFF else "too long to show",
    }
