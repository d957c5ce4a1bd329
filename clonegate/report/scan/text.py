"""The text report of `scan`."""

from collections.abc import Iterator, Sequence

from clonegate.records.parts import Part
from clonegate.records.scan import Group, Scan, Totals
from clonegate.report.check.text import skipped_lines
from clonegate.report.scan.wording import budget_state, group_facts, group_headline, part_location, scan_summary
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import counted

MOST_COPIES = 7
HEADINGS = ("lines saved", "groups", "cloned", "methods", "share")


def render_scan(scan: Scan, colour: bool, top: int | None) -> str:
    """`top` limits the groups and the modules; None shows everything."""
    return as_text(_lines(scan, top), colour)


def _lines(scan: Scan, top: int | None) -> Iterator[Line]:
    groups = sorted(scan.groups, key=lambda group: not group.counted)  # or tests would fill the screen
    for rank, group in enumerate(groups[:top], 1):
        yield from _group(rank, group, MOST_COPIES if top else None)
    if hidden := len(scan.groups) - len(scan.groups[:top]):
        yield plain(f"... and {counted(hidden, 'more group')}; see `--top all` or `--format html --output FILE`")
        yield []
    modules = [module for module in scan.modules if module.cloned_methods]
    if len(scan.modules) > 1 and modules:
        yield from _table("module", [(module.name, module) for module in modules[:top]])
        if hidden := len(modules) - len(modules[:top]):
            yield plain(f"... and {counted(hidden, 'more module')}")
        yield []
    if scan.history:
        yield from _table("commit", [(f"{point.date} {point.commit[:10]}", point.totals) for point in scan.history])
        yield []
    yield from skipped_lines(scan.skipped)
    for notice in scan.notices:
        yield plain(f"notice: {notice}")
    for budget in scan.budgets:
        level = ("warning", "bold yellow") if scan.passed else ("error", "bold red")
        label = (f"{level[0]}[max-total]", level[1]) if budget.excess else ("note", "bold")
        yield [label, (f": {budget_state(budget)}", "")]
    if scan.groups:
        yield [("help", "bold"), (": to keep a pair or a whole group, run `clonegate accept ID --reason TEXT`", "")]
    yield plain(scan_summary(scan), "bold")


def _group(rank: int, group: Group, most: int | None) -> Iterator[Line]:
    yield [(f"{rank}. {group_headline(group)}", "bold"), (f"; {group_facts(group)}", "")]
    whole = group.id if len(group.copies) > 1 else ""
    yield [(f"   {whole:8}", "yellow"), (f" {'group' if whole else '':9}", ""), *_member(group.original)]
    for copy in group.copies[:most]:
        link = copy.link
        via = "" if link.match == group.original else f", like {link.match.method.qualified_name}"
        yield [(f"   {link.id}", "yellow"), (f" {link.type} {link.score:.2f}  ", ""), *_member(link.part), (via, "dim")]
    if hidden := len(group.copies) - len(group.copies[:most]):
        yield plain(f"   ... and {hidden:,} more")
    yield []


def _member(part: Part) -> Line:
    block = f" (lines {part.block.start}-{part.block.end})" if part.block else ""
    return [(part_location(part), "blue"), (f"  {part.method.qualified_name}{block}", "")]


def _table(title: str, rows: Sequence[tuple[str, Totals]]) -> Iterator[Line]:
    yield plain("".join(f"{heading:>{len(heading) + 3}}" for heading in HEADINGS) + f"   {title}", "bold")
    for name, totals in rows:
        counts = (totals.lines_saved, totals.groups, totals.cloned_methods, totals.methods)
        cells = [*(f"{count:,}" for count in counts), f"{totals.cloned_share:.1%}"]
        yield plain("".join(f"{c:>{len(h) + 3}}" for c, h in zip(cells, HEADINGS, strict=True)) + f"   {name}")
