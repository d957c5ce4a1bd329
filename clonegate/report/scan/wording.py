"""Sentences that every format of `scan` shares."""

from clonegate.records.parts import Part
from clonegate.records.scan import Group, Scan, TotalBudget
from clonegate.report.wording import TYPE_NAMES, counted


def part_location(part: Part) -> str:
    return f"{part.method.path}:{part.line}"


def group_headline(group: Group) -> str:
    name = group.original.method.qualified_name
    what = f"a block of `{name}`" if group.is_block else f"`{name}`"
    return f"{what} has {counted(len(group.copies), 'clone')}"


def group_facts(group: Group) -> str:
    kinds = ", ".join(TYPE_NAMES[kind] for kind in sorted({copy.link.type for copy in group.copies}))
    return f"sharing would save {counted(group.lines_saved, 'line')} ({kinds}{'; test code' if group.in_tests else ''})"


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
    if not totals.methods:
        return "Scanned nothing: there is no Java method here that could be read and that the settings leave in."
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
    return f"{outcome}{found} {scanned}. Model {scan.model}."
