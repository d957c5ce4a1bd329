"""One side of a clone."""

from typing import NamedTuple

from clonegate.records.clones import Block
from clonegate.records.methods import Lines, Method

SAME_BLOCK = 0.6  # of the longer one: two runs of lines in one method that overlap this much are one block


class Part(NamedTuple):
    """A whole method, or a run of its statements."""

    method: Method
    block: Lines | None = None

    @property
    def lines(self) -> Lines:
        return self.block or Lines(self.method.start_line, self.method.end_line)

    @property
    def line(self) -> int:
        """Where a report points: the block's first line, or the signature."""
        return self.block.start if self.block else self.method.code_line

    def covers(self, other: "Part") -> bool:
        """A whole method covers its blocks. A block covers only itself, however a match has cut it."""
        if self.method.place != other.method.place:
            return False
        return self.block is None or (other.block is not None and are_one_block(self.block, other.block))


def parts_of(one: Method, other: Method, block: Block | None) -> tuple[Part, Part]:
    return Part(one, block and block.lines), Part(other, block and block.match_lines)


def are_one_block(one: Lines, other: Lines) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start) + 1
    return shared >= SAME_BLOCK * (max(one.end - one.start, other.end - other.start) + 1)
