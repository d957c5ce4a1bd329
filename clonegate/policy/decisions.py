"""A team's decisions, applied to one tree."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, product

from clonegate.index.tree import Index
from clonegate.policy.anchors import anchor_of, key_of, locate, lookalikes
from clonegate.records.methods import Method, Places, places_of
from clonegate.records.policy import Decision

# Whether a method is known to have been written after a decision, and so cannot be one of its own in a new place.
IsYounger = Callable[[Method, Decision], bool]


def today() -> str:
    """In UTC, so that a laptop and CI agree."""
    return time.strftime("%Y-%m-%d", time.gmtime())


def has_expired(decision: Decision) -> bool:
    return decision.until is not None and decision.until < today()


def pairs_of(decision: Decision, index: Index, is_younger: IsYounger | None = None) -> list[tuple[Method, Method]]:
    """The pairs that the decision speaks of, as far as the tree still holds them."""

    def may_have_moved(method: Method) -> bool:
        return key_of(method) not in decision.bystanders and not (is_younger and is_younger(method, decision))

    found = locate(decision.anchors, index, may_have_moved)
    pairs = product(found[:1], found[1:]) if decision.method else combinations(found, 2)
    return [(one, other) for one, other in pairs if one and other]


def decide(
    decision_id: str, method: Method | None, matches: Sequence[Method], index: Index, *, reason: str
) -> Decision:
    """A lasting decision to keep `method` beside each match or, without one, all the matches beside each other."""
    members = [method, *matches] if method else matches
    anchors = {member: anchor_of(member) for member in members}
    others = {other for anchor in anchors.values() for other in lookalikes(anchor, index)} - set(members)
    bystanders = frozenset(map(key_of, others))
    own = anchors.pop(method) if method else None
    return Decision(decision_id, reason, False, None, own, tuple(anchors.values()), bystanders)


class Decisions:
    """Those in force. Their methods are looked for only when a question is asked."""

    def __init__(self, decisions: Sequence[Decision], index: Index, is_younger: IsYounger | None = None) -> None:
        self._in_force = [decision for decision in decisions if not has_expired(decision)]
        self._index = index
        self._is_younger = is_younger

    def covering(self, one: Method, other: Method) -> Decision | None:
        """The decision that settles this pair of the index's methods, in either order."""
        return self._by_pair.get(places_of(one, other))

    def not_clones(self) -> list[tuple[Method, Method]]:
        """The pairs marked `--not-a-clone`."""
        marked = (decision for decision in self._in_force if decision.not_a_clone)
        return list(dict.fromkeys(pair for decision in marked for pair in pairs_of(decision, self._index)))

    @cached_property
    def _by_pair(self) -> dict[Places, Decision]:
        return {
            places_of(one, other): decision
            for decision in self._in_force
            for one, other in pairs_of(decision, self._index, self._is_younger)
        }
