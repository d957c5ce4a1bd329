"""From a blob's bytes to the text that the Java compiler would see."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from clonegate.java.generated import is_generated_file
from clonegate.java.tokens import COMMENT_OR_LITERAL, lex
from clonegate.records.methods import PARTLY_CHECKED

MAX_FILE_BYTES = 2 * 1024 * 1024
_MARKER_HINTS = (b"clonegate", b"Duplicated", b"Duplicates", b"CPD-", b"jscpd", b"S4144")
LFS_POINTER = b"version https://git-lfs"
# A letter, unlike U+FFFD, so that an identifier with a stray byte still parses.
UNREADABLE_CHARACTER = "\N{LATIN LETTER GLOTTAL STOP}"

_ESCAPE = r"(\\(?:\\|u+[0-9a-fA-F]{4}))"
_NUL = "\\0"  # a NUL itself is valid in a literal, but an error to tree-sitter
_ESCAPED_LINE_END = "\r"  # free for this use once real line ends are all "\n"
_ENDED_COMMENT_OR_OTHER = rf"(?s)(//[^\n\r]*+\r|{COMMENT_OR_LITERAL.pattern})"


class FileState(IntEnum):
    PARSED = 0
    PARTLY_PARSED = 1
    GENERATED = 2
    TOO_LARGE = 3
    LFS_POINTER = 4
    UNREADABLE = 5
    ABSENT = 6

    @property
    def is_read(self) -> bool:
        return self in (FileState.PARSED, FileState.PARTLY_PARSED)

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    FileState.PARTLY_PARSED: PARTLY_CHECKED,
    FileState.GENERATED: "generated code",
    FileState.TOO_LARGE: "larger than 2 MB",
    FileState.LFS_POINTER: "stored in Git LFS",
    FileState.UNREADABLE: "not text in the configured `encoding`",
    FileState.ABSENT: "not downloaded in this partial clone",
}


def decode(content: bytes, encoding: str) -> str:
    text = content.decode(encoding, "replace")
    for translation in TRANSLATIONS:
        if translation.hint in text:
            text = translation.applied_to(text)
    return text


def have_same_tokens(one: str, other: str) -> bool:
    """Nearly every edit shows with comments, literals and white space taken out, and then nothing is lexed."""
    bare, other_bare = ("".join(COMMENT_OR_LITERAL.sub("", text).split()) for text in (one, other))
    return bare == other_bare and lex(one) == lex(other)


@lru_cache(maxsize=1)
def may_hold_marker(source: bytes) -> bool:
    """Several steps ask in turn, and each search reads the whole file."""
    return any(map(source.__contains__, _MARKER_HINTS))


def reason_to_skip(content: bytes, text: str) -> FileState | None:
    if content.startswith(LFS_POINTER):
        return FileState.LFS_POINTER
    if is_garbled(content, text):
        return FileState.UNREADABLE
    return FileState.GENERATED if is_generated_file(text) else None


def is_garbled(content: bytes, text: str) -> bool:
    """UTF-16 read as UTF-8 is half NULs; the other way round, it has none of Java's punctuation."""
    if b"\0" in content and _NUL in text:
        code = COMMENT_OR_LITERAL.sub("", text)  # a literal may hold any number of them
        return code.count(_NUL) * 10 > len(code)
    return b"{" in content and b";" in content and not ("{" in text or ";" in text)


@lru_cache(maxsize=1 << 16)
def _translate_escape(escape: str) -> str:
    if "u" not in escape:  # an escaped backslash, which cannot begin a Unicode escape
        return escape
    character = chr(int(escape[-4:], 16))
    if character in "\r\n":
        return _ESCAPED_LINE_END
    # Control characters and surrogates mean something only inside literals, where the parser reads the escape.
    return character if character.isprintable() or character in "\t\f" else f"\\u{escape[-4:]}"


def _drop_comment_ended_by_escape(found: str) -> str:
    return "" if found.startswith("//") and found.endswith(_ESCAPED_LINE_END) else found


class Translation(NamedTuple):
    hint: str  # a text without this needs none of it
    pattern: str  # all of it is one group; few files need any, so it is compiled on first use
    translate: Callable[[str], str]

    def applied_to(self, text: str) -> str:
        """Three times as fast as `sub` on the tables of escapes that some files are."""
        pieces = re.split(self.pattern, text)
        pieces[1::2] = map(self.translate, pieces[1::2])
        return "".join(pieces)


# In order. `source_map` retraces the same steps.
TRANSLATIONS = (
    Translation("\ufeff", r"(\A\ufeff)", lambda _: ""),
    Translation("\ufffd", "(\ufffd)", lambda _: UNREADABLE_CHARACTER),
    Translation("\r", r"(\r\n?)", lambda _: "\n"),
    Translation("\\u", _ESCAPE, _translate_escape),
    Translation(_ESCAPED_LINE_END, _ENDED_COMMENT_OR_OTHER, _drop_comment_ended_by_escape),
    Translation(_ESCAPED_LINE_END, f"({_ESCAPED_LINE_END})", lambda _: " "),
    Translation("\0", "(\0)", lambda _: _NUL),
    Translation("\x1a", r"(\x1a\Z)", lambda _: ""),  # the language ignores a final Ctrl-Z
)
