"""GitHub's workflow commands and step outputs. Every line starts with our words, and users' text never ends one."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from clonegate.report.ci.alerts import Alert, Alerts
from clonegate.report.wording import and_more, counted, printable

MOST_OF_A_LEVEL = 10  # GitHub drops a step's further annotations
MOST_LOGGED = 200
LONGEST_MESSAGE = 4000  # GitHub cuts at 4,096
_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_IN_MESSAGES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTIES = _IN_MESSAGES | str.maketrans({":": "%3A", ",": "%2C"})

LineFinder = Callable[[str, int], int]  # from a path and a line in the checked commit to the line that GitHub shows


def render_annotations(alerts: Alerts, shown_line: LineFinder | None = None) -> str:
    return "".join(f"{line}\n" for line in _lines(alerts, shown_line or (lambda _, line: line)))


def render_outputs(alerts: Alerts) -> str:
    values = {
        "passed": str(alerts.passed).lower(),
        "over-budget": str(alerts.over_budget).lower(),
        "findings": sum(len(alert.findings) or alert.rule == "clone" for alert in alerts.items),
        "model": alerts.model or "",
    }
    return "".join(printable(f"{key}={value}") + "\n" for key, value in values.items())


def command(name: str, message: Sequence[str], **properties: str | int) -> str:
    listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTIES)}" for key, value in properties.items())
    text = "\n".join(map(printable, message))[:LONGEST_MESSAGE]
    return printable(f"::{name} {listed}::{text.translate(_IN_MESSAGES)}")


def _lines(alerts: Alerts, shown_line: LineFinder) -> Iterator[str]:
    remarks = list(_remarks(alerts))
    yield from remarks
    for level, group in groupby(alerts.items, lambda alert: alert.level):
        items = list(group)
        room = MOST_OF_A_LEVEL - len(remarks) * (level == "warning")
        yield from (_annotation(alert, alerts, shown_line) for alert in items[:room])
        for alert in items[room:MOST_LOGGED]:
            yield printable(f"{level}[{alert.rule}]: {alert.place.path}:{alert.line}: {' '.join(alert.message[:2])}")
        yield from and_more(len(items), MOST_LOGGED)
    yield from (printable(f"skipped: {file.path}: {file.reason}") for file in alerts.skipped[:MOST_LOGGED])
    yield printable(alerts.summary)


def _remarks(alerts: Alerts) -> Iterator[str]:
    """At most three warnings, which come first so that no number of findings crowds them out."""
    if alerts.loosened:
        yield command("warning", [f"This change {what}." for what in alerts.loosened], title="The gate is loosened")
    if alerts.skipped:
        title = f"clonegate skipped {counted(len(alerts.skipped), 'file')}"
        yield command("warning", [f"{file.path}: {file.reason}" for file in alerts.skipped], title=title)
    if alerts.notices:
        yield command("warning", alerts.notices, title="clonegate")


def _annotation(alert: Alert, alerts: Alerts, shown_line: LineFinder) -> str:
    message = [*alert.message, alerts.summary] if alert.findings else alert.message
    path = alert.place.path
    return command(_COMMANDS[alert.level], message, file=path, line=shown_line(path, alert.line), title=alert.title)
