"""A file that may be rewritten: its tree, its text as it was written, and the bytes after a set of splices."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.source_map import SourceMap
from clonegate.java.syntax import parse
from clonegate.java.tokens import lex
from clonegate.java.words import alone

_INDENT = re.compile(rb"[ \t]*")
_LINE_END = re.compile(r"\r\n?|\n")


class Splice(NamedTuple):
    """Offsets are those of `Method.start_byte`. Lines of the text end in a line feed."""

    start: int
    end: int
    text: str


class JavaFile:
    def __init__(self, path: str, content: bytes, encoding: str) -> None:
        self.path, self.content, self.encoding = path, content, encoding
        self._map = SourceMap(content, encoding)
        self.source = self._map.source
        self.root = parse(self.source)
        self._has_escapes = b"\\u" in content

    @cached_property
    def line_end(self) -> str:
        ends = Counter(_LINE_END.findall(self.content.decode("latin-1")))
        return max(ends, key=ends.__getitem__, default="\n")

    @cached_property
    def tokens(self) -> Counter[str]:
        return Counter(lex(self.source.decode()))

    def written(self, start: int, end: int) -> str:
        """With its Unicode escapes and stray bytes, so that it can be written to another file unchanged."""
        piece = self.source[start:end]
        if piece.isascii() and not self._has_escapes:
            return piece.decode()
        original = self.content[self._map.original_offset(start) : self._map.original_offset(end)]
        return _LINE_END.sub("\n", original.decode(self.encoding, "surrogateescape"))

    def line_start(self, offset: int) -> int:
        return self.source.rfind(b"\n", 0, offset) + 1

    def next_line_start(self, offset: int) -> int:
        return self.source.find(b"\n", offset) + 1 or len(self.source)

    def indent_at(self, offset: int) -> str:
        found = _INDENT.match(self.source, self.line_start(offset))
        return found[0].decode() if found else ""

    def starts_line(self, offset: int) -> bool:
        return not self.source[self.line_start(offset) : offset].strip()

    def ends_line(self, offset: int) -> bool:
        return not self.source[offset : self.next_line_start(offset)].strip()

    def node_at(self, start: int, end: int) -> Node:
        """The smallest node that holds a range, such as that of a declaration."""
        return self.root.named_descendant_for_byte_range(start, end) or self.root

    @property
    def has_errors(self) -> bool:
        return self.root.has_error

    def offsets_of(self, name: str) -> list[int]:
        return [node.start_byte for node in self.occurrences(name)]

    def occurrences(self, name: str) -> Iterator[Node]:
        """Of an identifier, in code."""
        for found in re.finditer(alone(name).encode(), self.source):
            node = self.node_at(*found.span())
            if node.type.endswith("identifier") and node.byte_range == found.span():
                yield node

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """Every byte outside the splices stays as it is."""
        pieces, done = [], 0
        for splice in sorted(splices, key=lambda splice: splice[:2]):
            start = self._map.original_offset(splice.start)
            assert start >= done, "splices overlap"
            pieces += [self.content[done:start], self.encoded(splice.text)]
            done = self._map.original_offset(splice.end)
        return b"".join([*pieces, self.content[done:]])

    def encoded(self, text: str) -> bytes:
        encoded = text.replace("\n", self.line_end).encode(self.encoding, "surrogateescape")
        return encoded.removeprefix("".encode(self.encoding))  # some codecs begin with a byte order mark


def ancestors_of(node: Node, below: Node | None = None) -> Iterator[Node]:
    while (parent := node.parent) and parent != below:
        yield (node := parent)


def descendants_of(nodes: Iterable[Node], leaving_out: tuple[str, ...] = ()) -> Iterator[Node]:
    """With the nodes themselves, in source order. Nodes of the kinds left out are not entered."""
    pending = list(nodes)[::-1]
    while pending:
        if (node := pending.pop()).type not in leaving_out:
            yield node
            pending += node.named_children[::-1]
