"""Which differences a shared helper could take as parameters."""

from collections.abc import Sequence
from typing import NamedTuple

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.block_flow import leaves_or_declares
from clonegate.java.facts.type_names import element_of, erased
from clonegate.java.facts.values import is_reworded
from clonegate.java.roles import PRIMITIVES
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sides import is_logger
from clonegate.refactor.wording import alternatives, code, listed, stated

# Beyond these, a helper is harder to read than the two copies.
MOST_VALUES, MOST_FUNCTIONS, MOST_TYPES, LEAST_SHARED = 5, 2, 2, 0.6


class Parameters(NamedTuple):
    values: list[Difference]
    functions: list[Difference]
    types: list[str]  # phrases
    logging: bool  # differs too, which is worth no parameter

    def phrases(self) -> list[str]:
        found = []
        for noun, differences in (("parameter", self.values), ("function parameter", self.functions)):
            if differences:
                article = f"a {noun}" if len(differences) == 1 else f"{noun}s"
                found.append(f"{article} for {listed(map(alternatives, differences))}")
        return [*found, *self.types]

    @property
    def may_be_rewordings(self) -> bool:
        """As `a.equals(b)` and `b == a` may be."""
        both = [each for each in self.functions if each.here and each.there]
        return bool(both) and both == self.functions and all(is_reworded(each.here, each.there) for each in both)


def parameters_for(pair: Pair) -> Parameters | None:
    """None if the two are too far apart for one helper, or differ in what no parameter can stand for."""
    values, types = ([each for each in pair.differences if each.kind == kind] for kind in ("value", "type"))
    code_differences = [each for each in pair.differences if each.kind in ("expression", "statement")]
    functions = [each for each in code_differences if not _is_logging(each)]
    if any(each.kind == "order" for each in pair.differences):
        return None
    if len(values) > MOST_VALUES or len(functions) > MOST_FUNCTIONS or pair.contrast.shared < LEAST_SHARED:
        return None
    if any(each.kind == "statement" and any(map(leaves_or_declares, each[1:3])) for each in functions):
        return None
    if any(each.here in pair.here.locals and each.there in pair.there.locals for each in values):
        return None  # the same variables in other roles
    phrases = [_general_type(pair, each) for each in outermost_types(types)]
    if len(phrases) > MOST_TYPES or not all(phrases):
        return None
    return Parameters(values, functions, phrases, logging=functions != code_differences)


def _is_logging(difference: Difference) -> bool:
    return all(is_logger(text.partition(".")[0]) for text in (difference.here, difference.there) if text)


def outermost_types(types: Sequence[Difference]) -> list[Difference]:
    """Without `List<A>` against `List<B>`, where `A` against `B` says it all."""
    found: dict[tuple[str, str], Difference] = {}
    for each in types:
        here, there = each.here, each.there
        while "<" in here and "<" in there and erased(here) == erased(there) and "," not in here + there:
            here, there = (name[name.index("<") + 1 : name.rindex(">")] for name in (here, there))
        found.setdefault((here, there), each._replace(here=here, there=there))
    return list(found.values())


def _general_type(pair: Pair, difference: Difference) -> str:
    """How a helper could take both types, or "" if it could not."""
    sides = (pair.here, difference.here), (pair.there, difference.there)
    if any(element_of(written) in (*PRIMITIVES, "void", "") or "|" in written for _, written in sides):
        return ""
    called = pair.methods_called_on(difference.here)
    own, other = (pair.project.names.type(written, side.method.place).target for side, written in sides)
    if own and other:
        hierarchy, names = pair.project.hierarchy, pair.project.names
        for above in (own, *hierarchy.ancestors(own)):
            if called and hierarchy.is_subtype(other, above) and all(names.methods_of(above, n).target for n in called):
                return f"a type parameter that extends {code(above.name)} for {alternatives(difference)}"
    # A lambda's parameter, or the result of a call, may be of the type as well.
    untyped = any(not pair.here.locals.get(call.receiver, "known") for call in pair.here.uses.calls)
    thrown = difference.here.endswith(("Exception", "Error", "Throwable"))
    if called or untyped or thrown or not pair.is_only_passed_on(difference.here):
        return ""
    return f"a type parameter for {alternatives(difference)}"


def what_differs(pair: Pair) -> list[str]:
    """Clauses, with values last."""
    weighty_first = sorted(pair.differences, key=lambda each: (each.kind in ("value", "order"), not each.line))
    return [
        *dict.fromkeys(stated(each, bool(pair.here.span)) for each in weighty_first),
        *(f"each class has its own {code(name)}" for name in pair.other_helpers),
    ]
