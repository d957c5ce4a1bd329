"""Tables of precision and recall."""

from collections.abc import Sequence
from typing import Any

from clonegate.records.figures import Figures
from clonegate.report.wording import printable

RATIOS = ("precision", "recall", "f1", "false_alarms")


def figures_json(figures: Figures) -> dict[str, Any]:
    counts = {"pairs": figures.pairs, "clones": figures.clones, "reported": figures.reported}
    return counts | {ratio: getattr(figures, ratio) for ratio in RATIOS}


def figures_table(rows: Sequence[Figures]) -> str:
    table = [["", "pairs", "clones", "reported", "precision", "recall", "F1", "false alarms"]]
    for figures in rows:
        ratios = (ratio_text(getattr(figures, ratio)) for ratio in RATIOS)
        table.append(
            [printable(figures.name), *(f"{n:,}" for n in (figures.pairs, figures.clones, figures.reported)), *ratios]
        )
    return aligned(table)


def ratio_text(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.3f}"


def aligned(table: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    return "".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) + "\n" for name, *cells in table)
