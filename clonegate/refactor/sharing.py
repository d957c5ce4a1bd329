"""Advice for a clone that no call can replace: where its code should stand, and what it should take."""

from typing import NamedTuple

from clonegate.java.facts.declared import TypeFacts
from clonegate.records.advice import Action, Advice
from clonegate.refactor.homes import (
    can_hold,
    can_share_new_superclass,
    ground_for,
    libraries_for,
    new_superclass,
    shared_superclass,
)
from clonegate.refactor.needs import Needs, needs_of
from clonegate.refactor.pairs import Pair
from clonegate.refactor.parameters import Parameters
from clonegate.refactor.wording import code, listed, located, named, series, type_name

MOST_PASSED_FIELDS = 3


class Home(NamedTuple):
    action: Action
    phrase: str  # what the shared code becomes, and where
    takes: list[str]  # phrases for its parameters
    brings: list[str]  # phrases for the members that go with it
    abstract: tuple[str, ...] = ()  # methods that it must declare
    logger: bool = False  # its class needs one

    @property
    def afterword(self) -> str:
        brings = f"; move {series(self.brings)} with it" if self.brings else ""
        abstract = f"; declare {listed(map(code, self.abstract), len(self.abstract))} abstract there"
        return brings + abstract * bool(self.abstract) + "; it needs a logger there" * self.logger


def sharing_advice(pair: Pair, parameters: Parameters) -> Advice:
    home = home_for(pair)
    flow, results = pair.here.flow, listed(map(code, pair.results))
    takes = [*filter(None, [listed(map(code, pair.inputs), len(pair.inputs))]), *home.takes, *parameters.phrases()]
    verb = {"pull-up": "pull {} up into", "move": "move {} into"}.get(home.action, "extract {} into")
    steps = [f"{verb.format(shared_code(pair))} {home.phrase}"]
    if takes:
        unless = ", unless one wording does for both" * parameters.may_be_rewordings
        steps.append(f"{'also ' * _has_parameters(pair)}give it {series(takes)}{unless}")
    if results:
        steps.append(f"return {results}")
    if flow.returns:
        steps.append("return its result from both")
    if leaves := flow.exit or pair.there.flow.exit:
        steps.append(f"let its result tell the caller when to {code(leaves)}")
    return Advice(home.action, parameters.preparation + "; ".join(steps) + home.afterword)


def shared_code(pair: Pair) -> str:
    here, there = pair.here.part, pair.there.part
    if not pair.here.span:
        return "the body of both"
    lines = [f"{part.start_line}-{part.end_line}".removesuffix(f"-{part.start_line}") for part in (here, there)]
    if pair.here.method == pair.there.method:
        return f"lines {lines[0]} and {lines[1]}"
    return f"line{'s' * ('-' in lines[0])} {lines[0]} here and {lines[1]} there"


def home_for(pair: Pair) -> Home:
    here, there = pair.here, pair.there
    constructors = not here.span and all(side.facts and side.facts.constructor for side in (here, there))
    if here.owner is there.owner:
        noun = "constructor" if constructors else "static helper" if here.static or there.static else "helper"
        private = "private " * (here.owner.kind != "interface")
        return Home("extract", f"a {private}{noun} of {code(type_name(here.owner))}", [], [])
    if (superclass := shared_superclass([pair])) and (home := _in_superclass(pair, superclass, constructors)):
        return home
    needs = needs_of(pair, None)
    if (
        needs.assigned
        or needs.this
        or len(needs.fields) > MOST_PASSED_FIELDS
        or (len(needs.calls) > 2 and not here.static)
        or constructors
    ):
        return _in_new_class(pair, constructors)
    if holder := _holder(pair):
        needs = needs_of(pair, holder)
        visibility = _least_visibility(pair, holder)
        return Home(
            "extract",
            f"a {visibility} static helper of {located(holder, here, there)}",
            _passed(needs),
            _brought(needs),
            logger=needs.logger and holder not in (*here.owner.enclosing, *there.owner.enclosing),
        )
    ground = ground_for([pair])
    action: Action = "move" if ground.elsewhere else "extract"
    return Home(
        action, f"a static helper of a new class {ground.phrase}", _passed(needs), _brought(needs), logger=needs.logger
    )


def _in_superclass(pair: Pair, superclass: TypeFacts, constructors: bool) -> Home | None:
    static = pair.here.static or pair.there.static
    needs = needs_of(pair, superclass, inherited=not static)
    calls_super = any(call.receiver == "super" for call in pair.here.uses.calls)  # would mean another class there
    if constructors or calls_super or needs.assigned or len(needs.fields) > MOST_PASSED_FIELDS:
        return None
    phrase = f"a protected {'static ' * static}method of {located(superclass, pair.here, pair.there)}"
    home = pair.project.modules.source_set(superclass.path)
    extends = "" if superclass in (pair.here.owner, pair.there.owner) else ", which both extend"
    return Home(
        "pull-up", phrase + extends + libraries_for(home, [pair]), _passed(needs), _brought(needs), logger=needs.logger
    )


def _in_new_class(pair: Pair, constructors: bool) -> Home:
    """For code that is too bound up with its object to be a static helper."""
    ground = ground_for([pair])
    needs = needs_of(pair, None)
    only_reads_fields = not (needs.assigned or needs.this or needs.calls or constructors)
    if only_reads_fields or not can_share_new_superclass(pair) or pair.here.static or pair.there.static:
        read = [name for name in needs.fields if name not in needs.assigned]
        takes = [*_passed(needs._replace(fields=read)), *["`this`"] * needs.this]
        brings = [*filter(None, [named("field", needs.assigned)]), *_brought(needs)]
        phrase = f"a method of a new class that both delegate to, {ground.phrase}"
        return Home("move" if ground.elsewhere else "extract", phrase, takes, brings, logger=needs.logger)
    parent = pair.project.hierarchy.superclass(pair.here.owner)
    needs = needs_of(pair, parent.target if parent else None, inherited=True)
    phrase = f"{'the constructor' if constructors else 'a method'} of {new_superclass(pair, ground)}"
    brings = [named("field", [name for name in needs.fields if name not in needs.statics]), *_brought(needs)]
    takes = list(filter(None, [named("field", needs.statics)]))
    return Home("pull-up", phrase, takes, list(filter(None, brings)), tuple(needs.calls), needs.logger)


def _holder(pair: Pair) -> TypeFacts | None:
    """A class at hand that is a natural place for a static helper: one around both, or one with such helpers."""
    here, there = pair.here, pair.there
    if (top := here.owner.enclosing[-1]) is there.owner.enclosing[-1]:
        return top
    for side, user in ((there, here), (here, there)):
        owner = side.owner
        fit = side.static and owner.kind == "class" and owner.in_static_context and not owner.deprecated
        if fit and pair.project.access.to_type(owner, user.method.place) and can_hold(side.source_set, [pair]):
            return owner
    return None


def _least_visibility(pair: Pair, holder: TypeFacts) -> str:
    if pair.here.owner.enclosing[-1] is pair.there.owner.enclosing[-1]:
        return "private"
    same_package = pair.here.owner.package == pair.there.owner.package == holder.package
    return "package-private" if same_package and pair.here.source_set == pair.there.source_set else "public"


def _passed(needs: Needs) -> list[str]:
    calls = f"{listed(map(code, needs.calls), len(needs.calls))} as {'lambdas' if len(needs.calls) > 1 else 'a lambda'}"
    return list(filter(None, [named("field", needs.fields), calls if needs.calls else ""]))


def _brought(needs: Needs) -> list[str]:
    return list(filter(None, [named("constant", needs.constants), named("method", needs.helpers)]))


def _has_parameters(pair: Pair) -> bool:
    return bool(not pair.here.span and pair.here.facts and pair.here.facts.parameters)
