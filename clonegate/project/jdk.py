"""The little that is known about the JDK without one at hand."""

from functools import cache
from pathlib import Path

# Supertypes that bring no field, no member type, and no method that code would call without a receiver.
BARE_SUPERTYPES = frozenset(
    """java.lang.Object java.lang.Cloneable java.io.Serializable java.util.RandomAccess java.lang.Record
    java.lang.Comparable java.lang.Runnable java.lang.AutoCloseable java.io.Closeable java.util.EventListener
    java.util.concurrent.Callable""".split()
)
OBJECT_METHODS = frozenset("clone equals finalize getClass hashCode notify notifyAll toString wait".split())


def has_type(package: str, name: str) -> bool | None:
    """None for a package that is not listed."""
    listed = _types().get(package)
    return None if listed is None else name in listed


@cache
def _types() -> dict[str, frozenset[str]]:
    paragraphs = Path(__file__).with_name("jdk_types.txt").read_text(encoding="ascii").split("\n\n")[1:]
    return {words[0]: frozenset(words[1:]) for words in map(str.split, paragraphs)}
