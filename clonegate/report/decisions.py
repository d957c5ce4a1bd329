"""The reports of `accept` and `suppressions`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from clonegate.records.policy import Decision, Suppression
from clonegate.report.documents import dump, method_json
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import and_more, counted, location

MOST_METHODS_SHOWN = 6
STYLES = {"active": "bold", "expired": "bold red", "stale": "bold yellow"}


def render_accepted(decision: Decision, lapsed: str | None) -> str:
    """`lapsed` is the last day that the decision had before, if that has passed and no new one was given."""
    places = (f"{'a block of ' if a.block else ''}`{a.signature}` in {a.path}" for a in decision.anchors)
    lines = [f"Recorded {decision.id}: {_ruling(decision)}.", *_shortened(list(dict.fromkeys(places)))]
    if lapsed:
        lines.append(f"It had expired on {lapsed}, and now has no last day. To give it one, add `--until`.")
    return as_text(map(plain, lines), colour=False)


def render_next_step(count: int, staging: str) -> str:
    step = f"Commit {'it' if count == 1 else 'them'} with the code: {staging}"
    return as_text([plain(step)], colour=False)


def render_text(suppressions: Sequence[Suppression], colour: bool) -> str:
    lines = [line for suppression in suppressions for line in _entry(suppression)]
    return as_text([*lines, plain(_summary(suppressions))], colour)


def render_json(suppressions: Sequence[Suppression]) -> str:
    return dump({"suppressions": [_entry_json(suppression) for suppression in suppressions]})


def _entry_json(suppression: Suppression) -> dict[str, Any]:
    decision = suppression.decision
    return {
        "kind": "decision" if decision else "marker",
        **({"id": decision.id, "not_a_clone": decision.not_a_clone, "until": decision.until} if decision else {}),
        "status": suppression.status,
        "reason": suppression.reason,
        "methods": [method_json(method) for method in suppression.methods],
    }


def _ruling(decision: Decision) -> str:
    until = f" until {decision.until}" if decision.until else ""
    return f"{'not a clone' if decision.not_a_clone else 'kept'}{until}"


def _entry(suppression: Suppression) -> Iterator[Line]:
    decision = suppression.decision
    title = f"decision {decision.id} ({_ruling(decision)})" if decision else "marker"
    reason = suppression.reason or "(no reason given)"
    yield [(f"{suppression.status:<7}", STYLES[suppression.status]), (f" {title}: {reason}", "")]
    places = [f"`{method.qualified_name}` at {location(method)}" for method in suppression.methods]
    if decision and not places:
        places = [f"was `{anchor.signature}` in {anchor.path}" for anchor in decision.anchors]
    yield from map(plain, _shortened(places))
    yield []


def _shortened(places: list[str]) -> list[str]:
    return [f"  {place}" for place in (*places[:MOST_METHODS_SHOWN], *and_more(len(places), MOST_METHODS_SHOWN))]


def _summary(suppressions: Sequence[Suppression]) -> str:
    decisions = sum(suppression.decision is not None for suppression in suppressions)
    markers = counted(len(suppressions) - decisions, "source marker")
    statuses = Counter(suppression.status for suppression in suppressions)
    total = f"{counted(decisions, 'decision')} and {markers}"
    if not (statuses["expired"] or statuses["stale"]):
        return f"{total}."
    tally = f"{statuses['expired']:,} expired, {statuses['stale']:,} stale"
    return f"{total}: {tally}. Those silence nothing, and can be deleted."
