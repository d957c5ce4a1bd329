"""Follows methods from a parent commit through edits, renames, moves and extractions.

A method's code is a multiset of token runs. Each run of an old method is handed to at most one new method: first
to the method that kept its signature, then to whichever gained the most of it. What a method holds and was not
handed is new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from clonegate.index.terms import gram_hashes, stream_of
from clonegate.java.tokens import Role, lex, role_of
from clonegate.records.methods import Method

# Two views, so that renaming every call still leaves most runs, while unrelated code shares few.
NAMED_RUN, SHAPE_RUN = 3, 6
LEAST_HANDED_RUNS = 20
LEAST_HANDED_SHARE = 0.5  # of what the giver lost or of what the receiver gained, whichever is less
PROBE_RUNS = 40
MOST_GIVERS_TRIED = 25
# A correction keeps most of the old body's names and tokens, and adds at most as much again, or a few statements.
LEAST_KEPT_NAMES, LEAST_KEPT_TOKENS = 0.65, 0.55
FEW_STATEMENTS = 48  # tokens

Runs = Counter[int]
_Offer = tuple[bool, float, bool, int, int]  # its rank, then the receiver and the giver


@dataclass
class Heritage:
    predecessors: list[Method] = field(default_factory=list)  # the method's own earlier version, if any, comes first
    inherited: float = 0.0  # the share of the method that is not new
    gained: Runs | None = None  # its new runs; None if it inherited nothing
    corrected: bool = False  # its own earlier body still stands in it, however many runs the edit broke

    @property
    def is_unchanged(self) -> bool:
        return self.inherited == 1

    def new_share(self, block: Method) -> float:
        """How much of a block of this method is new."""
        if self.gained is None:
            return 1.0
        [runs] = runs_of([block])
        return (runs & self.gained).total() / (runs.total() or 1)


def runs_of(methods: Sequence[Method]) -> list[Runs]:
    stream = stream_of([lex(method.code) for method in methods])
    named, shape = gram_hashes(stream.named, NAMED_RUN).tolist(), gram_hashes(stream.shape, SHAPE_RUN).tolist()
    return [
        Counter(named[start : max(start, end - NAMED_RUN + 1)] + shape[start : max(start, end - SHAPE_RUN + 1)])
        for start, end in pairwise(stream.offsets.tolist())
    ]


def follow(before: Sequence[Method], after: Sequence[Method]) -> dict[Method, Heritage]:
    """The heritage of each method of `after`. Both hold every method of the files that changed."""
    heritages = {method: Heritage() for method in after}
    unpaired = _Unpaired(list(before), list(after))
    identical = unpaired.pair_by(lambda method: (method.path, method.signature, method.digest))
    edited = unpaired.pair_by(lambda method: (method.path, method.signature))
    identical += unpaired.pair_by(lambda method: (method.signature, method.digest))
    identical += unpaired.pair_by(lambda method: method.digest)
    edited += unpaired.pair_by(lambda method: method.signature)
    for old, new in identical:
        heritages[new] = Heritage([old], 1.0, Counter())
    givers, receivers = [old for old, _ in edited] + unpaired.before, [new for _, new in edited] + unpaired.after
    if givers and receivers:
        estate = _Estate(givers, receivers, [heritages[method] for method in receivers])
        for number in range(len(edited)):
            estate.hand_over(number, number)
        estate.hand_over_the_rest()
        estate.share_with_nested()
    for new in receivers:
        namesake = next((old for old in heritages[new].predecessors if old.name == new.name), None)
        heritages[new].corrected = namesake is not None and _is_correction(namesake, new)
    return heritages


def _is_correction(old: Method, new: Method) -> bool:
    """A few scattered edits break most runs of a short method, so this looks at single tokens."""
    (header, before), (_, after) = header_and_body(old), header_and_body(new)
    names = {token for token in before if role_of(token) >= Role.TYPE} - set(header)
    if len(names) < 2 or len(names.intersection(after)) < LEAST_KEPT_NAMES * len(names):  # a stub has next to none
        return False
    kept = LCSseq.similarity(before, after)
    return kept >= LEAST_KEPT_TOKENS * len(before) and len(after) - kept <= max(len(before), FEW_STATEMENTS)


def header_and_body(method: Method) -> tuple[list[str], list[str]]:
    """As tokens, split after the first brace."""
    tokens = lex(method.code)
    start = tokens.index("{") + 1 if "{" in tokens else len(tokens)
    return tokens[:start], tokens[start:]


@dataclass
class _Unpaired:
    before: list[Method]
    after: list[Method]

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


class _Givers:
    """Finds the old methods that lost the rarest of some runs."""

    def __init__(self, losses: list[Runs]) -> None:
        self.spent: set[int] = set()
        self._holders: dict[int, list[int]] = defaultdict(list)
        for giver, lost in enumerate(losses):
            for run in lost if lost.total() >= LEAST_HANDED_RUNS else ():
                self._holders[run].append(giver)
        self._votes = lru_cache(maxsize=16)(self._count_votes)  # clones all ask the same

    def likeliest(self, runs: Runs, position: int) -> list[int]:
        """Among equals, those in the same position come first, so that many clones moved at once all find one."""
        held = sorted((run for run in runs if run in self._holders), key=lambda run: len(self._holders[run]))
        votes = self._votes(tuple(held[:PROBE_RUNS]))
        ranked = sorted(votes.keys() - self.spent, key=lambda giver: (-votes[giver], abs(giver - position), giver))
        return ranked[:MOST_GIVERS_TRIED]

    def _count_votes(self, probe: tuple[int, ...]) -> Counter[int]:
        return Counter(giver for run in probe for giver in self._holders[run])


class _Estate:
    """The runs that old methods have yet to hand on, and those that new methods have yet to account for."""

    def __init__(self, givers: list[Method], receivers: list[Method], heritages: list[Heritage]) -> None:
        self.givers, self.receivers, self.heritages = givers, receivers, heritages
        runs = runs_of([*givers, *receivers])
        self.lost, self.gained = runs[: len(givers)], runs[len(givers) :]
        self.sizes = [gained.total() or 1 for gained in self.gained]

    def hand_over(self, giver: int, receiver: int) -> None:
        handed = self.lost[giver] & self.gained[receiver]
        self.lost[giver] -= handed
        self.gained[receiver] -= handed
        self._record(receiver, [self.givers[giver]])

    def share_with_nested(self) -> None:
        """The method of an anonymous class is part of the method around it, and no newer than that part."""
        around: list[int] = []
        for inner in sorted(range(len(self.receivers)), key=lambda number: self.receivers[number].place):
            around = [outer for outer in around if self.receivers[outer].overlaps(self.receivers[inner])]
            if around:
                old_runs = self.gained[inner] - self.gained[around[-1]]
                if old_runs.total() >= LEAST_HANDED_RUNS:
                    self.gained[inner] -= old_runs
                    self._record(inner, self.heritages[around[-1]].predecessors)
            around.append(inner)

    def _record(self, receiver: int, predecessors: list[Method]) -> None:
        heritage = self.heritages[receiver]
        heritage.predecessors += predecessors
        heritage.gained = self.gained[receiver]
        # Just short of 1 even when only names or literals changed: the method was edited all the same.
        heritage.inherited = min(1 - heritage.gained.total() / self.sizes[receiver], 0.999)

    def hand_over_the_rest(self) -> None:
        givers = _Givers(self.lost)
        # A probe may see only the first of several methods that were merged into one, so whoever received asks again.
        asking = set(range(len(self.receivers)))
        while offers := sorted(offer for receiver in asking for offer in self._offers(receiver, givers)):
            asking = self._accept(offers, givers)
            # Among many clones, others may take all that one was offered. Asking in turn, each finds what is left.
            for outbid in sorted({receiver for *_, receiver, _ in offers} - asking):
                asking |= self._accept(sorted(self._offers(outbid, givers)), givers)

    def _accept(self, offers: list[_Offer], givers: _Givers) -> set[int]:
        """Returns those who received."""
        served = set()
        for *_, receiver, giver in offers:
            if self._is_enough(self._overlap(giver, receiver), giver, receiver):
                self.hand_over(giver, receiver)
                served.add(receiver)
                if self.lost[giver].total() < LEAST_HANDED_RUNS:
                    givers.spent.add(giver)
        return served

    def _offers(self, receiver: int, givers: _Givers) -> Iterator[_Offer]:
        """Sortable so that a method that only changed its parameters comes first, then the closest fits."""
        gained, method = self.gained[receiver], self.receivers[receiver]
        if gained.total() < LEAST_HANDED_RUNS:
            return
        for giver in givers.likeliest(gained, receiver):
            overlap = self._overlap(giver, receiver)
            if self._is_enough(overlap, giver, receiver):
                fit = overlap / max(gained.total(), self.lost[giver].total())
                old = self.givers[giver]
                has_left = (old.path, old.qualified_name) != (method.path, method.qualified_name)
                yield has_left, -fit, old.name != method.name, receiver, giver

    def _overlap(self, giver: int, receiver: int) -> int:
        lost, gained = self.lost[giver], self.gained[receiver]
        return sum(min(lost[run], gained[run]) for run in lost.keys() & gained.keys())

    def _is_enough(self, overlap: int, giver: int, receiver: int) -> bool:
        smaller = min(self.lost[giver].total(), self.gained[receiver].total())
        return overlap >= max(LEAST_HANDED_RUNS, LEAST_HANDED_SHARE * smaller)
