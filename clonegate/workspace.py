"""One repository's gate, for one check or for many. A change with no code waits for neither numpy nor the parser."""

from collections.abc import Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from clonegate.config import SETTINGS_FILE, Settings
from clonegate.gate.change import Change
from clonegate.gate.loosening import loosened_rules
from clonegate.gate.shortcut import reason_to_check_nothing
from clonegate.git import Repository
from clonegate.parallel import meanwhile
from clonegate.policy.decision_files import decision_path
from clonegate.policy.rules import decisions_elsewhere, read_decisions, read_settings, staging_command
from clonegate.records.verdict import Verdict
from clonegate.scope import idle_patterns, left_out_of, match_counts, patterns_of
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.disk import WorkingTree

if TYPE_CHECKING:
    from clonegate.index.indexer import Indexer
    from clonegate.model.bundle import Model


class Workspace:
    """It opens the index and the model when they are first needed, and keeps them for as long as they hold."""

    def __init__(
        self, repository: Repository, flags: Mapping[str, Any] | None = None, model: "Model | None" = None
    ) -> None:
        """`flags` and `model` override the settings."""
        self.repository, self.flags, self._given_model = repository, flags or {}, model
        self._indexer: Indexer | None = None
        self._chosen_model: tuple[Model, list[str]] | None = None
        self._read(WorkingTree(repository))

    def follow(self, rules: Snapshot) -> None:
        """From now on, the settings and decisions of this snapshot apply."""
        before = self.settings
        self._read(rules)
        if self.settings != before:
            self._indexer = None
        if before.model or self.settings.model:  # a named model may have been trained again
            self._chosen_model = None

    def _read(self, rules: Snapshot) -> None:
        self.settings, self.decisions, self.rules = read_settings(rules, self.flags), read_decisions(rules), rules

    @property
    def indexer(self) -> "Indexer":
        from clonegate.index.indexer import Indexer

        self._indexer = self._indexer or Indexer(self.repository, self.settings)
        return self._indexer

    @property
    def model_and_notices(self) -> "tuple[Model, list[str]]":
        from clonegate.publishing.choice import choose_model

        if self._given_model:
            return self._given_model, []
        self._chosen_model = self._chosen_model or choose_model(self.rules, self.settings.model)
        return self._chosen_model

    def check_disk(self, files: Snapshot | None = None, focus: frozenset[str] | None = None) -> Verdict:
        """What the files on disk, or these in their place, add to HEAD, under the rules as they stand now.

        With a `focus`, only those files are checked. Of two new copies, the one that answers may still stand elsewhere.
        """
        self.follow(WorkingTree(self.repository))
        return self.check(Change.uncommitted(self.repository, files or self.rules)._replace(focus=focus))

    def check(self, change: Change, *, advises_notes: bool = False) -> Verdict:
        """A note's advice is there whenever it is asked for. It comes sooner if the caller says that it will ask."""
        verdict = _with_what_is_left_out(self._verdict_on_code(change, advises_notes), change, self.settings)
        loosened = (*loosened_rules(change, self.settings), *verdict.loosened)
        notices = (*verdict.notices, *_unstaged_decisions(self.repository, verdict, change))
        return verdict._replace(loosened=loosened, notices=notices, base=change.base)

    def _verdict_on_code(self, change: Change, advises_notes: bool) -> Verdict:
        if reason := reason_to_check_nothing(self.repository, change, self.settings):
            return Verdict(max_new=self.settings.max_new, nothing_checked=reason)
        elsewhere = cache(partial(decisions_elsewhere, self.repository, self.rules, change.commit))
        # Imports are most of a small check, and git and the parser can work while they run.
        head_start = () if self._indexer else (partial(_prepare_trees, change, self.settings.encoding),)
        with meanwhile(change.read_ahead, *head_start, elsewhere):
            indexer = self.indexer
        with meanwhile(partial(indexer.drift_to, change.parent)):
            from clonegate.gate.verdict import verdict_of

            model, notices = self.model_and_notices
        verdict = verdict_of(change, indexer, model, [*self.decisions, *elsewhere()], advises_notes)
        return verdict._replace(notices=(*notices, *verdict.notices))


def _prepare_trees(change: Change, encoding: str) -> None:
    from clonegate.java.head_start import prepare_trees

    held = change.head.blobs.held
    prepare_trees((held[file.new] for file in change.written_java_files if file.new and file.new in held), encoding)


def _with_what_is_left_out(verdict: Verdict, change: Change, settings: Settings) -> Verdict:
    """Adds the source files that were never opened and, where the change edits the settings, their idle patterns."""
    written = [file.path for file in change.own_files if file.new]
    notices = list(verdict.notices)
    if SETTINGS_FILE in written and patterns_of(settings):
        notices += idle_patterns(match_counts(change.head.files(), settings), settings)
    left_out = left_out_of((path for path in written if change.focus is None or path in change.focus), settings)
    return verdict._replace(left_out=(*left_out, *verdict.left_out), notices=tuple(dict.fromkeys(notices)))


def _unstaged_decisions(repository: Repository, verdict: Verdict, change: Change) -> list[str]:
    """Decisions are read from the working tree, so one could pass the hook and be missing in CI."""
    used = sorted({decision_path(f.decision.id) for f in verdict.accepted if f.decision and change.is_staged})
    staged = change.head.read_all(used)
    missing = {path: staging_command(repository, [path]) for path in used if path not in staged}
    return [f"{path} is not staged; run `{add}`, or the finding returns in CI" for path, add in missing.items()]
