"""The alerts of `scan`: one for each copy, and one for each broken budget."""

from clonegate.config import SETTINGS_FILE
from clonegate.records.methods import Lines
from clonegate.records.scan import Copy, Group, Scan, TotalBudget
from clonegate.report.ci.alerts import Alert, Alerts, Place, place_of, ranked, width_of
from clonegate.report.scan.wording import budget_state, scan_summary
from clonegate.report.wording import TYPE_NAMES, counted


def scan_alerts(scan: Scan) -> Alerts:
    budgets = [_broken(budget, scan) for budget in scan.budgets if budget.excess]
    copies = [_copy(copy, group) for group in scan.groups for copy in group.copies]
    items = ranked([*budgets, *copies])
    return Alerts(
        "scan", items, scan_summary(scan), scan.passed, scan.over_budget, scan.model, scan.skipped, scan.notices
    )


def _broken(budget: TotalBudget, scan: Scan) -> Alert:
    return Alert(
        rule="max-total",
        id=f"max-total:{','.join(budget.paths)}",
        level="warning" if scan.passed else "error",
        title="Too many cloned methods",
        headline=budget_state(budget),
        place=Place("max-total", SETTINGS_FILE, Lines(1, 1)),
        line=1,
        width=1,
    )


def _copy(copy: Copy, group: Group) -> Alert:
    link = copy.link
    name, match = (method.qualified_name for method in link.methods)
    saved = counted(copy.lines_saved, "line")
    return Alert(
        rule="clone",
        id=link.id,
        level="warning" if group.counted else "note",
        title=f"Clone of {match}",
        headline=f"`{name}` {'repeats a block' if group.is_block else 'looks like a clone'} of `{match}`",
        place=place_of(link.part.method, link.part.block),
        line=link.part.line,
        width=width_of(link.part.method, link.part.line),
        related=(place_of(link.match.method, link.match.block),),
        details=(
            f"{link.type} ({TYPE_NAMES[link.type]}), score {link.score:.2f}; sharing would save {saved}",
            f'to keep both, run `clonegate accept {link.id} --reason "..."`',
        ),
    )
