"""The missed twin: an edit made in one method of a clone group and not in the others.

Every ordinary edit pays for this, so the steps run from cheapest to dearest and the model is asked last.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from clonegate.detect.classify import classify
from clonegate.detect.pipeline import Detector, threshold_of
from clonegate.detect.screen import MOST_MATCHES
from clonegate.gate.history import History
from clonegate.gate.lineage import header_and_body
from clonegate.index.terms import is_fingerprint, terms_of
from clonegate.index.tree import Index
from clonegate.java.tokens import Role, lex, role_of, token_offsets
from clonegate.policy.budgets import are_apart, is_counted
from clonegate.policy.decisions import Decisions
from clonegate.ragged import numbered
from clonegate.records.methods import Method
from clonegate.records.verdict import MissedTwins
from clonegate.scope import is_test

LEAST_KEPT = 0.7  # of its size: a method that shrinks or grows more was restructured, not corrected
LEAST_SHARED_FINGERPRINTS = 0.5
_STYLE = frozenset(("final", "{", "}", ";", "else", "this", ".", "(", ")"))  # what tidying adds and removes

Words = tuple[str, ...]


class _Statement(NamedTuple):
    words: Words
    token: int  # where it starts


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
            if not twin.overlaps(method) and not are_apart(method.path, twin.path, settings)
        ]
        is_told = any(map(method.overlaps, reported))  # as part of the method around it
        if others and not is_told and (missed := _missed(old, method, others, detector, decisions)):
            reported.append(method)
            yield missed


def _close_to(methods: list[Method], index: Index) -> Iterator[list[int]]:
    if not methods:
        return
    terms = terms_of([lex(method.code) for method in methods], [method.parameters for method in methods])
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
        statements = _statements(twin)
        held = [(hunk, token) for hunk in hunks if (token := _find(hunk, statements)) is not None]
        if 2 * len(held) > len(hunks):
            holding[twin] = held[0]
    if not holding:
        return None
    threshold = threshold_of(detector.model, detector.settings)
    twins = [
        twin
        for twin, judgement in zip(holding, classify(detector.model, [(old, twin) for twin in holding]), strict=True)
        if judgement.score >= threshold and not ((ruling := decisions.covering(method, twin)) and ruling.not_a_clone)
    ]
    if not twins:
        return None
    edited_line = _line(method, holding[twins[0]][0].token)
    return MissedTwins(method, edited_line, tuple((twin, _line(twin, holding[twin][1])) for twin in twins))


def _hunks(old: Method, new: Method) -> list[_Hunk]:
    """The edits of the body, leaving out renames and style."""
    before, after = _statements(old), _statements(new)
    if not (before and after):
        return []
    old_names, new_names = set(lex(old.code)), set(lex(new.code))
    renamed = {name for name in old_names ^ new_names if role_of(name) == Role.VARIABLE}

    def compared(statements: list[_Statement]) -> list[Words]:
        return [tuple("v" if word in renamed else word for word in statement.words) for statement in statements]

    hunks = []
    for step in Levenshtein.opcodes(compared(before), compared(after)):
        if step.tag != "equal":
            margin = step.tag == "insert"
            start = max(step.src_start - margin, 0)
            span = [_masked(statement.words) for statement in before[start : step.src_end + margin]]
            focus = min(step.src_start - start, len(span) - 1)
            hunks.append(_Hunk(span, focus, after[min(step.dest_start, len(after) - 1)].token))
    return hunks


def _statements(method: Method) -> list[_Statement]:
    """Of the body, cut at every semicolon and brace. A call keeps its opening bracket, to tell it from a variable."""
    header, tokens = header_and_body(method)
    statements, start = [], 0
    for at in range(len(tokens)):
        if tokens[at] in ("{", "}", ";"):
            followed = zip(tokens[start:at], tokens[start + 1 : at + 1], strict=True)
            words = tuple(word + "(" * (after == "(") for word, after in followed if word not in _STYLE)
            if words:
                statements.append(_Statement(words, len(header) + start))
            start = at + 1
    return statements


def _masked(words: Words) -> Words:
    return tuple(
        "v" if word[-1] != "(" and role_of(word) in (Role.VARIABLE, Role.PRIMITIVE) else word for word in words
    )


def _find(hunk: _Hunk, statements: list[_Statement]) -> int | None:
    """The token at which the twin still has the hunk's old code."""
    masked = [_masked(statement.words) for statement in statements]
    starts = (at for at in range(len(masked)) if masked[at : at + len(hunk.old)] == hunk.old)
    return next((statements[at + hunk.focus].token for at in starts), None)


def _line(method: Method, token: int) -> int:
    return method.code_line + method.code.count("\n", 0, token_offsets(method.code)[token])
