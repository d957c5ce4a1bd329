"""Code and lists of names, short enough for a sentence."""

import re
from collections.abc import Sequence

from clonegate.detect.explaining.rows import differing_part

LONGEST_QUOTE = 60
LEAD = 8  # characters that are kept before a difference, at least
LONGEST_WORD = 16  # a quotation is cut between words, unless that takes more characters than this
_WORD = re.compile(r"\w+")


def code(text: str, longest: int = LONGEST_QUOTE) -> str:
    """A backtick of the source would end the quotation."""
    if len(text) > longest:
        end = _word_around(text, longest - 3)[1]
        text = text[:end].rstrip(" .") + "..." if end < len(text) else text
    return f"`{text.replace('`', chr(0x2CB))}`"


def contrasted(text: str, other: str) -> tuple[str, str]:
    """Both quoted, and neither cut before they differ."""
    parting = differing_part(text, other).start
    start = _word_around(text, parting - LEAD)[0]
    if max(len(text), len(other)) > LONGEST_QUOTE and parting > LONGEST_QUOTE // 2 and start:
        text, other = (f"...{each[start:].lstrip(' .')}" for each in (text, other))
    return code(text), code(other)


def _word_around(text: str, at: int) -> tuple[int, int]:
    start, end = next((word.span() for word in _WORD.finditer(text) if word.start() < at < word.end()), (at, at))
    return start if at - start <= LONGEST_WORD else at, end if end - at <= LONGEST_WORD else at


def listed(items: Sequence[str], most: int | None = None) -> str:
    """It says when it stops. Without `most`, it names all."""
    shown = [*items[:most], f"{len(items) - most} more"] if most is not None and len(items) > most + 1 else list(items)
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
