"""The gate: from a change to a verdict."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from clonegate.detect.evidence import Evidence
from clonegate.detect.judge import Judge
from clonegate.detect.pipeline import Detector
from clonegate.errors import ClonegateError
from clonegate.gate.adviser import Adviser
from clonegate.gate.change import Change
from clonegate.gate.findings import Gathering
from clonegate.gate.history import History
from clonegate.gate.loosening import added_markers
from clonegate.gate.novelty import also_new_in, new_clones
from clonegate.gate.twins import missed_twins
from clonegate.git import Repository
from clonegate.index.indexer import Indexer
from clonegate.index.tree import Index
from clonegate.java.source import FileState
from clonegate.model.bundle import Model
from clonegate.policy.decision_files import decision_path
from clonegate.policy.decisions import Decisions
from clonegate.policy.markers import is_silenced, unheeded
from clonegate.records.methods import Method, Skipped
from clonegate.records.parts import Part
from clonegate.records.policy import Decision
from clonegate.records.verdict import CopiedClass, Finding, Verdict
from clonegate.scope import is_left_out
from clonegate.snapshot.stored import Stored

UNSEEN_STATES = (FileState.UNREADABLE, FileState.ABSENT)


def verdict_of(
    change: Change, indexer: Indexer, model: Model, stored: Sequence[Decision], advises_notes: bool
) -> Verdict:
    settings = indexer.settings
    index = indexer.index_after(change.parent, change.head, change.files)
    paths = [file.path for file in change.written_java_files if not is_left_out(file.path, settings)]
    skipped = _skipped(index, paths, settings.encoding)
    history = History.of(change, indexer)
    detector = Detector(index, Judge(Evidence(model), settings, index.counts))
    checked = {*paths, *(method.path for method in history.doubled)}
    files = [file for file in map(index.listing.find, checked) if file is not None]
    methods = _numbered((method for method in history.after if method.path in checked), index)
    changed = {number: method for number, method in methods.items() if not history.heritage(method).is_unchanged}
    decisions = Decisions(stored, index, partial(_is_younger, indexer.repository, change, history))
    adviser = Adviser(change.head, settings.encoding, model.lexicon)
    gathering = Gathering(detector, history, decisions, adviser, advises_notes)
    clones = new_clones(detector, history, changed, gathering.head_start)
    if clones and (amended := change.as_amendment(indexer.repository)):
        clones = also_new_in(History.of(amended, indexer), clones, detector)
    silenced = {c for c in clones if is_silenced(Part(c.method, c.block and c.block.lines), settings)}
    unmarked = gathering.findings(clone for clone in clones if clone not in silenced)
    shown = tuple(finding for finding in unmarked if not finding.decision)
    marked = {method: history.heritage(method).predecessors for method in methods.values() if method.markers}
    notices = [
        *unheeded((finding.method for finding in shown), settings),
        *indexer.idle_patterns(change.parent, change.files),
    ]
    return Verdict(
        findings=shown,
        copied_classes=_copied_classes(shown, detector, adviser),
        accepted=tuple(finding for finding in unmarked if finding.decision),
        missed_twins=tuple(missed_twins(detector, history, changed.values(), decisions)),
        loosened=tuple(added_markers(change, marked, history.before)),
        ignored=tuple(gathering.findings(clone for clone in clones if clone in silenced)),
        left_out=tuple(index.left_out(files)),
        skipped=tuple(skipped),
        notices=(*notices, *_unseen(index), *indexer.store.notices()),
        markers=settings.markers,
        max_new=settings.max_new,
        enforced=settings.mode == "fail",
        nothing_checked=None if changed else f"no method{' that could be read' if skipped else ''} was added or edited",
        changed_methods=len(changed),
        indexed_methods=len(index),
        model=model.id,
        threshold=detector.judge.threshold,
    )


def _numbered(methods: Iterable[Method], index: Index) -> dict[int, Method]:
    """`methods` are all those of some files, in order. A file that the index leaves out has no numbers."""
    by_file = groupby(methods, lambda method: method.path)
    return dict(pair for path, own in by_file for pair in zip(index.numbers_in(path), own, strict=False))


def _copied_classes(findings: Sequence[Finding], detector: Detector, adviser: Adviser) -> tuple[CopiedClass, ...]:
    if sum(not finding.is_note for finding in findings) < 2:
        return ()
    from clonegate.gate.copied_classes import copied_classes

    return tuple(copied_classes(findings, detector, adviser.project))


def _is_younger(repository: Repository, change: Change, history: History, method: Method, decision: Decision) -> bool:
    """The change wrote the method and found the decision there."""
    is_written = history.heritage(method).is_new
    return is_written and bool(Stored(repository, change.parent).blobs_at([decision_path(decision.id)]))


def _skipped(index: Index, paths: list[str], encoding: str) -> list[Skipped]:
    skipped = []
    for path in paths:
        file = index.listing.find(path)
        state = FileState.GENERATED if file is None else FileState(index.states[file])  # unlisted: by .gitattributes
        if state == FileState.UNREADABLE:
            raise ClonegateError(
                f"{path} is not {encoding} text (it may be UTF-16, or binary)",
                "Save it in that encoding, or set `encoding` or `exclude` in .clonegate.toml",
            )
        if state != FileState.PARSED:
            skipped.append(Skipped(path, state.reason))
    return skipped


def _unseen(index: Index) -> list[str]:
    """Files whose methods a copy could not have been matched with."""
    notices = []
    for state in UNSEEN_STATES:
        if len(files := np.flatnonzero(index.states == state)):
            others = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
            notices.append(f"not compared with {index.listing.path(files[0])}{others}: {state.reason}")
    return notices
