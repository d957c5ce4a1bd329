"""Markers in the source that silence a method or a whole class."""

import re
from collections.abc import Callable

from tree_sitter import Node

from clonegate.java.source import MARKER_HINTS
from clonegate.java.syntax import COMMENTS, text_of

_COMMENT_MARKER = re.compile(rb"(?://|\*)[ \t]*clonegate[ \t]*:[ \t]*ignore\b[ \t:-]*([^\n]*)")
_ANNOTATION_MARKER = re.compile(rb'"(DuplicatedCode|Duplicates|CPD-START|CPD-END)"')
_SILENCEABLE = (
    "method_declaration",
    "constructor_declaration",
    "compact_constructor_declaration",
    "static_initializer",
    "field_declaration",
    "constant_declaration",
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "enum_constant",
)
_TYPE_BODIES = ("class_body", "interface_body", "enum_body", "enum_body_declarations")


class Suppressions:
    def __init__(self, source: bytes, root: Node) -> None:
        self._spans: list[tuple[int, int, str]] = []
        if any(hint in source for hint in MARKER_HINTS):
            self._read_annotations(source, root)
            self._read_comments(source, root)

    def reason_at(self, start_byte: int) -> str | None:
        """Why the declaration that starts here is silenced, if it is. The innermost marker speaks."""
        if not self._spans:
            return None
        covering = [(start, reason) for start, end, reason in self._spans if start <= start_byte < end]
        return max(covering)[1] if covering else None

    def _read_comments(self, source: bytes, root: Node) -> None:
        for marker in _COMMENT_MARKER.finditer(source):
            comment = root.descendant_for_byte_range(marker.start(), marker.start() + 1)
            if comment and comment.type in COMMENTS and (target := _commented(comment)):
                reason = marker[1].partition(b"*/")[0].decode(errors="replace").strip()
                self._spans.append((target.start_byte, target.end_byte, reason))

    def _read_annotations(self, source: bytes, root: Node) -> None:
        markers = []
        for marker in _ANNOTATION_MARKER.finditer(source):
            annotation = _enclosing(
                root.descendant_for_byte_range(*marker.span()), lambda node: node.type == "annotation"
            )
            named = annotation and text_of(annotation.child_by_field_name("name")).endswith("SuppressWarnings")
            if named and (target := _enclosing(annotation, _is_silenceable)):
                markers.append((marker[1].decode(), target))
        # PMD's markers silence everything from one to the other, or to the end of the file.
        stops = [target.start_byte for name, target in markers if name == "CPD-END"]
        for name, target in markers:
            end = target.end_byte
            if name == "CPD-START":
                end = max(end, next((stop for stop in stops if stop > target.start_byte), len(source)))
            if name != "CPD-END":
                self._spans.append((target.start_byte, end, f'@SuppressWarnings("{name}")'))


def _commented(comment: Node) -> Node | None:
    """The declaration that the comment trails, stands above or stands in."""
    line, body = comment.start_point[0], comment.parent
    before = comment.prev_named_sibling
    if before and _is_silenceable(before) and before.end_point[0] == line:
        return before
    after = comment.next_named_sibling
    while after and after.type in COMMENTS:
        after = after.next_named_sibling
    member = after if after and _is_silenceable(after) else None
    if not (body and body.type in _TYPE_BODIES):
        return member or _enclosing(comment, _is_silenceable)
    trails_heading = body.start_point[0] == line and not (member and member.start_point[0] == line)
    return body if trails_heading else member


def _is_silenceable(node: Node) -> bool:
    if node.type == "block":  # an instance initializer
        return node.parent is not None and node.parent.type in _TYPE_BODIES
    return node.type in _SILENCEABLE


def _enclosing(node: Node | None, wanted: Callable[[Node], bool]) -> Node | None:
    while node and not wanted(node):
        node = node.parent
    return node
