"""What is known about a pair of methods."""

from typing import Literal, NamedTuple

from clonegate.records.methods import Lines, Method, Span

CloneType = Literal["T1", "T2", "T3", "T4"]
CLONE_TYPES: tuple[CloneType, ...] = ("T1", "T2", "T3", "T4")
# Where a line differs: each start and end counts characters from the line's first that is not blank.
Marks = tuple[tuple[int, int], ...]


class Block(NamedTuple):
    """A run of statements that stands in both methods."""

    lines: Lines
    match_lines: Lines
    span: Span
    match_span: Span
    whole_match: bool  # the run is the match's body, perhaps without a final `return`, so the match could be called
    whole_method: bool = False  # the same, the other way round

    @property
    def spans(self) -> tuple[Span, Span]:
        return self.span, self.match_span

    def turned(self) -> "Block":
        return Block(self.match_lines, self.lines, self.match_span, self.span, self.whole_method, self.whole_match)


class AlignedLine(NamedTuple):
    """One row of a side-by-side view. A line number is None where that side has no counterpart."""

    first: int | None
    second: int | None
    same: bool  # but for layout, comments, `final`, `this.`, and the names of the method and its locals
    first_marks: Marks = ()
    second_marks: Marks = ()


class Difference(NamedTuple):
    """One thing that differs. The last four kinds are names that both sides write, with another meaning in each."""

    kind: Literal["swap", "code", "annotation", "modifier", "value", "type", "helper", "own"]
    text: str  # a clause, with code in backticks
    line: int | None = None  # on the first side
    name: str = ""  # that has two meanings


class Explanation(NamedTuple):
    shared: str
    differs: str  # the gist of `differences`
    alignment: tuple[AlignedLine, ...]
    differences: tuple[Difference, ...] = ()


class Match(NamedTuple):
    method: Method
    type: CloneType
    score: float
    block: Block | None = None
    reachable: bool | None = None  # the new method could call it as things stand; None if that is unknown
    module: str = ""  # if it is not that of the new method

    @property
    def is_whole_body(self) -> bool:
        """The block is all of this method's statements."""
        block = self.block
        return block is not None and block.whole_match and block.match_span.end >= self.method.token_count - 1


class Comparison(NamedTuple):
    """The answer of `compare`."""

    first: Method
    second: Method
    is_clone: bool
    reason: str
    type: CloneType
    score: float
    threshold: float
    explanation: Explanation
    model: str
    block: Block | None = None
