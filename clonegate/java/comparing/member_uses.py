"""How code uses its variables: what it calls on them, and what it hands them to."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from clonegate.java.phrases import CLOSING, OPENING, Word, has_receiver
from clonegate.java.roles import Role

COMPUTED = "?"  # stands for a receiver that is no plain name
_NAMES = (Role.LOCAL, Role.VARIABLE, Role.CONSTANT, Role.TYPE)


class MemberUse(NamedTuple):
    """A call of a method or a constructor, or the field of a variable."""

    receiver: str  # "" if there is none
    name: str
    handed: tuple[str, ...] = ()  # the arguments that are plain names
    takes_a_lambda: bool = False
    is_continued: bool = False  # something is called on its result


def member_uses(words: Sequence[Word], among: Container[Word]) -> Iterator[MemberUse]:
    for at, word in enumerate(words):
        if word not in among or word.role not in (Role.CALL, Role.TYPE, Role.VARIABLE):
            continue
        opening = at + 1 + 2 * (_text(words, at + 1) + _text(words, at + 2) == "<>")
        if _text(words, opening) == "(":
            arguments, end = _arguments(words, opening)
            handed = tuple(each[0].text for each in arguments if len(each) == 1 and each[0].role in _NAMES)
            is_lambda = any(part.text in ("->", "::") for each in arguments for part in each)
            yield MemberUse(_receiver(words, at), word.text, handed, is_lambda, _text(words, end) == ".")
        elif word.role is not Role.TYPE and has_receiver(words, at):
            yield MemberUse(_receiver(words, at), word.text, is_continued=_text(words, at + 1) == ".")


def _text(words: Sequence[Word], at: int) -> str:
    return words[at].text if at < len(words) else ""


def _receiver(words: Sequence[Word], at: int) -> str:
    if not has_receiver(words, at) or words[at - 2].text == "this":
        return ""
    before = words[at - 2]
    is_plain = before.role is Role.TYPE or (before.role in _NAMES and not has_receiver(words, at - 2))
    return before.text if is_plain or before.text == "super" else COMPUTED


def _arguments(words: Sequence[Word], opening: int) -> tuple[list[list[Word]], int]:
    """The outermost words of each, and the position past the closing parenthesis."""
    arguments: list[list[Word]] = [[]]
    depth = 0
    for at in range(opening + 1, len(words)):
        text = words[at].text if words[at].role is Role.SYNTAX else ""
        if text in CLOSING and not depth:
            return arguments, at + 1
        if text == "," and not depth:
            arguments.append([])
        elif not depth:
            arguments[-1].append(words[at])
        depth += (text in OPENING) - (text in CLOSING)
    return arguments, len(words)
