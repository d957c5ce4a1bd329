"""Names that both sides write, and that mean something else in each."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from clonegate.detect.explaining.quoting import code, contrasted, listed
from clonegate.java.analysis import analysed_code
from clonegate.java.comparing.pairing import Pairing
from clonegate.java.comparing.sides import OWN_NAME, Side
from clonegate.java.facts.class_annotations import written_from_class
from clonegate.java.facts.declared import FieldFacts, MethodFacts, Place
from clonegate.java.facts.values import tokens_without
from clonegate.java.phrases import Word, argument_count, calls_in, dotted_name, has_receiver
from clonegate.java.roles import Role
from clonegate.project.project import Project
from clonegate.records.clones import Difference

MOST_NAMES = 200  # a generated table can hold thousands, and each may take a file to resolve


def differing_meanings(project: Project, pairings: Sequence[Pairing], one: Side, other: Side) -> list[Difference]:
    """Only what the sources prove: a name that cannot be resolved on both sides is no difference."""
    places = one.method.place, other.method.place
    if project.files.type_at(places[0]) is project.files.type_at(places[1]):
        return []
    shared = {word for pairing in pairings for word, _ in pairing.equal_words() if one.keys[word] != OWN_NAME}
    words = [*chain(*one.phrases.modifiers), *one.words]
    found = [_of_name(project, name, word, places) for name, word in list(_names(words, shared).items())[:MOST_NAMES]]
    own_calls = (at for at in calls_in(words) if words[at] in shared and not has_receiver(words, at))
    helpers = {(words[at].text, argument_count(words, at)): words[at] for at in own_calls}
    found += (_of_helper(project, word, arguments, places) for (_, arguments), word in helpers.items())
    return [difference for difference in found if difference]


def differing_classes(project: Project, one: Side, other: Side) -> list[Difference]:
    """What either method gets from the annotations of its class, and the other does not."""

    def annotations(side: Side) -> list[str]:
        file, facts = project.files.facts(side.method.path), project.files.method_at(side.method.place)
        return written_from_class(file, facts) if file and facts else []

    if project.files.type_at(one.method.place) is project.files.type_at(other.method.place):
        return []
    here, there = annotations(one), annotations(other)
    sides = ("this one's", here, there), ("the match's", there, here)
    alone = ((whose, [code(each) for each in own if each not in others]) for whose, own, others in sides)
    return [Difference("annotation", f"{whose} class has {listed(own, 2)}") for whose, own in alone if own]


def _names(words: Sequence[Word], shared: set[Word]) -> dict[str, Word]:
    """Each at its first use."""
    names: dict[str, Word] = {}
    for at, word in enumerate(words):
        if word in shared and word.role in (Role.TYPE, Role.CONSTANT, Role.VARIABLE):
            name = dotted_name(words, at)
            if name and shared.issuperset(words[at - 2 * name.count(".") : at]):
                names.setdefault(name, word)
    return names


def _of_name(project: Project, name: str, word: Word, places: tuple[Place, Place]) -> Difference | None:
    field, other_field = (project.names.field(name, place).target for place in places)
    if field and other_field:
        return None if field is other_field else _of_fields(project, name, word, field, other_field)
    if field or other_field or word.role is Role.VARIABLE or "." in name:
        return None
    meant, other_meant = (project.names.type(name, place) for place in places)
    if "variable" in (meant.origin, other_meant.origin) or meant.same_as(other_meant) is not False:
        return None
    if meant.name == other_meant.name or "|" in meant.name + other_meant.name:
        return Difference("type", f"{code(name)} is another class there", word.line, name)
    return Difference("type", _here_and_there(name, "is", meant.name, other_meant.name), word.line, name)


def _of_fields(project: Project, name: str, word: Word, field: FieldFacts, other: FieldFacts) -> Difference | None:
    value, other_value = (project.names.constant_value(each) or each.initializer or "" for each in (field, other))
    is_valued = value and other_value and analysed_code(value).tokens != analysed_code(other_value).tokens
    # A logger's value differs only in the name of its class.
    if is_valued and tokens_without(field.owner.name, value) != tokens_without(other.owner.name, other_value):
        written = _in_one_line(field.initializer), _in_one_line(other.initializer)
        # As they are written, unless the difference lies in the constants that they are made of.
        values = written if written[0] != written[1] else (_in_one_line(value), _in_one_line(other_value))
        if values[0] == values[1]:
            return Difference("value", f"the white space in {code(name)}", word.line, name)
        verb = "is" if "final" in field.modifiers & other.modifiers else "starts as"
        return Difference("value", _here_and_there(name, verb, *values), word.line, name)
    if _type_names(field) != _type_names(other):
        types = _in_one_line(field.type), _in_one_line(other.type)
        return Difference("type", _here_and_there(name, "has the type", *types), word.line, name)
    return Difference("own", f"each class has its own {code(name)}", word.line, name) if is_valued else None


def _in_one_line(text: str | None) -> str:
    return " ".join(re.sub(r"(?<=\()\s*\n\s*|\s*\n\s*(?=\.)", "", text or "").split())


def _type_names(field: FieldFacts) -> list[str]:
    """Without their packages, which one side may spell out and the other import."""
    analysis = analysed_code(field.type)
    kept = zip(analysis.tokens, analysis.roles, strict=True)
    return [token for token, role in kept if role is not Role.VARIABLE and token != "."]


def _here_and_there(name: str, verb: str, meaning: str, other_meaning: str) -> str:
    here, there = contrasted(meaning, other_meaning)
    return f"{code(name)} {verb} {here} here and {there} there"


def _of_helper(project: Project, word: Word, arguments: int, places: tuple[Place, Place]) -> Difference | None:
    overloads = (project.names.methods(word.text, place).target or () for place in places)
    own, others = ([each for each in side if each.takes(arguments)] for side in overloads)
    is_certain = len(own) == len(others) == 1
    own, others = (
        [each for each in side if not each.holds(at)] for side, at in zip((own, others), places, strict=True)
    )
    if not (own and others) or {tuple(_body(project, each)) for each in own if each not in others} == {
        tuple(_body(project, each)) for each in others if each not in own
    }:
        return None
    name = code(word.text)
    # Which of several overloads a call means depends on types that may not be known.
    text = (
        f"each calls its own {name}, and those differ"
        if is_certain
        else f"each has its own overloads of {name}, and those differ"
    )
    return Difference("helper", text, word.line, word.text)


def _body(project: Project, method: MethodFacts, seen: set[MethodFacts] | None = None) -> Iterator[str | int]:
    """Its tokens, with the locals numbered. Its class's name before a method stands for the code of that method."""
    seen = {method} if seen is None else seen
    file = project.files.facts(method.path)
    analysis = analysed_code(file.text_of(method) if file and method.has_body else "")
    numbers: dict[str | int, int] = {}
    for at in analysis.significant:
        token = analysis.tokens[at]
        key = numbers.setdefault(token, len(numbers)) if analysis.scoped_roles[at] is Role.LOCAL else token
        if at < analysis.body.start:
            continue
        is_qualifier = token == method.owner.name and analysis.tokens[at + 1] in (".", "::")
        if is_qualifier and (named := [each for each in method.owner.methods if each.name == analysis.tokens[at + 2]]):
            unseen = [each for each in named if each not in seen]
            seen.update(unseen)
            yield from chain.from_iterable(_body(project, each, seen) for each in unseen)
        else:
            yield key
