"""Clusters made into groups to work from: each led by its helper, and ranked by what a refactoring would save."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from clonegate.java.modifiers import is_deprecated, is_private, is_static, overrides
from clonegate.java.templates import does_no_more
from clonegate.parallel import batches_of, map_batches
from clonegate.policy.ids import Ids
from clonegate.records.parts import Part
from clonegate.records.scan import Copy, Group, Link
from clonegate.scan.clusters import Cluster, position
from clonegate.scan.notebook import Notebook, content_of, key_of
from clonegate.scan.savings import Member, Saving, savings_of
from clonegate.scope import is_test

GROUPS_IN_A_BATCH = 100


class _Tree(NamedTuple):
    """A cluster as seen from its first member."""

    members: list[Member]
    spokes: list[Link]  # from each further member to an earlier one
    has_helper: bool


def ranked_groups(clusters: Sequence[Cluster], ids: Ids, notebook: Notebook) -> list[Group]:
    """Most lines saved first, and those that do not count last.

    A line that several groups could remove counts for the first of them.
    """
    trees = list(map(_tree_of, clusters))
    answers = notebook.answers(list(map(_key, trees)), trees, _measured)
    savings = [[Saving(*saving) for saving in answer] for answer in answers]
    queue = [(-sum(len(s.lines) for s in savings[n]), position(t.members[0].part), n) for n, t in enumerate(trees)]
    heapify(queue)
    taken: dict[str, set[int]] = defaultdict(set)
    groups = []
    while queue:
        listed, place, number = heappop(queue)
        methods = [member.part.method for member in trees[number].members]
        fresh = [
            {method.code_line + line for line in saving.lines} - taken[method.path]
            for method, saving in zip(methods, savings[number], strict=True)
        ]
        if (total := sum(map(len, fresh))) < -listed:
            heappush(queue, (-total, place, number))
            continue
        for method, lines in zip(methods, fresh, strict=True):
            taken[method.path] |= lines
        families = [saving.family for saving in savings[number]]
        groups.append(_group(clusters[number], trees[number], families, list(map(len, fresh)), ids))
    return sorted(groups, key=lambda group: not group.counted)


def _tree_of(cluster: Cluster) -> _Tree:
    helper = _helper_of(cluster)
    first = helper or cluster.centre
    spokes = cluster.spokes if first == cluster.centre else list(_spokes_from(first, cluster.links))
    numbers = {position(part): n for n, part in enumerate((first, *(spoke.part for spoke in spokes)))}
    members = (Member(spoke.part, numbers[position(spoke.match)], spoke.type == "T4") for spoke in spokes)
    return _Tree([Member(first, 0, False), *members], spokes, helper is not None)


def _helper_of(cluster: Cluster) -> Part | None:
    """A member that stands out as made to be called: all of a method among blocks, or a shared static method."""
    parts = [cluster.centre, *(spoke.part for spoke in cluster.spokes)]
    if cluster.centre.block:
        sides = (side for link in cluster.links for side in (link, link.turned()))
        bodies = (side for side in sides if side.cut and side.cut.whole_match)
        found = list(dict.fromkeys(side.match for side in bodies if does_no_more(side.match, side.part)))
    else:
        found = [part for part in parts if is_static(part.method) and not is_private(part.method)]
    found = [p for p in found if p.method.kind == "method" and not (overrides(p.method) or is_deprecated(p.method))]
    if not 0 < len(found) <= len(parts) / 2:
        return None
    matches = Counter(position(part) for link in cluster.links for part in (link.part, link.match))
    return min(found, key=lambda p: (is_private(p.method), not is_static(p.method), -matches[position(p)], position(p)))


def _spokes_from(first: Part, links: Sequence[Link]) -> Iterator[Link]:
    """Breadth first, and the closest match first."""
    towards = defaultdict(list)
    for link in sorted(links, key=lambda link: (link.type, -link.score)):
        for side in (link, link.turned()):
            towards[position(side.match)].append(side)
    reached = [position(first)]
    seen = set(reached)
    for place in reached:
        for link in towards[place]:
            if position(link.part) not in seen:
                reached.append(position(link.part))
                seen.add(reached[-1])
                yield link


def _key(tree: _Tree) -> str:
    members = (f"{part.method.modifiers}{content_of(part)} {facts}" for part, *facts in tree.members)
    return key_of([str(tree.has_helper), *members])


def _measured(trees: list[_Tree]) -> list[list[Saving]]:
    batches = batches_of([(tree.members, tree.has_helper) for tree in trees], GROUPS_IN_A_BATCH)
    return [each for batch in map_batches(_measure, batches, f"ranking {len(trees):,} groups") for each in batch]


def _measure(batch: Sequence[tuple[list[Member], bool]]) -> list[list[Saving]]:
    return [savings_of(*tree) for tree in batch]


def _group(cluster: Cluster, tree: _Tree, families: list[int], saved: list[int], ids: Ids) -> Group:
    """The first member's family comes first, and then whatever saves most."""
    parts = [member.part for member in tree.members]
    by_family: Counter[int] = Counter()
    for family, lines in zip(families, saved, strict=True):
        by_family[family] += lines
    sizes = Counter(families)
    order = sorted(range(len(parts)), key=lambda n: (families[n] > 0, -by_family[families[n]], families[n], n))
    links = {frozenset(map(position, (link.part, link.match))): link for link in cluster.links} if order[2:] else {}
    copies = []
    for n in order[1:]:
        to_family = links.get(frozenset((position(parts[n]), position(parts[families[n]]))))
        copies.append(Copy(to_family.seen_from(parts[n]) if to_family else tree.spokes[n - 1], saved[n]))
    positions: dict[int, list[int]] = defaultdict(list)
    for at, n in enumerate(order):
        positions[families[n]].append(at)
    return Group(
        id=ids.of_parts(parts),
        original=parts[0],
        copies=tuple(copies),
        links=tuple(cluster.links),
        in_tests=is_test(parts[0].method.path),
        has_helper=tree.has_helper,
        families=tuple(tuple(members) for family, members in positions.items() if sizes[family] > 1),
    )
