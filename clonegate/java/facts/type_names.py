"""Taking apart a type as it is written."""

import re
from functools import lru_cache

from clonegate.java.roles import PRIMITIVES

_ANNOTATION = re.compile(r"@[\w.$]+\s*(?:\([^()]*\))?")
_ARGUMENTS = re.compile(r"<[^<>]*>")
_NAME = re.compile(r"[\w$]+(?:\.[\w$]+)*")


@lru_cache(maxsize=1 << 12)
def erased(written: str) -> str:
    """`Map.Entry<K, V>...` gives `Map.Entry[]`."""
    text = _ANNOTATION.sub("", written)
    while (shorter := _ARGUMENTS.sub("", text)) != text:
        text = shorter
    return "".join(text.split()).replace("...", "[]")


def simple_name(written: str) -> str:
    """`java.util.List<K>[]` gives `List[]`."""
    return erased(written).rpartition(".")[2]


def element_of(written: str) -> str:
    """The name alone, without type arguments and array brackets."""
    return erased(written).partition("[")[0]


def names_in(written: str) -> list[str]:
    """`Map<String, ? extends a.B>[]` gives Map, String and a.B."""
    return [name for name in _NAME.findall(_ANNOTATION.sub("", written)) if name not in ("extends", "super")]


def unqualified(written: str) -> str:
    """`java.util.List<a.B>` gives `List<B>`."""
    return _NAME.sub(lambda name: name[0].rpartition(".")[2], written)


def is_plain_type(written: str) -> bool:
    """No type parameter or supertype can stand for a primitive, or for the alternatives of a `catch`."""
    return element_of(written) in (*PRIMITIVES, "void", "") or "|" in written


def is_constant_type(written: str) -> bool:
    """Only a string or a primitive can be a compile-time constant."""
    return written == "String" or written in PRIMITIVES
