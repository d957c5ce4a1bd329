"""The clone groups of one tree: the pairs that `check` would find from every method, clustered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clonegate.detect.clone import Clone
from clonegate.detect.pipeline import Detector
from clonegate.index.search import Candidates
from clonegate.policy.budgets import exemption_of
from clonegate.policy.decisions import Decisions
from clonegate.policy.ids import Ids
from clonegate.policy.markers import is_silenced
from clonegate.ragged import Array, ranks_in_runs
from clonegate.records.methods import Method
from clonegate.records.parts import parts_of
from clonegate.records.scan import Group, Link
from clonegate.scan.clusters import (
    Cluster,
    Coverage,
    are_covered,
    clusters_of,
    whole_clusters,
    with_blocks_merged,
    without_outer_repeats,
)
from clonegate.scan.notebook import Notebook
from clonegate.scan.ranking import ranked_groups
from clonegate.scan.shortlists import Shortlists

# A method with this many candidates is one of a crowd. Its first few usually settle its group, and the rest can wait.
CROWD = 12
FIRST_FEW = 2


@dataclass
class Grouping:
    detector: Detector
    decisions: Decisions
    shortlists: Shortlists
    accepted: set[frozenset[Method]] = field(default_factory=set)  # the pairs left out for a decision or a marker
    _wholes: list[Clone] = field(default_factory=list)  # accepted or not

    def groups(self, notebook: Notebook) -> list[Group]:
        """Most lines saved first."""
        wholes = self._whole_clusters()
        return ranked_groups([*wholes, *self._block_clusters(wholes)], self._ids, notebook)

    def _whole_clusters(self) -> list[Cluster]:
        """A pair is left unjudged only if it ends up within one cluster anyway."""
        pending = self.shortlists.wholes()
        crowded = np.bincount(pending.queries)[pending.queries] >= CROWD
        due = ~crowded | (ranks_in_runs(pending.queries) < FIRST_FEW)
        links = self._whole_links(pending.keep(due))
        clusters, pending = whole_clusters(links), pending.keep(~due)
        due = self._uncovered(pending, clusters)
        if not (more := self._whole_links(pending.keep(due))):
            return clusters
        clusters, pending = whole_clusters(links + more), pending.keep(~due)
        # The new links may have moved a cluster's edge, and with it parted a few waiting pairs.
        return clusters + whole_clusters(self._whole_links(pending.keep(self._uncovered(pending, clusters))))

    def _whole_links(self, candidates: Candidates) -> list[Link]:
        found = self.detector.whole_clones(candidates)
        self._wholes += found
        return self._standing(_links(clone for clone in found if not clone.block))

    def _block_clusters(self, wholes: Sequence[Cluster]) -> list[Cluster]:
        candidates = self.shortlists.blocks()
        found = self.detector.block_clones(candidates.keep(self._uncovered(candidates, wholes)), self._wholes)
        coverage = Coverage(wholes)
        found += (c for c in self._wholes if c.block and not are_covered(*map(coverage.hosts, (c.method, c.match))))
        # Merged first, so that accepting one group cuts no block of another anew.
        return clusters_of(self._standing(with_blocks_merged(without_outer_repeats(_links(found)))))

    def _uncovered(self, candidates: Candidates, clusters: Sequence[Cluster]) -> Array:
        coverage, method = Coverage(clusters), self.detector.method
        queries, matches = candidates.queries.tolist(), candidates.matches.tolist()
        hosts = {number: coverage.hosts(method(number)) for number in {*queries, *matches}}
        return ~np.fromiter(map(are_covered, map(hosts.__getitem__, queries), map(hosts.__getitem__, matches)), bool)

    def _standing(self, links: Iterable[Link]) -> list[Link]:
        standing = []
        for link in links:
            is_marked = any(is_silenced(part, self.detector.settings) for part in (link.part, link.match))
            if is_marked or self.decisions.settling_parts(link.part, link.match):
                self.accepted.add(frozenset(link.methods))
            else:
                counted = not exemption_of(*link.methods, self.detector.settings, self.detector.index)
                standing.append(link._replace(id=self._ids.of_parts((link.part, link.match)), counted=counted))
        return standing

    @cached_property
    def _ids(self) -> Ids:
        return Ids(self.detector.index)


def _links(clones: Iterable[Clone]) -> list[Link]:
    """They get their IDs once their blocks are final."""
    return [Link("", *parts_of(c.method, c.match, c.block), c.type, c.score, c.block) for c in clones]
