"""Code and lists of names, short enough for a sentence."""

from collections.abc import Sequence

from clonegate.detect.explaining.rows import differing_part

LONGEST_QUOTE = 60
LEAD = 12  # characters that are kept before a difference


def code(text: str) -> str:
    """A backtick of the source would end the quotation."""
    short = text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3].rstrip() + "..."
    return f"`{short.replace('`', chr(0x2CB))}`"


def contrasted(text: str, other: str) -> tuple[str, str]:
    """Both quoted, and neither cut before they differ."""
    start = differing_part(text, other).start
    if max(len(text), len(other)) > LONGEST_QUOTE and start > LONGEST_QUOTE // 2:
        text, other = (f"...{each[start - LEAD :]}" for each in (text, other))
    return code(text), code(other)


def listed(items: Sequence[str], most: int) -> str:
    """It says when it stops."""
    shown = [*items[:most], f"{len(items) - most} more"] if len(items) > most + 1 else list(items)
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)
