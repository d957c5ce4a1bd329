"""How one helper can work on a type that differs between the two sides, if it can."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from clonegate.java.comparing.member_uses import COMPUTED, MemberUse
from clonegate.java.facts.declared import TypeFacts
from clonegate.java.facts.type_names import element_of, is_plain_type, names_in, unqualified
from clonegate.project.jdk import OBJECT_METHODS
from clonegate.project.namesakes import UnlikeType, unlike_signatures, unlike_types
from clonegate.project.sides import is_logger
from clonegate.refactor.pairs import Pair

MOST_LAMBDAS, MOST_IN_AN_INTERFACE = 2, 8  # for one type
_FAMILIES = frozenset("List Set Map Queue Deque ExecutorService Future InputStream OutputStream Reader Writer".split())
_TAKE_ANYTHING = frozenset(
    """requireNonNull checkNotNull notNull isNull nonNull isEmpty isNotEmpty ofNullable format valueOf append toJson
    toJsonString toJSONString writeValueAsString assertNotNull assertNull equals""".split()
)
# "lambdas": the code only calls methods on it, so those calls are passed. "none": no helper can be shown to compile.
Way = Literal["parameter", "lambdas", "interface", "none"]


class Generic(NamedTuple):
    type: UnlikeType
    way: Way
    names: frozenset[str]  # the variables, helpers and types through which the code depends on it
    calls: tuple[MemberUse, ...] = ()  # that the shared code makes on it, and that no bound has
    bound: TypeFacts | str = ""  # a supertype of both
    needs_class: bool = False  # as in `Cat.class`

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(call.name for call in self.calls))

    @property
    def lambdas(self) -> int:
        return 0 if self.way == "interface" else len(self.methods)


def generics_of(pair: Pair) -> list[Generic]:
    users = [_Users(pair, each) for each in pair.unlike_types]
    varying = {name for each in users for name in each.direct | each.carriers}
    return [*(each.generic(varying) for each in users), *_behind_helpers(pair)]


def _behind_helpers(pair: Pair) -> Iterator[Generic]:
    """The types that each side's own helper takes or gives. A lambda for it would have to name them."""
    known = {each.key for each in pair.unlike_types}
    untyped = {name for name in pair.shared_locals if not pair.here.locals.get(name)}
    for name in pair.other_helpers:
        overloads = (side.helpers[name].target or () for side in (pair.here, pair.there))
        goes_on = any(use.name == name and (use.takes_a_lambda or use.is_continued) for use in pair.member_uses)
        for own, other in zip(*overloads, strict=False):
            for each in unlike_signatures(pair.project, own, other):
                if goes_on or each.key not in known:
                    found = (*_given_to_a_lambda(pair, each), each)
                    yield from (Generic(unlike, "none", frozenset((name, *untyped))) for unlike in found)


def _given_to_a_lambda(pair: Pair, function: UnlikeType) -> Iterator[UnlikeType]:
    own, other = (
        [method for method in facts.methods if not method.has_body] if facts and facts.kind == "interface" else []
        for facts in (function.own.target, function.other.target)
    )
    if len(own) == len(other) == 1:
        yield from unlike_signatures(pair.project, own[0], other[0])


class _Users:
    """The names in the shared code that have a type which differs, or hold it as `List<Cat>` does."""

    def __init__(self, pair: Pair, unlike: UnlikeType) -> None:
        self._pair, self._type, self._names = pair, unlike, pair.project.names
        self._own, self._other = unlike.own.target, unlike.other.target
        here, simple = pair.here, unlike.simple
        passed = (each.here.removeprefix("this.") for each in pair.differences if each.kind == "value")
        variables = {*pair.shared_locals, *pair.fields, *(name for name in passed if name.isidentifier())}
        typed = {name: unqualified(written[0]) for name in variables if (written := here.type_of(name))}
        self.direct = {name for name, text in typed.items() if text.partition("<")[0] == simple} | {simple}
        self.carriers = {name for name, text in typed.items() if simple in names_in(text)} - self.direct
        self._untyped = {name for name in pair.shared_locals if not here.locals.get(name)}
        texts = [word.text for word in pair.contrast.words]
        self._neighbours = {
            (texts[at - 1], *texts[at + 1 : at + 3])
            for at, word in enumerate(pair.contrast.words)
            if word.text == simple and (word in pair.contrast.shared or self._is_type_difference(word.line))
        }
        self._is_carried = bool(self.carriers) or any(each[1] in (">", ",", "[") for each in self._neighbours)

    def generic(self, varying: set[str]) -> Generic:
        """`varying` are the variables of all types that differ."""
        calls = tuple(filter(self._is_on_it, self._pair.member_uses))
        bound = self._bound(calls)
        names = frozenset(self.direct | self.carriers | {call.name for call in calls if call.receiver == COMPUTED})
        needs_class = self._type.are_namesakes and any(each[1:] == (".", "class") for each in self._neighbours)
        way: Way = "none"
        if self._is_abstractable(bound) and all(self._may_be_handed(use, varying, bound) for use in self._handing()):
            way = self._way(calls, bound)
        return Generic(self._type, way, names, () if bound else calls, bound, needs_class)

    def _way(self, calls: tuple[MemberUse, ...], bound: TypeFacts | str) -> Way:
        unlike = {call: self._unlike_in(call) for call in calls if not isinstance(bound, str) or not bound}
        known = {each.key for each in self._pair.unlike_types}
        for call, types in unlike.items():
            goes_on = call.is_continued or call.takes_a_lambda
            if (types != [] and goes_on) or not known.issuperset(each.key for each in types or ()):
                return "none"
        if not calls and len(self.direct) == 1 and self._neighbours and self._is_only_called():
            return "lambdas"  # none: it only stands before constants, which are dealt with as such
        if bound or not calls:
            return "parameter"
        if any(call.receiver == COMPUTED for call in calls):  # it may or may not be on this type
            return "none"
        count = len({call.name for call in calls})
        if count <= MOST_LAMBDAS:
            is_only_called = all(call.receiver in self.direct for call in calls) and self._is_only_called()
            return "lambdas" if is_only_called else "parameter"
        is_plain = count <= MOST_IN_AN_INTERFACE and all(types == [] for types in unlike.values())
        return "interface" if is_plain and self._can_share_an_interface(calls) else "none"

    def _is_type_difference(self, line: int) -> bool:
        types = (each for each in self._pair.contrast.differences if each.kind == "type")
        return any(first <= line <= last for each in types for first, last in each.lines)

    def _is_abstractable(self, bound: TypeFacts | str) -> bool:
        """No type parameter is created, tested, thrown or primitive, and none takes a literal."""
        written = [element_of(name) for name in self._type[:2]]
        if any(map(is_plain_type, self._type[:2])) or any(
            n.endswith(("Exception", "Error", "Throwable")) for n in written
        ):
            return False
        is_basic = any(answer.name.startswith("java.lang.") for answer in self._type[2:])
        is_used = any(each[0] in ("new", "instanceof") or each[1] == "::" for each in self._neighbours)
        is_static = bool(bound) and any(use.receiver == self._type.simple for use in self._pair.member_uses)
        return not (is_used or is_static or (is_basic and self._is_carried))

    def _is_on_it(self, use: MemberUse) -> bool:
        if use.name in OBJECT_METHODS:
            return False
        if use.receiver in self._untyped or (use.receiver == COMPUTED and self._is_carried):
            return self._has(self._own, use.name) if self._own else self._is_carried or len(self.direct) == 1
        return use.receiver in self.direct

    def _has(self, facts: TypeFacts, name: str) -> bool:
        return bool(self._names.methods_of(facts, name).target or self._names.result_of(facts, name))

    def _bound(self, calls: tuple[MemberUse, ...]) -> TypeFacts | str:
        own, other, hierarchy = self._own, self._other, self._pair.project.hierarchy
        if own and other:
            shared = (above for above in hierarchy.lineage(own) if hierarchy.is_subtype(other, above))
            return next((above for above in shared if all(self._has(above, call.name) for call in calls)), "")
        # As `List` is that of `ArrayList`.
        names = sorted((answer.name for answer in self._type[2:]), key=lambda name: len(name.rpartition(".")[2]))
        general = names[0].rpartition(".")[2]
        is_family = names[0] != names[1] and all(name.startswith("java.") and name.endswith(general) for name in names)
        return general if is_family and general in _FAMILIES else ""

    def _unlike_in(self, call: MemberUse) -> list[UnlikeType] | None:
        """The types that differ in what the method takes and gives. None if they are not known."""
        if not (self._own and self._other):
            return None
        project, both = self._pair.project, (self._own, self._other)
        own, others = (self._names.methods_of(facts, call.name).target or () for facts in both)
        if own and len(own) == len(others):
            return [each for two in zip(own, others, strict=True) for each in unlike_signatures(project, *two)]
        result, other_result = (self._names.result_of(facts, call.name) for facts in both)
        return list(unlike_types(project, result, other_result)) if result and other_result else None

    def _handing(self) -> Iterator[MemberUse]:
        names = self.direct | self.carriers | (self._untyped if self._is_carried else set())
        return (use for use in self._pair.member_uses if not names.isdisjoint(use.handed))

    def _may_be_handed(self, use: MemberUse, varying: set[str], bound: TypeFacts | str) -> bool:
        is_passed = use.receiver in varying or (not use.receiver and use.name in self._pair.other_helpers)
        if is_passed or is_logger(use.receiver) or use.name in _TAKE_ANYTHING:
            return True
        callees = self._pair.here.callees(use.receiver, use.name)
        if len(callees) != 1:  # each side may call an overload of its own
            return bool(bound) and not callees
        general = ("Object", *callees[0].type_parameters)
        return bool(bound) or any(element_of(each.type) in general for each in callees[0].parameters)

    def _is_only_called(self) -> bool:
        """Its variables come from outside the shared code, and stand only before a dot."""
        contrast, facts = self._pair.contrast, self._pair.here.facts
        is_result = facts is not None and self._type.simple in names_in(unqualified(facts.return_type))
        if self.carriers or is_result or any(each[1] != "." or each[2] == "class" for each in self._neighbours):
            return False
        named = (both for both in zip(contrast.words, contrast.words[1:], strict=False) if both[0].text in self.direct)
        return all(after.text == "." for word, after in named if word in contrast.shared)

    def _can_share_an_interface(self, calls: tuple[MemberUse, ...]) -> bool:
        own, other, modules = self._own, self._other, self._pair.project.modules
        if not (own and other) or "annotation" in (own.kind, other.kind):
            return False
        are_fields = any(self._names.field_of(own, call.name).target and own.kind != "record" for call in calls)
        are_static = any(call.receiver == self._type.simple for call in calls)
        return modules.source_set(own.path) == modules.source_set(other.path) and not (are_fields or are_static)
