"""Where each method of a change comes from, over all its parents."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, Self

from clonegate.gate.change import Change
from clonegate.gate.lineage import Heritage, Runs, follow
from clonegate.git import FileChange
from clonegate.index.indexer import Indexer
from clonegate.records.methods import Method
from clonegate.scope import is_java
from clonegate.snapshot.blobs import Blobs


class History(NamedTuple):
    by_parent: list[dict[Method, Heritage]]  # of the methods in files that differ from each parent

    @classmethod
    def of(cls, change: Change, indexer: Indexer) -> Self:
        return cls([_follow_files(files, indexer, change.head.blobs) for files in change.files_by_parent.values()])

    def heritage(self, method: Method) -> Heritage:
        """From the parent that gave it the most, with the predecessors of all."""
        heritages = [known.get(method) or Heritage([method], 1.0, Runs()) for known in self.by_parent]
        if len(heritages) == 1:
            return heritages[0]
        predecessors = dict.fromkeys(old for heritage in heritages for old in heritage.predecessors)
        return replace(max(heritages, key=lambda heritage: heritage.inherited), predecessors=list(predecessors))


def _follow_files(files: Iterable[FileChange], indexer: Indexer, blobs: Blobs) -> dict[Method, Heritage]:
    """Files that the settings leave out are followed too: code that moves out of one is not new."""
    java = [file for file in files if is_java(file.path)]
    before = indexer.methods(blobs, [(file.path, file.old) for file in java if file.old])
    return follow(before, indexer.methods(blobs, [(file.path, file.new) for file in java if file.new]))
