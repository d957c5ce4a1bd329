"""The sentence for a helper: where the shared code should stand, and what it should take."""

from collections.abc import Sequence

from clonegate.java.comparing.contrast import Difference
from clonegate.java.facts.declared import FieldFacts, TypeFacts
from clonegate.java.facts.type_names import names_in
from clonegate.records.advice import Advice
from clonegate.refactor.dependencies import written_in
from clonegate.refactor.generics import Generic
from clonegate.refactor.homes import Home
from clonegate.refactor.pairs import Pair
from clonegate.refactor.parameters import Parameters
from clonegate.refactor.throwing import throwing_clause
from clonegate.refactor.wording import alternatives, both_types, code, lines_of, listed, named, series, type_name

MOST_QUOTED = 3  # more values than this go by their lines


def sharing_advice(pair: Pair, parameters: Parameters, home: Home) -> Advice:
    only_called = parameters.only_called
    inputs = [name for name in pair.inputs if name not in only_called]
    takes = [
        listed(map(code, inputs)),
        *passed(home, only_called),
        *_phrases(parameters),
        *type_variables([pair], home),
    ]
    verb = {"pull-up": "pull {} up into", "move": "move {} into"}.get(home.action, "extract {} into")
    has_parameters = bool(not pair.here.span and pair.here.facts and pair.here.facts.parameters)
    calls = [("", name) for name in home.needs.calls]
    calls += (call[:2] for each in parameters.types if each.lambdas for call in each.calls)
    steps = [
        f"{verb.format(shared_code(pair))} {home.phrase}",
        f"{'also ' * has_parameters}give it {series(takes)}" if any(takes) else "",
        throwing_clause(pair, parameters.lambdas, calls) if parameters.lambdas or calls else "",
        *_outcome(pair),
        *along_with(home, "it"),
    ]
    return Advice(home.action, preparation(parameters.types) + "; ".join(filter(None, steps)))


def shared_code(pair: Pair) -> str:
    here, there = pair.here.part, pair.there.part
    if not pair.here.span:
        return "the body of both"
    lines = [f"{part.start_line}-{part.end_line}".removesuffix(f"-{part.start_line}") for part in (here, there)]
    if pair.here.method == pair.there.method:
        return f"lines {lines[0]} and {lines[1]}"
    return f"line{'s' * ('-' in lines[0])} {lines[0]} here and {lines[1]} there"


def passed(home: Home, but: Sequence[str] | set[str] = ()) -> list[str]:
    """What the code is given of the classes that it leaves."""
    needs = home.needs
    fields = [name for name in (*needs.fields, *needs.loggers) if name not in (*needs.assigned, *but)]
    changing = [name for name in fields if name in needs.changing]
    calls = needs.calls
    return [
        named("field", [name for name in fields if name not in changing]),
        f"a supplier of {'each of ' * bool(changing[1:])}{named('field', changing)}" if changing else "",
        f"{listed(map(code, calls))} as {'lambdas' if calls[1:] else 'a lambda'}" if calls else "",
    ]


def type_variables(pairs: Sequence[Pair], home: Home) -> list[str]:
    """Those of the class that the code leaves. A method's own go with it, as anyone would see."""
    declared = {name for around in pairs[0].here.owner.enclosing for name in around.type_parameters}
    if not declared or home.kind == "own class":
        return []
    used = {name for pair in pairs for text, _ in written_in(pair) for name in names_in(text)}
    return [f"a type parameter for {code(name)}" for name in sorted(declared & used)]


def along_with(home: Home, code_moved: str) -> list[str]:
    needs = home.needs
    constants = [each.name for each in needs.brought if isinstance(each, FieldFacts)]
    methods = [each.name for each in needs.brought if not isinstance(each, FieldFacts)]
    moved = [named("constant", constants), named("method", methods)]
    steps = [f"move {series(moved)} with {code_moved}" if any(moved) else ""]
    if home.fields:
        steps.append(f"move {named('field', home.fields)} there too, protected, for each class to set as it does now")
    if home.abstract:
        steps.append(f"declare {listed(map(code, home.abstract))} abstract there, for each class to override")
    return steps


def preparation(types: Sequence[Generic]) -> str:
    steps = (
        f"give {code(each.type.here)} and {code(each.type.there)} a common interface with "
        f"{listed(map(code, each.methods))}, to stand for both; then "
        for each in types
        if each.way == "interface"
    )
    return "".join(steps)


def type_phrase(generic: Generic) -> str:
    calls = [code(f"{call.receiver}.{call.name}") for call in generic.calls]
    if generic.way == "lambdas" and not calls:
        return ""
    if generic.way == "lambdas":
        noun = "lambdas" if len(set(calls)) > 1 else "a lambda"
        return f"{noun} for {listed(calls)}, since the type differs ({both_types(generic.type)})"
    bound = type_name(generic.bound) if isinstance(generic.bound, TypeFacts) else generic.bound
    methods = [code(name) for name in generic.methods]
    extras = [f"{'lambdas' if methods[1:] else 'a lambda'} for its {listed(methods)}"] * bool(generic.lambdas)
    extras += ["its `Class`"] * generic.needs_class
    extends = f" that extends {code(bound)}" if bound else " that extends it" * (generic.way == "interface")
    return f"a type parameter{extends} ({both_types(generic.type)}){' with ' * bool(extras)}{listed(extras)}"


def _phrases(parameters: Parameters) -> list[str]:
    values, lambdas, switches, logging, types = parameters
    is_short = len(values) + len(lambdas) <= MOST_QUOTED
    found = [f"a parameter for each value that differs ({lines_of(values)})"] * bool(values)
    if values and (is_short or not values[1:]):
        found = [f"{'parameters' if values[1:] else 'a parameter'} for {listed(map(alternatives, values))}"]
    found += map(_lambda, lambdas)
    found += [f"a lambda for each log call that differs ({lines_of(logging)})"] * bool(logging)
    found += (f"a boolean that {'chooses' if all(each[1:3]) else 'turns on'} {alternatives(each)}" for each in switches)
    return [*found, *(type_phrase(each) for each in types if each.way != "interface" or each.needs_class)]


def _lambda(difference: Difference) -> str:
    given = [*["the chain so far"] * (difference.kind == "link"), *map(code, difference.inner)]
    giving = f" that returns {code(difference.gives)}" if difference.gives else ""
    return f"a lambda{' of ' * bool(given)}{listed(given)}{giving} for {alternatives(difference)}"


def _outcome(pair: Pair) -> list[str]:
    flow = pair.here.flow
    exits = flow.exits or pair.there.flow.exits
    return [
        f"return {listed(map(code, pair.results))}" if pair.results else "",
        "return its result from both" * flow.returns,
        f"let its result tell the caller when to {code(exits[0])}" if exits else "",
    ]
