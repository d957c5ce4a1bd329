"""Follows methods from a parent commit through edits, renames, moves and extractions.

A method's code is a multiset of token runs. Each run of an old method (a source) goes to at most one new method (a
target): first to the one that kept its signature, then to whichever gained the most of it. Code that came from no
earlier method is new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from clonegate.gate.runs import Runs, cancel_shared, runs_of
from clonegate.java.analysis import analysed
from clonegate.java.roles import Role, role_of
from clonegate.records.methods import Method, nests_of

MOSTLY_INHERITED = 0.65
LEAST_HANDED_RUNS = 20
LEAST_HANDED_SHARE = 0.5  # of what the source lost or of what the target gained, whichever is less
PROBE_RUNS = 40
MOST_SOURCES_TRIED = 25
# A correction keeps most of the old body's names and tokens, and adds at most as much again.
LEAST_KEPT_NAMES, LEAST_KEPT_TOKENS = 0.65, 0.55

_Transfer = tuple[bool, float, bool, int, int]  # its rank, then the target and the source


class Heritage:
    """Where one method comes from. From an old one that is the `same`, or until more is known from nowhere."""

    def __init__(self, same: Method | None = None) -> None:
        self.predecessors = [same] if same else []  # the method's own earlier version, if any, comes first
        self.inherited = float(bool(same))  # the share of the method that is not new
        self.gained = Runs() if same else None  # its new runs; None if it inherited nothing
        self.earlier = same  # its own earlier version: the same signature, or the same name in the same class
        self.kept = self.inherited  # the share of the method that comes from there
        self.corrected = False  # its own earlier body still stands in it, though the edit broke too many runs

    @property
    def is_unchanged(self) -> bool:
        return self.inherited == 1

    @property
    def is_new(self) -> bool:
        return self.inherited < MOSTLY_INHERITED and not self.corrected

    @property
    def is_edit(self) -> bool:
        """Its own earlier version accounts for it, and an edit never makes an old pair new."""
        return self.kept >= MOSTLY_INHERITED or self.corrected

    @property
    def has_one_source(self) -> bool:
        """All that it inherited comes from its own earlier version."""
        return self.predecessors == [self.earlier]

    def new_share(self, block: Method) -> float:
        """How much of a block of this method is new."""
        if self.gained is None:
            return 1.0
        [runs] = runs_of([block])
        return (runs & self.gained).total() / (runs.total() or 1)


def follow(before: Sequence[Method], after: Sequence[Method]) -> dict[Method, Heritage]:
    """The heritage of each method of `after`. Both hold every method of the files that changed."""
    heritages = {method: Heritage() for method in after}
    unpaired = _Unpaired(before, after)
    identical = unpaired.pair_by(lambda method: (method.path, method.signature, method.digest))
    edited = unpaired.pair_by(lambda method: (method.path, method.signature))
    identical += unpaired.pair_by(lambda method: (method.signature, method.digest))
    identical += unpaired.pair_by(lambda method: method.digest)
    edited += unpaired.pair_by(lambda method: method.signature)
    for old, new in identical:
        heritages[new] = Heritage(same=old)
    sources, targets = [old for old, _ in edited] + unpaired.before, [new for _, new in edited] + unpaired.after
    if sources and targets:
        ledger = _RunLedger(sources, targets, [heritages[method] for method in targets])
        for number in range(len(edited)):
            ledger.hand_over(number, number)
            heritage = heritages[targets[number]]
            heritage.earlier, heritage.kept = sources[number], heritage.inherited
        ledger.hand_over_the_rest()
        ledger.share_with_nested()
    for new in targets:
        heritage = heritages[new]
        namesakes = (
            old for old in heritage.predecessors if (old.path, old.qualified_name) == (new.path, new.qualified_name)
        )
        heritage.earlier = heritage.earlier or next(namesakes, None)
        if heritage.earlier and not heritage.is_edit:
            heritage.corrected = _is_correction(heritage.earlier, new)
    return heritages


def _is_correction(old: Method, new: Method) -> bool:
    """A few scattered edits break most runs of a short method, so this looks at single tokens."""
    (header, before), (_, after) = _header_and_body(old), _header_and_body(new)
    names = {token for token in before if role_of(token) >= Role.TYPE} - set(header)
    if len(names) < 2 or len(analysed(old).clauses) < 2:  # a stub or a one-liner has no logic to correct
        return False
    if len(names.intersection(after)) < LEAST_KEPT_NAMES * len(names):
        return False
    kept = LCSseq.similarity(before, after)
    return kept >= LEAST_KEPT_TOKENS * len(before) and len(after) - kept <= len(before)


def _header_and_body(method: Method) -> tuple[list[str], list[str]]:
    analysis = analysed(method)
    return analysis.tokens[: analysis.body.start], analysis.tokens[analysis.body.start :]


class _Unpaired:
    def __init__(self, before: Sequence[Method], after: Sequence[Method]) -> None:
        self.before, self.after = list(before), list(after)

    def pair_by(self, key: Callable[[Method], Hashable]) -> list[tuple[Method, Method]]:
        """Takes out the methods with equal keys, one to one."""
        waiting = defaultdict(list)
        for old in reversed(self.before):
            waiting[key(old)].append(old)
        pairs, left = [], []
        for new in self.after:
            if candidates := waiting.get(key(new)):
                pairs.append((candidates.pop(), new))
            else:
                left.append(new)
        self.before = sorted((old for olds in waiting.values() for old in olds), key=lambda method: method.place)
        self.after = left
        return pairs


class _OldMethodFinder:
    """Finds the old methods that lost the rarest of some runs."""

    def __init__(self, losses: list[Runs]) -> None:
        self.exhausted: set[int] = set()
        self._holders: dict[int, list[int]] = defaultdict(list)
        for source, lost in enumerate(losses):
            for run in lost if lost.total() >= LEAST_HANDED_RUNS else ():
                self._holders[run].append(source)
        self._votes = lru_cache(maxsize=16)(self._count_votes)  # clones all ask the same

    def likeliest(self, runs: Runs, position: int) -> list[int]:
        """Among equals, those in the same position come first, so that many clones moved at once all find one."""
        held = sorted((run for run in runs if run in self._holders), key=lambda run: len(self._holders[run]))
        votes = self._votes(tuple(held[:PROBE_RUNS]))
        ranked = sorted(
            votes.keys() - self.exhausted, key=lambda source: (-votes[source], abs(source - position), source)
        )
        return ranked[:MOST_SOURCES_TRIED]

    def _count_votes(self, probe: tuple[int, ...]) -> Counter[int]:
        return Counter(source for run in probe for source in self._holders[run])


class _RunLedger:
    """The runs of old methods that have gone nowhere yet, and those of new methods that have come from nowhere yet."""

    def __init__(self, sources: list[Method], targets: list[Method], heritages: list[Heritage]) -> None:
        self.sources, self.targets, self.heritages = sources, targets, heritages
        runs = runs_of([*sources, *targets])
        self.lost, self.gained = runs[: len(sources)], runs[len(sources) :]
        self.sizes = [gained.total() or 1 for gained in self.gained]

    def hand_over(self, source: int, target: int) -> None:
        cancel_shared(self.lost[source], self.gained[target])
        self._record(target, [self.sources[source]])

    def share_with_nested(self) -> None:
        """The method of an anonymous class is part of the method around it, and no newer than that part."""
        numbers = {method: number for number, method in enumerate(self.targets)}
        for nest in nests_of(self.targets):
            if len(nest) > 1:
                outer, inner = numbers[nest[-2]], numbers[nest[-1]]
                old_runs = self.gained[inner] - self.gained[outer]
                if old_runs.total() >= LEAST_HANDED_RUNS:
                    self.gained[inner] -= old_runs
                    self._record(inner, self.heritages[outer].predecessors)

    def _record(self, target: int, predecessors: list[Method]) -> None:
        heritage = self.heritages[target]
        heritage.predecessors += predecessors
        heritage.gained = self.gained[target]
        # Just short of 1 even when only names or literals changed: the method was edited all the same.
        heritage.inherited = min(1 - heritage.gained.total() / self.sizes[target], 0.999)

    def hand_over_the_rest(self) -> None:
        sources = _OldMethodFinder(self.lost)
        # A search may find only the first of several methods that were merged into one, so targets try again.
        asking = set(range(len(self.targets)))
        while transfers := sorted(transfer for target in asking for transfer in self._transfers(target, sources)):
            asking = self._accept(transfers, sources)
            # Among many clones, others may use up a target's sources. Taken one by one, each finds what is left.
            for unserved in sorted({target for *_, target, _ in transfers} - asking):
                asking |= self._accept(sorted(self._transfers(unserved, sources)), sources)

    def _accept(self, transfers: list[_Transfer], sources: _OldMethodFinder) -> set[int]:
        """Returns the targets that got something."""
        served = set()
        for *_, target, source in transfers:
            if self._is_enough(self._overlap(source, target), source, target):
                self.hand_over(source, target)
                served.add(target)
                if self.lost[source].total() < LEAST_HANDED_RUNS:
                    sources.exhausted.add(source)
        return served

    def _transfers(self, target: int, sources: _OldMethodFinder) -> Iterator[_Transfer]:
        """Sortable so that a method that only changed its parameters comes first, then the closest fits."""
        gained, method = self.gained[target], self.targets[target]
        if gained.total() < LEAST_HANDED_RUNS:
            return
        for source in sources.likeliest(gained, target):
            overlap = self._overlap(source, target)
            if self._is_enough(overlap, source, target):
                fit = overlap / max(gained.total(), self.lost[source].total())
                old = self.sources[source]
                has_left = (old.path, old.qualified_name) != (method.path, method.qualified_name)
                yield has_left, -fit, old.name != method.name, target, source

    def _overlap(self, source: int, target: int) -> int:
        lost, gained = self.lost[source], self.gained[target]
        shared = lost.keys() & gained.keys()
        return sum(map(min, map(lost.__getitem__, shared), map(gained.__getitem__, shared)))

    def _is_enough(self, overlap: int, source: int, target: int) -> bool:
        smaller = min(self.lost[source].total(), self.gained[target].total())
        return overlap >= max(LEAST_HANDED_RUNS, LEAST_HANDED_SHARE * smaller)
