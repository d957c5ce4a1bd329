"""A whole scan: from files to groups, totals and budgets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from clonegate.config import Settings
from clonegate.detect.judge import Judge, sure_threshold_of
from clonegate.detect.pipeline import Detector
from clonegate.errors import ClonegateError
from clonegate.index.folders import Indexed, index_sources
from clonegate.index.indexer import Indexer
from clonegate.index.tree import Index
from clonegate.java.source import FileState
from clonegate.model.bundle import Model
from clonegate.policy.budgets import total_budget_of
from clonegate.policy.decisions import Decisions
from clonegate.policy.rules import read_decisions
from clonegate.records.policy import Decision
from clonegate.records.scan import Group, Scan, TotalBudget, TrendPoint
from clonegate.scan.budgets import total_budgets
from clonegate.scan.groups import Grouping
from clonegate.scan.memo import Memo
from clonegate.scan.remembered import RememberedEvidence
from clonegate.scan.totals import folder_of, grand_total, methods_by_file, modules_of, totals_by
from clonegate.scan.trend import sampled_commits
from clonegate.snapshot.sources import Sources
from clonegate.snapshot.stored import Stored


@dataclass(frozen=True)
class Survey:
    """All of a repository is searched whatever paths were named, so that a copy's original is found anywhere."""

    sources: Sources
    settings: Settings
    model: Model

    def scan(self) -> Scan:
        indexed = index_sources(self.sources, self.settings)
        memo = Memo(indexed.store, self.model.id)
        grouping = self._grouping(indexed.index, memo)
        all_groups = grouping.groups()
        memo.save()
        groups, files = self._named_groups(all_groups), self._named_files(indexed.index)
        modules = modules_of(files)
        by_module = totals_by(lambda path: modules[folder_of(path)], files, groups)
        return Scan(
            project=self.sources.root.name,
            groups=tuple(groups),
            totals=grand_total(files, groups),
            modules=tuple(sorted(by_module, key=lambda module: -module.lines_saved)),
            folders=tuple(totals_by(folder_of, files, groups)),
            modules_by_folder=modules,
            files=len(files),
            model=self.model.id,
            threshold=sure_threshold_of(self.model, self.settings),
            budgets=tuple(self._budgets(all_groups, files)),
            enforced=self.settings.mode == "fail",
            accepted_pairs=sum(any(self.sources.holds(m.path) for m in pair) for pair in grouping.accepted),
            skipped=tuple(skipped for skipped in indexed.index.skipped() if skipped.path in files),
            notices=tuple(self._notices(indexed, files)),
            complete=self._sees_project and FileState.ABSENT not in indexed.index.states,
        )

    def history(self, count: int, since: str | None) -> Iterator[TrendPoint]:
        """Past trees under today's settings, decisions and model, so that only the code varies."""
        repository = self.sources.repository
        if repository is None:
            raise ClonegateError("`--history` needs a git repository", "Leave it out for a plain folder")
        indexer = Indexer(repository, self.settings)
        memo = Memo(indexer.store, self.model.id)
        for commit, day in sampled_commits(repository, count, since):
            index = indexer.index(Stored(repository, commit))
            if FileState.ABSENT in index.states:
                raise ClonegateError(
                    f"this partial clone lacks files of {commit[:10]}", "Use a full clone for `--history`"
                )
            groups = self._named_groups(self._grouping(index, memo).groups())
            if (totals := grand_total(self._named_files(index), groups)).methods:
                yield TrendPoint(commit, day, totals)
        memo.save()

    @cached_property
    def _decisions(self) -> list[Decision]:
        return read_decisions(self.sources.files)

    @property
    def _sees_project(self) -> bool:
        return self.sources.repository is not None or "." in self.sources.paths

    def _grouping(self, index: Index, memo: Memo) -> Grouping:
        judge = Judge(RememberedEvidence(self.model, memo, len(index)), self.settings).sure_only()
        return Grouping(Detector(index, judge), Decisions(self._decisions, index))

    def _named_groups(self, groups: Sequence[Group]) -> list[Group]:
        return [group for group in groups if any(self.sources.holds(part.method.path) for part in group.parts)]

    def _named_files(self, index: Index) -> dict[str, int]:
        return {path: count for path, count in methods_by_file(index).items() if self.sources.holds(path)}

    def _budgets(self, all_groups: Sequence[Group], files: dict[str, int]) -> list[TotalBudget]:
        if not self._sees_project:
            return []
        return total_budgets(self.settings, all_groups, None if "." in self.sources.paths else files)

    def _notices(self, indexed: Indexed, files: dict[str, int]) -> Iterator[str]:
        yield from indexed.store.notices()
        limited = [budget for budget in self.settings.budgets if budget.max_total is not None]
        if limited and not self._sees_project:
            yield f"`max-total` was not checked, since that needs a scan of all of {self.sources.root}"
        if limited and "." in self.sources.paths:
            used = {total_budget_of(path, self.settings) for path in files}
            for budget in limited:
                if budget not in used:
                    yield f"no scanned file falls under the budget for {', '.join(budget.paths)}"
