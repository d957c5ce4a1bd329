"""What shared code takes from the classes that it is in, and so would lack in another."""

from typing import Literal, NamedTuple

from clonegate.java.facts.declared import FieldFacts, Member, TypeFacts
from clonegate.java.facts.uses import uses_of
from clonegate.java.facts.values import is_shareable
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sides import is_logger

_Need = Literal["pass", "bring"] | None


class Needs(NamedTuple):
    fields: list[str]  # of which each side has its own
    assigned: list[str]  # those of the fields that it writes
    statics: list[str]  # those of the fields that are static, and so would be one if they moved
    constants: list[str]  # that are the same for both, or equal
    helpers: list[str]  # of which each side has a copy
    calls: list[str]  # methods of the object that are not the same code, or cannot be seen
    this: bool
    logger: bool  # the code logs, and its new class is not seen to have that logger

    @property
    def an_object(self) -> bool:
        return bool(self.fields or self.calls or self.this)


def needs_of(pair: Pair, home: TypeFacts | None, inherited: bool = False) -> Needs:
    """In `home`, or in a new class. Only if the code is `inherited` from there does it still have its object."""
    destination = _Destination(pair, home, inherited)
    parts = list(pair.with_twins())
    fields = {name: need for part in parts for name in part.fields if (need := destination.of_field(part, name))}
    calls = {name: need for part in parts for name in part.here.helpers if (need := destination.of_call(part, name))}
    above = [f"super.{call.name}" for part in parts for call in part.here.uses.calls if call.receiver == "super"]
    brought = (own.target for part in parts for name, (own, _) in part.fields.items() if fields.get(name) == "bring")
    behind = [each for constant in brought if constant for each in constants_behind(pair, constant)[1:]]
    fields |= {each.name: "bring" for each in behind if not destination.has(each)}
    return Needs(
        fields=[name for name, need in fields.items() if need == "pass"],
        assigned=[name for part in parts for name in part.here.assigned_fields if fields.get(name) == "pass"],
        statics=[
            name
            for part in parts
            for name, (own, _) in part.fields.items()
            if fields.get(name) == "pass" and own.target and own.target.static
        ],
        constants=[name for name, need in fields.items() if need == "bring"],
        helpers=[name for name, need in calls.items() if need == "bring"],
        calls=[name for name, need in calls.items() if need == "pass"] + ([] if inherited else above),
        this=not inherited and any(part.here.uses.this for part in parts),
        logger=any(map(destination.lacks_logger, parts)),
    )


def constants_behind(pair: Pair, constant: FieldFacts) -> list[FieldFacts]:
    """Itself first, then those of its class that its value is made of, however indirectly."""
    found = [constant]
    for each in found:
        for name in uses_of(f"{{f({each.initializer or ''});}}").names:
            first = name.removeprefix(f"{each.owner.name}.").partition(".")[0]
            used = pair.project.names.field(first, each.place).target
            if used and used not in found and pair.here.is_own(used):
                found.append(used)
    return found


class _Destination(NamedTuple):
    pair: Pair
    home: TypeFacts | None
    inherited: bool

    def of_field(self, part: Pair, name: str) -> _Need:
        own, other = part.fields[name]
        if own.origin == "external" or "." in name:
            return None
        if own.target is None:  # a supertype outside the repository has it
            return None if self.inherited or name.isupper() else "pass"
        if own.target.constant and (own.target is other.target or is_shareable(own.target)):
            return None if self.has(own.target) or self.has(other.target) else "bring"
        return None if own.target is other.target and self.has(own.target) else "pass"

    def of_call(self, part: Pair, name: str) -> _Need:
        own, other = part.here.helpers[name], part.there.helpers.get(name)
        if other is None or not part.shares(name) or (own.origin == "external" and name not in OBJECT_METHODS):
            return None
        target, other_target = (next(iter(answer.target or ()), None) for answer in (own, other))
        if name in part.twin_helpers:
            return None if self.has(target) or self.has(other_target) else "bring"
        if name in part.other_helpers:
            held = [each for each in (target, other_target) if each and self.has(each)]
            is_overridden = self.inherited and any(not each.static and each.visibility != "private" for each in held)
            return None if is_overridden else "pass"
        if target is not other_target:  # it calls back into the code that is being shared
            return None
        if target is None:
            return None if self.inherited else "pass"
        return None if self.has(target) else "bring" if target.static else "pass"

    def lacks_logger(self, part: Pair) -> bool:
        used = (call.receiver.removeprefix("this.") for call in part.here.uses.calls if part.shares(call.name))
        loggers = {name for name in used if is_logger(name) and name not in part.here.locals and part.shares(name)}
        names = self.pair.project.names
        return any(not (self.home and self.has(names.field_of(self.home, name).target)) for name in loggers)

    def has(self, member: Member | None) -> bool:
        if member is None:
            return False
        here, there = self.pair.here, self.pair.there
        if member.static and not (here.is_own(member) or there.is_own(member)):
            return True  # it is imported
        holders = self.home.enclosing if self.home and (member.static or self.inherited) else []
        return any(self.pair.project.hierarchy.is_subtype(holder, member.owner) for holder in holders)
