"""Links gathered into clusters, so that each link lies within one and no chain glues unlike methods together."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from clonegate.records.methods import Lines, Method, nests_of
from clonegate.records.parts import Part, are_one_block
from clonegate.records.scan import Link

Hosts = dict[int, Method]  # by cluster: the member that a method is, or is nested in


class Cluster(NamedTuple):
    centre: Part
    spokes: list[Link]  # for each other member, its link to the centre or to a member that matches the centre
    links: list[Link]


def clusters_of(links: Iterable[Link]) -> list[Cluster]:
    """The part with the most links takes its matches and theirs; the links left over go to later clusters.

    So any member is at most two links from its centre, and a part at the edge of one cluster may be in another too.
    """
    sides = [(position(link.part), position(link.match), link) for link in links]
    placed = {at: part for here, there, link in sides for at, part in ((here, link.part), (there, link.match))}
    numbers = {at: number for number, at in enumerate(sorted(placed))}
    parts = [placed[at] for at in numbers]
    edges = [(link.type, -link.score, numbers[here], numbers[there], link) for here, there, link in sides]
    neighbours: list[dict[int, Link]] = [{} for _ in parts]  # the closest first
    for _, _, one, other, link in sorted(edges, key=lambda edge: edge[:4]):
        neighbours[one].setdefault(other, link)
        neighbours[other].setdefault(one, link)
    queue = [(-len(own), number) for number, own in enumerate(neighbours)]
    heapify(queue)
    clusters = []
    while queue:
        listed, centre = heappop(queue)
        if -listed == len(neighbours[centre]):
            clusters.append(_take_cluster(centre, parts, neighbours))
        elif neighbours[centre]:
            heappush(queue, (-len(neighbours[centre]), centre))
    return clusters


def _take_cluster(centre: int, parts: Sequence[Part], neighbours: Sequence[dict[int, Link]]) -> Cluster:
    spokes = dict(neighbours[centre])
    for near in neighbours[centre]:
        for far, link in neighbours[near].items():
            if far != centre:
                spokes.setdefault(far, link)
    links = []
    for member in (centre, *spokes):
        for other in [other for other in neighbours[member] if other in spokes]:
            links.append(neighbours[member].pop(other))
            del neighbours[other][member]
    return Cluster(parts[centre], [link.seen_from(parts[member]) for member, link in spokes.items()], links)


def position(part: Part) -> tuple[str, int, tuple[int, ...]]:
    return part.method.path, part.method.start_byte, part.block or ()


def with_blocks_merged(links: Sequence[Link]) -> list[Link]:
    """Each match cuts a block a little differently. Nearly equal cuts of one method become the longest of them."""
    cuts: dict[Method, set[Lines]] = defaultdict(set)
    for link in links:
        for part in (link.part, link.match):
            cuts[part.method].add(part.lines)
    merged = {}
    for method, spans in cuts.items():
        kept: list[Lines] = []
        for span in sorted(spans, key=lambda span: (span.start - span.end, span)):
            longer = next((other for other in kept if are_one_block(span, other)), None)
            if longer is None:
                kept.append(span)
            merged[Part(method, span)] = Part(method, longer or span)
    return [link._replace(part=merged[link.part], match=merged[link.match]) for link in links]


def without_outer_repeats(links: Sequence[Link]) -> list[Link]:
    """A block in an anonymous class is also found in the method around that. The innermost method keeps it."""
    outermost = {nest[-1]: nest[0] for nest in nests_of({method for link in links for method in link.methods})}
    homes = [frozenset(outermost[method] for method in link.methods) for link in links]
    rivals: dict[frozenset[Method], list[Link]] = defaultdict(list)
    for home, link in zip(homes, links, strict=True):
        if any(outermost[method] != method for method in link.methods):
            rivals[home].append(link)
    return [
        link for home, link in zip(homes, links, strict=True) if not any(_repeats(link, each) for each in rivals[home])
    ]


def _repeats(outer: Link, inner: Link) -> bool:
    def holds(part: Part, other: Part) -> bool:
        is_around = part.method.overlaps(other.method) and part.method.start_byte <= other.method.start_byte
        return is_around and are_one_block(part.lines, other.lines)

    ways = (inner.part, inner.match), (inner.match, inner.part)
    is_further_in = set(outer.methods) != set(inner.methods)
    return is_further_in and any(holds(outer.part, one) and holds(outer.match, other) for one, other in ways)


class Coverage:
    """Which clusters of whole methods hold a method, as a member or nested in one."""

    def __init__(self, clusters: Iterable[Cluster]) -> None:
        self._clusters: dict[Method, list[int]] = defaultdict(list)
        for number, cluster in enumerate(clusters):
            for part in (cluster.centre, *(spoke.part for spoke in cluster.spokes)):
                self._clusters[part.method].append(number)
        self._nests = list(nests_of(self._clusters))
        self._places = [nest[-1].place for nest in self._nests]

    def hosts(self, method: Method) -> Hosts:
        after = bisect_right(self._places, method.place)
        nest = self._nests[after - 1] if after else []
        return {number: member for member in nest if member.overlaps(method) for number in self._clusters[member]}


def are_covered(hosts: Hosts, other_hosts: Hosts) -> bool:
    """Whether two methods lie in different members of one cluster."""
    return bool(hosts and other_hosts) and any(hosts[n] is not other_hosts[n] for n in hosts.keys() & other_hosts)


def whole_clusters(links: Sequence[Link]) -> list[Cluster]:
    """A copied method brings the methods of its anonymous classes along; those make no further cluster."""
    methods = {method.place: method for link in links for method in link.methods}
    nested = {nest[-1].place for nest in nests_of(methods.values()) if len(nest) > 1}
    outer: list[Link] = []
    inner: list[Link] = []
    for link in links:
        (inner if link.part.method.place in nested or link.match.method.place in nested else outer).append(link)
    clusters = clusters_of(outer)
    coverage = Coverage(clusters)
    return clusters + clusters_of(link for link in inner if not are_covered(*map(coverage.hosts, link.methods)))
