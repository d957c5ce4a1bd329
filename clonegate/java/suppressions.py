"""Markers in the source that silence a method, a class, a file or a region."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.node_kinds import FIELDS, METHODS, TYPE_DECLARATIONS
from clonegate.java.regions import comment_at, stretches
from clonegate.java.source import may_hold_marker
from clonegate.java.syntax import COMMENTS, text_of
from clonegate.records.methods import Lines, Marker

# Few files hold a marker, so the patterns are compiled on first use.
_OURS = rb"(?://|\*)[ \t]*clonegate[ \t]*:[ \t]*ignore"
_REASON = rb"\b[ \t:-]*(?P<reason>(?:(?!\*/).)*)"
_COMMENT = _OURS + rb"(?!-(?:start|end)\b)" + _REASON
_INSPECTION = (
    rb"(?://|@)[ \t]*noinspection[ \t]+(?:\w+[ \t]*,[ \t]*)*(?P<name>DuplicatedCode|Duplicates)(?:[ \t]*,[ \t]*\w+)*"
    + _REASON
)
# The name of each kind of region, its switches, and whether one that never ends runs to the end of the file.
_REGIONS = (
    ("", _OURS + rb"-(?:(?P<on>start)|end)" + _REASON, False),
    ("jscpd:ignore-start", rb"jscpd:ignore-(?:(?P<on>start)|end)" + _REASON, False),
    ("CPD-OFF", rb"CPD-(?:(?P<on>OFF)|ON)" + _REASON, True),
)
# IntelliJ's, Sonar's under any repository's prefix, and PMD's.
_ANNOTATION = rb'"((?:[\w-]+:)?(?:DuplicatedCode|Duplicates|DuplicatedBlocks|S4144)|CPD-START|CPD-END)"'
_TRAILING_COMMENT = rb"[ \t]*/[/*]" + _REASON.removeprefix(rb"\b")
_SILENCEABLE = (*METHODS, *FIELDS, *TYPE_DECLARATIONS, "static_initializer", "enum_constant")
_TYPE_BODIES = ("class_body", "interface_body", "enum_body", "enum_body_declarations")


class _Reach(NamedTuple):
    start: int  # in bytes
    end: int
    marker: Marker


class Suppressions:
    def __init__(self, source: bytes, root: Node) -> None:
        self._source, self._root = source, root
        self._reaches: list[_Reach] = []
        self._regions: list[_Reach] = []  # these may also cover only a part of a method
        if may_hold_marker(source):
            self._reaches = [*self._annotations(), *self._comments()]
            self._regions = list(self._switched())
            for found in re.finditer(_INSPECTION, source):
                self._read_inspection(found)

    def markers_of(self, start: int, code_start: int, end: int) -> tuple[Marker, ...]:
        """Of the declaration at these bytes. Those that cover all of it come first, from the innermost."""
        if not (self._reaches or self._regions):
            return ()
        whole = [reach for reach in self._reaches if reach.start <= start < reach.end]
        whole += [region for region in self._regions if region.start <= code_start and end <= region.end]
        partial = [region for region in self._regions if region.start < end and start < region.end]
        return (
            *(reach.marker for reach in sorted(whole, key=lambda reach: -reach.start)),
            *(
                r.marker._replace(lines=Lines(self._line(r.start), self._line(r.end)))
                for r in partial
                if r not in whole
            ),
        )

    def _line(self, byte: int) -> int:
        return self._source.count(b"\n", 0, byte) + 1

    def _marker(self, name: str, found: re.Match[bytes] | None, node: Node) -> Marker:
        reason = found["reason"].decode(errors="replace").strip(" \t/") if found else ""
        return Marker(name, reason, node.start_point[0] + 1)

    def _comments(self) -> Iterator[_Reach]:
        for found in re.finditer(_COMMENT, self._source):
            if (comment := comment_at(self._root, found)) and (target := _commented(comment)):
                yield _Reach(target.start_byte, target.end_byte, self._marker("", found, comment))

    def _read_inspection(self, found: re.Match[bytes]) -> None:
        """Among statements, IntelliJ puts it where the repeated ones begin."""
        if comment := comment_at(self._root, found):
            marker = self._marker(f"noinspection {found['name'].decode()}", found, comment)
            around, target = comment.parent, _commented(comment)
            if around and around.type not in (*_TYPE_BODIES, "modifiers", "program", *_SILENCEABLE):
                self._regions.append(_Reach(comment.start_byte, around.end_byte, marker))
            elif target:
                self._reaches.append(_Reach(target.start_byte, target.end_byte, marker))

    def _switched(self) -> Iterator[_Reach]:
        for name, switches, may_stay_open in _REGIONS:
            for found, comment, end in stretches(self._root, re.finditer(switches, self._source)):
                if end or may_stay_open:
                    yield _Reach(comment.start_byte, end or len(self._source), self._marker(name, found, comment))

    def _annotations(self) -> Iterator[_Reach]:
        markers = []
        for found in re.finditer(_ANNOTATION, self._source):
            literal = self._root.descendant_for_byte_range(*found.span())
            annotation = _enclosing(literal, lambda node: node.type == "annotation")
            named = annotation and text_of(annotation.child_by_field_name("name")).endswith("SuppressWarnings")
            if annotation and named and (target := _enclosing(annotation, _is_silenceable)):
                markers.append((found[1].decode(), annotation, target))
        # PMD's markers silence everything from one to the other, or to the end of the file.
        stops = [target.start_byte for name, _, target in markers if name == "CPD-END"]
        for name, annotation, target in markers:
            end = target.end_byte
            if name == "CPD-START":
                end = max(end, next((stop for stop in stops if stop > target.start_byte), len(self._source)))
            if name != "CPD-END":
                comment = re.compile(_TRAILING_COMMENT).match(self._source, annotation.end_byte)
                yield _Reach(target.start_byte, end, self._marker(f'@SuppressWarnings("{name}")', comment, annotation))


def _commented(comment: Node) -> Node | None:
    """The declaration that the comment trails, stands above or stands in. Above the package or imports, the file."""
    line, body = comment.start_point[0], comment.parent
    before = comment.prev_named_sibling
    if before and _is_silenceable(before) and before.end_point[0] == line:
        return before
    after = comment.next_named_sibling
    while after and after.type in COMMENTS:
        after = after.next_named_sibling
    if after and after.type in ("package_declaration", "import_declaration"):
        return body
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
