"""One line for each finding, as compilers write them: for problem matchers, editors and coding assistants."""

from collections.abc import Iterator

from clonegate.installation import command
from clonegate.records.methods import Method
from clonegate.records.parts import Part
from clonegate.records.verdict import CopiedClass, Finding, Verdict, findings_in
from clonegate.report.check import wording
from clonegate.report.excerpts import indentation_of
from clonegate.report.wording import part_location, printable


def render_concise(verdict: Verdict) -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(verdict))


def finding_line(item: Finding | CopiedClass, verdict: Verdict, with_fix: bool = True) -> str:
    own, said = findings_in(item)[0].parts[0], message(item, verdict, with_fix)
    return f"{_position(own.method, own.line)}: {verdict.level_of(item)}: {said} [{wording.rule(item)}]"


def message(item: Finding | CopiedClass, verdict: Verdict, with_fix: bool = True) -> str:
    """What it repeats, with that method's signature and place, then the way out. Never how to silence it."""
    match = item.best
    place = part_location(Part(match.method, match.block and match.block.match_lines))
    headline = wording.headline(item)
    if isinstance(item, Finding) and match.method.kind in ("method", "constructor"):
        start, name, rest = headline.rpartition(f" `{match.method.qualified_name}`")
        headline = f"{start} `{match.method.signature}`{rest}" if name else headline
    fix = with_fix and wording.how_to_fix(item, verdict, command())
    return f"{headline} ({place}): {wording.remedy(item)}{f'; fix: {fix}' if fix else ''}"


def _position(method: Method, line: int) -> str:
    return f"{method.path}:{line}:{indentation_of(method, line) + 1}"


def _lines(verdict: Verdict) -> Iterator[str]:
    yield from (finding_line(item, verdict) for item in (*verdict.told, *verdict.notes[: wording.MOST_NOTES]))
    if more := wording.unshown_notes(verdict):
        yield more
    for missed in verdict.missed_twins:
        yield f"{_position(missed.method, missed.line)}: note: {wording.missed_twin(missed)} [missed-twin]"
    yield from (f"{file.path}:1:1: warning: {file.reason} [skipped]" for file in verdict.skipped)
    yield from (f"notice: {notice}" for notice in verdict.notices)
    yield wording.summary(verdict)
