"""The IDs that reports print and `accept` takes. None holds a line of the file, so edits elsewhere leave it alone."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from clonegate.index.tree import Index
from clonegate.records.clones import Block
from clonegate.records.methods import Method
from clonegate.records.parts import Part, parts_of


class Ids:
    """For the methods of one tree."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._namesakes: dict[str, dict[int, int]] = {}

    def of_pair(self, one: Method, other: Method, block: Block | None = None) -> str:
        return self.of_parts(parts_of(one, other, block))

    def of_parts(self, parts: Iterable[Part]) -> str:
        names = sorted(map(self._name, parts))
        text = "\0".join(names) if len(names) == 2 else ascii(names)
        return sha256(text.encode("utf-8", "surrogateescape")).hexdigest()[:8]

    def namesakes_before(self, method: Method) -> int:
        """Initializers, and the methods of anonymous classes, can share a signature within a file."""
        if method.path not in self._namesakes:
            file = self._index.listing.find(method.path)
            seen: Counter[str] = Counter()
            numbers = self._namesakes[method.path] = {}
            for other in [] if file is None else self._index.methods_in(file):
                numbers[other.start_byte] = seen[other.signature]
                seen[other.signature] += 1
        return self._namesakes[method.path].get(method.start_byte, 0)

    def _name(self, part: Part) -> str:
        method, block = part
        nth = self.namesakes_before(method)
        lines = f":{block.start - method.code_line}-{block.end - method.code_line}" if block else ""
        return f"{method.path}\0{method.signature}{f'#{nth}' if nth else ''}{lines}"
