"""Whether a name that two pieces of code both write means the same in each. Explanations and advice both ask here."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from clonegate.java.facts.declared import FieldFacts, MethodFacts, Place, TypeFacts
from clonegate.java.facts.type_names import element_of, erased, names_in, unqualified
from clonegate.java.facts.values import bare_tokens, on_one_line, tokens_without
from clonegate.project.project import Project
from clonegate.project.sides import Side, Written
from clonegate.project.types import TypeAnswer

Places = tuple[Place, Place]
IN_THEIR_TEXT = "?"


class UnlikeType(NamedTuple):
    here: str  # as written
    there: str
    own: TypeAnswer
    other: TypeAnswer

    @property
    def simple(self) -> str:
        return element_of(self.here).rpartition(".")[2]

    @property
    def are_namesakes(self) -> bool:
        return unqualified(self.here) == unqualified(self.there)

    @property
    def are_twins(self) -> bool:
        """Each side has its own class of one name."""
        own, other = self.own.target, self.other.target
        return own is not None and other is not None and own.nested_name == other.nested_name

    @property
    def key(self) -> tuple[object, object]:
        return self.own.target or self.own.name or self.here, self.other.target or self.other.name or self.there


def unlike_types(project: Project, written: Written, other_written: Written) -> Iterator[UnlikeType]:
    """Only what the sources prove. Of `Map<K, A>` against `Map<K, B>`, `A` against `B` says it all."""
    (here, place), (there, other_place) = written, other_written
    if written == other_written or "var" in (here, there):
        return
    names, own, others = project.names, names_in(here), names_in(there)
    is_raw = "<" not in here or "<" not in there
    in_step = unqualified(erased(here)) == unqualified(erased(there)) and (is_raw or len(own) == len(others))
    for name, other_name in zip(own, others, strict=False) if in_step else [(on_one_line(here), on_one_line(there))]:
        if name != other_name or not names.is_plainly_the_same(name, place, other_place):
            found = UnlikeType(name, other_name, names.type(name, place), names.type(other_name, other_place))
            are_variables = found.own.origin == found.other.origin == "variable"
            if not are_variables and not (found.are_namesakes and found.own.same_as(found.other) is not False):
                yield found


def unlike_signatures(project: Project, own: MethodFacts, other: MethodFacts) -> Iterator[UnlikeType]:
    written = ([method.return_type, *(each.type for each in method.parameters)] for method in (own, other))
    for here, there in zip(*written, strict=False):
        yield from unlike_types(project, (here, own.place), (there, other.place))


def is_one_field(project: Project, name: str, places: Places) -> bool:
    """Told without reading the class that holds it, if its qualifier is plainly the same."""
    if "." in name and project.names.is_plainly_the_same(name.partition(".")[0], *places):
        return True
    own, other = (project.names.field(name, place) for place in places)
    return bool(own.same_as(other))


def tokens_of(project: Project, facts: TypeFacts) -> list[str]:
    """Of a whole class, without its name."""
    file = project.files.facts(facts.path)
    return tokens_without(facts.name, file.text_of(facts) if file else "")


def compare_values(project: Project, field: FieldFacts, other: FieldFacts) -> Literal["same", "own", "other", ""]:
    """They are each class's "own" if they differ only in its name, as loggers do. "" if one has no initializer."""
    value, other_value = (project.names.constant_value(each) or each.initializer for each in (field, other))
    if not (value and other_value):
        return ""
    if value == other_value or bare_tokens(value) == bare_tokens(other_value):
        return "same"
    return (
        "own" if tokens_without(field.owner.name, value) == tokens_without(other.owner.name, other_value) else "other"
    )


def compare_helpers(
    project: Project, own: tuple[MethodFacts, ...], others: tuple[MethodFacts, ...], seen: set[MethodFacts]
) -> str:
    """Of the overloads that a call may mean on each side. Those `seen` are alike if all else is.

    It gives `IN_THEIR_TEXT`, or a name in them that means something else in each, or "" if they do the same.
    """
    own, others = (tuple(each for each in a if each not in b) for a, b in ((own, others), (others, own)))
    if len(own) != len(others):
        return IN_THEIR_TEXT
    unseen = [both for both in zip(own, others, strict=True) if both[0] not in seen]
    sides = [(Side.of_helper(project, one), Side.of_helper(project, other)) for one, other in unseen]
    if any(_body(one) != _body(other) for one, other in sides):
        return IN_THEIR_TEXT
    seen.update(own)
    return next((name for one, other in sides for name in _other_meanings(one, other, seen)), "")


def _body(side: Side) -> list[str | int]:
    """Its bare tokens, with the locals numbered, and without its class's name."""
    tokens = (
        [each for each in bare_tokens(side.method.code) if each != "final"]
        if side.facts and side.facts.has_body
        else []
    )
    names, numbers = side.locals, dict[str, int]()
    keys = [
        numbers.setdefault(token, len(numbers)) if token in names and tokens[at - 1] != "." else token
        for at, token in enumerate(tokens)
    ]
    return ["" if key == side.owner.name else key for key in keys[tokens.index("{") if tokens else 0 :]]


def _other_meanings(one: Side, other: Side, seen: set[MethodFacts]) -> Iterator[str]:
    project, (place, other_place) = one.project, (one.method.place, other.method.place)
    if one.facts and other.facts:
        unlike = unlike_signatures(project, one.facts, other.facts)
        yield from (each.simple if each.are_namesakes else IN_THEIR_TEXT for each in unlike)
    theirs = {unqualified(name): name for name in other.types}
    for name in (name for name in one.types if name != one.owner.name):
        if any(unlike_types(project, (name, place), (theirs.get(unqualified(name), name), other_place))):
            yield name
    for name in (name.removeprefix(f"{one.owner.name}.") for name in one.fields):
        own, others = (None if "." in name else side.field(name).target for side in (one, other))
        if own and others and own is not others and _are_unlike(project, own, others):
            yield name
    for name in dict.fromkeys(call.name for call in one.uses.calls if call.receiver in ("", "this", one.owner.name)):
        if compare_helpers(project, one.callees("", name), other.callees("", name), seen):
            yield name


def _are_unlike(project: Project, field: FieldFacts, other: FieldFacts) -> bool:
    types = unlike_types(project, (field.type, field.place), (other.type, other.place))
    return compare_values(project, field, other) == "other" or any(types)
