"""Answers that may be "unknown", and how they combine."""

from collections.abc import Iterable
from typing import Generic, Literal, NamedTuple, TypeVar

Origin = Literal["repository", "external", "variable", "unknown"]
Target = TypeVar("Target", covariant=True)


class Answer(NamedTuple, Generic[Target]):
    """What a name means. Primitive types are external; a type variable has its declaration's place as its name."""

    origin: Origin
    target: Target | None = None  # only in the repository
    name: str = ""  # qualified; for an external name with several possible homes, all of them, joined by "|"
    certain: bool = True  # false if a supertype outside the repository might hide or overload it

    def same_as(self, other: "Answer[object]") -> bool | None:
        if "unknown" in (self.origin, other.origin):
            return None
        if (self.origin, self.target, self.name) == (other.origin, other.target, other.name):
            return True
        return None if self.origin == other.origin == "external" and _may_agree(self.name, other.name) else False


def _may_agree(homes: str, other_homes: str) -> bool:
    return not set(homes.split("|")).isdisjoint(other_homes.split("|"))


def all_of(answers: Iterable[bool | None]) -> bool | None:
    known: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        known = known and answer
    return known


def any_of(answers: Iterable[bool | None]) -> bool | None:
    none_holds = all_of(None if answer is None else not answer for answer in answers)
    return None if none_holds is None else not none_holds
