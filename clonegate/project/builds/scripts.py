"""Cuts a Gradle script, in Groovy or Kotlin, into statements and the blocks around them. It evaluates nothing."""

import re
from typing import NamedTuple

_PIECE = re.compile(
    r"""(?P<comment>//[^\n]*+|/\*.*?(?:\*/|\Z))|"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)"""
    r"""|"(?:\$\{[^{}\n]{0,200}\}|[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[\w \t.,:=]++|.""",
    re.DOTALL,
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_DEEPEST = 40
_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")


class Statement(NamedTuple):
    text: str  # on one line; a block that follows a statement is part of its `block`, not of its text
    around: tuple[str, ...]  # the texts of the statements whose blocks it is in, outermost first
    block: str = ""


def statements_of(script: str) -> list[Statement] | None:
    """None if the brackets do not balance."""
    statements: list[Statement] = []
    brackets: list[str] = []
    around: list[tuple[int, int]] = []  # for each open block: its statement's number, and the offset of its brace
    text: list[str] = []
    for found in _PIECE.finditer(script):
        piece = " " if found["comment"] else found[0]
        in_arguments = len(brackets) > len(around)
        if piece in _CLOSING:
            brackets.append(_CLOSING[piece])
        elif piece in _CLOSING.values() and (not brackets or brackets.pop() != piece):
            return None
        if len(brackets) > _DEEPEST:
            return None
        if in_arguments or piece not in "{};\n" or (piece == "\n" and _continues(text)):
            text += [piece] if piece.strip() else [" "] * (text[-1:] != [" "])
            continue
        written, text = " ".join("".join(text).split()), []
        if written or piece == "{":
            statements.append(Statement(written, tuple(statements[number].text for number, _ in around)))
        if piece == "{":
            around.append((len(statements) - 1, found.start()))
        elif piece == "}":
            number, start = around.pop()
            statements[number] = statements[number]._replace(block=script[start : found.end()])
    return None if brackets else [*statements, Statement(" ".join("".join(text).split()), ())]


def strings_in(text: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(text)]


def without_strings(text: str) -> str:
    return _QUOTED.sub("", text)


def _continues(text: list[str]) -> bool:
    return "".join(text[-2:]).rstrip().endswith((",", "=", "+"))
