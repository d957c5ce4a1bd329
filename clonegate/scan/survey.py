"""A whole scan: from files to groups, totals and budgets."""

from collections.abc import Sequence
from dataclasses import dataclass

from clonegate.config import Settings
from clonegate.detect.pipeline import Detector, threshold_of
from clonegate.index.disk import Sources, index_sources
from clonegate.index.tree import Index
from clonegate.model.bundle import Model
from clonegate.scan.groups import Grouping
from clonegate.scan.judge import Judge
from clonegate.scan.memo import Memo
from clonegate.scan.totals import folder_of, grand_total, methods_by_file, modules_of, totals_by
from clonegate.scan_records import Group, Link, Scan


@dataclass(frozen=True)
class Survey:
    """All of a repository is searched whatever paths were named, so that a copy's original is found anywhere."""

    sources: Sources
    settings: Settings
    model: Model

    def scan(self) -> Scan:
        indexed = index_sources(self.sources, self.settings)
        index, memo = indexed.index, Memo(indexed.store, self.model.id)
        grouping = self.grouping(index, memo)
        groups = self.named_groups(grouping.groups())
        memo.save()
        files = self.named_files(index)
        modules = totals_by(modules_of(files).__getitem__, files, groups)
        failure = indexed.store.write_failure
        return Scan(
            project=self.sources.root.name,
            groups=tuple(groups),
            totals=grand_total(files, groups),
            modules=tuple(sorted(modules, key=lambda module: -module.lines_saved)),
            folders=tuple(totals_by(folder_of, files, groups)),
            files=len(files),
            model=self.model.id,
            threshold=threshold_of(self.model, self.settings),
            enforced=self.settings.mode == "fail",
            accepted_pairs=len(grouping.accepted),
            skipped=tuple(skipped for skipped in index.skipped() if skipped.path in files),
            notices=(f"nothing could be saved in {indexed.store.folder} ({failure}); scans stay slow",)
            if failure
            else (),
        )

    def grouping(self, index: Index, memo: Memo) -> Grouping:
        return Grouping(Judge(Detector(index, self.model, self.settings), memo), lambda pair: False, self._is_accepted)

    def named_groups(self, groups: Sequence[Group]) -> list[Group]:
        return [group for group in groups if any(self.sources.holds(part.method.path) for part in group.parts)]

    def named_files(self, index: Index) -> dict[str, int]:
        return {path: count for path, count in methods_by_file(index).items() if self.sources.holds(path)}

    def _is_accepted(self, link: Link) -> bool:
        return any(method.suppression is not None for method in link.methods)
