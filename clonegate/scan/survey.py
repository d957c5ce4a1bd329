"""A whole scan: from files to groups, totals and budgets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clonegate.config import Settings
from clonegate.detect.judge import Judge, sure_threshold_of
from clonegate.detect.pipeline import Detector
from clonegate.index.folders import Indexed, index_sources
from clonegate.index.tree import Index
from clonegate.java.source import FileState
from clonegate.model.bundle import Model
from clonegate.policy.budgets import total_budget_of
from clonegate.policy.decisions import Decisions
from clonegate.policy.rules import read_decisions
from clonegate.ragged import Array
from clonegate.records.policy import Decision
from clonegate.records.scan import Group, Scan, TotalBudget, Totals
from clonegate.records.verdict import LeftOut
from clonegate.scan.budgets import total_budgets
from clonegate.scan.changes import Surveyed
from clonegate.scan.groups import Grouping
from clonegate.scan.memo import Memo
from clonegate.scan.notebook import Notebook
from clonegate.scan.remembered import RememberedEvidence
from clonegate.scan.shortlists import Shortlists
from clonegate.scan.totals import folder_of, grand_total, methods_by_file, modules_of, totals_by
from clonegate.scope import idle_patterns, is_test, left_out_of, match_counts
from clonegate.snapshot.sources import Sources


@dataclass(frozen=True)
class Survey:
    """All of a repository is searched whatever paths were named, so that a copy's original is found anywhere."""

    sources: Sources
    settings: Settings
    model: Model
    wants_tests: bool = False  # even though they do not count

    def scan(self) -> Scan:
        index, all_groups = self.present.index, self.present.groups
        groups, files = list(filter(self.is_named, all_groups)), self._scanned_files(index)
        modules = modules_of(files)
        by_module = totals_by(lambda path: modules[folder_of(path)], files, groups)
        named_methods = sum(count for path, count in methods_by_file(index).items() if self.sources.holds(path))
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
            accepted_pairs=sum(any(self.sources.holds(m.path) for m in pair) for pair in self._grouping.accepted),
            skipped=tuple(skipped for skipped in index.skipped() if skipped.path in files),
            notices=tuple(self._notices(index)),
            complete=self._sees_project and FileState.ABSENT not in index.states,
            left_out=self._left_out(index, files),
            test_methods_left_out=named_methods - sum(files.values()),
        )

    def every_group(self) -> Iterator[Group]:
        """For looking an ID up. Test code is searched only if the ID is not found before."""
        yield from self.present.groups
        if not self._scans_tests:
            tests = np.flatnonzero(self.present.index.in_tests(np.arange(len(self.present.index))))
            yield from self._groups_of(self._grouping_of(self.present.index, tests))

    @cached_property
    def present(self) -> Surveyed:
        return Surveyed(self._indexed.index, self._groups_of(self._grouping))

    def surveyed(self, index: Index) -> Surveyed:
        """Another tree, under the same settings, decisions and model."""
        return Surveyed(index, self._groups_of(self._grouping_of(index, self._queries(index))))

    def totals_of(self, tree: Surveyed) -> Totals:
        return grand_total(self._scanned_files(tree.index), list(filter(self.is_named, tree.groups)))

    def is_named(self, group: Group) -> bool:
        return any(self.sources.holds(part.method.path) for part in group.parts)

    @cached_property
    def notebook(self) -> Notebook:
        return Notebook(self._indexed.store)

    @cached_property
    def _indexed(self) -> Indexed:
        """With test code, like the index of `check`, whose cache it shares."""
        return index_sources(self.sources, self.settings)

    @cached_property
    def _memo(self) -> Memo:
        return Memo(self._indexed.store, self.model.id)

    @cached_property
    def _decisions(self) -> list[Decision]:
        return read_decisions(self.sources.files)

    @property
    def _sees_project(self) -> bool:
        return self.sources.repository is not None or "." in self.sources.paths

    @property
    def _scans_tests(self) -> bool:
        return self.wants_tests or self.settings.tests == "fail"

    @cached_property
    def _grouping(self) -> Grouping:
        return self._grouping_of(self._indexed.index, self._queries(self._indexed.index))

    def _queries(self, index: Index) -> Array:
        methods = np.arange(len(index))
        return methods if self._scans_tests else methods[~index.in_tests(methods)]

    def _grouping_of(self, index: Index, queries: Array) -> Grouping:
        judge = Judge(RememberedEvidence(self.model, self._memo, len(index)), self.settings, index.counts).sure_only()
        detector = Detector(index, judge)
        return Grouping(detector, Decisions(self._decisions, index), Shortlists(detector, queries, self._memo))

    def _groups_of(self, grouping: Grouping) -> list[Group]:
        groups = grouping.groups(self.notebook)
        self._memo.save()
        self.notebook.save()
        return groups

    def _scanned_files(self, index: Index) -> dict[str, int]:
        named = ((path, count) for path, count in methods_by_file(index).items() if self.sources.holds(path))
        return {path: count for path, count in named if self._scans_tests or not is_test(path)}

    def _left_out(self, index: Index, files: dict[str, int]) -> tuple[LeftOut, ...]:
        named = filter(self.sources.holds, self.sources.files.files())
        scanned = [number for number, path in enumerate(methods_by_file(index)) if path in files]
        return (*left_out_of(named, self.settings), *index.left_out(scanned))

    def _budgets(self, all_groups: Sequence[Group], files: dict[str, int]) -> list[TotalBudget]:
        if not self._sees_project:
            return []
        return total_budgets(self.settings, all_groups, None if "." in self.sources.paths else files)

    def _notices(self, index: Index) -> Iterator[str]:
        yield from self._indexed.store.notices()
        limited = [budget for budget in self.settings.budgets if budget.max_total is not None]
        if limited and not self._sees_project:
            yield f"`max-total` was not checked, since that needs a scan of all of {self.sources.root}"
        if "." in self.sources.paths:
            matches = match_counts(self.sources.files.files(), self.settings)
            yield from idle_patterns(matches, self.settings)
            used = {total_budget_of(path, self.settings) for path in methods_by_file(index)} if limited else set()
            for budget in limited:
                if budget not in used and any(matches[pattern] for pattern in budget.paths):
                    yield f"no scanned file falls under the budget for {', '.join(budget.paths)}"
