"""Where each method of a change comes from, over all its parents."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import NamedTuple, Self

from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.gate.earlier import versions_of
from clonegate.gate.lineage import Heritage, follow
from clonegate.git import FileChange
from clonegate.index.indexer import Indexer
from clonegate.records.methods import Method
from clonegate.scope import is_java, is_test
from clonegate.snapshot.blobs import Blobs


class History(NamedTuple):
    by_parent: list[dict[Method, Heritage]]  # of the methods in files that differ from each parent
    before: list[Method]  # the methods that those files held in the first parent
    after: list[Method]  # and those that they hold now, in order of place
    doubled: frozenset[Method] = frozenset()  # by a merge that kept both of the places to which one method had moved

    @classmethod
    def of(cls, change: Change, indexer: Indexer) -> Self:
        versions = [_versions(files, indexer, change.head.blobs) for files in change.files_by_parent.values()]
        history = cls([_follow_by_kind(before, after) for before, after in versions], *versions[0])
        with suppress(ClonegateError):  # a partial clone lacks the files of the merge base
            if change.contested:
                return history._replace(doubled=history._doubled(indexer.methods(change.head.blobs, change.contested)))
        return history

    def heritage(self, method: Method) -> Heritage:
        """From the parent that gave it the most, with the predecessors of all."""
        heritages = [known.get(method) or Heritage(same=method) for known in self.by_parent]
        if len(heritages) == 1 or method in self.doubled:
            return heritages[0]
        best = copy(max(heritages, key=lambda heritage: heritage.inherited))
        best.predecessors = list(dict.fromkeys(old for heritage in heritages for old in heritage.predecessors))
        return best

    def removed(self) -> list[Method]:
        """The old methods of which no method is the later version or holds much."""
        heritages = self.by_parent[0]
        continued = {old for heritage in heritages.values() if not heritage.is_new for old in heritage.predecessors}
        # A method that has shrunk to a call has given its body away.
        continued |= {
            old for new, h in heritages.items() if (old := h.earlier) and 2 * new.token_count >= old.token_count
        }
        return [old for old in self.before if old not in continued]

    def _doubled(self, in_merge_base: Sequence[Method]) -> frozenset[Method]:
        """Each side brings a method that the other lacks, and both came from one method of the merge base."""
        brought = [[method for method, heritage in known.items() if heritage.is_new] for known in self.by_parent[:2]]
        standing = {(method.path, method.signature) for known in self.by_parent for method in known}
        moved = [old for old in in_merge_base if (old.path, old.signature) not in standing]
        theirs, ours = (
            {method: h.predecessors[0] for method, h in _follow_by_kind(moved, side).items() if not h.is_new}
            for side in brought
        )
        origins = {old for method, old in ours.items() if method not in theirs}
        return frozenset(method for method, old in theirs.items() if old in origins)


def _versions(files: Iterable[FileChange], indexer: Indexer, blobs: Blobs) -> tuple[list[Method], list[Method]]:
    """Files that the settings leave out are followed too: code that moves out of one is not new."""
    return versions_of([file for file in files if is_java(file.path)], indexer, blobs)


def _follow_by_kind(before: Sequence[Method], after: Sequence[Method]) -> dict[Method, Heritage]:
    """Test code is never compared with production code, so it is new there. The other way round, nothing is lost."""
    heritages = follow([m for m in before if not is_test(m.path)], [m for m in after if not is_test(m.path)])
    used = {old for heritage in heritages.values() for old in heritage.predecessors}
    return heritages | follow([m for m in before if m not in used], [m for m in after if is_test(m.path)])
