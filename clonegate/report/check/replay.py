"""The reports of `replay`."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from clonegate.installation import command
from clonegate.records.verdict import CopiedClass, Replayed, findings_in
from clonegate.report.check import wording
from clonegate.report.check.document import verdict_json
from clonegate.report.documents import dump
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import and_more, counted, location

MOST_FINDINGS_SHOWN = 5


def render_text(results: Sequence[Replayed], colour: bool) -> str:
    return as_text([*(line for result in results for line in _commit(result)), *_summary(results)], colour)


def render_json(results: Sequence[Replayed]) -> str:
    return dump({"summary": _totals(results), "commits": [_commit_json(result) for result in results]})


def _commit_json(result: Replayed) -> dict[str, Any]:
    facts = {"commit": result.commit, "subject": result.subject, "stopped": result.stopped, "error": result.error}
    return facts | {"milliseconds": _milliseconds(result)} | (verdict_json(result.verdict) if result.verdict else {})


def _milliseconds(result: Replayed) -> int:
    return round(result.seconds * 1000)


def _totals(results: Sequence[Replayed]) -> dict[str, int]:
    verdicts = [result.verdict for result in results if result.verdict]
    with_code = [_milliseconds(result) for result in results if result.verdict and result.verdict.changed_methods]
    return {
        "commits": len(results),
        "with_changed_methods": len(with_code),
        "stopped": sum(result.stopped for result in results),
        "warned": sum(bool(verdict.told) and not verdict.over_budget for verdict in verdicts),
        "with_missed_twins": sum(bool(verdict.missed_twins) for verdict in verdicts),
        "errors": len(results) - len(verdicts),
        "median_milliseconds": round(median(map(_milliseconds, results))),
        "median_milliseconds_with_changed_methods": round(median(with_code or [0])),
    }


def _commit(result: Replayed) -> Iterator[Line]:
    title = (f" {result.commit[:10]} {result.subject}", "bold")
    if result.verdict is None:
        yield from ([("not checked", "bold yellow"), title], plain(f"  {result.error}"), [])
    elif result.stopped:
        yield [("stopped", "bold red"), title]
        told = [item for item in result.verdict.told if findings_in(item)[0].counted]
        for item in told[:MOST_FINDINGS_SHOWN]:
            best = item.best
            rating = "" if isinstance(item, CopiedClass) else f" ({best.type}, score {best.score:.2f})"
            yield plain(f"  {wording.headline(item)}{rating}")
            yield plain(f"    {location(findings_in(item)[0].method)} and {location(best.method)}")
        yield from (plain(f"  {line}") for line in and_more(len(told), MOST_FINDINGS_SHOWN))
        yield from (plain(f"  {wording.outcome(result.verdict)}"), [])


def _summary(results: Sequence[Replayed]) -> Iterator[Line]:
    totals = _totals(results)
    asides = {
        "warned": "passed with warnings",
        "with_missed_twins": "missed a twin",
        "errors": "could not be checked",
    }
    details = "".join(f"; {totals[key]:,} {what}" for key, what in asides.items() if totals[key])
    stopped = f"{totals['stopped']:,} of {counted(len(results), 'commit')} ({totals['stopped'] / len(results):.1%})"
    yield plain(f"The gate would have stopped {stopped}{details}.", "bold")
    yield plain(
        f"Median time: {totals['median_milliseconds']:,} ms a commit; "
        f"{totals['median_milliseconds_with_changed_methods']:,} ms over the {totals['with_changed_methods']:,} "
        "that changed a method."
    )
    if any(result.stopped for result in results):
        yield plain(f"To see one in full: `{command()} check --base COMMIT~ --head COMMIT`.")
