"""The clone groups of one tree: the pairs that `check` would find from every method, clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from clonegate.gate.budget import are_apart
from clonegate.gate.decisions import Decisions
from clonegate.index.search import Candidates
from clonegate.ragged import Array, ranks_in_runs
from clonegate.records import Method
from clonegate.scan.clusters import Cluster, Coverage, clusters_of, position, whole_clusters, with_blocks_merged
from clonegate.scan.judge import Judge
from clonegate.scan.parts import code_lines
from clonegate.scan_records import Copy, Group, Link
from clonegate.scope import is_test

# A method with this many candidates is one of a crowd. Its first few usually settle its group, and the rest can wait.
CROWD = 12
FIRST_FEW = 2


@dataclass
class Grouping:
    judge: Judge
    decisions: Decisions
    accepted: set[frozenset[Method]] = field(default_factory=set)  # the pairs left out for a decision or a marker
    _alike: set[frozenset[Method]] = field(default_factory=set)

    def groups(self) -> list[Group]:
        """Most lines saved first."""
        wholes = self._whole_clusters()
        groups = [self._group(cluster) for cluster in (*wholes, *self._block_clusters(Coverage(wholes)))]
        return sorted(groups, key=lambda group: (-group.lines_saved, position(group.original), group.id))

    def _whole_clusters(self) -> list[Cluster]:
        """A pair is left unjudged only if it ends up within one cluster anyway."""
        detector = self.judge.detector
        pending = detector.whole_candidates(np.arange(len(detector.index)))
        crowded = np.bincount(pending.queries)[pending.queries] >= CROWD
        due = ~crowded | (ranks_in_runs(pending.queries) < FIRST_FEW)
        links: list[Link] = []
        clusters: list[Cluster] = []
        while due.any():
            found = self.judge.whole_links(pending.keep(due))
            self._alike.update(frozenset(link.methods) for link in found)
            links += self._standing(found)
            pending = pending.keep(~due)
            clusters = whole_clusters(links)
            due = self._uncovered(pending, Coverage(clusters))
        return clusters

    def _block_clusters(self, coverage: Coverage) -> list[Cluster]:
        detector = self.judge.detector
        candidates = detector.block_candidates(np.arange(len(detector.index)))
        found = self.judge.block_links(candidates.keep(self._uncovered(candidates, coverage)))
        blocks = [link for link in found if frozenset(link.methods) not in self._alike]
        return clusters_of(with_blocks_merged(self._standing(blocks)))

    def _uncovered(self, candidates: Candidates, coverage: Coverage) -> Array:
        method = self.judge.detector.method
        numbers = zip(candidates.queries.tolist(), candidates.matches.tolist(), strict=True)
        return np.array([not coverage.covers(method(query), method(match)) for query, match in numbers], bool)

    def _standing(self, links: Sequence[Link]) -> list[Link]:
        settings = self.judge.detector.settings
        standing = []
        for link in links:
            one, other = link.methods
            if link.type not in settings.types or are_apart(one.path, other.path, settings):
                continue
            if one.suppression is not None or other.suppression is not None or self.decisions.covering(one, other):
                self.accepted.add(frozenset(link.methods))
            else:
                standing.append(link)
        return standing

    def _group(self, cluster: Cluster) -> Group:
        # Each copy would shrink to a call, and could share no more lines than its match has.
        copies = [Copy(s, max(min(code_lines(s.part), code_lines(s.match)) - 1, 0)) for s in cluster.spokes]
        in_tests = is_test(cluster.centre.method.path)
        counted = self.judge.detector.settings.tests == "fail" or not in_tests
        return Group(cluster.centre, tuple(copies), tuple(cluster.links), counted, in_tests)
