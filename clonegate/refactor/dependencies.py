"""The types and libraries that shared code needs at hand, wherever it stands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from clonegate.java.facts.declared import Member, TypeFacts
from clonegate.java.facts.type_names import names_in
from clonegate.java.facts.uses import uses_of
from clonegate.java.roles import Role, role_of
from clonegate.project.answers import Answer
from clonegate.project.project import Project
from clonegate.project.sides import Side, Written
from clonegate.project.types import TypeAnswer
from clonegate.refactor.generics import generics_of
from clonegate.refactor.needs import needs_of
from clonegate.refactor.pairs import Pair

_JDK = (
    *"java. jdk. com.sun.net. org.w3c. org.xml.".split(),
    *(
        f"javax.{name}."
        for name in "crypto imageio lang management naming net script security sql swing tools xml".split()
    ),
)
_LIBRARY_DEPTH = 3  # as in `com.fasterxml.jackson`


class Dependencies(NamedTuple):
    types: list[TypeFacts]  # of the repository
    libraries: list[str]  # by the start of their packages


def dependencies_of(pairs: Sequence[Pair], superclass: TypeAnswer | None = None) -> Dependencies:
    """Less the types that differ between the sides, which the code does not name once it is shared."""
    project, needs = pairs[0].project, needs_of(pairs, None)
    generics = [each for pair in pairs for each in generics_of(pair)]
    written = [each for pair in pairs for each in written_in(pair)]
    written += (each for member in needs.brought for each in types_named_by(project, member))
    answers = [project.names.type(name, place) for text, place in written for name in names_in(text)]
    varying = [each.type.own for each in generics if not any(pair.is_on_both_sides(each.type) for pair in pairs)]
    answers = [each for each in answers if not any(map(each.same_as, varying))]
    answers += (answer for pair in pairs for answer in _imported_by(pair.here, pair))
    answers += (each.type.own for each in generics if each.way == "interface")
    found = sorted_out(_in_the_repository(project, each) for each in (*answers, *filter(None, [superclass])))
    found.types.extend(each.bound for each in generics if isinstance(each.bound, TypeFacts))
    if needs.loggers and any("Slf4j" in each.annotations for each in pairs[0].here.owner.enclosing):
        found.libraries.extend({"org.slf4j"}.difference(found.libraries))
    # A helper that moves may name its own class, which each side means otherwise.
    here, other_place = pairs[0].here, pairs[0].places[1]
    own = [each for each in here.owner.enclosing if project.names.type(each.name, other_place).target is not each]
    # What only one side sees stays in a step of that side. A module that needed it could close a cycle.
    common = (each for each in found.types if project.modules.can_see(other_place[0], each.path) is not False)
    return found._replace(types=[each for each in common if each not in own])


def _in_the_repository(project: Project, answer: TypeAnswer) -> TypeAnswer:
    """A class that is imported is no library's merely because the build does not show the way to it."""
    if answer.origin != "external":
        return answer
    ending = "/" + answer.name.replace(".", "/") + ".java"
    paths = [path for path in project.files.named(ending.rpartition("/")[2]) if path.endswith(ending)]
    return project.names.type(answer.name, (paths[0], 0)) if len(paths) == 1 else answer


def dependencies_of_class(project: Project, facts: TypeFacts) -> Dependencies:
    answers = (project.names.type(*each) for each in types_named_by(project, facts))
    return sorted_out(each for each in answers if not (each.target and facts.holds(each.target.place)))


def types_named_by(project: Project, declared: TypeFacts | Member) -> list[Written]:
    file = project.files.facts(declared.path)
    uses = uses_of(file.text_of(declared) if file else "")
    firsts = (name.partition(".")[0] for name in uses.names)
    names = dict.fromkeys([*uses.types, *(name for name in firsts if role_of(name) is Role.TYPE)])
    return [(name, declared.inside) for name in names]


def written_in(pair: Pair) -> Iterator[Written]:
    """With the types of its variables and its result, and the signatures of the methods that may be passed to it."""
    here, place = pair.here, pair.places[0]
    yield from ((name, place) for name in here.types if pair.shares(name))
    passed = (each.here for each in pair.differences if each.kind == "value" and each.here.isidentifier())
    receivers = (use.receiver for use in pair.member_uses if pair.shares(use.receiver))
    variables = {*pair.shared_locals, *pair.results, *pair.fields, *passed, *receivers}
    yield from filter(None, map(here.type_of, sorted(variables)))
    if here.facts and (not here.span or here.flow.returns):
        yield here.facts.return_type, place
    if here.facts and pair.there.facts:
        yield from ((name, place) for name in here.facts.throws if name in pair.there.facts.throws)
    for method in (each for name, answer in here.helpers.items() if pair.shares(name) for each in answer.target or ()):
        yield from ((text, method.place) for text in (method.return_type, *(each.type for each in method.parameters)))


def _imported_by(side: Side, pair: Pair) -> Iterator[TypeAnswer]:
    """The classes of the static members that both sides use by their bare names."""
    fields = (own for own, other in pair.fields.values() if own.same_as(other))
    shared = (name for name in side.helpers if name in pair.there.helpers and pair.shares(name))
    calls = (side.helpers[name] for name in shared if side.helpers[name].same_as(pair.there.helpers[name]))
    members: list[tuple[Member | None, Answer[object]]] = [(each.target, each) for each in fields]
    members += ((each.target[0] if each.target else None, each) for each in calls)
    for member, answer in members:
        if member and member.static:
            yield Answer("repository", member.owner)
        elif answer.origin == "external":
            yield Answer("external", name=answer.name.rpartition(".")[0])


def sorted_out(answers: Iterable[TypeAnswer]) -> Dependencies:
    types, libraries = dict[TypeFacts, None](), dict[str, None]()
    for answer in answers:
        if answer.target:
            types[answer.target] = None
        elif answer.origin == "external" and "." in answer.name:
            homes = {_library_of(name) for name in answer.name.split("|") if not name.startswith(_JDK)}
            libraries.update(dict.fromkeys(homes if len(homes) == 1 else ()))
    widest = [name for name in libraries if name and not any(name.startswith(f"{other}.") for other in libraries)]
    return Dependencies(list(types), widest)


def _library_of(name: str) -> str:
    packages = [part for part in name.split(".") if part[:1].islower()]
    return ".".join(packages[: _LIBRARY_DEPTH + (packages[:2] == ["org", "apache"] and packages[2:3] == ["commons"])])
