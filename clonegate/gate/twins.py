"""The missed twin: an edit made in one method of a clone group and not in the others.

Every ordinary edit pays for this, so the steps run from cheapest to dearest and the model is asked last.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from clonegate.detect.classify import classify
from clonegate.detect.pipeline import Detector
from clonegate.detect.screen import MOST_MATCHES
from clonegate.gate.history import History
from clonegate.index.terms import is_fingerprint, terms_of
from clonegate.index.tree import Index
from clonegate.java.analysis import analysed
from clonegate.java.roles import Role
from clonegate.java.statements import Clause
from clonegate.policy.budgets import are_apart, is_counted, is_migration
from clonegate.policy.decisions import Decisions
from clonegate.ragged import numbered
from clonegate.records.methods import Method
from clonegate.records.verdict import MissedTwins
from clonegate.scope import is_test

LEAST_KEPT = 0.7  # of its size: a method that shrinks or grows more was restructured, not corrected
LEAST_SHARED_FINGERPRINTS = 0.5

Words = tuple[str, ...]


class _Hunk(NamedTuple):
    old: list[Words]  # masked: the statements that were replaced, or the two between which others were put
    focus: int  # which of them to point at
    token: int  # where the edit is in the new version


def missed_twins(
    detector: Detector, history: History, changed: Iterable[Method], decisions: Decisions
) -> Iterator[MissedTwins]:
    settings = detector.settings
    edits = [
        (earlier[0], method)
        for method in changed
        if (earlier := history.heritage(method).predecessors)
        and earlier[0].token_count >= settings.min_tokens
        and LEAST_KEPT <= method.token_count / earlier[0].token_count <= 1 / LEAST_KEPT**2
        and (earlier[0].name == method.name or earlier[0].path == method.path)
        and is_counted(method.path, settings)
    ]
    reported: list[Method] = []
    for (old, method), numbers in zip(edits, _close_to([old for old, _ in edits], detector.index), strict=True):
        others = [
            twin
            for twin in map(detector.method, numbers)
            if not twin.overlaps(method)
            and not are_apart(method.path, twin.path, settings)
            and not is_migration(twin, detector.index)
        ]
        is_told = any(map(method.overlaps, reported))  # as part of the method around it
        if others and not is_told and (missed := _missed(old, method, others, detector, decisions)):
            reported.append(method)
            yield missed


def _close_to(methods: list[Method], index: Index) -> Iterator[list[int]]:
    if not methods:
        return
    terms = terms_of(methods)
    fingerprints = terms.keep(is_fingerprint(terms.values))
    vocabulary, positions = numbered(fingerprints.values)
    postings = index.postings(vocabulary)
    for at, method in enumerate(methods):
        own = positions[fingerprints.offsets[at] : fingerprints.offsets[at + 1]]
        holders, places = numbered(postings.take(own).values)
        shares = np.bincount(places) / np.maximum(index.column("fingerprint_counts", holders), len(own))
        close = (shares >= LEAST_SHARED_FINGERPRINTS) & (index.in_tests(holders) == is_test(method.path))
        best = np.argsort(-shares[close], kind="stable")[:MOST_MATCHES]
        yield sorted(holders[close][best].tolist())


def _missed(
    old: Method, method: Method, others: list[Method], detector: Detector, decisions: Decisions
) -> MissedTwins | None:
    hunks = _hunks(old, method)
    holding = {}
    for twin in others if hunks else ():
        held = [(hunk, token) for hunk in hunks if (token := _find(hunk, analysed(twin).clauses)) is not None]
        if 2 * len(held) > len(hunks):
            holding[twin] = held[0]
    if not holding:
        return None
    twins = [
        twin
        for twin, rating in zip(holding, classify(detector.model, [(old, twin) for twin in holding]), strict=True)
        if rating.score >= detector.judge.sure_threshold
        and not ((ruling := decisions.covering(method, twin)) and ruling.not_a_clone)
    ]
    if not twins:
        return None
    edited_line = _line(method, holding[twins[0]][0].token)
    return MissedTwins(method, edited_line, tuple((twin, _line(twin, holding[twin][1])) for twin in twins))


def _hunks(old: Method, new: Method) -> list[_Hunk]:
    """The edits of the body, leaving out renames and style."""
    before, after = analysed(old).clauses, analysed(new).clauses
    if not (before and after):
        return []
    changed_names = _variables(old) ^ _variables(new)

    def compared(clauses: list[Clause]) -> list[Words]:
        return [
            tuple("v" if role is Role.VARIABLE and word in changed_names else word for word, role in clause.words)
            for clause in clauses
        ]

    hunks = []
    for step in Levenshtein.opcodes(compared(before), compared(after)):
        if step.tag != "equal":
            margin = step.tag == "insert"
            start = max(step.src_start - margin, 0)
            span = list(map(_masked, before[start : step.src_end + margin]))
            focus = min(step.src_start - start, len(span) - 1)
            hunks.append(_Hunk(span, focus, after[min(step.dest_start, len(after) - 1)].token))
    return hunks


def _variables(method: Method) -> set[str]:
    analysis = analysed(method)
    return {token for token, role in zip(analysis.tokens, analysis.roles, strict=True) if role is Role.VARIABLE}


def _masked(clause: Clause) -> Words:
    return tuple("v" if role in (Role.VARIABLE, Role.PRIMITIVE) else word for word, role in clause.words)


def _find(hunk: _Hunk, clauses: list[Clause]) -> int | None:
    """The token at which the twin still has the hunk's old code."""
    masked = list(map(_masked, clauses))
    starts = (at for at in range(len(masked)) if masked[at : at + len(hunk.old)] == hunk.old)
    return next((clauses[at + hunk.focus].token for at in starts), None)


def _line(method: Method, token: int) -> int:
    return method.code_line + analysed(method).lines[token]
