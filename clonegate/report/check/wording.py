"""Sentences that every format of `check` shares."""

import re
from collections import Counter
from itertools import zip_longest
from typing import Literal

from clonegate.installation import shell_line
from clonegate.records.clones import Match
from clonegate.records.methods import PARTLY_CHECKED, Method
from clonegate.records.verdict import (
    CopiedClass,
    Exemption,
    Finding,
    MissedTwins,
    Spending,
    Verdict,
    findings_in,
    fixable_in,
)
from clonegate.report.wording import TYPE_NAMES, counted, first_few

MOST_NAMED_MATCHES = 3
MOST_NAMED_METHODS = 12
MOST_NAMED_TWINS = 8
MOST_NOTES = 3
_EXEMPT: dict[Exemption, tuple[str, str]] = {  # in the summary, and beside a finding
    "test": ("in test code not counted", "test code counts against no budget"),
    "migration": ("in migrations not counted", "a migration counts against no budget"),
    "variant": ("in variants of a class not counted", "variants that are never built together count against no budget"),
    "doubtful": ("doubtful not counted", "the model is not sure, so this stops nothing"),
}


def rule(item: Finding | CopiedClass) -> Literal["copied-class", "possible-clone", "new-clone"]:
    return "copied-class" if isinstance(item, CopiedClass) else "possible-clone" if item.is_note else "new-clone"


def headline(item: Finding | CopiedClass) -> str:
    if isinstance(item, CopiedClass):
        return _class_headline(item)
    method, best = item.method, item.best
    is_overload = (method.path, method.qualified_name) == (best.method.path, best.method.qualified_name)
    name = f"`{method.signature if is_overload else method.qualified_name}`"
    match = f"`{best.method.signature}`" if is_overload else _named(best, method)
    repeats = "may repeat" if item.is_note else "repeats"
    if best.block is None:
        return f"{name} {'may repeat' if item.is_note else 'looks like a clone of'} {match}"
    if best.method == method:
        return f"`{method.qualified_name}` {repeats} a block of its own"
    if best.block.whole_method and not best.block.whole_match:
        return f"{name} {repeats} logic that stands inside {match}"
    return f"{name} {repeats} {'the body of' if best.is_whole_body else 'a block of'} {match}"


def _class_headline(copied: CopiedClass) -> str:
    repeated, methods = len({match.method for match in copied.originals}), copied.original.methods
    share = f"{repeated} of the {methods}" if repeated < methods else "both" if methods == 2 else f"all {methods}"
    where = _where(copied.originals[0], copied.copy.path if copied.original.name == copied.copy.name else None)
    partly = "code from " * any(match.block for match in copied.originals)
    return f"`{copied.copy.name}` repeats {partly}{share} methods of `{copied.original.name}`{where}"


def _named(match: Match, *others: Method) -> str:
    method = match.method
    namesakes = (other.path for other in others if other.owner == method.owner and other.path != method.path)
    return f"`{method.qualified_name}`{_where(match, next(namesakes, None))}"


def _where(match: Match, namesake: str | None) -> str:
    """Its module if that is another, or else the folder that tells it from the file with a class of the same name."""
    if match.module or not namesake:
        return match.module and f" (module {match.module})"
    parts = zip_longest(match.method.path.split("/"), namesake.split("/"))
    return next((f" (in `{part}`)" for part, other_part in parts if part and part != other_part), "")


def differs(item: Finding | CopiedClass) -> str:
    return item.differs if isinstance(item, CopiedClass) else item.explanation.differs


def evidence(finding: Finding) -> str:
    best = finding.best
    return f"{best.type} ({TYPE_NAMES[best.type]}), score {best.score:.2f}; {finding.explanation.shared}"


def further_matches(finding: Finding) -> str | None:
    methods = [finding.method, *(match.method for match in finding.matches)]
    others = (match for match in finding.matches if not match.method.overlaps(finding.best.method))
    names = list(dict.fromkeys(_named(match, *methods) for match in others))
    return f"also like {first_few(names, MOST_NAMED_MATCHES)}" if names else None


def methods_of(copied: CopiedClass) -> str:
    def named(method: Method, original: Method) -> str:
        is_renamed = method.name != original.name and method.kind != "constructor"
        return f"`{method.name}` (line {method.code_line}{f', from `{original.name}`' * is_renamed})"

    pairs = zip(copied.findings, copied.originals, strict=True)
    return first_few([named(finding.method, match.method) for finding, match in pairs], MOST_NAMED_METHODS)


def remedy(item: Finding | CopiedClass) -> str:
    return item.advice.text


def exemption(item: Finding | CopiedClass) -> str | None:
    finding = findings_in(item)[0]
    return None if finding.counted else _EXEMPT[finding.exemption][1]


def how_to_fix(item: Finding | CopiedClass, verdict: Verdict, program: str) -> str | None:
    """`fix` patches the working tree, so it takes no `--head`."""
    fixable = fixable_in(item)
    ids = list(dict.fromkeys(finding.id for finding in fixable))
    if not ids:
        return None
    names = first_few(list(dict.fromkeys(f"`{each.method.name}`" for each in fixable)), MOST_NAMED_METHODS)
    share = f"for {names}, " if len(fixable) < len(findings_in(item)) else ""
    where = f"with `{verdict.head}` checked out, " if verdict.head not in (None, "HEAD") else ""
    return f"{where}{share}`{program} fix {' '.join(ids)}{_flag('--base', verdict.base)}`"


def how_to_keep(item: Finding | CopiedClass, verdict: Verdict, program: str) -> str:
    flags = _flag("--base", verdict.base) + _flag("--head", verdict.head)
    accept = f"`{program} accept {item.id}{flags} --reason TEXT`"
    if isinstance(item, CopiedClass) or verdict.markers == "forbid":
        return accept
    return f"put `// clonegate: ignore <reason>` above `{item.method.name}`, or run {accept}"


def _flag(flag: str, ref: str | None) -> str:
    """A ref may hold characters that a shell obeys, and these lines are made to be pasted into one."""
    if not ref:
        return ""
    return f" {flag} {ref}" if re.fullmatch(r"\w[\w./~-]*", ref) else f" {flag} {shell_line([ref])}"


def unshown_notes(verdict: Verdict) -> str | None:
    more = len(verdict.notes) - MOST_NOTES
    return f"... and {counted(more, 'more possible clone')}; `--format json` lists them all" if more > 0 else None


def missed_twin(missed: MissedTwins) -> str:
    named = first_few(
        (f"`{twin.qualified_name}` ({twin.path}:{line})" for twin, line in missed.twins), MOST_NAMED_TWINS
    )
    clones = f"clone {named} still has" if len(missed.twins) == 1 else f"clones {named} still have"
    edited = f"`{missed.method.qualified_name}` was edited ({missed.method.path}:{missed.line})"
    return f"{edited}, but its {clones} the old code"


def summary(verdict: Verdict) -> str:
    loosened = f" This change {'; '.join(verdict.loosened)}." if verdict.loosened else ""
    skipped = sum(file.reason != PARTLY_CHECKED for file in verdict.skipped)
    unchecked = [counted(left.number, left.what) for left in verdict.left_out]
    left_out = ", ".join([*unchecked, *[counted(skipped, "skipped file")] * bool(skipped)])
    left_out = left_out and f" Not checked: {left_out}."
    if verdict.nothing_checked:
        return f"Checked nothing: {verdict.nothing_checked}.{left_out}{loosened}"
    exempt = Counter(finding.exemption for finding in verdict.findings if not finding.counted)
    asides = [
        *((exempt[kind], words) for kind, (words, _) in _EXEMPT.items()),
        (len(verdict.ignored), "ignored"),
        (len(verdict.accepted), "accepted"),
    ]
    details = "".join(f"; {number:,} {what}" for number, what in asides if number)
    checked = f"Checked {counted(verdict.changed_methods, 'changed method')} against {verdict.indexed_methods:,}"
    return f"{outcome(verdict)} {checked}{details}.{left_out} Model {verdict.model}.{loosened}"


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
