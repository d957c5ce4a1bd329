"""GitLab's Code Quality report."""

from typing import Any

from clonegate.report.ci.alerts import Alert, Alerts
from clonegate.report.documents import as_json
from clonegate.report.wording import printable

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render_code_quality(alerts: Alerts) -> str:
    return as_json([_issue(alert) for alert in alerts.items])


def _issue(alert: Alert) -> dict[str, Any]:
    """A merge request shows the description on one line, so it ends after the advice and any `fix` command."""
    return {
        "description": printable(" ".join(alert.message[: 2 + bool(alert.fixable)])),
        "check_name": f"clonegate/{alert.rule}",
        "fingerprint": f"clonegate:{alert.id}",
        "severity": _SEVERITIES[alert.level],
        "location": {"path": alert.place.path, "lines": {"begin": alert.line}},
    }
