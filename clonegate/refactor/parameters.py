"""Which differences a shared helper could take as parameters."""

from typing import NamedTuple

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.block_flow import leaves_its_method
from clonegate.java.facts.uses import uses_of
from clonegate.java.facts.values import is_reworded
from clonegate.refactor.generics import MOST_LAMBDAS, Generic, generics_of
from clonegate.refactor.hidden_types import unlike_hidden_types
from clonegate.refactor.pairs import Pair
from clonegate.refactor.sides import is_logger
from clonegate.refactor.wording import alternatives, code, lines_of, listed, series

# In shared tokens, what a helper loses by each. One that takes too much is harder to read than the two copies.
VALUE_COST, TYPE_COST, STEP_COST = 5, 10, 25
MOST_UNIFIED, MOST_STEPS = 2, 4
MOST_QUOTED = 3  # more values or lambdas than this go by their lines


class Parameters(NamedTuple):
    values: list[Difference]
    lambdas: list[Difference]
    switches: list[Difference]  # statements that no lambda can hold, since they leave or set a local
    types: list[Generic]
    unified: list[Generic]  # types that must be made one beforehand
    logging: list[Difference]  # which costs little, since a caller can often do it before or after the call

    @property
    def cost(self) -> int:
        steps = len(self.lambdas) + 2 * len(self.switches)
        types = sum(1 + each.lambdas for each in self.types) + 5 * len(self.unified)
        return VALUE_COST * len(self.values + self.logging) + TYPE_COST * types + STEP_COST * steps

    @property
    def preparation(self) -> str:
        return f"{series([each.preparation for each in self.unified])}; then " if self.unified else ""

    def phrases(self) -> list[str]:
        values = f"parameters for the {len(self.values)} values that differ ({lines_of(self.values)})"
        is_short = len(self.values + self.lambdas) + len(self.types) <= MOST_QUOTED + 1
        if len(self.values) <= (MOST_QUOTED if is_short else 1):
            noun = "parameters" if self.values[1:] else "a parameter"
            values = f"{noun} for {listed(map(alternatives, self.values))}"
        lambdas = [f"a lambda for each step that differs ({lines_of(self.lambdas)})"]
        if len(self.lambdas) < (MOST_QUOTED if is_short else 2):
            lambdas = [f"a lambda{_taking(each)} for {alternatives(each)}" for each in self.lambdas]
        switches = [f"a boolean that {_switching(each)}" for each in self.switches]
        logging = [f"a lambda for each log call that differs ({lines_of(self.logging)})"] * bool(self.logging)
        return [*[values] * bool(self.values), *lambdas, *logging, *switches, *(each.phrase for each in self.types)]

    @property
    def may_be_rewordings(self) -> bool:
        """As `a.equals(b)` and `b == a` may be."""
        both = [each for each in self.lambdas if each.here and each.there]
        return bool(both) and both == self.lambdas and all(is_reworded(each.here, each.there) for each in both)


def _taking(difference: Difference) -> str:
    given = [*["the chain so far"] * (difference.kind == "link"), *map(code, difference.inner)]
    return f" of {listed(given)}" if given else ""


def _switching(difference: Difference) -> str:
    return f"{'chooses' if difference.here and difference.there else 'turns on'} {alternatives(difference)}"


def parameters_for(pair: Pair) -> Parameters | None:
    """None if the two differ in what no parameter can stand for."""
    if pair.other_result or unlike_hidden_types(pair):
        return None
    generics = generics_of(pair)
    found = _openings(pair)
    if found is None or not all(each.is_possible for each in generics):
        return None
    if found.switches and generics:  # they would stand in the helper, where neither side's own type is known
        return None
    for generic in generics:
        if receivers := _receivers(pair, generic, found.values):
            for receiver in receivers:
                found.values.remove(receiver)
                found.lambdas.extend(
                    receiver._replace(here=f"{receiver.here}.{name}", there=f"{receiver.there}.{name}")
                    for name in generic.methods
                )
        else:
            (found.unified if generic.lambdas > MOST_LAMBDAS else found.types).append(generic)
    return (
        found if len(found.unified) <= MOST_UNIFIED and len(found.lambdas) + len(found.switches) <= MOST_STEPS else None
    )


def _receivers(pair: Pair, generic: Generic, values: list[Difference]) -> list[Difference]:
    """Fields of unrelated types that are only there to be called: a lambda for the call stands for field and type."""
    if not 0 < generic.lambdas <= MOST_LAMBDAS or generic.difference.here in pair.here.uses.types:
        return []
    return [each for each in values if pair.here.type_of(each.here) == generic.difference.here]


def _openings(pair: Pair) -> Parameters | None:
    found = Parameters([], [], [], [], [], [])
    for each in pair.differences:
        if each.kind == "type":
            continue
        if each.kind != "value" and _is_logging(each):
            found.logging.append(each)
        elif each.kind == "order" or each.binds == "declares" or _sets_a_final_field(pair, each):
            return None
        elif each.binds or (each.kind == "statement" and any(map(leaves_its_method, (each.here, each.there)))):
            if not _can_stand_in_a_helper(pair, each):
                return None
            found.switches.append(each)
        elif each.inner or not (each.kind == "value" or each.early):
            found.lambdas.append(each)
        else:
            found.values.append(each)
    return found


def _sets_a_final_field(pair: Pair, difference: Difference) -> bool:
    """Only the constructor itself may."""
    for side, text in ((pair.here, difference.here), (pair.there, difference.there)):
        if side.facts and side.facts.constructor and difference.kind != "value":
            fields = (side.fields.get(name.removeprefix("this.")) for name in uses_of(f"{{{text};\n}}").assigned)
            if any(field and field.target and "final" in field.target.modifiers for field in fields):
                return True
    return False


def _can_stand_in_a_helper(pair: Pair, statements: Difference) -> bool:
    """Outside their class, they must need nothing of it. Nor may they need a local that only one side has."""
    if (pair.here.facts and pair.here.facts.constructor) or (pair.here.flow.exit or pair.there.flow.exit) == "return":
        return False
    for side, text in ((pair.here, statements.here), (pair.there, statements.there)):
        uses = uses_of(f"{{{text}\n}}")
        names = {name.removeprefix("this.").partition(".")[0] for name in uses.names}
        ours = pair.contrast.names if side is pair.there else {name: name for name in side.locals}
        if not all(pair.shares(ours.get(name, "")) for name in names & side.locals.keys()):
            return False
        names |= {call.name for call in uses.calls}
        if pair.here.owner is not pair.there.owner and (uses.this or names & {*side.fields, *side.helpers}):
            return False
    return True


def _is_logging(difference: Difference) -> bool:
    texts = (text for text in (difference.here, difference.there) if text)
    return all(is_logger(text.partition(".")[0]) and ";" not in text.rstrip(";") for text in texts)
