"""Names that both sides write, and that mean something else in each."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from clonegate.detect.explaining.quoting import code, contrasted, listed
from clonegate.java.comparing.pairing import Pairing
from clonegate.java.comparing.sides import OWN_NAME, Side
from clonegate.java.facts.annotations import written_from_class
from clonegate.java.facts.declared import FieldFacts, MethodFacts
from clonegate.java.facts.type_names import erased
from clonegate.java.facts.uses import uses_of
from clonegate.java.phrases import Word, argument_count, calls_in, dotted_name, has_receiver
from clonegate.java.roles import Role
from clonegate.project.namesakes import IN_THEIR_TEXT, Places, UnlikeType, compare_helpers, compare_values, unlike_types
from clonegate.project.project import Project
from clonegate.project.sides import Written
from clonegate.records.clones import Difference

MOST_NAMES = 200  # a generated table can hold thousands, and each may take a file to resolve


def differing_meanings(project: Project, pairings: Sequence[Pairing], one: Side, other: Side) -> list[Difference]:
    """Only what the sources prove: a name that cannot be resolved on both sides is no difference."""
    places = one.method.place, other.method.place
    counterparts = {a: b for pairing in pairings for a, b in pairing.equal_words() if one.keys[a] != OWN_NAME}
    inputs = list(_of_inputs(project, counterparts, one, other))
    if project.files.type_at(places[0]) is project.files.type_at(places[1]):
        return inputs
    words, other_words = ([*chain(*side.phrases.modifiers), *side.words] for side in (one, other))
    theirs = _names(other_words, set(counterparts.values()))
    names = [(name, word) for name, word in _names(words, set(counterparts)).items() if name in theirs]
    found = [_of_name(project, name, word, places) for name, word in names[:MOST_NAMES]]
    own_calls = (at for at in calls_in(words) if words[at] in counterparts and not has_receiver(words, at))
    helpers = {(words[at].text, argument_count(words, at)): words[at] for at in own_calls}
    found += (_of_helper(project, word, arguments, places) for (_, arguments), word in helpers.items())
    found += [
        _of_super(project, word, places)
        for word, after in pairwise(words)
        if _is_super(word, after) and word in counterparts
    ][:1]
    return [*filter(None, found), *inputs]


def _is_super(word: Word, after: Word) -> bool:
    """And not the bound of a wildcard."""
    return word.text == "super" and after.text in (".", "(", "::")


def _of_super(project: Project, word: Word, places: Places) -> Difference | None:
    own, other = (project.files.type_at(place) for place in places)
    if not (own and other and own.superclass and other.superclass):
        return None
    written = (erased(own.superclass), own.place), (erased(other.superclass), other.place)
    unlike = next(unlike_types(project, *written), None)
    if unlike is None:
        return None
    text = _of_namesakes(unlike) if unlike.are_namesakes else _here_and_there("super", "is", unlike.here, unlike.there)
    return Difference("type", text, word.line, "super")


def _of_inputs(project: Project, counterparts: dict[Word, Word], one: Side, other: Side) -> Iterator[Difference]:
    """The locals that a block takes from its method, whose declarations it does not show."""
    start = one.words[0].token if one.words else 0
    outer = {a.text: (a, b) for a, b in reversed(counterparts.items()) if a.variable is not None and a.variable < start}
    unmatched = {word.text for word in one.words if word not in counterparts}
    for word, other_word in (both for name, both in reversed(outer.items()) if name not in unmatched):
        types = [uses_of(side.method.code).locals.get(each.text) for side, each in ((one, word), (other, other_word))]
        written = (types[0] or "var", one.method.place), (types[1] or "var", other.method.place)
        if word.text == other_word.text or all(each.are_namesakes for each in unlike_types(project, *written)):
            yield from filter(None, [_of_types(project, word.text, word, *written)])
        else:
            declared = (
                f"{_in_one_line(each[0])} {name.text}" for each, name in zip(written, (word, other_word), strict=True)
            )
            text = "this block takes {} where the match's takes {}".format(*map(code, declared))
            yield Difference("type", text, word.line, word.text)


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


def _of_name(project: Project, name: str, word: Word, places: Places) -> Difference | None:
    if (word.role is Role.TYPE or "." in name) and project.names.is_plainly_the_same(name.partition(".")[0], *places):
        return None
    field, other_field = (project.names.field(name, place).target for place in places)
    if field and other_field:
        return None if field is other_field else _of_fields(project, name, word, field, other_field)
    if field or other_field or word.role is Role.VARIABLE or "." in name:
        return None
    unlike = next(unlike_types(project, (name, places[0]), (name, places[1])), None)
    return Difference("type", _of_namesakes(unlike), word.line, name) if unlike else None


def _of_namesakes(unlike: UnlikeType) -> str:
    meant, other_meant = unlike.own.name, unlike.other.name
    if meant == other_meant or "|" in meant + other_meant:
        return f"{code(unlike.here)} is another class there"
    return _here_and_there(unlike.here, "is", meant, other_meant)


def _of_fields(project: Project, name: str, word: Word, field: FieldFacts, other: FieldFacts) -> Difference | None:
    values = compare_values(project, field, other)
    if values == "other":
        shown = _in_one_line(field.initializer), _in_one_line(other.initializer)
        if shown[0] == shown[1]:  # the difference lies in the constants that they are made of
            shown = _in_one_line(project.names.constant_value(field)), _in_one_line(project.names.constant_value(other))
        if shown[0] == shown[1]:
            return Difference("value", f"the white space in {code(name)}", word.line, name)
        verb = "is" if "final" in field.modifiers & other.modifiers else "starts as"
        return Difference("value", _here_and_there(name, verb, *shown), word.line, name)
    own = Difference("own", f"each class has its own {code(name)}", word.line, name) if values == "own" else None
    return _of_types(project, name, word, (field.type, field.place), (other.type, other.place)) or own


def _of_types(project: Project, name: str, word: Word, written: Written, other_written: Written) -> Difference | None:
    unlike = next(unlike_types(project, written, other_written), None)
    if unlike is None:
        return None
    if unlike.are_namesakes:
        return Difference("type", f"in the type of {code(name)}, {_of_namesakes(unlike)}", word.line, name)
    types = _in_one_line(written[0]), _in_one_line(other_written[0])
    return Difference("type", _here_and_there(name, "has the type", *types), word.line, name)


def _in_one_line(text: str | None) -> str:
    return " ".join(re.sub(r"(?<=\()\s*\n\s*|\s*\n\s*(?=\.)", "", text or "").split())


def _here_and_there(name: str, verb: str, meaning: str, other_meaning: str) -> str:
    here, there = contrasted(meaning, other_meaning)
    return f"{code(name)} {verb} {here} here and {there} there"


def _is_override(project: Project, own: MethodFacts, other: MethodFacts) -> bool:
    """Then the superclass's code calls the subclass's method too."""
    ancestors = project.hierarchy.ancestors
    is_related = own.owner in ancestors(other.owner) or other.owner in ancestors(own.owner)
    return is_related and not any(each.static or each.visibility == "private" for each in (own, other))


def _of_helper(project: Project, word: Word, arguments: int, places: Places) -> Difference | None:
    overloads = (project.names.methods(word.text, place).target or () for place in places)
    fitting = [[each for each in side if each.takes(arguments)] for side in overloads]
    own, others = (tuple(e for e in side if not e.holds(at)) for side, at in zip(fitting, places, strict=True))
    seen = set(filter(None, [project.files.method_at(places[0])]))
    if not (own and others) or _is_override(project, own[0], others[0]):
        return None
    if not (apart := compare_helpers(project, own, others, seen)):
        return None
    # Which of several overloads a call means depends on types that may not be known.
    whose = "calls its own" if len(fitting[0]) == len(fitting[1]) == 1 else "has its own overloads of"
    how = "and those differ" if apart == IN_THEIR_TEXT else f"which uses another {code(apart)} there"
    return Difference("helper", f"each {whose} {code(word.text)}, {how}", word.line, word.text)
