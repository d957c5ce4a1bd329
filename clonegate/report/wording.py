"""Sentences that every format shares."""

import re
from collections.abc import Iterable

from clonegate.records.methods import Method
from clonegate.records.parts import Part

TYPE_NAMES = {"T1": "identical", "T2": "renamed", "T3": "edited", "T4": "rewritten"}
# Control and bidirectional characters, undecodable bytes of file names, and what CI runners obey inside a line.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=#)#(?=(?:vso)?\\[)")


def printable(text: str) -> str:
    """Users' text as one line that a terminal or a CI log shows and does not obey."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(names: Iterable[str], most: int) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most:,} more" if len(listed) > most else "")


def and_more(count: int, most: int | None, ending: str = "") -> list[str]:
    """The line that ends a list which was cut after `most`, if it was."""
    return [f"... and {count - most:,} more{ending}"] if most is not None and count > most else []


def location(method: Method) -> str:
    return part_location(Part(method))


def part_location(part: Part) -> str:
    return f"{part.method.path}:{part.line}"
