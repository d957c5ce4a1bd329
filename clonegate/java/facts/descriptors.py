"""What a `module-info.java` declares."""

from typing import NamedTuple

from clonegate.java.tokens import lex


class Descriptor(NamedTuple):
    name: str
    requires: dict[str, bool]  # each with whether it is transitive
    exports: dict[str, tuple[str, ...]]  # each package with the modules that it is limited to, if any


def read_descriptor(text: str) -> Descriptor | None:
    words = " ".join(lex(text)).replace(" . ", ".")
    heading, brace, body = words.rpartition("{")
    if not brace or "module" not in heading.split()[-2:-1]:
        return None
    descriptor = Descriptor(heading.split()[-1], {}, {})
    for directive in (statement.replace(",", " ").split() for statement in body.split(";")):
        if len(directive) > 1 and directive[0] == "requires":
            descriptor.requires[directive[-1]] = "transitive" in directive[:-1]
        elif len(directive) > 1 and directive[0] == "exports":
            descriptor.exports[directive[1]] = tuple(directive[3:])
    return descriptor
