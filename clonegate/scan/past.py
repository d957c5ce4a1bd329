"""A scan set against earlier commits. They get today's settings, decisions and model, so that only the code varies."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from clonegate.ci.remote import Remote
from clonegate.errors import ClonegateError
from clonegate.gate.change import no_common_commit
from clonegate.git import Repository
from clonegate.index.indexer import Indexer
from clonegate.java.source import FileState
from clonegate.policy.rules import read_settings
from clonegate.records.scan import Cause, Scan, Since, TotalBudget, TrendPoint
from clonegate.scan.budgets import total_budgets
from clonegate.scan.changes import Comparison, Surveyed
from clonegate.scan.survey import Survey
from clonegate.scan.trend import sampled_commits
from clonegate.snapshot.stored import Stored

STEPS_BACK = (0, 1, 4, 16, 64)  # from HEAD, in search of a commit at which a broken budget held
SHORT = 10


@dataclass(frozen=True)
class Past:
    survey: Survey
    repository: Repository
    remote: Remote | None  # in CI, where what the clone lacks is fetched

    def trend(self, count: int, since: str | None) -> Iterator[TrendPoint]:
        for commit, day in sampled_commits(self.repository, count, since):
            if (totals := self.survey.totals_of(self._at(commit))).methods:
                yield TrendPoint(commit, day, totals)

    def _base_of(self, ref: str) -> str:
        """Where this branch left it, so that what others have added to it since is not said to have gone."""
        head = self.repository.commit("HEAD")
        if self.remote:
            bases = self.remote.merge_bases(self.remote.resolve(ref), head)
        else:
            bases = self.repository.merge_bases(self.repository.commit(ref), head)
        if not bases:
            raise no_common_commit(ref, "HEAD")
        return bases[0]

    def since(self, ref: str, scan: Scan) -> Scan:
        commit = self._base_of(ref)
        then = self._at(commit)
        comparison = Comparison(then, self.survey.present)
        changes = tuple(change for change in comparison.changes() if self.survey.is_named(change.group))
        budgets = tuple(self._blamed(b, ref, commit, then, comparison) if b.excess else b for b in scan.budgets)
        return replace(scan, since=Since(ref, commit, self.survey.totals_of(then), changes), budgets=budgets)

    def with_causes(self, scan: Scan) -> Scan:
        """Each broken budget that has no cause yet is set against the last commit at which it held."""
        unexplained = [b for b in scan.budgets if b.excess and not (b.cause and b.cause.links)]

        @cache  # each commit costs a scan
        def blamed_at(commit: str) -> dict[int, TotalBudget]:
            then = self._at(commit)
            comparison = Comparison(then, self.survey.present)
            name = "HEAD" if commit == self.repository.commit("HEAD") else commit[:SHORT]
            return {budget.number: self._blamed(budget, name, commit, then, comparison) for budget in unexplained}

        found = {budget.number: budget for budget in scan.budgets}
        for number in (budget.number for budget in unexplained):
            with suppress(ClonegateError):  # history that is out of reach must not hide the verdict
                found[number] = self._last_held(number, blamed_at) or found[number]
        return replace(scan, budgets=tuple(found.values()))

    def leave(self) -> None:
        """The cache keeps what was indexed last, and the next commit needs the present."""
        self._indexer.index(self.survey.sources.files)

    def _last_held(self, number: int, blamed_at: Callable[[str], dict[int, TotalBudget]]) -> TotalBudget | None:
        """Or last had another limit. Failing that, the oldest commit that was tried."""
        head = self.repository.commit("HEAD")
        start = 0 if self.survey.sources.files.changes_from(head) else 1  # of the commits that are still in doubt
        budget = None
        for steps in STEPS_BACK[start:]:
            commits = self._ancestors(steps)
            if len(commits) <= start:
                break
            if _is_settled(budget := blamed_at(commits[-1])[number]):
                at = bisect_left(
                    commits, True, start, len(commits) - 1, key=lambda c: _is_settled(blamed_at(c)[number])
                )
                return blamed_at(commits[at])[number]
            start = len(commits)
        return budget

    def _ancestors(self, steps: int) -> list[str]:
        """HEAD and as many first parents, as far as there are any."""
        if self.remote and steps:
            with suppress(ClonegateError):
                self.remote.resolve(f"HEAD~{steps}")
        return (
            self.repository.run("rev-list", "--first-parent", f"--max-count={steps + 1}", "HEAD", "--").decode().split()
        )

    def _blamed(
        self, budget: TotalBudget, name: str, commit: str, then: Surveyed, comparison: Comparison
    ) -> TotalBudget:
        earlier = next(b for b in total_budgets(self.survey.settings, then.groups, None) if b.number == budget.number)
        limit = None
        with suppress(ClonegateError):  # the settings of that day may be unreadable
            tables = read_settings(Stored(self.repository, commit), {}).budgets
            limit = next((table.max_total for table in tables if table.paths == budget.paths), None)
        links = tuple(comparison.causes(earlier.cloned, budget.cloned))
        return replace(budget, cause=Cause(name, len(earlier.cloned), limit, links))

    def _at(self, commit: str) -> Surveyed:
        if self.remote:
            self.remote.fetch_replaced_files(commit, self.repository.commit("HEAD"))
        index = self._indexer.index(Stored(self.repository, commit))
        if FileState.ABSENT in index.states:
            raise ClonegateError(f"this partial clone lacks files of {commit[:SHORT]}", "Use a full clone")
        return self.survey.surveyed(index)

    @cached_property
    def _indexer(self) -> Indexer:
        return Indexer(self.repository, self.survey.settings)


def _is_settled(budget: TotalBudget) -> bool:
    cause = budget.cause
    return cause is not None and (cause.cloned <= budget.max_total or cause.limit != budget.max_total)
