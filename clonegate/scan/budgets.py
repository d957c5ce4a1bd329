"""`max-total` budgets, and the ratchet that lowers them."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from clonegate.config import SETTINGS_FILE, Settings, parse_settings
from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.java.source import FileState
from clonegate.policy.budgets import is_counted, total_budget_of
from clonegate.records.scan import Group, Scan, TotalBudget


def total_budgets(settings: Settings, groups: Iterable[Group], paths: Iterable[str] | None) -> list[TotalBudget]:
    """All of them, or those that one of `paths` falls under. `groups` must be those of the whole project."""
    limited = [(n, budget, budget.max_total) for n, budget in enumerate(settings.budgets, 1)]
    budget_of = cache(lambda path: total_budget_of(path, settings))
    members = {method for group in groups for link in group.links if link.counted for method in link.methods}
    methods = sorted(members, key=lambda method: method.place)
    wanted = None if paths is None else set(map(budget_of, paths))
    return [
        TotalBudget(number, budget.paths, limit, tuple(m for m in methods if budget_of(m.path) is budget))
        for number, budget, limit in limited
        if limit is not None and (wanted is None or budget in wanted)
    ]


def ratchet(root: Path, settings: Settings, scan: Scan) -> tuple[TotalBudget, ...]:
    """Lowers each limit to its count, and changes nothing else in the file."""
    # A file that comes back would bring its clones, and their partners under any budget, into the count again.
    troubled = (skipped for skipped in scan.skipped if skipped.reason != FileState.GENERATED.reason)
    if unread := [skipped for skipped in troubled if is_counted(skipped.path, settings)]:
        more = f" and {len(unread) - 1:,} more" if len(unread) > 1 else ""
        raise ClonegateError(
            f"`--ratchet` would store too low a count without all of {unread[0].path} ({unread[0].reason}){more}",
            f"Repair it, or set `encoding` or `exclude` in {SETTINGS_FILE}",
        )
    budgets = scan.budgets
    slack = [budget for budget in budgets if len(budget.cloned) < budget.max_total]
    if slack:
        _rewrite((root / SETTINGS_FILE).resolve(), settings, slack)
    return tuple(replace(b, max_total=len(b.cloned), lowered_from=b.max_total) if b in slack else b for b in budgets)


def _rewrite(path: Path, settings: Settings, slack: Sequence[TotalBudget]) -> None:
    import tomlkit

    content = path.read_bytes()
    if parse_settings(content).budgets != settings.budgets:
        raise ClonegateError(f"the budgets in {SETTINGS_FILE} changed during the scan", "Run it again")
    document = tomlkit.parse(content.decode("utf-8-sig"))
    for budget in slack:
        document["budget"][budget.number - 1]["max-total"] = len(budget.cloned)
    with replacing(path) as file:
        file.write(document.as_string().encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"))
