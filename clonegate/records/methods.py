"""Methods and places in them.

The records that a check needs are named tuples, since defining a dataclass adds a millisecond to every commit.
"""

from collections.abc import Iterable, Iterator
from posixpath import commonpath
from typing import Literal, NamedTuple

# A "lambda" is a field or an enum constant that is mostly lambdas, or one lambda of it. With less, an "initializer".
MethodKind = Literal["method", "constructor", "initializer", "lambda", "block"]


LARGEST_ADVISED = 10_000  # tokens; comparing larger methods name by name would take a minute and a gigabyte


class Lines(NamedTuple):
    start: int
    end: int


class Marker(NamedTuple):
    """A comment or an annotation that silences clones."""

    name: str  # empty for clonegate's own
    reason: str  # the words after it, if any
    line: int
    lines: Lines | None = None  # where it covers only a part of the method

    @property
    def label(self) -> str:
        return ": ".join(filter(None, (self.name, self.reason)))


class Method(NamedTuple):
    """A method, constructor or initializer. A tuple, because a cold index makes millions."""

    path: str
    owner: str  # enclosing types, such as "Outer.Inner"
    name: str
    parameters: str  # types only, such as "String,int[]"; for a block, the locals that it takes from its method
    kind: MethodKind
    supertypes: str  # of the owner, separated by spaces
    start_line: int
    end_line: int
    start_byte: int  # in the decoded file; orders methods and tells which encloses which
    end_byte: int
    modifiers: str  # source from the first annotation up to `code`
    code: str  # the rest of the declaration: what is compared
    token_count: int
    digest: int  # of the tokens of `code`: blind to layout and comments
    markers: tuple[Marker, ...] = ()  # those that cover all of it first

    @property
    def qualified_name(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def signature(self) -> str:
        return f"{self.qualified_name}({self.parameters})"

    @property
    def suppression(self) -> str | None:
        """The label, possibly empty, of the first of its markers."""
        return self.markers[0].label if self.markers else None

    @property
    def text(self) -> str:
        return self.modifiers + self.code

    @property
    def code_line(self) -> int:
        """The line of the signature, below any annotations."""
        return self.start_line + self.modifiers.count("\n")

    @property
    def place(self) -> tuple[str, int]:
        return self.path, self.start_byte

    def nearness_to(self, other: "Method") -> int:
        """How many parts their paths share from the top, the file's name included."""
        shared = commonpath([self.path, other.path])
        return shared.count("/") + bool(shared)

    def overlaps(self, other: "Method") -> bool:
        return self.path == other.path and self.start_byte < other.end_byte and other.start_byte < self.end_byte


def nests_of(methods: Iterable[Method]) -> Iterator[list[Method]]:
    """For each method in order of place: those of them that enclose it, then itself."""
    nest: list[Method] = []
    for method in sorted(methods, key=lambda method: method.place):
        nest = [*(outer for outer in nest if outer.overlaps(method)), method]
        yield nest


Places = frozenset[tuple[str, int]]


def places_of(one: Method, other: Method) -> Places:
    """Identifies a pair within one tree, in either order."""
    return frozenset((one.place, other.place))


class Span(NamedTuple):
    """Positions among a method's tokens; `end` is one past the last."""

    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start


PARTLY_CHECKED = "has syntax errors; checked as far as it parses"  # the one reason that leaves a file in the check


class Skipped(NamedTuple):
    path: str
    reason: str
