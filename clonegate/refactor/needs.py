"""What shared code takes from the classes that it is in, and so would lack in another."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from clonegate.java.facts.declared import FieldFacts, Member, MethodFacts, TypeFacts
from clonegate.java.facts.uses import uses_of
from clonegate.java.facts.values import is_assigned_in, is_shareable
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.project.names import FieldAnswer, MethodsAnswer
from clonegate.project.sides import Side, is_logger
from clonegate.refactor.pairs import Pair

MOST_BROUGHT = 12  # methods, for one that is called


class Needs(NamedTuple):
    fields: list[str]  # of which each side has its own
    assigned: list[str]  # those of the fields that it writes
    brought: list[Member]  # constants and stateless methods, of which each side has an equal one
    calls: list[str]  # methods of the object that are other code, use its state, or cannot be seen
    this: bool
    loggers: list[str]
    changing: tuple[str, ...] = ()  # those of the fields that may change between the call and their use

    @property
    def an_object(self) -> bool:
        return bool(self.fields or self.calls or self.this)


def needs_of(pairs: Sequence[Pair], home: TypeFacts | None, inherited: bool = False) -> Needs:
    """In `home`, or in a new class. Only if the code is `inherited` from there does it still have its object."""
    moved = {pair.here.facts for pair in pairs if pair.here.facts and not pair.here.span}
    found = Needs([], [], [], [], False, [])
    for pair in pairs:
        _Destination(pair, home, inherited, moved).add_to(found)
    this = any(word.text == "this" for pair in pairs if pair.here.uses.this for word in pair.contrast.shared)
    fields, assigned, calls, loggers = (
        list(dict.fromkeys(names)) for names in (found.fields, found.assigned, found.calls, found.loggers)
    )
    is_deferred = calls or any(word.text in ("->", "@") for pair in pairs for word in pair.contrast.shared)
    sides = pairs[0].here, pairs[0].there
    changing = [name for name in fields if is_deferred and any(_is_set_later(side, name) for side in sides)]
    return Needs(fields, assigned, list(dict.fromkeys(found.brought)), calls, this, loggers, tuple(changing))


def _is_set_later(side: Side, name: str) -> bool:
    """By a method of its class, and not only when the object is made."""
    field = side.field(name).target
    file = side.project.files.facts(field.path) if field and "final" not in field.modifiers else None
    methods = (each for each in field.owner.methods if not each.constructor) if field and file else ()
    return any(file and is_assigned_in(file.text_of(method), name) for method in methods)


class _Destination(NamedTuple):
    pair: Pair
    home: TypeFacts | None
    inherited: bool
    moved: set[MethodFacts]

    def add_to(self, needs: Needs) -> None:
        pair, here = self.pair, self.pair.here
        for name, (own, other) in pair.fields.items():
            need = self._of_field(own, other)
            if need == "pass":
                needs.fields.append(name)
                needs.assigned.extend([name] * (name in here.assigned_fields))
            elif need and own.target:
                needs.brought.extend(self._behind(own.target))
        for name, answer in here.helpers.items():
            if name in pair.there.helpers and pair.shares(name):
                brought = self._of_call(name, answer, pair.there.helpers[name])
                needs.calls.extend([name] * (brought is None))
                needs.brought.extend(brought or ())
        needs.calls.extend(f"super.{use.name}" for use in pair.member_uses if use.receiver == "super")
        loggers = (use.receiver for use in pair.member_uses if is_logger(use.receiver))
        needs.loggers.extend(name for name in loggers if name not in here.locals and not self._has_logger(name))

    def _of_field(self, own: FieldAnswer, other: FieldAnswer) -> Literal["pass", "bring", ""]:
        if own.origin == "external":
            return ""
        if own.target is None:  # a supertype outside the repository has it
            return "" if self.inherited else "pass"
        if own.target is other.target:
            return "" if self._has(own.target) else "pass"
        if is_shareable(own.target):
            return "" if self._holds(own.target) or self._holds(other.target) else "bring"
        return "pass"

    def _of_call(self, name: str, own: MethodsAnswer, other: MethodsAnswer) -> list[Member] | None:
        """What must come along for it, or None if it is to be passed."""
        is_other = name in self.pair.other_helpers
        if not own.target:
            is_at_hand = self.inherited or (own.origin == "external" and name not in OBJECT_METHODS)
            return [] if is_at_hand and not is_other else None
        if self.moved.issuperset(own.target) or all(map(self._is_overridden, own.target)):
            return []
        if own.target == other.target:
            return [] if all(map(self._has, own.target)) else None
        along = None if is_other else self._stateless(own.target)
        is_at_hand = any(all(map(self._holds, each.target or ())) for each in (own, other))
        return [] if along is not None and is_at_hand else along

    def _stateless(self, helpers: tuple[MethodFacts, ...]) -> list[Member] | None:
        """The helpers and all of their class that they use. None unless nothing of that belongs to an object."""
        methods, constants = list(helpers), list[Member]()
        for method in methods:
            side = Side.of_helper(self.pair.project, method)
            is_fixed = method.static or method.visibility == "private"
            is_logging = any(is_logger(name) for name in side.uses.names)
            if not is_fixed or side.uses.this or is_logging or len(methods) > MOST_BROUGHT:
                return None
            for answer in (side.field(name) for name in side.fields if "." not in name):
                if answer.origin != "external" and not self._has(answer.target):
                    if not (answer.target and is_shareable(answer.target)):
                        return None
                    constants += self._behind(answer.target)
            for name, called in side.helpers.items():
                if not called.target and (called.origin != "external" or name in OBJECT_METHODS):
                    return None
                known = {*methods, *self.moved}
                methods += (each for each in called.target or () if each not in known and not self._has(each))
        return [*methods, *constants]

    def _behind(self, constant: FieldFacts) -> Iterator[FieldFacts]:
        """Itself first, then those of its class that its value is made of, however indirectly."""
        found = [constant]
        for each in found:
            yield each
            for name in uses_of(f"{{f({each.initializer or ''});}}").names:
                first = name.removeprefix(f"{each.owner.name}.").partition(".")[0]
                used = self.pair.project.names.field(first, each.place).target
                if used and used not in found and not self._has(used):
                    found.append(used)

    def _is_overridden(self, method: MethodFacts) -> bool:
        """The home declares it, so a call there reaches each side's own."""
        if not (self.home and self.inherited) or method.static or method.visibility == "private":
            return False
        declared = self.pair.project.names.methods_of(self.home, method.name).target or ()
        return any(len(each.parameters) == len(method.parameters) and each.visibility != "private" for each in declared)

    def _has_logger(self, name: str) -> bool:
        return self.home is not None and self._has(self.pair.here.field(name).target)

    def _has(self, member: Member | None) -> bool:
        if member is None:
            return False
        here, there = self.pair.here, self.pair.there
        if member.static and here.is_own(member) == there.is_own(member):
            is_public = all(each.visibility == "public" for each in (member, *member.owner.enclosing))
            if is_public or not here.is_own(member):  # it is imported, or could be
                return True
        return self._holds(member)

    def _holds(self, member: Member | None) -> bool:
        if member is None:
            return False
        holders = self.home.enclosing if self.home and (member.static or self.inherited) else []
        return any(self.pair.project.hierarchy.is_subtype(holder, member.owner) for holder in holders)
