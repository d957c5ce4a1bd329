"""A pair that the judge calls a clone."""

from typing import NamedTuple

from clonegate.java.blocks import own_span, sides_of
from clonegate.records.clones import Block, CloneType, Match
from clonegate.records.methods import Method, Span


class Clone(NamedTuple):
    method: Method
    match: Method
    score: float
    type: CloneType
    block: Block | None = None  # where only a block is alike
    scored_whole: bool = True  # the score is that of the whole methods, even if they owe it to `block`
    sure: bool = True  # a doubtful clone is only a note, and stops nothing

    @property
    def spans(self) -> tuple[Span, Span]:
        """The tokens of each side that are alike."""
        return self.block.spans if self.block else (own_span(self.method), own_span(self.match))

    @property
    def sides(self) -> tuple[Method, Method]:
        """The code that is alike: the methods, or their blocks cut out."""
        pair = self.method, self.match
        return pair if self.block is None else sides_of(self.block, pair)

    def as_match(self) -> Match:
        return Match(self.match, self.type, self.score, self.block)

    def turned(self) -> "Clone":
        return self._replace(method=self.match, match=self.method, block=self.block and self.block.turned())
