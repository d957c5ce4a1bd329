"""A type that one side imports and the other writes with its package is no difference."""

from collections.abc import Sequence

from clonegate.java.comparing.pairing import Pairing, pairing_of
from clonegate.java.comparing.sides import Side
from clonegate.java.phrases import Phrase, Word, dotted_name
from clonegate.java.roles import Role
from clonegate.project.project import Project


def without_packages(project: Project, pairings: Sequence[Pairing], one: Side, other: Side) -> list[Pairing]:
    found = []
    for each in pairings:
        if each.hunks and each.own and each.other:
            own = _shortened(project, each.own, one, each.other, other)
            others = _shortened(project, each.other, other, each.own, one)
            found.append(pairing_of(own, others, one, other))
        else:
            found.append(each)
    return found


def _shortened(project: Project, phrase: Phrase, side: Side, rival_phrase: Phrase, rival: Side) -> Phrase:
    bare = {word.text for at, word in enumerate(rival_phrase) if dotted_name(rival_phrase, at) == word.text}
    words: list[Word] = []
    for at, word in enumerate(phrase):
        name = dotted_name(phrase, at) if word.role is Role.TYPE and word.text in bare else None
        if name and "." in name and name[0].islower():
            meant = project.names.type(name, side.method.place)
            if meant.same_as(project.names.type(word.text, rival.method.place)):
                start = at - 2 * name.count(".")
                short = word._replace(gap=phrase[start].gap)
                side.keys[short] = side.keys[word]
                words[start - at :] = [short]
                continue
        words.append(word)
    return tuple(words)
