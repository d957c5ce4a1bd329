"""Sentences that every format shares."""

import re

from clonegate.records.methods import Method

TYPE_NAMES = {"T1": "identical", "T2": "renamed", "T3": "edited", "T4": "rewritten"}
# Control and bidirectional characters, undecodable bytes of file names, and what CI runners obey inside a line.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=#)#(?=(?:vso)?\\[)")


def printable(text: str) -> str:
    """Users' text as one line that a terminal or a CI log shows and does not obey."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def location(method: Method) -> str:
    return f"{method.path}:{method.code_line}"
