"""GitLab's Code Quality report."""

import json
from typing import Any

from clonegate.report.alerts import Alert, Alerts
from clonegate.report.wording import printable

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render_code_quality(alerts: Alerts) -> str:
    lines = json.dumps([_issue(alert) for alert in alerts.items], indent=2).split("\n")
    return "".join(f"{printable(line)}\n" for line in lines)  # its escapes are JSON's too


def _issue(alert: Alert) -> dict[str, Any]:
    return {
        "description": printable(" ".join(alert.message[:2])),
        "check_name": f"clonegate/{alert.rule}",
        "fingerprint": f"clonegate:{alert.id}",
        "severity": _SEVERITIES[alert.level],
        "location": {"path": alert.place.path, "lines": {"begin": alert.line}},
    }
