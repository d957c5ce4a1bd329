"""What is left of a method's body when it is reworded, or written out inside another method. It needs no parse."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from clonegate.java import idioms
from clonegate.java.analysis import AnalysedMethod
from clonegate.java.roles import PUNCTUATION, Role

_PHRASING = PUNCTUATION | set("[ ] = ! : :: -> @ return final this new else var try true false continue".split())
_SYNONYMS = idioms.OPERATOR_STEPS | dict.fromkeys(("?", "case"), idioms.BRANCH)
_SYNONYMS |= dict.fromkeys(("for", "while", "do"), idioms.LOOP)
LONGEST_KEY = 14  # characters; a longer string with a space in it is a message


class Weight(IntEnum):
    """By how surely a mark survives rewording."""

    NAME = 1  # of a variable
    INCIDENT = 2  # a declared type, a message, a conversion, or anything that is only logged
    STEP = 3  # an operator, a branch or a loop
    TELLING = 7  # a call, a constant, a literal, or a type that is made or tested for


class Mark(NamedTuple):
    text: str
    weight: Weight
    token: int


@lru_cache(maxsize=1024)
def marks_of(analysis: AnalysedMethod) -> list[Mark]:
    tokens, roles = analysis.tokens, analysis.roles
    marks, is_logged, generics = [], False, 0
    syntax, type_role = Role.SYNTAX, Role.TYPE  # looking up a member of an enum is slow
    for at in range(analysis.body.start, len(tokens) - 2):
        token, role, before = tokens[at], roles[at], tokens[at - 1]
        if token in _PHRASING:
            is_logged = is_logged and token != ";"
        elif role is syntax and (generics or (token == "<" and roles[at - 1] is type_role)):
            generics = max(generics + token.count("<") - token.count(">"), 0)  # type arguments are no comparisons
        else:
            is_logged = is_logged or (before in ";{}" and idioms.is_logging(token, tokens[at + 2]))
            is_used = role is type_role and (before in ("new", "instanceof") or tokens[at + 1] == ".")
            texts, weight = _read(token, role, is_used, is_logged or generics > 0)
            for text in texts:
                marks.append(Mark(text, weight, at))
    return marks


@lru_cache(maxsize=1 << 16)
def _read(token: str, role: Role, is_used: bool, is_incidental: bool) -> tuple[tuple[str, ...], Weight]:
    if is_incidental:
        texts, weight = _read(token, role, is_used, False)
        return texts, min(weight, Weight.INCIDENT)
    if role is Role.SYNTAX:
        return (_SYNONYMS.get(token, token),), Weight.STEP
    if role is Role.VARIABLE:
        return (token,), Weight.NAME
    if role is Role.CALL:
        steps = idioms.CALL_STEPS.get(token)
        return steps or (token,), Weight.TELLING if steps is None else Weight.STEP if steps else Weight.INCIDENT
    if role in (Role.TYPE, Role.PRIMITIVE):
        return (idioms.TYPE_FAMILIES.get(token, token),), Weight.TELLING if is_used else Weight.INCIDENT
    return (token,), Weight.INCIDENT if " " in token and len(token) > LONGEST_KEY else Weight.TELLING
