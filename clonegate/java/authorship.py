"""The parts of a file that a tool wrote, where the rest is written by hand."""

import re

from tree_sitter import Node

from clonegate.java.cover import is_covered
from clonegate.java.generated import has_tags, is_annotated_generated, says_generated
from clonegate.java.regions import stretches
from clonegate.java.syntax import COMMENTS, text_of
from clonegate.records.methods import Lines, Method
from clonegate.records.parts import Part

# Of form designers. Between GEN-FIRST and GEN-LAST stand the event handlers that people fill in.
_GUARD = rb"GEN-(?:(?P<on>BEGIN)|END)\b"


class Authorship:
    def __init__(self, source: bytes, root: Node) -> None:
        self._source = source
        self._is_mentioned = b"enerated" in source
        guards = stretches(root, re.finditer(_GUARD, source)) if b"GEN-BEGIN" in source else ()
        self._guarded = [
            Lines(comment.start_point[0] + 1, source.count(b"\n", 0, end) + 1) for _, comment, end in guards if end
        ]

    def is_generated(self, declaration: Node, is_within_generated: bool) -> bool:
        if not self._is_mentioned:
            return False
        first = declaration.child(0)
        modifiers = text_of(first) if first and first.type == "modifiers" else ""
        if "Generated" in modifiers and is_annotated_generated(modifiers):
            return True
        comments = f"{self._comments_above(declaration)}\n{modifiers}"
        said = says_generated(comments) if "enerated" in comments else None
        # EMF and MyBatis tag a class and each member that they own, and keep the members that people add.
        is_type = declaration.type.startswith(("class", "interface", "enum_d", "record"))
        if said and is_type and has_tags(text_of(declaration.child_by_field_name("body"))):
            return is_within_generated
        return is_within_generated if said is None else said

    def is_guarded(self, method: Method) -> bool:
        return bool(self._guarded) and is_covered(Part(method), self._guarded)

    def _comments_above(self, declaration: Node) -> str:
        start, before = declaration.start_byte, declaration.prev_sibling
        while before and before.type in COMMENTS:
            earlier = before.prev_sibling
            if earlier and earlier.type not in COMMENTS and earlier.end_point[0] == before.start_point[0]:
                break  # it trails other code
            start, before = before.start_byte, earlier
        return self._source[start : declaration.start_byte].decode(errors="replace")
