"""What a coding assistant is told: a few lines of fact, and never how to silence a finding."""

from collections.abc import Iterable, Sequence

from clonegate.installation import command
from clonegate.records.verdict import CopiedClass, Finding, MissedTwins, Verdict
from clonegate.report.check.concise import finding_line
from clonegate.report.check.wording import missed_twin
from clonegate.report.wording import and_more, printable

MOST_FINDINGS = 5
MOST_LINES = 10
LONGEST_LINE = 800  # assistants cut a message at about 10,000 characters


def finding_lines(items: Sequence[Finding | CopiedClass], verdict: Verdict) -> list[str]:
    lines = [finding_line(item, verdict) for item in items[:MOST_FINDINGS]]
    if len(items) > MOST_FINDINGS:
        lines += and_more(len(items), MOST_FINDINGS, f"; `{command()} check --worktree --format concise` lists them")
    return lines


def twin_line(missed: MissedTwins) -> str:
    return f"clonegate: {missed_twin(missed)}."


def loosening_line(phrase: str) -> str:
    return f"clonegate: the uncommitted work {phrase}. That weakens the gate, so the user should know why."


def as_message(lines: Iterable[str]) -> str:
    """Names and paths come from the sources, so none may start a line of its own."""
    shown = [shortened(line) for line in lines]
    return "\n".join([*shown[:MOST_LINES], *and_more(len(shown), MOST_LINES, " lines")])


def shortened(line: str) -> str:
    """The middle goes, since a line starts with its place and ends with its command."""
    line, half = printable(line), LONGEST_LINE // 2
    return line if len(line) <= LONGEST_LINE else f"{line[:half]} ... {line[-half:]}"
