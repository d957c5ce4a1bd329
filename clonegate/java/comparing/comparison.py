"""The one comparison of two sides, on which explanations and advice both rest."""

from collections.abc import Collection
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from clonegate.java.comparing.pairing import Pairing, paired_code
from clonegate.java.comparing.sides import Side, sides_of
from clonegate.java.phrases import Word
from clonegate.records.methods import Method, Span


class Compared(NamedTuple):
    one: Side
    other: Side
    code: list[Pairing]
    counterparts: dict[Word, Word]  # for each word of the first side that the second has in its place

    @property
    def names(self) -> dict[str, str]:
        """The second side's name for each local of the first. A name of several locals goes by the first of them."""
        theirs = {self.other.keys[word]: word.text for word in self.other.words if word.variable is not None}
        names: dict[str, str] = {}
        for word in self.one.words:
            if (name := theirs.get(self.one.keys[word])) and name not in names.values():
                names.setdefault(word.text, name)
        return names

    @property
    def differing_lines(self) -> tuple[set[int], set[int]]:
        """On each side, those with a word, other than a brace, that the other lacks in that place."""
        sides = (self.one, set(self.counterparts)), (self.other, set(self.counterparts.values()))
        own, others = (
            {word.line for word in side.words if word not in alike and word.text not in ("{", "}")}
            for side, alike in sides
        )
        for pairing in (each for each in self.code if each.own and each.other):
            for hunk in pairing.hunks:  # where only the other has words, the line on which they would stand
                own.add(pairing.own[max(hunk.own.end - 1, 0)].line)
                others.add(pairing.other[max(hunk.other.end - 1, 0)].line)
        return own, others

    def lines_with(self, words: Collection[Word]) -> tuple[set[int], set[int]]:
        """On each side, those of the statements and heads that hold any of these words of the first."""
        holding = [each for each in self.code if any(word in words for word in each.own)]
        return {word.line for each in holding for word in each.own}, {w.line for each in holding for w in each.other}


@lru_cache(maxsize=64)
def compared(first: Method, second: Method, spans: tuple[Span, Span]) -> Compared:
    one, other = sides_of(first, second, spans)
    code = paired_code(one, other)
    return Compared(one, other, code, dict(chain.from_iterable(pairing.equal_words() for pairing in code)))
