"""SARIF 2.1.0, with the fields that GitHub's code scanning requires."""

from hashlib import sha256
from importlib.metadata import version
from typing import Any

from clonegate.records.patches import FileChange, Patch
from clonegate.report.ci.alerts import Alert, Alerts, Rule, sentence
from clonegate.report.ci.links import uri_of
from clonegate.report.documents import as_json
from clonegate.report.wording import printable

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
MOST_RESULTS = 25_000  # GitHub rejects a run with more
MOST_PATCHED = 50  # results that carry their patches
_KEEP = "To keep both, run `clonegate accept`."
_RULES: dict[Rule, tuple[str, str, str]] = {  # in short, in full, and what to do
    "new-clone": (
        "New clone",
        "The change adds a method or a block that copies, edits or rewrites other code.",
        f"Follow the advice in the message. {_KEEP}",
    ),
    "copied-class": (
        "Copied class",
        "The change adds several methods that repeat those of one other class.",
        f"Follow the advice in the message. {_KEEP}",
    ),
    "possible-clone": (
        "Possible clone",
        "The change adds code that may repeat other code. The model is not sure, so this stops nothing.",
        "Compare the two, and share the logic if it is the same.",
    ),
    "missed-twin": (
        "Edit missing from a clone",
        "The change edits a method, and a clone of it still has the old code.",
        "Make the same edit in the clone if it applies there, or merge the two.",
    ),
    "clone": (
        "Clone",
        "A method or a block copies, edits or rewrites other code.",
        f"Reuse one of the two, or move the shared logic into one method. {_KEEP}",
    ),
    "max-total": (
        "Too many cloned methods",
        "The paths of a [[budget]] table hold more cloned methods than its `max-total`.",
        "Remove clones from those paths, accept them, or raise the limit.",
    ),
}
# In a message, brackets make a link and braces a placeholder.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render_sarif(alerts: Alerts) -> str:
    notes = [*alerts.notices, *(f"skipped {file.path}: {file.reason}" for file in alerts.skipped)]
    if len(alerts.items) > MOST_RESULTS:
        notes.append(f"only the first {MOST_RESULTS:,} of {len(alerts.items):,} results are listed")
    notifications = [{"level": "warning", "message": {"text": _literal(note)}} for note in notes]
    run = {
        "tool": {"driver": {"name": "clonegate", "version": version("clonegate"), "rules": list(map(_rule, _RULES))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "utf16CodeUnits",
        "results": [_result(alert, number < MOST_PATCHED) for number, alert in enumerate(alerts.items[:MOST_RESULTS])],
        "properties": {"summary": printable(alerts.summary), "model": printable(alerts.model or "")},
    }
    return as_json({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    short, full, advice = _RULES[rule]
    return {
        "id": rule,
        "shortDescription": {"text": short},
        "fullDescription": {"text": full},
        "help": {"text": advice},
        "properties": {"tags": ["maintainability"]},
    }


def _result(alert: Alert, with_patches: bool) -> dict[str, Any]:
    related = list(enumerate(alert.related, 1))
    # GitHub shows a related location only where the message links to it.
    links = ", ".join(f"[{_literal(place.name)}]({number})" for number, place in related)
    # One line: a pull request shows an alert only if all its lines are in the diff.
    region = {"startLine": alert.line, "endLine": alert.line, "startColumn": 1, "endColumn": alert.width + 1}
    return {
        "ruleId": alert.rule,
        "level": alert.level,
        "message": {"text": _literal(" ".join(alert.message)) + (f" See {links}." if links else "")},
        "locations": [_location(alert.place.path, region)],
        "relatedLocations": [
            {"id": number, "message": {"text": _literal(place.name)}}
            | _location(place.path, {"startLine": place.lines.start, "endLine": place.lines.end})
            for number, place in related
        ],
        # Not `primaryLocationLineHash`: upload-sarif computes that itself, and warns about any other value.
        "partialFingerprints": {"clonegate/v1": sha256(ascii(alert.id).encode()).hexdigest()[:32]},
        **({"fixes": _fixes(alert.patches)} if with_patches and alert.patches else {}),
    }


def _fixes(patches: list[Patch]) -> list[dict[str, Any]]:
    """The schema allows no two that are equal."""
    return [
        {"description": {"text": _literal(sentence(patch.summary))}, "artifactChanges": list(map(_change, patch.files))}
        for patch in dict.fromkeys(patches)
    ]


def _change(file: FileChange) -> dict[str, Any]:
    keys = ("startLine", "startColumn", "endLine", "endColumn")
    replacements = [
        {"deletedRegion": dict(zip(keys, edit[:4], strict=True)), "insertedContent": {"text": edit.text}}
        for edit in file.edits
    ]
    return {"artifactLocation": _artifact(file.path), "replacements": replacements}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": uri_of(path), "uriBaseId": "%SRCROOT%"}


def _location(path: str, region: dict[str, int]) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": region}}


def _literal(text: str) -> str:
    return printable(text).translate(_LITERAL)
