"""A team's decisions, applied to one tree."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product

from clonegate.index.tree import Index
from clonegate.policy.anchors import anchor_of, key_of, lambdas_in, locate, lookalikes, may_be_among, part_in
from clonegate.policy.ids import Ids
from clonegate.records.clones import Block, Match
from clonegate.records.methods import Method, Places, places_of
from clonegate.records.parts import Part, parts_of
from clonegate.records.policy import Anchor, Clause, Decision

MOST_METHODS_SIFTED = 100  # for more, as in a scan, it is quicker to look for the methods of every decision

# Whether a method is known to have been written after a decision, and so cannot be one of its own in a new place.
IsYounger = Callable[[Method, Decision], bool]
# What a report showed: one part beside each of several or, without the one, all of them beside each other.
Shown = tuple[Part | None, Sequence[Part]]


def today() -> str:
    """In UTC, so that a laptop and CI agree."""
    return time.strftime("%Y-%m-%d", time.gmtime())


def has_expired(decision: Decision) -> bool:
    return decision.until is not None and decision.until < today()


def pairs_of(decision: Decision, index: Index, is_younger: IsYounger | None = None) -> list[tuple[Part, Part]]:
    """The pairs that the decision speaks of, as far as the tree still holds them."""

    def may_have_moved(method: Method) -> bool:
        return key_of(method) not in decision.bystanders and not (is_younger and is_younger(method, decision))

    keys = [list(_method_keys(clause)) for clause in decision.clauses]
    distinct = list(dict.fromkeys(key for own in keys for key in own))
    methods = dict(zip(distinct, locate([anchor for anchor, _ in distinct], index, may_have_moved), strict=True))
    pairs = []
    for clause, own in zip(decision.clauses, keys, strict=True):
        found = [
            lambdas_in(anchor, index) or list(filter(None, [part_in(methods[key], anchor)]))
            for key, anchor in zip(own, clause.anchors, strict=True)
        ]
        paired = product(found[:1], found[1:]) if clause.method else combinations(found, 2)
        pairs += [pair for ones, others in paired for pair in product(ones, others)]
    return pairs


def _method_keys(clause: Clause) -> Iterator[tuple[Anchor, int]]:
    """Several blocks can lie in one method. Equal anchors in a clause are namesakes, unnumbered in format 1."""
    seen: Counter[Anchor] = Counter()
    for anchor in clause.anchors:
        yield anchor._replace(block=None), seen[anchor]
        seen[anchor] += 1


def shown_by(method: Method, matches: Iterable[Match]) -> list[Shown]:
    """Of a finding. Each match can share another block with the method."""
    by_part: dict[Part, list[Part]] = defaultdict(list)
    for match in matches:
        own, other = parts_of(method, match.method, match.block)
        by_part[own].append(other)
    return list(by_part.items())


def decide(decision_id: str, shown: Sequence[Shown], index: Index, *, reason: str) -> Decision:
    """A lasting decision to keep what was shown."""
    ids = Ids(index)
    parts = {part for one, others in shown for part in (one, *others) if part}
    anchors = {part: anchor_of(part, ids.namesakes_before(part.method)) for part in parts}
    clauses = tuple(Clause(one and anchors[one], tuple(anchors[part] for part in others)) for one, others in shown)
    alike = {other for anchor in anchors.values() for other in lookalikes(anchor, index)}
    bystanders = frozenset(map(key_of, alike - {part.method for part in parts}))
    return Decision(decision_id, reason, False, None, clauses, bystanders)


def renewed(old: Decision, new: Decision) -> Decision:
    """`new` in the place of `old`, which has its ID, without the loss of anything that still holds."""

    def reach(clause: Clause) -> set[tuple[str, str, int]]:
        return {(anchor.path, anchor.signature, anchor.nth) for anchor in clause.anchors}

    def is_repeated(clause: Clause) -> bool:
        return any(reach(clause) <= reach(other) and bool(clause.method) >= bool(other.method) for other in new.clauses)

    kept = tuple(clause for clause in old.clauses if not is_repeated(clause))
    return new._replace(
        not_a_clone=old.not_a_clone,
        until=None if has_expired(old) else old.until,
        clauses=(*new.clauses, *kept),
        bystanders=new.bystanders | old.bystanders if kept else new.bystanders,
    )


class Decisions:
    """Those in force. A decision's methods are looked for only when a question may concern it."""

    def __init__(self, decisions: Sequence[Decision], index: Index, is_younger: IsYounger | None = None) -> None:
        self._in_force = [decision for decision in decisions if not has_expired(decision)]
        self._index = index
        self._is_younger = is_younger
        self._waiting = dict(enumerate(self._in_force))
        self._by_pair: dict[Places, list[tuple[int, Part, Part]]] = defaultdict(list)  # with each decision's number
        self._asked: set[Method] = set()

    def covering(self, one: Method, other: Method) -> Decision | None:
        """A decision that speaks of this pair of the index's methods, or of some block of theirs."""
        return next((decision for decision, _, _ in self._about(one, other)), None)

    def settling(self, one: Method, other: Method, block: Block | None) -> Decision | None:
        """The decision that settles this clone."""
        return self.settling_parts(*parts_of(one, other, block))

    def settling_parts(self, one: Part, other: Part) -> Decision | None:
        for decision, first, second in self._about(one.method, other.method):
            if (first.covers(one) and second.covers(other)) or (first.covers(other) and second.covers(one)):
                return decision
        return None

    def not_clones(self) -> list[tuple[Method, Method]]:
        """The pairs marked `--not-a-clone`."""
        marked = (decision for decision in self._in_force if decision.not_a_clone)
        pairs = (pair for decision in marked for pair in pairs_of(decision, self._index))
        return list(dict.fromkeys((one.method, other.method) for one, other in pairs if one.method != other.method))

    def _about(self, one: Method, other: Method) -> list[tuple[Decision, Part, Part]]:
        """The last decision first."""
        if self._waiting and one not in self._asked:
            self._asked.add(one)
            for number, decision in list(self._waiting.items()):
                if len(self._asked) > MOST_METHODS_SIFTED or may_be_among(decision.anchors, one):
                    for parts in pairs_of(self._waiting.pop(number), self._index, self._is_younger):
                        self._by_pair[places_of(*(part.method for part in parts))].append((number, *parts))
        found = sorted(self._by_pair.get(places_of(one, other), ()), key=lambda entry: -entry[0])
        return [(self._in_force[number], first, second) for number, first, second in found]
