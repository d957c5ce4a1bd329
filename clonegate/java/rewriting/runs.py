"""Finds the runs of statements that several methods share, by their shape alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from clonegate.java.rewriting.code import Code, Statement
from clonegate.java.rewriting.stretches import Stretch, value_start
from clonegate.records.methods import Lines


class _Shape(NamedTuple):
    whole: int
    value: int  # the same for `return value;` and `T x = value;`, either of which may end a run


def shared_runs(codes: Sequence[Code], lines: Sequence[Lines | None], least: int) -> Iterator[list[Stretch]]:
    """Those of `least` atoms or more, at the given lines where there is a choice. Longest first."""
    shapes = list(map(_shapes, codes))
    runs = []
    for statements, listed_shapes in zip(codes[0].statement_lists, shapes[0], strict=True):
        for first in range(len(statements)):
            if statements[-1].stop - statements[first].first < least:
                break
            for stop in range(first + 1, len(statements) + 1):
                wanted = listed_shapes[first:stop]
                found = [_find(wanted, *each) for each in zip(codes[1:], shapes[1:], lines[1:], strict=True)]
                if not all(found):
                    break
                size = statements[stop - 1].stop - statements[first].first
                if size >= least and _touches(statements[first:stop], lines[0]):
                    runs.append((size, [statements[first:stop], *found]))
    for _, found in sorted(runs, key=lambda run: -run[0]):
        yield [Stretch(code, statements) for code, statements in zip(codes, found, strict=True)]


@lru_cache(maxsize=128)
def _shapes(code: Code) -> list[list[_Shape]]:
    atoms = [atom.shape for atom in code.atoms]
    return [[_shape(code, atoms, one) for one in listed] for listed in code.statement_lists]


def _shape(code: Code, atoms: list[str], statement: Statement) -> _Shape:
    shapes = tuple(atoms[statement.first : statement.stop])
    value = max(value_start(code, statement) - statement.first, 0)
    return _Shape(hash(shapes), hash((bool(value), shapes[value:])))


def _find(wanted: list[_Shape], code: Code, shapes: list[list[_Shape]], lines: Lines | None) -> list[Statement]:
    places = [
        statements[last + 1 - len(wanted) : last + 1]
        for statements, listed in zip(code.statement_lists, shapes, strict=True)
        for last in range(len(wanted) - 1, len(listed))
        if listed[last].value == wanted[-1].value and listed[last + 1 - len(wanted) : last] == wanted[:-1]
    ]
    return next((run for run in places if _touches(run, lines)), places[0] if places else [])


def _touches(run: Sequence[Statement], lines: Lines | None) -> bool:
    return lines is None or (run[0].node.start_point[0] < lines.end and lines.start <= run[-1].node.end_point[0] + 1)


def run_within(code: Code, lines: Lines) -> Stretch | None:
    """The longest that lies on these lines."""
    runs = (
        [one for one in listed if lines.start <= one.node.start_point[0] + 1 and one.node.end_point[0] < lines.end]
        for listed in code.statement_lists
    )
    longest = max(filter(None, runs), key=lambda run: run[-1].stop - run[0].first, default=None)
    return Stretch(code, longest) if longest else None
