"""What the documentation of a declaration says. `source` is a decoded file, as UTF-8."""

import re

from clonegate.java.modifiers import is_deprecated
from clonegate.records.methods import Method

LONGEST_DESCRIPTION = 360  # bytes; what a method does is said first
_GAP = 120  # the most white space between a comment and what it documents
_BLOCK_TAG = re.compile(rb"\n[ \t*]*+@(?!return\b)")
_MARKUP_WORD = re.compile(r"\{@\w+|</?\w+>")
# A check needs none of these, so they are compiled on first use.
_MARGIN = r"(?m)^\s*(?:\*+|///)"
_INLINE_TAG = r"\{@(?:(?:code|literal)\s+((?:[^{}]|\{[^{}]*\})*)|\w+\s*([^{}]*))\}"
_MARKUP = rf"{_INLINE_TAG}|</?[A-Za-z][^<>]*>"
_SENTENCE_END = r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s"
_PARAGRAPH = r"(?i)(?<=\S)\s*(?:<p\b|<pre\b|<[uo]l\b|@return\b)"


def comment_above(source: bytes, start: int) -> bytes:
    """The inside of the Javadoc comment, or the `///` lines, that end just before `start`."""
    end = start - len(before := source[max(start - _GAP, 0) : start]) + len(before.rstrip())
    if source.endswith(b"*/", 0, end):
        opening = source.rfind(b"/**", source.rfind(b"*/", 0, end - 2) + 1, end - 2)
        return source[opening + 3 : end - 2] if opening >= 0 else b""
    if b"///" not in source[source.rfind(b"\n", 0, end) + 1 : end]:
        return b""
    first = end + 1
    while first and source[(line := source.rfind(b"\n", 0, first - 1) + 1) : first].lstrip().startswith(b"///"):
        first = line
    return source[first:end]


def description_above(source: bytes, start: int) -> bytes:
    """The start of the comment, up to its first tag other than `@return`."""
    text = b"\n" + comment_above(source, start)[:LONGEST_DESCRIPTION]
    return text[: tag.start()] if b"@" in text and (tag := _BLOCK_TAG.search(text)) else text


def without_markup(piece: bytes) -> str:
    return _MARKUP_WORD.sub(" ", piece.decode(errors="ignore"))


def first_sentence(source: bytes, start: int) -> str:
    """As plain text on one line."""
    from html import unescape

    text = re.sub(_MARGIN, "", description_above(source, start).decode(errors="ignore"))
    text = re.sub(_MARKUP, lambda tag: tag[1] or (tag[2] or "").lstrip("#"), re.split(_PARAGRAPH, text)[0])
    return re.split(_SENTENCE_END, " ".join(unescape(text).replace("@return", "Returns").split()))[0]


def is_deprecated_in(source: bytes, method: Method) -> bool:
    """Also by its Javadoc, or through a class around it."""
    if is_deprecated(method) or b"@deprecated" in comment_above(source, method.start_byte):
        return True
    owners = b"|".join(re.escape(name.encode()) for name in method.owner.split("."))
    heading = rb"(?:@deprecated\b(?:[^*]|\*(?!/))*+\*/|^[ \t]*@Deprecated\b)(?:[^{;(]|\([^()]*\)){0,400}?"
    declared = re.compile(rb"%b\b(?:class|interface|enum|record)\s+(?:%b)\b" % (heading, owners), re.MULTILINE)
    return b"eprecated" in source and bool(declared.search(source, 0, method.start_byte))
