"""What shared code takes from the classes that it is in, and so would lack in another."""

from typing import NamedTuple

from clonegate.java.facts.declared import Member, TypeFacts
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.refactor.pairs import Pair


class Needs(NamedTuple):
    fields: list[str]  # of which each side has its own
    assigned: list[str]  # those of the fields that it writes
    constants: list[str]  # that are the same for both, or equal
    helpers: list[str]  # of which each side has a copy
    calls: list[str]  # methods of the object that are not the same code, or cannot be seen
    this: bool

    @property
    def an_object(self) -> bool:
        return bool(self.fields or self.calls or self.this)


def needs_of(pair: Pair, home: TypeFacts | None, inherited: bool = False) -> Needs:
    """In `home`, or in a new class. Only if the code is `inherited` from there does it still have its object."""

    def is_at_hand(member: Member | None) -> bool:
        if member is None:
            return False
        if member.static and not pair.here.is_own(member) and not pair.there.is_own(member):
            return True
        holders = home.enclosing if home else []
        if any(pair.project.hierarchy.is_subtype(holder, member.owner) for holder in holders):
            return member.static or inherited
        return False

    needs = Needs([], [], [], [], [], not inherited and any(each.here.uses.this for each in pair.with_twins()))
    for each in pair.with_twins():
        for name, (own, other) in each.fields.items():
            constant = bool(own.target and own.target.constant)
            if own.origin == "external" or "." in name or (own.target is None and name.isupper()):
                continue
            if constant and not (is_at_hand(own.target) or is_at_hand(other.target)):
                needs.constants.append(name)
            elif (
                not constant
                and not (own.target is other.target and is_at_hand(own.target))
                and (own.target or not inherited)
            ):
                needs.fields.append(name)
                needs.assigned.extend([name] * (name in each.here.assigned_fields))
        for name, answer in each.here.helpers.items():
            theirs = each.there.helpers.get(name)
            target, their_target = (next(iter(a.target or ()), None) if a else None for a in (answer, theirs))
            if theirs is None or not each.shares(name) or (answer.origin == "external" and name not in OBJECT_METHODS):
                continue
            if name in each.twin_helpers:
                needs.helpers.extend([name] * (not is_at_hand(target) and not is_at_hand(their_target)))
            elif name in each.other_helpers:
                needs.calls.append(name)
            elif not is_at_hand(target) and (target or not inherited):
                (needs.helpers if target and target.static else needs.calls).append(name)
    fields, assigned, constants, helpers, calls = (list(dict.fromkeys(names)) for names in needs[:5])
    return Needs(fields, assigned, constants, helpers, calls, needs.this)
