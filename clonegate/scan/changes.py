"""What happened to the groups between two trees, and which methods broke a budget."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from clonegate.index.tree import Index
from clonegate.records.methods import Method
from clonegate.records.scan import Group, GroupChange, Link

Name = tuple[str, str]  # path and signature

# Ways to know a method again once its name is gone: moved, given other parameters, renamed, or moved and renamed.
_LIKENESSES: tuple[Callable[[Method], Hashable], ...] = (
    lambda method: method.signature,
    lambda method: (method.path, method.qualified_name),
    lambda method: (method.path, _nameless(method)),
    lambda method: _nameless(method),
)


@dataclass(frozen=True)
class Surveyed:
    """One tree."""

    index: Index
    groups: list[Group]

    def versions_of(self, method: Method) -> list[Method]:
        file = self.index.listing.find(method.path)
        return [] if file is None else [m for m in self.index.methods_in(file) if m.signature == method.signature]


class Comparison:
    """Methods are followed, not groups: one new link can change how all its neighbours are grouped."""

    def __init__(self, then: Surveyed, now: Surveyed) -> None:
        self._then, self._now = then, now
        old, new = ({_name(p.method): p.method for g in tree.groups for p in g.parts} for tree in (then, now))
        gone = [method for name, method in old.items() if name not in new and not now.versions_of(method)]
        come = [method for name, method in new.items() if name not in old and not then.versions_of(method)]
        self._renamed = dict(_same_methods(gone, come))

    def changes(self) -> list[GroupChange]:
        """In the order of each tree's groups. Those that went or shrank are the earlier tree's."""
        gains = self._lacking(self._now.groups, _name, self._then.groups, self._name_today)
        losses = self._lacking(self._then.groups, self._name_today, self._now.groups, _name)
        changes = [
            GroupChange("grew" if stays else "appeared", group, tuple(sorted(own, key=self._is_unchanged)))
            for group, own, stays in gains
        ]
        return changes + [GroupChange("shrank" if stays else "went", group, tuple(own)) for group, own, stays in losses]

    def causes(self, counted_then: Iterable[Method], counted_now: Iterable[Method]) -> list[Link]:
        """A link for each method that has begun to count, seen from the side that was written since."""
        earlier = set(map(self._name_today, counted_then))
        fresh = {method for method in counted_now if _name(method) not in earlier}
        links = (link for group in self._now.groups for link in group.links if link.counted)
        sides = [side for link in links if fresh.intersection(link.methods) for side in (link, link.turned())]
        unchanged = {method: self._is_unchanged(method) for method in {side.part.method for side in sides}}
        sides.sort(key=lambda s: (unchanged[s.part.method], not unchanged[s.match.method], s.type, -s.score))
        causes = []
        for side in sides:
            if side.part.method in fresh or (side.match.method in fresh and unchanged[side.match.method]):
                causes.append(side)
                fresh -= set(side.methods)
        return sorted(causes, key=lambda link: link.part.method.place)

    def _name_today(self, old: Method) -> Name:
        return self._renamed.get(_name(old), _name(old))

    def _is_unchanged(self, method: Method) -> bool:
        return any(old.digest == method.digest for old in self._then.versions_of(method))

    def _lacking(
        self,
        groups: Sequence[Group],
        name_of: Callable[[Method], Name],
        others: Sequence[Group],
        other_name_of: Callable[[Method], Name],
    ) -> Iterator[tuple[Group, list[Method], bool]]:
        """Each group that has members in no such group of the other tree, those, and whether it stands there too."""
        homes: Mapping[Name, list[int]] = defaultdict(list)
        for number, other in enumerate(others):
            for name in {other_name_of(part.method) for part in other.parts}:
                homes[name].append(number)
        digests = {part.method.digest for other in others for part in other.parts}
        for group in groups:
            methods = list(dict.fromkeys(part.method for part in group.parts))
            shared = Counter(number for method in methods for number in homes[name_of(method)])
            kin = {number for number, count in shared.items() if count >= min(len(methods), 2)}
            apart = (method for method in methods if kin.isdisjoint(homes[name_of(method)]))
            # One that is a clone in both trees and was not edited has only been grouped anew.
            if own := [method for method in apart if not homes[name_of(method)] or method.digest not in digests]:
                yield group, own, bool(kin)


def _name(method: Method) -> Name:
    return method.path, method.signature


def _nameless(method: Method) -> str:
    return "".join(method.code.replace(method.name, "").split())


def _same_methods(gone: list[Method], come: list[Method]) -> Iterator[tuple[Name, Name]]:
    for likeness in _LIKENESSES:
        waiting: dict[Hashable, list[Method]] = defaultdict(list)
        for method in come:
            waiting[likeness(method)].append(method)
        pairs = {old: waiting[likeness(old)].pop() for old in gone if waiting[likeness(old)]}
        yield from ((_name(old), _name(new)) for old, new in pairs.items())
        gone = [old for old in gone if old not in pairs]
        come = [method for methods in waiting.values() for method in methods]
