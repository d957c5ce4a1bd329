"""The text report of `check`. Of each finding: what and where, what differs, the way out, and last how to keep it."""

from collections.abc import Iterator, Sequence

from clonegate.installation import command
from clonegate.records.methods import Skipped
from clonegate.records.verdict import CopiedClass, Finding, Verdict, findings_in
from clonegate.report.check import wording
from clonegate.report.check.excerpt import GUTTER, excerpts, margin_of
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import and_more, location

MOST_WITH_SOURCE = 3
MOST_SHOWN_IN_FULL = 10
MOST_UNCOUNTED_IN_FULL = 3
MOST_LISTED = 50
MOST_UNCOUNTED_LISTED = 5
MOST_SKIPPED_ALIKE = 5


def render_verdict(verdict: Verdict, colour: bool) -> str:
    return as_text(verdict_lines(verdict), colour)


def verdict_lines(verdict: Verdict) -> Iterator[Line]:
    told = verdict.told
    counted = [item for item in told if findings_in(item)[0].counted]
    yield from _listed(counted, verdict, MOST_SHOWN_IN_FULL, MOST_LISTED, "")
    # Beside findings that count, the others must not push them off the screen.
    in_full = 0 if counted else MOST_UNCOUNTED_IN_FULL
    yield from _listed(told[len(counted) :], verdict, in_full, MOST_UNCOUNTED_LISTED, " not counted")
    yield from _notes(verdict)
    for missed in verdict.missed_twins[:MOST_SHOWN_IN_FULL]:
        yield plain(f"notice[missed-twin]: {wording.missed_twin(missed)}")
    yield from _rest(len(verdict.missed_twins), MOST_SHOWN_IN_FULL, " with missed twins")
    yield from skipped_lines(verdict.skipped)
    for notice in verdict.notices:
        yield plain(f"notice: {notice}")
    yield plain(wording.summary(verdict), "bold" if told else "")


def skipped_lines(files: Sequence[Skipped]) -> Iterator[Line]:
    """A few for each reason, so that a hundred generated files do not hide one that is broken."""
    by_reason: dict[str, list[Skipped]] = {}
    for skipped in files:
        by_reason.setdefault(skipped.reason, []).append(skipped)
    shown = [skipped for alike in by_reason.values() for skipped in alike[:MOST_SKIPPED_ALIKE]][:MOST_LISTED]
    yield from (plain(f"skipped: {skipped.path}: {skipped.reason}") for skipped in shown)
    yield from _rest(len(files), len(shown), " skipped")


def _listed(
    items: Sequence[Finding | CopiedClass], verdict: Verdict, in_full: int, most: int, which: str
) -> Iterator[Line]:
    for number, item in enumerate(items[:in_full]):
        yield from _in_full(item, verdict, command(), findings_in(item)[0].counted and number < MOST_WITH_SOURCE)
    for item in items[in_full:most]:
        yield [*_title(item, verdict), (f" at {location(findings_in(item)[0].method)} (id {item.id})", "")]
    yield from _rest(len(items), most, which)


def _rest(count: int, most: int, which: str) -> Iterator[Line]:
    return map(plain, and_more(count, most, f"{which}; `--format json` lists them all"))


def _notes(verdict: Verdict) -> Iterator[Line]:
    for note in verdict.notes[: wording.MOST_NOTES]:
        yield [(f"note[{wording.rule(note)}]", "bold"), (f": {wording.headline(note)} (id {note.id})", "")]
        yield plain(f"  {location(note.method)} and {location(note.best.method)}")
    if more := wording.unshown_notes(verdict):
        yield plain(more)


def _title(item: Finding | CopiedClass, verdict: Verdict) -> Line:
    level = verdict.level_of(item)
    return [
        (f"{level}[{wording.rule(item)}]", "bold red" if level == "error" else "bold yellow"),
        (f": {wording.headline(item)}", "bold"),
    ]


def _in_full(item: Finding | CopiedClass, verdict: Verdict, program: str, with_source: bool) -> Iterator[Line]:
    first = findings_in(item)[0]
    margin = margin_of(first)
    yield _title(item, verdict)
    if isinstance(item, CopiedClass):
        yield [(f"{margin}--> ", GUTTER), (location(first.method), "")]
        yield [(f"{margin}::: ", GUTTER), (location(item.best.method), "")]
        methods, remarks = wording.methods_of(item), []
    else:
        yield from excerpts(item, with_source)
        methods, remarks = None, [wording.evidence(item) if with_source else None, wording.further_matches(item)]
    labelled = [
        ("methods", methods),
        ("differs", wording.differs(item)),
        ("help", wording.remedy(item)),
        ("fix", wording.how_to_fix(item, verdict, program)),
        *(("note", remark) for remark in (*remarks, wording.exemption(item))),
        ("keep", wording.how_to_keep(item, verdict, program)),
    ]
    yield from ([(f"{margin} = ", GUTTER), (f"{label}: ", "bold"), (text, "")] for label, text in labelled if text)
    yield []
