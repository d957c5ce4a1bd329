"""Which differences a shared helper could take as parameters."""

from itertools import pairwise
from typing import NamedTuple

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.block_flow import leaves_its_method
from clonegate.java.facts.uses import uses_of
from clonegate.java.facts.values import basic_type_of, links_of
from clonegate.java.roles import Role
from clonegate.project.namesakes import unlike_types
from clonegate.project.sides import is_logger
from clonegate.refactor.generics import Generic, generics_of
from clonegate.refactor.pairs import Pair

# In shared tokens, what a helper loses by each. One that takes too much is harder to read than the two copies.
VALUE_COST, TYPE_COST, STEP_COST, INTERFACE_COST = 5, 10, 25, 50
CHARACTERS_A_COST = 25  # of a lambda's code
MOST_STEPS, MOST_TYPES, MOST_GIVEN = 3, 3, 3  # the last is of the locals that one lambda is given
_RETYPING = tuple("map flat concatMap switchMap cast collect then stream get to as block build".split())


class Parameters(NamedTuple):
    values: list[Difference]
    lambdas: list[Difference]
    switches: list[Difference]  # statements that no lambda can hold, since they leave or set a local
    logging: list[Difference]  # which costs little, since a caller can often do it before or after the call
    types: list[Generic]

    @property
    def steps(self) -> int:
        return (
            len(self.lambdas) + len(self.switches) + len(self.logging) // 2 + sum(each.lambdas for each in self.types)
        )

    @property
    def only_called(self) -> set[str]:
        """The variables that are not passed, since lambdas stand for the calls on them."""
        return {name for each in self.types if each.way == "lambdas" for name in each.names}

    @property
    def cost(self) -> int:
        steps = len(self.lambdas) + 2 * len(self.switches)
        bulk = sum(len(each.here + each.there) for each in self.lambdas) // CHARACTERS_A_COST
        types = sum(
            INTERFACE_COST if each.way == "interface" else TYPE_COST * (1 + each.lambdas) for each in self.types
        )
        return VALUE_COST * len(self.values + self.logging) + types + STEP_COST * steps + bulk


def parameters_for(pair: Pair) -> Parameters | None:
    """None if the two differ in what no parameter can stand for, or in too much."""
    found = _openings(pair)
    if found is None or found.steps > MOST_STEPS or len(pair.unlike_types) > MOST_TYPES:
        return None
    found.types.extend(generics_of(pair))
    ways = [each.way for each in found.types]
    # A switched statement would stand in the helper, where neither side's own type is known.
    if "none" in ways or ways.count("interface") > 1 or (found.switches and ways) or found.steps > MOST_STEPS:
        return None
    return found._replace(
        values=[each for each in found.values if each.here.removeprefix("this.") not in found.only_called]
    )


def _openings(pair: Pair) -> Parameters | None:
    found = Parameters([], [], [], [], [])
    if not pair.is_one_class and _hides_a_field(pair):
        return None
    if not all(_is_one_var(pair, own, theirs) for theirs, own in pair.contrast.names.items() if own in pair.inputs):
        return None
    for each in pair.differences:
        if each.kind != "value" and _is_logging(each):
            found.logging.append(each)
        elif each.kind == "order" or each.binds == "declares" or _sets_a_final_field(pair, each):
            return None
        elif each.binds or (each.kind == "statement" and any(map(leaves_its_method, (each.here, each.there)))):
            if not _can_stand_in_a_helper(pair, each):
                return None
            found.switches.append(each)
        elif len(each.inner) > MOST_GIVEN or not _has_one_type(pair, each):
            return None
        elif each.inner or not (each.kind == "value" or each.early):
            found.lambdas.append(each)
        else:
            found.values.append(each)
    return found


def _has_one_type(pair: Pair, difference: Difference) -> bool:
    """Where the types are unknown, two chains are trusted unless they start from other classes."""
    here, there = difference.here, difference.there
    if difference.kind == "link":
        links = (link for text in (here, there) for link in links_of(f"_{text}"))
        return not (pair.unlike_types or any(link.startswith(_RETYPING) for link in links))
    if not difference.decides_a_type:  # an argument may still choose among overloads
        own, other = (basic_type_of(text) if difference.kind != "statement" else "" for text in (here, there))
        is_a_number = "Number" in (own, other) and not {"String", "Boolean"} & {own, other}
        return own == other or not (own and other) or is_a_number
    if difference.kind == "value":  # if their types are known to differ, that is dealt with as such
        return bool(pair.here.type_of(here)) == bool(pair.there.type_of(there))
    written, other_written = pair.here.type_of_expression(here), pair.there.type_of_expression(there)
    if not (written and other_written):
        roots = [next(iter(links_of(text)), "").removeprefix("new ") for text in (here, there)]
        written, other_written = pair.here.type_of(roots[0] or "_"), pair.there.type_of(roots[1] or "_")
        if not (written and other_written):
            return roots[0] == roots[1]
    return not any(unlike_types(pair.project, written, other_written))


def _hides_a_field(pair: Pair) -> bool:
    """A name that is a local in one place is taken for one throughout, so the field would be overlooked."""
    words = pair.contrast.words
    bare = (word for before, word in pairwise(words) if before.text not in (".", "::") and "this" not in word.gap)
    return any(word.role is Role.VARIABLE and word.text in pair.here.locals for word in (*words[:1], *bare))


def _is_one_var(pair: Pair, name: str, other_name: str) -> bool:
    """An input that is declared with `var` has one type if the same calls make it."""
    own, other = pair.here.value_of_var(name), pair.there.value_of_var(other_name)
    if not (own and other):
        return True
    written, other_written = pair.here.type_of_expression(own), pair.there.type_of_expression(other)
    if written and other_written:
        return not any(unlike_types(pair.project, written, other_written))
    return links_of(own) == links_of(other)


def _sets_a_final_field(pair: Pair, difference: Difference) -> bool:
    """Only the constructor itself may."""
    for side, text in ((pair.here, difference.here), (pair.there, difference.there)):
        if side.facts and side.facts.constructor and difference.kind != "value":
            fields = (side.field(name).target for name in uses_of(f"{{{text};\n}}").assigned)
            if any(field and "final" in field.modifiers for field in fields):
                return True
    return False


def _can_stand_in_a_helper(pair: Pair, statements: Difference) -> bool:
    """Outside their class, they must need nothing of it. Nor may they need a local that only one side has."""
    if (pair.here.facts and pair.here.facts.constructor) or pair.here.flow.exits or pair.there.flow.exits:
        return False
    is_one_root = pair.here.source_set.root == pair.there.source_set.root
    for side, text in ((pair.here, statements.here), (pair.there, statements.there)):
        uses = uses_of(f"{{{text}\n}}")
        names = {name.removeprefix("this.").partition(".")[0] for name in uses.names}
        ours = pair.contrast.names if side is pair.there else {name: name for name in side.locals}
        if not all(ours.get(name) in pair.shared_locals for name in names & side.locals.keys()):
            return False
        types = {*uses.types, *(name for name in names if name in side.types)}
        if not is_one_root and not all(map(pair.shares, types)):  # only its own module may see them
            return False
        names |= {call.name for call in uses.calls}
        if not pair.is_one_class and (uses.this or names & {*side.fields, *side.helpers} or any(map(is_logger, names))):
            return False
    return True


def _is_logging(difference: Difference) -> bool:
    texts = (text for text in (difference.here, difference.there) if text)
    return all(
        is_logger(text.removeprefix("this.").partition(".")[0]) and ";" not in text.rstrip(";") for text in texts
    )
