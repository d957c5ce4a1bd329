"""Sentences that every format of `check` shares."""

import re

from clonegate.records.verdict import Finding, MissedTwins, Spending, Verdict
from clonegate.report.wording import TYPE_NAMES, counted, location

MOST_NAMED_MATCHES = 3
MOST_NAMED_TWINS = 8


def headline(finding: Finding) -> str:
    name, match = finding.method.qualified_name, finding.best.method.qualified_name
    if finding.best.block is None:
        return f"`{name}` looks like a clone of `{match}`"
    return f"`{name}` repeats {'the body of' if finding.best.block.whole_match else 'a block of'} `{match}`"


def evidence(finding: Finding, threshold: float | None) -> str:
    best = finding.best
    return (
        f"{best.type} ({TYPE_NAMES[best.type]}), score {best.score:.2f} (reported from {threshold:.2f}); "
        f"{finding.explanation.shared}"
    )


def further_matches(finding: Finding) -> str | None:
    others = [match.method for match in finding.matches[1:]]
    named = ", ".join(f"`{method.qualified_name}` ({location(method)})" for method in others[:MOST_NAMED_MATCHES])
    more = f" and {len(others) - MOST_NAMED_MATCHES} more" if len(others) > MOST_NAMED_MATCHES else ""
    return f"also like {named}{more}" if others else None


def remedy(finding: Finding) -> str:
    match, block = finding.best.method.qualified_name, finding.best.block
    if block is None:
        return f"reuse `{match}`, or move the shared logic into one method"
    return f"call `{match}` instead" if block.whole_match else "move the block into one method and call it from both"


def how_to_keep(finding: Finding) -> str:
    return f"to keep both, put `// clonegate: ignore <reason>` above `{finding.method.name}`"


def how_to_accept(finding: Finding, verdict: Verdict) -> str:
    # A ref may hold characters that a shell obeys, and this line is made to be pasted into one.
    refs = {flag: ref for flag, ref in (("--base", verdict.base), ("--head", verdict.head)) if ref}
    is_safe = all(re.fullmatch(r"\w[\w./~-]*", ref) for ref in refs.values())
    flags = "".join(f" {flag} {ref}" for flag, ref in refs.items() if is_safe)
    return f'or record a team decision: `clonegate accept {finding.id}{flags} --reason "..."`'


def missed_twin(missed: MissedTwins) -> str:
    shown = missed.twins[:MOST_NAMED_TWINS]
    named = ", ".join(f"`{twin.qualified_name}` ({twin.path}:{line})" for twin, line in shown)
    more = f" and {len(missed.twins) - len(shown)} more" if len(missed.twins) > len(shown) else ""
    clones = f"clone {named} still has" if len(missed.twins) == 1 else f"clones {named}{more} still have"
    edited = f"`{missed.method.qualified_name}` was edited ({missed.method.path}:{missed.line})"
    return f"{edited}, but its {clones} the old code"


def summary(verdict: Verdict) -> str:
    loosened = f" This change {'; '.join(verdict.loosened)}." if verdict.loosened else ""
    if verdict.nothing_checked:
        return f"Checked nothing: {verdict.nothing_checked}.{loosened}"
    asides = [
        (sum(not finding.counted for finding in verdict.findings), "in test code not counted"),
        (len(verdict.ignored), "ignored"),
        (len(verdict.accepted), "accepted"),
    ]
    details = "".join(f"; {number:,} {what}" for number, what in asides if number)
    checked = f"Checked {counted(verdict.changed_methods, 'changed method')} against {verdict.indexed_methods:,}"
    return f"{outcome(verdict)} {checked}{details}. Model {verdict.model}.{loosened}"


def outcome(verdict: Verdict) -> str:
    spending = verdict.spending or [Spending((), verdict.max_new, 0)]
    tallies = "; ".join(
        _tally(spent, len(spending) > 1) for spent in spending if spent.excess or not verdict.over_budget
    )
    if verdict.over_budget:
        return f"Over budget: {tallies}{'' if verdict.enforced else ' (mode is warn)'}."
    return f"Within budget: {tallies}." if verdict.findings else "No new clones."


def _tally(spent: Spending, among_others: bool) -> str:
    where = f" in {', '.join(spent.paths)}" if spent.paths else " outside the path budgets" if among_others else ""
    excess = f" ({spent.excess:,} over)" if spent.excess and (where or spent.allowed) else ""
    return f"{counted(spent.new, 'new clone')}{where}, {spent.allowed} allowed{excess}"
