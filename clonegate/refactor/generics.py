"""How one helper can work on a type that differs between the two sides."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.declared import FieldFacts, TypeFacts
from clonegate.java.facts.type_names import element_of, erased, is_plain_type, names_in
from clonegate.java.facts.uses import Call, fields_read_of
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.refactor.pairs import Pair
from clonegate.refactor.wording import alternatives, code, listed

_FAMILIES = frozenset("List Set Map Queue Deque ExecutorService Future InputStream OutputStream Reader Writer".split())
MOST_LAMBDAS = 2  # for one type; more call for an interface


class Generic(NamedTuple):
    difference: Difference
    types: tuple[TypeFacts | None, TypeFacts | None]  # None for a library's
    bound: str  # a supertype of both that has all the methods called
    methods: tuple[str, ...]  # that the shared code calls on it, or that take just that type
    is_needed: bool  # as itself: the shared code creates it, calls its static methods, or hands on a library's
    are_methods_alike: bool  # as far as is known, each of them gives the same type on both sides

    @property
    def is_possible(self) -> bool:
        written = self.difference.here, self.difference.there
        if self.is_needed or (self.lambdas > MOST_LAMBDAS and not self.are_methods_alike):
            return False
        return not any(is_plain_type(name) or name.endswith(("Exception", "Error", "Throwable")) for name in written)

    @property
    def lambdas(self) -> int:
        return 0 if self.bound else len(self.methods)

    @property
    def phrase(self) -> str:
        extends = f" that extends {code(self.bound)}" if self.bound else ""
        lambdas = f" with {'lambdas' if self.lambdas > 1 else 'a lambda'} for {self._methods}" if self.lambdas else ""
        return f"a type parameter{extends} for {alternatives(self.difference)}{lambdas}"

    @property
    def preparation(self) -> str:
        """What makes one type of the two, where lambdas would be too many."""
        own, other = self.types
        both = f"{code(self.difference.here)} and {code(self.difference.there)}"
        if own and other and own.name == other.name:
            return f"make the two classes {code(own.name)} one"
        if own and other:
            return f"give {both} a common interface with {self._methods}"
        return f"wrap {both} in one interface with {self._methods}, unless they have such a supertype"

    @property
    def _methods(self) -> str:
        return listed(map(code, self.methods), 3)


def generics_of(pair: Pair) -> list[Generic]:
    """A type variable of one side's superclass already stands for the type that the subclass writes."""
    hierarchy, owners = pair.project.hierarchy, (pair.here.owner, pair.there.owner)
    inherited = {
        name
        for own, other in (owners, owners[::-1])
        if own in hierarchy.ancestors(other)
        for name in own.type_parameters
    }
    return [
        _generic(pair, each) for each in _innermost(pair.differences) if inherited.isdisjoint((each.here, each.there))
    ]


def _innermost(differences: Sequence[Difference]) -> list[Difference]:
    """Those of types. Of `Map<K, A>` against `Map<K, B>`, `A` against `B` says it all."""
    found: dict[tuple[str, str], Difference] = {}
    for each in (each for each in differences if each.kind == "type"):
        own, others = names_in(each.here), names_in(each.there)
        in_step = "<" in each.here and erased(each.here) == erased(each.there) and len(own) == len(others)
        for here, there in zip(own, others, strict=True) if in_step else [(each.here, each.there)]:
            if here != there:
                found.setdefault((here, there), each._replace(here=here, there=there))
    return list(found.values())


def _generic(pair: Pair, difference: Difference) -> Generic:
    names, hierarchy = pair.project.names, pair.project.hierarchy
    own = names.type(difference.here, pair.here.method.place).target
    other = names.type(difference.there, pair.there.method.place).target
    called = tuple(dict.fromkeys(_methods_bound_to(pair, _simple(difference.here), own)))
    supertypes = (own, *hierarchy.ancestors(own)) if own and other else ()
    shared = (above for above in supertypes if other and hierarchy.is_subtype(other, above))
    bound = next((above.name for above in shared if all(_has_method(pair, above, name) for name in called)), "")
    if not (own or other):
        bound = _jdk_supertype(pair, difference)
    alike = not (own and other) or all(_results(pair, own, name) == _results(pair, other, name) for name in called)
    handed = {_simple(pair.here.locals.get(name, "")) for name in pair.contrast.handed}
    may_need_a_bound = not (own or other or bound) and _simple(difference.here) in handed
    return Generic(difference, (own, other), bound, called, may_need_a_bound or _is_named(pair, difference), alike)


def _is_named(pair: Pair, difference: Difference) -> bool:
    """Where the two are written differently, such a call is a difference of its own."""
    simple = _simple(difference.here)
    if simple != _simple(difference.there) or not pair.shares(simple):
        return False
    is_called = any(call.receiver == simple and pair.shares(call.name) for call in pair.here.uses.calls)
    return is_called or ("new", simple) in pairwise(analysed(pair.here.part).tokens)


def _results(pair: Pair, facts: TypeFacts, name: str) -> set[str]:
    """The types that a method gives, or else that of its field, by their full names."""
    names = pair.project.names
    written = [(each.return_type, each.place) for each in names.methods_of(facts, name).target or ()]
    if not written and (field := _field_behind(pair, facts, name)):
        written = [(field.type, field.place)]
    return {names.type(each, place).name or each for text, place in written for each in names_in(text)}


def _jdk_supertype(pair: Pair, difference: Difference) -> str:
    """As `List` is that of `ArrayList`."""
    sides = (pair.here, difference.here), (pair.there, difference.there)
    names = sorted((pair.project.names.type(written, side.method.place).name for side, written in sides), key=_length)
    general = _simple(names[0])
    is_family = general in _FAMILIES and all(name.startswith("java.") and name.endswith(general) for name in names)
    return general if is_family else ""


def _length(name: str) -> int:
    return len(_simple(name))


def _methods_bound_to(pair: Pair, simple: str, facts: TypeFacts | None) -> Iterator[str]:
    typed = {name for name, written in pair.here.locals.items() if _simple(written) == simple}
    yield from filter(pair.shares, fields_read_of(pair.here.part, typed))
    others = {call.name for call in pair.there.uses.calls}
    for call in pair.here.uses.calls:
        if call.name in others and pair.shares(call.name) and call.name not in OBJECT_METHODS:
            written = pair.here.type_of(call.receiver)
            if written:
                is_on_it = _simple(written) == simple
            elif facts:  # on a lambda's parameter, or on the result of a call
                is_on_it = call.receiver not in ("", "this") and _has_method(pair, facts, call.name)
            else:
                is_on_it = call.receiver in pair.here.locals and simple in pair.here.uses.types
            if is_on_it or _takes_just(pair, call, simple, facts):
                yield call.name


def _has_method(pair: Pair, facts: TypeFacts, name: str) -> bool:
    """Or a field for which Lombok may write it."""
    return bool(pair.project.names.methods_of(facts, name).target or _field_behind(pair, facts, name))


def _field_behind(pair: Pair, facts: TypeFacts, accessor: str) -> FieldFacts | None:
    field = accessor.removeprefix("get").removeprefix("set").removeprefix("is")
    return pair.project.names.field_of(facts, field[:1].lower() + field[1:]).target


def _takes_just(pair: Pair, call: Call, simple: str, facts: TypeFacts | None) -> bool:
    """Each side calls an overload of its own."""
    names, place = pair.project.names, pair.here.method.place
    written = pair.here.type_of(call.receiver)
    owner = names.type(written, place).target if written else None
    if owner is None or owner is not names.type(written, pair.there.method.place).target:
        overloads = names.methods(call.name, place).target if call.receiver in ("", "this") else None
        if call.name in pair.other_helpers:  # it is passed anyway
            return False
    else:
        overloads = names.methods_of(owner, call.name).target
    taken = ((parameter.type, each.place) for each in overloads or () for parameter in each.parameters)
    return any(_simple(text) == simple and names.type(text, at).target is facts for text, at in taken)


def _simple(written: str) -> str:
    return element_of(written).rpartition(".")[2]
