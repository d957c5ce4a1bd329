"""Commits that touch very many methods at once."""

from samples import WRAP, renamed
from workspace import java_class

from clonegate.gate.lineage import follow
from clonegate.java.methods import parse_text


def methods(count, member):
    return parse_text("All.java", "".join(java_class(f"Class{number}", member) for number in range(count))).methods


def test_many_old_clones_are_followed_through_a_rename_that_also_shifts_them():
    before = methods(80, WRAP)
    accessors = parse_text("Added.java", java_class("Added", *(f"int get{n}() {{ return {n}; }}" for n in range(60))))
    after = methods(81, renamed(WRAP, wrap="fold"))
    heritages = follow(before, [*accessors.methods, *after])
    assert sum(heritages[method].is_new for method in after) == 1
