"""A candidate model for one repository, and whether it may replace the current one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from zipfile import BadZipFile

import numpy as np

from clonegate.detect.evidence import Pairs
from clonegate.detect.judge import threshold_of
from clonegate.detect.surroundings import disputable
from clonegate.errors import ClonegateError
from clonegate.features.rows import FEATURE_NAMES
from clonegate.model.bundle import DEFAULT_MODEL, Model, default_model
from clonegate.model.forest import Forest
from clonegate.model.metrics import figures_of
from clonegate.policy.decisions import Decisions
from clonegate.records.figures import Figures
from clonegate.records.methods import Method
from clonegate.records.retraining import ChangedFinding, Retraining, Trial
from clonegate.records.verdict import Finding, Verdict
from clonegate.replay import replay
from clonegate.snapshot.stored import Stored
from clonegate.training.added_trees import added_trees, extended
from clonegate.training.added_words import with_words_of
from clonegate.training.default_model import examples_path
from clonegate.training.examples import Example, Table
from clonegate.training.fit_model import REFERENCE
from clonegate.training.local_examples import FITTED, HELD_BACK, MOST_DECISIONS, gather, ordinary_changes
from clonegate.training.sampling import main_methods
from clonegate.workspace import Workspace

NAME = "team"
LEAST_METHODS, LEAST_HELD_BACK_CLONES = 100, 5
MOST_METHODS = 20_000  # a sample of them bounds time and memory
STRENGTHS = (1.0, 0.5, 0.25, 0.125)  # of what the repository taught, tried in turn until the candidate is no worse


def retrain(workspace: Workspace, commits: int, seed: int) -> tuple[Model | None, Retraining]:
    """The model to promote, if any. It starts from the default, so errors never pile up from day to day."""
    current, default = workspace.model_and_notices[0], default_model()
    index = workspace.indexer.index(Stored(workspace.repository))
    numbers = main_methods(index).tolist()
    if len(numbers) < LEAST_METHODS:
        return None, _too_small(current, f"{len(numbers)} methods to compare, of the {LEAST_METHODS} needed")
    methods = [index.method(n) for n in sorted(Random(seed).sample(numbers, min(len(numbers), MOST_METHODS)))]
    not_clones = Decisions(workspace.decisions, index).not_clones()
    examples = gather(workspace.indexer, index, methods, not_clones, default, seed)
    held_back = [example for example in examples if example.group == HELD_BACK]
    if sum(example.label == "clone" for example in held_back) < LEAST_HELD_BACK_CLONES:
        return None, _too_small(current, "too few classes with logic in them to check a candidate on")
    adapted = default._replace(lexicon=with_words_of(methods, default.lexicon, seed))
    if not_clones:
        adapted = adapted._replace(disputes=disputable(Pairs.of(not_clones[:MOST_DECISIONS]).shared_terms()))
    candidate, strength, trials = _fit_and_try(workspace, adapted, examples, seed)
    objection = _objection(current, candidate, trials)
    replayed, changes = _changed_findings(workspace, candidate, commits)
    return None if objection else candidate, Retraining(
        current.id,
        objection or f"it is no worse than {current.id} on either set of pairs",
        promoted=not objection,
        candidate=candidate.id,
        added_words=len(candidate.lexicon.words) - len(default.lexicon.words),
        examples=dict(Counter(example.source for example in examples)),
        strength=strength,
        trials=trials,
        replayed=replayed,
        changes=changes,
    )


def shipped_examples() -> Table:
    path = examples_path(DEFAULT_MODEL)
    try:
        table = Table.load(path)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ClonegateError(f"cannot read the shipped examples {path} ({error})", "Reinstall clonegate") from None
    if table.rows.shape[1] != len(FEATURE_NAMES) or REFERENCE not in table.sources:
        raise ClonegateError(f"the shipped examples {path} belong to another version", "Reinstall clonegate")
    return table


def _too_small(current: Model, detail: str) -> Retraining:
    return Retraining(current.id, f"this repository is too small to learn from ({detail})")


def _fit_and_try(
    workspace: Workspace, start: Model, examples: Sequence[Example], seed: int
) -> tuple[Model, float, tuple[Trial, ...]]:
    current, shipped = workspace.model_and_notices[0], shipped_examples()
    own = Table.of(examples, start.lexicon)
    reference = shipped.where(shipped.sources == REFERENCE)
    held_back = Table.of([example for example in examples if example.group == HELD_BACK], current.lexicon)

    def figures(model: Model, local: Table) -> Iterator[Figures]:
        for name, table in ((REFERENCE, reference), (HELD_BACK, local)):
            reported = model.scores(table.rows) >= threshold_of(model, workspace.settings)
            yield figures_of(name, table.is_clone, np.asarray(reported))

    assert isinstance(start.forest, Forest) and start.forest.boosted[0]
    added = added_trees(
        start.forest, shipped.where(shipped.sources != REFERENCE), own.where(own.groups == FITTED), seed
    )
    for strength in STRENGTHS:
        forest = extended(start.forest, added, strength)
        candidate = start._replace(forest=forest).named(NAME)
        trials = tuple(map(Trial, figures(current, held_back), figures(candidate, own.where(own.groups == HELD_BACK))))
        if not any(map(_is_worse, trials)):
            return candidate, strength, trials
    if np.array_equal(start.disputes.values, current.disputes.values):
        return candidate, strength, trials
    # The check weighs trees and words alone, and their failure must not keep a team's decisions out.
    unchanged = tuple(Trial(trial.current, trial.current) for trial in trials)
    return current._replace(disputes=start.disputes).named(NAME), 0.0, unchanged


def _is_worse(trial: Trial) -> bool:
    return (trial.candidate.f1 or 0) < (trial.current.f1 or 0)


def _objection(current: Model, candidate: Model, trials: Sequence[Trial]) -> str | None:
    if candidate.id == current.id:
        return "training gave the same model again"
    worse = " and the ".join(trial.current.name for trial in trials if _is_worse(trial))
    return f"the candidate's F1 is lower on the {worse} pairs" if worse else None


def _changed_findings(workspace: Workspace, candidate: Model, count: int) -> tuple[int, tuple[ChangedFinding, ...]]:
    """How many commits both models could check, and the findings that only one of them makes, or is sure of."""
    commits = [commit for commit, _ in ordinary_changes(workspace.repository, count)][::-1]
    runs = replay(workspace, commits), replay(Workspace(workspace.repository, workspace.flags, candidate), commits)
    replayed, changes = 0, []
    for before, after in zip(*runs, strict=True):
        if before.verdict and after.verdict:
            replayed += 1
            old, new = _strongest(before.verdict), _strongest(after.verdict)
            for method in old | new:
                was, becomes = (_level(findings.get(method)) for findings in (old, new))
                if was != becomes:
                    surer = new if becomes > was else old
                    changes.append(ChangedFinding(before.commit, surer[method], surer is new))
    return replayed, tuple(changes)


def _strongest(verdict: Verdict) -> dict[Method, Finding]:
    return {finding.method: finding for finding in sorted(verdict.findings, key=_level)}


def _level(finding: Finding | None) -> int:
    return 0 if finding is None else 1 if finding.is_note else 2
