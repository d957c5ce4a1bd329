"""The text report of `scan`."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Prefix

from clonegate.installation import command
from clonegate.records.parts import Part
from clonegate.records.scan import MOST_COPIES, Group, Scan, Since, TotalBudget, Totals, ValueTable
from clonegate.report.check.text import skipped_lines
from clonegate.report.excerpts import clipped
from clonegate.report.scan import wording
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import and_more, counted, location, part_location

MOST_COLUMNS = 4
LONGEST_VALUE = 36
HEADINGS = ("lines saved", "groups", "cloned", "methods", "share")


def render_scan(scan: Scan, colour: bool, top: int | None, elsewhere: str | None = None) -> str:
    """`top` limits every list; None shows everything. `elsewhere` is the project's folder, if the user is not in it."""
    return as_text(_lines(scan, top, elsewhere), colour)


def _lines(scan: Scan, top: int | None, elsewhere: str | None) -> Iterator[Line]:
    program = command() if scan.groups else ""
    for rank, group in enumerate(scan.groups[:top], 1):
        yield from _group(rank, group, top and MOST_COPIES, scan)
        yield from _advice(group, scan, program)
        yield []
    if hidden := len(scan.groups) - len(scan.groups[:top]):
        yield plain(f"... and {counted(hidden, 'more group')}; see `--top all` or `--format html --output FILE`")
        yield []
    modules = [module for module in scan.modules if module.cloned_methods]
    if len(scan.modules) > 1 and modules:
        yield from _table("module", [(module.name, module) for module in modules[:top]])
        if hidden := len(scan.modules) - len(modules[:top]):
            methods = scan.totals.methods - sum(module.methods for module in modules[:top])
            cloned = sum(module.cloned_methods for module in modules[len(modules[:top]) :])
            yield plain(f"... and {counted(hidden, 'more module')} ({counted(methods, 'method')}, {cloned:,} cloned)")
        yield []
    if scan.history:
        points = [(f"{point.date} {point.commit[:10]}", point.totals) for point in scan.history]
        yield from _table("commit", [*points, ("now", scan.totals)])
        yield []
    if scan.since and scan.since.changes:
        yield from _changes(scan.since, top)
    yield from skipped_lines(scan.skipped)
    for notice in scan.notices:
        yield plain(f"notice: {notice}")
    for budget in scan.budgets:
        yield from _budget(budget, scan, top)
    if scan.groups:
        accept, where = wording.command_for(scan, program, "accept", "ID"), f" in {elsewhere}" if elsewhere else ""
        yield [("help", "bold"), (f": to keep a pair or a whole group, run `{accept}`{where}", "")]
    yield plain(wording.scan_summary(scan), "bold")


def _group(rank: int, group: Group, most: int | None, scan: Scan) -> Iterator[Line]:
    yield [(f"{rank}. {wording.group_headline(group)}", "bold"), (f"; {wording.group_facts(group)}", "")]
    whole = group.id if len(group.copies) > 1 else ""
    yield [(f"   {whole:8}", "yellow"), (f" {'group' if whole else '':9}", ""), *_member(group.original)]
    for copy in group.copies[:most]:
        link = copy.link
        via = "" if link.match == group.original else f", like {link.match.method.qualified_name}"
        start = [(f"   {link.id}", "yellow"), (f" {link.type} {link.score:.2f}  ", "")]
        yield [*start, *_member(link.part), (via, "dim"), ("  [fixable]" * scan.is_fixable(link), "green")]
    yield from _more(len(group.copies), most, "   ")
    for table in (group.values or ())[: most and 1]:
        yield from _values(table, group, most)


def _values(table: ValueTable, group: Group, most: int | None) -> Iterator[Line]:
    parts, limit = group.parts, most and most + 1
    values = list(zip(*table.rows[:limit], strict=True))
    names = [parts[at].method.qualified_name for at in table.members[:limit]]
    columns = [_shortened(column) for column in values[:MOST_COLUMNS]] if most else values
    rows, unshown = list(zip(names, *columns, strict=True)), len(values) - len(columns)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    more = f", and in {unshown:,} more" if unshown else ""
    yield [("   = values", "bold"), (f": {len(table.members):,} members differ only in these{more}", "")]
    for row in rows:
        yield plain("       " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)))
    yield from _more(len(table.rows), limit, "       ")


def _shortened(values: tuple[str, ...]) -> tuple[str, ...]:
    """Long ones lose the start that they share, so that the cut leaves what differs."""
    start = (
        Prefix.similarity(min(values), max(values)) - LONGEST_VALUE // 3 if max(map(len, values)) > LONGEST_VALUE else 0
    )
    return tuple(clipped(f"...{value[start:]}" if start > len("...") else value, LONGEST_VALUE) for value in values)


def _advice(group: Group, scan: Scan, program: str) -> Iterator[Line]:
    if link := wording.advised_link(group, scan):
        yield [(f"   = help for {link.id}", "bold"), (f": {scan.advice[link].text}", "")]
        if scan.is_fixable(link):
            yield [("   = fix", "bold green"), (f": `{wording.command_for(scan, program, 'fix', group.id)}`", "")]


def _changes(since: Since, top: int | None) -> Iterator[Line]:
    yield plain(f"Since {since.ref} ({since.commit[:10]}):", "bold")
    for kind in wording.CHANGE_KINDS:
        changes = [change for change in since.changes if change.kind == kind]
        for change in changes[:top]:
            style, id_ = ("red", change.group.id) if change.is_current else ("green", "")  # old IDs lead nowhere
            start = [(f"   {kind:9}", style), (f"{id_:9}", "yellow")]
            yield [*start, (f"{wording.change_headline(change)}  ", ""), (location(change.methods[0]), "blue")]
        yield from _more(len(changes), top, "   ")
    yield []


def _budget(budget: TotalBudget, scan: Scan, top: int | None) -> Iterator[Line]:
    level = ("warning", "bold yellow") if scan.passed else ("error", "bold red")
    label = (f"{level[0]}[max-total]", level[1]) if budget.excess else ("note", "bold")
    yield [label, (f": {wording.budget_state(budget)}", "")]
    if not budget.excess:
        return
    yield [("   = cause", "bold"), (f": {wording.budget_cause(budget)}", "")]
    links = budget.cause.links if budget.cause else ()
    for link in links[:top]:
        headline = f"  {wording.link_headline(link)} at {part_location(link.match)}"
        yield [(f"   {link.id} ", "yellow"), (part_location(link.part), "blue"), (headline, "")]
    yield from _more(len(links), top, "   ")


def _more(count: int, most: int | None, margin: str) -> Iterator[Line]:
    return (plain(margin + line) for line in and_more(count, most))


def _member(part: Part) -> Line:
    block = f" (lines {part.block.start}-{part.block.end})" if part.block else ""
    return [(part_location(part), "blue"), (f"  {part.method.qualified_name}{block}", "")]


def _table(title: str, rows: Sequence[tuple[str, Totals]]) -> Iterator[Line]:
    yield plain("".join(f"{heading:>{len(heading) + 3}}" for heading in HEADINGS) + f"   {title}", "bold")
    for name, totals in rows:
        counts = (totals.lines_saved, totals.groups, totals.cloned_methods, totals.methods)
        cells = [*(f"{count:,}" for count in counts), f"{totals.cloned_share:.1%}"]
        yield plain("".join(f"{c:>{len(h) + 3}}" for c, h in zip(cells, HEADINGS, strict=True)) + f"   {name}")
