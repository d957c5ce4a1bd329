"""Parsing that can begin before the index is open. It imports no numpy."""

from collections.abc import Iterable

from clonegate.java.source import decode, reason_to_skip
from clonegate.java.syntax import parse_ahead


def prepare_trees(contents: Iterable[bytes], encoding: str) -> None:
    """A hint that these files will soon be parsed. It changes no answer."""
    texts = ((content, decode(content, encoding)) for content in contents)
    parse_ahead(text for content, text in texts if not reason_to_skip(content, text))
