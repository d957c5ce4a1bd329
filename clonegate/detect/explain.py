"""Why two methods match, and what differs, in words and as aligned lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from rapidfuzz.distance import LCSseq

from clonegate.detect.explaining.edits import code_edits, modifier_edits
from clonegate.detect.explaining.quoting import code, listed
from clonegate.detect.explaining.rows import rows_of
from clonegate.features.lexicon import Lexicon
from clonegate.features.profile import BAGS, profile_of
from clonegate.java.blocks import cut_block, own_span
from clonegate.java.comparing.comparison import compared
from clonegate.java.comparing.pairing import Pairing, paired_modifiers
from clonegate.java.comparing.sides import OWN_NAME, Side
from clonegate.records.clones import AlignedLine, Difference, Explanation
from clonegate.records.methods import LARGEST_ADVISED, Method, Span

if TYPE_CHECKING:
    from clonegate.project.project import Project

MOST_SHARED_NAMES = 4
MOST_CALLS = 5
MOST_TOLD = 3  # differences of one sort
_RENAMED = {
    (True, False): "the method's name",
    (False, True): "the names of locals",
    (True, True): "the names of the method and its locals",
}
_ACCESSORS = ("get", "is", "has", "to", "size", "length")


def explain(
    lexicon: Lexicon,
    first: Method,
    second: Method,
    spans: tuple[Span, Span] | None = None,
    project: "Project | None" = None,
) -> Explanation:
    """With `spans`, of those tokens only. With a `project`, a name that means something else on each side is told."""
    spans = spans or (own_span(first), own_span(second))
    one, other, statements, _ = compared(first, second, spans)
    modifiers = paired_modifiers(one, other)
    header, as_written = modifier_edits(modifiers, one, other), statements
    meanings: list[Difference] = []
    if project and max(first.token_count, second.token_count) <= LARGEST_ADVISED:
        from clonegate.detect.explaining.meanings import differing_classes, differing_meanings
        from clonegate.detect.explaining.qualifiers import without_packages

        meanings = differing_meanings(project, [*modifiers, *statements], one, other)
        header += differing_classes(project, one, other)
        statements = without_packages(project, statements, one, other)
    rows, edits = rows_of([*modifiers, *statements]), code_edits(statements, one, other)
    weighty = [each for each in meanings if each.kind != "own"]
    clauses = [*_edits_told(edits, rows, one, other), *_meanings_told(weighty), *told(header, len(header))]
    if not (edits or weighty):
        clauses = _only(statements, one, other, [*clauses, *told(meanings, MOST_TOLD)], statements != as_written)
    shared = _shared(lexicon, one, other, spans)
    return Explanation(shared, "; ".join(clauses), rows, (*edits, *meanings, *header))


def told(differences: Sequence[Difference], most: int, among_others: bool = False) -> list[str]:
    """Each once, with its first line. It says when it stops. `among_others`, it may also recur inside another."""
    counts = Counter(difference.text for difference in differences)
    lines = {difference.text: difference.line for difference in reversed(differences)}
    clauses = []
    for text, count in counts.items():
        where = [f"{'at least ' * among_others}{count} times"] if count > 1 else []
        where += [f"{'from ' * (count > 1)}line {lines[text]}"] if lines[text] else []
        clauses.append(f"{text} ({' '.join(where)})" if where else text)
    return [*clauses[:most], f"and {len(clauses) - most} more"] if len(clauses) > most + 1 else clauses


def _edits_told(edits: list[Difference], rows: Sequence[AlignedLine], one: Side, other: Side) -> list[str]:
    swaps = [edit for edit in edits if edit.kind == "swap"]
    is_mixed = len(swaps) < len(edits)
    if len({edit.text for edit in edits}) <= MOST_TOLD or len(swaps) == len(edits):
        clauses = told(edits, MOST_TOLD, is_mixed)
        return [*clauses, *_calls_of_one_side(one, other, unless_in=" ".join(clauses))]
    own, others = [row.first_marks for row in rows if row.first], [row.second_marks for row in rows if row.second]
    counts = [(sum(map(bool, marks)), len(marks), where) for marks, where in ((own, "here"), (others, "there"))]
    extent = " and ".join(f"{count} of {size} {where}" for count, size, where in counts if count)
    extent = re.sub("t?here", r"lines \g<0>", extent, count=1)
    if calls := list(_calls_of_one_side(one, other)):
        commonest = [text for text, count in Counter(swap.text for swap in swaps).most_common(1) if count > 1]
        return [extent, *told([swap for swap in swaps if swap.text in commonest], 1, is_mixed), *calls]
    return [extent, *told(edits, MOST_TOLD - 1, is_mixed)]


def _calls_of_one_side(one: Side, other: Side, unless_in: str = "") -> Iterator[str]:
    """Calls that act come before those that only read, so that a list which stops hides the least."""
    for side, rival in ((one, other), (other, one)):
        rival_calls = {
            *rival.calls(with_recursion=True),
            *(name for name, after in pairwise(rival.outside) if after == "("),
        }
        own = sorted((name for name in side.calls() if name not in rival_calls), key=lambda n: n.startswith(_ACCESSORS))
        if any(f"{name}(" not in unless_in and code(name) not in unless_in for name in own):
            yield f"only {side.title} calls {listed(list(map(code, own)), MOST_CALLS)}"


def _meanings_told(meanings: Sequence[Difference]) -> list[str]:
    """Values first: they alone can change a result while the code reads the same."""
    ranked = sorted(meanings, key=lambda each: ("value", "type", "helper").index(each.kind))
    clauses = [each.text for each in ranked[: MOST_TOLD - 1]]
    if rest := [code(each.name) for each in ranked[MOST_TOLD - 1 :]]:
        clauses.append(f"{listed(rest, MOST_CALLS)} also mean{'' if rest[1:] else 's'} something else there")
    return clauses


def _only(statements: Sequence[Pairing], one: Side, other: Side, clauses: list[str], qualified: bool) -> list[str]:
    """For two sides whose code does the same."""
    renamed = {one.keys[a] for each in statements for a, b in each.equal_words() if a.text != b.text}
    names = [_RENAMED[OWN_NAME in renamed, bool(renamed - {OWN_NAME})]] if renamed else []
    style = sorted({code(word) for word, _ in set(one.phrases.style) ^ set(other.phrases.style)})
    style += ["whether types are written with their packages"] * qualified
    trifles = listed([*names, *style], len(names) + len(style)) or "layout and comments"
    return [*clauses, f"otherwise nothing but {trifles}"] if clauses else [f"nothing but {trifles}"]


def _shared(lexicon: Lexicon, one: Side, other: Side, spans: tuple[Span, Span]) -> str:
    profile, other_profile = (
        profile_of(side.method if span == own_span(side.method) else cut_block(side.method, span))
        for side, span in zip((one, other), spans, strict=True)
    )
    steps, other_steps = profile.sequence("steps"), other_profile.sequence("steps")
    order = (
        f"{LCSseq.similarity(steps, other_steps)} of {min(len(steps), len(other_steps))} steps run in the same order"
    )
    weights = lexicon.weigh([profile]).weights[BAGS.index("calls")]
    calls = sorted(set(one.calls()) & set(other.calls()), key=lambda name: (-weights.get(name, 0), name))
    return f"{order}; both call {listed(calls, MOST_SHARED_NAMES)}" if calls else order
