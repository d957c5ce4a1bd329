"""Sentences that every format of `scan` shares."""

from collections import Counter
from collections.abc import Iterable

from clonegate.installation import shell_line
from clonegate.records.methods import Method
from clonegate.records.scan import MOST_COPIES, Cause, Group, GroupChange, Link, Scan, Since, TotalBudget
from clonegate.report.wording import TYPE_NAMES, counted, first_few

MOST_NAMED = 3
CHANGE_KINDS = ("appeared", "grew", "shrank", "went")


def command_for(scan: Scan, program: str, verb: str, id_: str) -> str:
    words = [verb, id_, *scan.flags, *(["--reason", "TEXT"] if verb == "accept" else [])]
    return f"{program} {shell_line(words)}"


def group_headline(group: Group) -> str:
    name = group.original.method.qualified_name
    what = f"a block of `{name}`" if group.is_block else f"`{name}`"
    if group.has_helper:
        what = f"the helper `{name}`"
    return f"{what} has {counted(len(group.copies), 'clone')}"


def group_facts(group: Group) -> str:
    kinds = ", ".join(TYPE_NAMES[kind] for kind in sorted({copy.link.type for copy in group.copies}))
    aside = "; test code" if group.in_tests else "" if group.counted else "; not counted"
    return f"sharing would save {counted(group.lines_saved, 'line')} ({kinds}{aside})"


def link_headline(link: Link) -> str:
    name, match = (method.qualified_name for method in link.methods)
    if link.part.method == link.match.method:
        return f"`{name}` repeats a block of its own"
    return f"`{name}` {'repeats a block' if link.cut else 'looks like a clone'} of `{match}`"


def advised_link(group: Group, scan: Scan) -> Link | None:
    """The copy to start with: one that `fix` can patch, or else the first."""
    advised = [copy.link for copy in group.copies[:MOST_COPIES] if copy.link in scan.advice]
    return next(filter(scan.is_fixable, advised), advised[0] if advised else None)


def change_headline(change: GroupChange) -> str:
    group, names = change.group, _names(change.methods)
    if change.kind in ("appeared", "went"):
        methods = dict.fromkeys([*change.methods, *(part.method for part in group.parts)])
        return f"{'a block in ' * group.is_block}{_names(methods)}"
    stayed = next((part for part in group.parts if part.method not in change.methods), group.original).method
    verb = "joined" if change.kind == "grew" else "left"
    return f"{names} {verb} the group of {'a block of ' * group.is_block}`{stayed.qualified_name}`"


def _names(methods: Iterable[Method]) -> str:
    return first_few((f"`{method.qualified_name}`" for method in methods), MOST_NAMED)


def since_summary(since: Since, scan: Scan) -> str:
    kinds: Counter[str] = Counter(change.kind for change in since.changes)
    seen = [kind for kind in CHANGE_KINDS if kinds[kind]]
    told = [f"{counted(kinds[kind], 'group') if kind == seen[0] else f'{kinds[kind]:,}'} {kind}" for kind in seen]
    before, after = since.totals.cloned_methods, scan.totals.cloned_methods
    count = f"; cloned methods went from {before:,} to {after:,}" if before != after else ""
    return f"Since {since.ref}, {', '.join(told) or 'no group appeared, grew or went'}{count}."


def budget_cause(budget: TotalBudget) -> str:
    """Why a broken budget is broken, as far as history tells. The cause's links follow it."""
    cause = budget.cause
    if cause and cause.links:
        already = ", already over" if cause.cloned > budget.max_total else ""
        return f"the count was {cause.cloned:,} at {cause.since}{already}; these clones came since"
    files = Counter(method.path for method in budget.cloned).most_common()
    most = first_few((f"{path} ({count:,})" for path, count in files), MOST_NAMED)
    why = _not_the_code(cause, budget) if cause else "no earlier commit is at hand to compare with"
    return f"{why}; most of the cloned methods are in {most}"


def _not_the_code(cause: Cause, budget: TotalBudget) -> str:
    steady = f"no method has become a clone since {cause.since}"
    if cause.limit is None:
        return f"{steady}, but the limit is new"
    if cause.limit > budget.max_total:
        return f"{steady}, but the limit was lowered from {cause.limit:,}"
    return f"{steady}, so the cause is older, or is a change of the settings, a decision or the model"


def budget_state(budget: TotalBudget) -> str:
    tally = f"{counted(len(budget.cloned), 'cloned method')}, {budget.max_total:,} allowed"
    name = f"budget {budget.number} ({', '.join(budget.paths)})"
    if budget.excess:
        return f"{name} is over by {budget.excess:,}: {tally}"
    if budget.lowered_from is not None:
        return f"{name}: `max-total` lowered from {budget.lowered_from:,} to {budget.max_total:,}"
    room = "; `--ratchet` would lower it" if len(budget.cloned) < budget.max_total else ""
    return f"{name} holds: {tally}{room}"


def scan_summary(scan: Scan) -> str:
    totals = scan.totals
    unseen = [counted(left.number, left.what) for left in scan.left_out]
    if scan.test_methods_left_out:
        unseen.insert(0, f"{counted(scan.test_methods_left_out, 'test method')} (`--tests warn` adds test code)")
    left_out = f" Left out: {', '.join(unseen)}." if unseen else ""
    skipped = f" {counted(len(scan.skipped), 'file')} skipped or only partly read." if scan.skipped else ""
    if not totals.methods:
        nothing = "Scanned nothing: there is no Java method here that could be read and that the settings leave in."
        return nothing + left_out + skipped
    found = "No clones."
    if scan.groups:
        found = (
            f"{counted(totals.groups, 'clone group')} with {counted(totals.cloned_methods, 'method')} "
            f"({totals.cloned_share:.1%}); sharing would save about {counted(totals.lines_saved, 'line')}."
        )
    outcome = ""
    if scan.budgets:
        outcome = (
            f"Over budget{'' if scan.enforced else ' (mode is warn)'}. " if scan.over_budget else "Within budget. "
        )
    accepted = f"; {counted(scan.accepted_pairs, 'accepted pair')} left out" if scan.accepted_pairs else ""
    scanned = f"Scanned {counted(totals.methods, 'method')} in {counted(scan.files, 'file')}{accepted}"
    since = f" {since_summary(scan.since, scan)}" if scan.since else ""
    return f"{outcome}{found}{since} {scanned}.{left_out}{skipped} Model {scan.model}."
