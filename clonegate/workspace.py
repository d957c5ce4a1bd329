"""The whole gate behind one call. A change with no code to check waits for neither numpy nor the parser."""

from functools import cached_property
from typing import TYPE_CHECKING

from clonegate.config import Settings
from clonegate.gate.change import Change
from clonegate.gate.loosening import loosened_rules
from clonegate.gate.shortcut import reason_to_check_nothing
from clonegate.git import STAGED, Repository
from clonegate.policy.decision_files import decision_path, read_decisions
from clonegate.records.verdict import Verdict

if TYPE_CHECKING:
    from clonegate.index.indexer import Indexer
    from clonegate.model.bundle import Model


class Workspace:
    """Keep one for a run: it opens the cache and the model once, when they are first needed."""

    def __init__(self, repository: Repository, settings: Settings, model: "Model | None" = None) -> None:
        self.repository = repository
        self.settings = settings
        self.decisions = read_decisions(repository.root)
        self._given_model = model

    @cached_property
    def cache(self) -> "Indexer":
        from clonegate.index.indexer import Indexer

        return Indexer(self.repository, self.settings)

    @cached_property
    def model_and_notices(self) -> "tuple[Model, list[str]]":
        from clonegate.publishing.choice import choose_model

        return (self._given_model, []) if self._given_model else choose_model(self.repository.root, self.settings.model)

    def check(self, change: Change) -> Verdict:
        verdict = self._judge(change)
        loosened = (*loosened_rules(self.repository, change, self.settings), *verdict.loosened)
        notices = (*verdict.notices, *self._uncommitted(verdict, change))
        return verdict._replace(loosened=loosened, notices=notices, base=change.base)

    def _judge(self, change: Change) -> Verdict:
        if reason := reason_to_check_nothing(self.repository, change, self.settings):
            return Verdict(max_new=self.settings.max_new, nothing_checked=reason)
        from clonegate.gate.verdict import judge

        model, notices = self.model_and_notices
        verdict = judge(change, self.cache, model, self.decisions)
        return verdict._replace(notices=(*notices, *verdict.notices))

    def _uncommitted(self, verdict: Verdict, change: Change) -> list[str]:
        """Decisions are read from the working tree, so one could pass the hook and be missing in CI."""
        used = {decision_path(f.decision.id) for f in verdict.accepted if f.decision and change.head == STAGED}
        missing = (path for path in sorted(used) if self.repository.file_at(STAGED, path) is None)
        return [f"{path} is not staged; run `git add {path}`, or the finding returns in CI" for path in missing]
