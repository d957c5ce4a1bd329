"""The clone groups of one tree: the pairs that `check` would find from every method, clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from clonegate.index.search import Candidates
from clonegate.policy.budgets import is_counted, is_reportable
from clonegate.policy.decisions import Decisions
from clonegate.ragged import Array, ranks_in_runs
from clonegate.records.methods import Method, Places, places_of
from clonegate.records.scan import Copy, Group, Link
from clonegate.scan.clusters import (
    Cluster,
    Coverage,
    are_covered,
    clusters_of,
    position,
    whole_clusters,
    with_blocks_merged,
)
from clonegate.scan.judge import Judge
from clonegate.scan.parts import code_lines
from clonegate.scope import is_test

# A method with this many candidates is one of a crowd. Its first few usually settle its group, and the rest can wait.
CROWD = 12
FIRST_FEW = 2


@dataclass
class Grouping:
    judge: Judge
    decisions: Decisions
    accepted: set[frozenset[Method]] = field(default_factory=set)  # the pairs left out for a decision or a marker
    _alike: set[Places] = field(default_factory=set)  # as whole methods, accepted or not

    def groups(self) -> list[Group]:
        """Most lines saved first."""
        wholes = self._whole_clusters()
        groups = [self._group(cluster) for cluster in (*wholes, *self._block_clusters(wholes))]
        return sorted(groups, key=lambda group: (-group.lines_saved, position(group.original), group.id))

    def _whole_clusters(self) -> list[Cluster]:
        """A pair is left unjudged only if it ends up within one cluster anyway."""
        detector = self.judge.detector
        pending = detector.whole_candidates(np.arange(len(detector.index)))
        crowded = np.bincount(pending.queries)[pending.queries] >= CROWD
        due = ~crowded | (ranks_in_runs(pending.queries) < FIRST_FEW)
        links = self._whole_links(pending.keep(due))
        clusters, pending = whole_clusters(links), pending.keep(~due)
        due = self._uncovered(pending, clusters)
        if not (more := self._whole_links(pending.keep(due))):
            return clusters
        clusters, pending = whole_clusters(links + more), pending.keep(~due)
        # The new links may have moved a rim, and with it parted a few waiting pairs.
        return clusters + whole_clusters(self._whole_links(pending.keep(self._uncovered(pending, clusters))))

    def _whole_links(self, candidates: Candidates) -> list[Link]:
        found = self.judge.whole_links(candidates)
        self._alike.update(places_of(*link.methods) for link in found)
        return self._standing(found)

    def _block_clusters(self, wholes: Sequence[Cluster]) -> list[Cluster]:
        detector = self.judge.detector
        candidates = detector.block_candidates(np.arange(len(detector.index)))
        found = self.judge.block_links(candidates.keep(self._uncovered(candidates, wholes)))
        blocks = [link for link in found if places_of(*link.methods) not in self._alike]
        return clusters_of(with_blocks_merged(self._standing(blocks)))

    def _uncovered(self, candidates: Candidates, clusters: Sequence[Cluster]) -> Array:
        coverage, method = Coverage(clusters), self.judge.detector.method
        queries, matches = candidates.queries.tolist(), candidates.matches.tolist()
        hosts = {number: coverage.hosts(method(number)) for number in {*queries, *matches}}
        return ~np.fromiter(map(are_covered, map(hosts.__getitem__, queries), map(hosts.__getitem__, matches)), bool)

    def _standing(self, links: Sequence[Link]) -> list[Link]:
        settings = self.judge.detector.settings
        standing = []
        for link in links:
            one, other = link.methods
            if not is_reportable(link.type, one, other, settings):
                continue
            if one.suppression is not None or other.suppression is not None or self.decisions.covering(one, other):
                self.accepted.add(frozenset(link.methods))
            else:
                standing.append(link)
        return standing

    def _group(self, cluster: Cluster) -> Group:
        # Each copy would shrink to a call, and could share no more lines than its match has.
        copies = [Copy(s, max(min(code_lines(s.part), code_lines(s.match)) - 1, 0)) for s in cluster.spokes]
        path = cluster.centre.method.path
        counted = is_counted(path, self.judge.detector.settings)
        return Group(cluster.centre, tuple(copies), tuple(cluster.links), counted, is_test(path))
