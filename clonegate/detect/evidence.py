"""What the model says of pairs, as rows of whole numbers. No setting bears on it, so it can be remembered."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from clonegate.detect.blocks import shared_blocks
from clonegate.detect.classify import Pair, Rating, classify, classify_batch
from clonegate.detect.hints import HOPELESS, hint_of
from clonegate.detect.neighbourhoods import for_each_pair
from clonegate.detect.regions import block_of, is_helper, region_in
from clonegate.detect.surroundings import shared_terms
from clonegate.index.terms import terms_of
from clonegate.java.blocks import sides_of
from clonegate.model.bundle import Model
from clonegate.ragged import Array, Ragged
from clonegate.records.clones import CLONE_TYPES, Block
from clonegate.records.methods import Lines, Method, Span

STEPS = 1000  # scores have three decimals
# A row starts with a rating. That of a block goes on with its lines, counted from each method's first, and its spans.
RATING_COLUMNS, BLOCK_COLUMNS = 3, 13


class Pairs(NamedTuple):
    """Pairs by method number. A scan has millions, and decodes the methods of only those that it must."""

    method: Callable[[int], Method]
    firsts: Array
    seconds: Array
    stored_terms: Callable[[Array], Ragged] | None = None  # by method number, if an index holds them

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        methods = [method for pair in pairs for method in pair]
        return cls(methods.__getitem__, np.arange(0, len(methods), 2), np.arange(1, len(methods), 2))

    def keep(self, wanted: Array) -> "Pairs":
        return self._replace(firsts=self.firsts[wanted], seconds=self.seconds[wanted])

    def turned(self) -> "Pairs":
        return self._replace(firsts=self.seconds, seconds=self.firsts)

    def shared_terms(self) -> Ragged:
        sides = self.firsts, self.seconds
        if self.stored_terms:
            return shared_terms(*map(self.stored_terms, sides))
        return shared_terms(*(terms_of(list(map(self.method, side.tolist()))) for side in sides))

    def listed(self) -> list[Pair]:
        return list(zip(map(self.method, self.firsts.tolist()), map(self.method, self.seconds.tolist()), strict=True))


class Inline(NamedTuple):
    at: int  # the pair's position
    block: Block
    hint: float
    rating: Rating


class Evidence:
    def __init__(self, model: Model) -> None:
        self.model = model

    def of_wholes(self, pairs: Pairs) -> Array:
        """One row a pair, the same in either order."""
        rows = list(map(_rating_row, classify(self.model, pairs.listed())))
        return np.array(rows, np.int32).reshape(-1, RATING_COLUMNS)

    def of_blocks(self, pairs: Pairs) -> tuple[Array, Array]:
        """One row for each block of a first method that its second holds too, longest first, and whose it is."""
        by_pair = for_each_pair(partial(_block_rows, self.model), pairs.listed(), "looking for pasted blocks")
        owners = np.arange(len(by_pair)).repeat(list(map(len, by_pair)))
        return owners, np.array(list(chain.from_iterable(by_pair)), np.int32).reshape(-1, BLOCK_COLUMNS)

    def of_inline(self, pairs: Pairs) -> list[Inline]:
        """Where the logic of a first method, if it is a helper, may stand in its second."""
        listed = pairs.listed()
        found = [(at, *placed) for at, pair in enumerate(listed) if (placed := _place_of(*pair))]
        ratings = classify(self.model, [sides_of(block, listed[at]) for at, block, _ in found])
        return [Inline(*placed, rating) for placed, rating in zip(found, ratings, strict=True)]


def scores_in(rows: Array) -> Array:
    return np.asarray(rows[:, 0] / STEPS)


def rating_in(row: Sequence[int]) -> Rating:
    return Rating(row[0] / STEPS, CLONE_TYPES[row[1]], row[2] / STEPS)


def block_in(row: Sequence[int], pair: Pair) -> Block:
    start, end, match_start, match_end, *tokens, whole_match, whole_method = row[RATING_COLUMNS:]
    first, match_first = (method.start_line for method in pair)
    lines = Lines(first + start, first + end), Lines(match_first + match_start, match_first + match_end)
    return Block(*lines, Span(*tokens[:2]), Span(*tokens[2:]), bool(whole_match), bool(whole_method))


def _rating_row(rating: Rating) -> tuple[int, ...]:
    return round(rating.score * STEPS), CLONE_TYPES.index(rating.type), int(rating.similarity * STEPS)


def _block_row(block: Block, pair: Pair) -> tuple[int, ...]:
    lines = (line - method.start_line for side, method in zip(block[:2], pair, strict=True) for line in side)
    return *lines, *block.span, *block.match_span, block.whole_match, block.whole_method


def _place_of(helper: Method, host: Method) -> tuple[Block, float] | None:
    """Most pairs end here, before either is parsed."""
    region = region_in(host, helper) if is_helper(helper) else None
    if region is None or region.is_whole or (hint := hint_of(helper, host, region)) <= HOPELESS:
        return None
    return (block, hint) if (block := block_of(helper, host, region)) else None


def _block_rows(model: Model, pairs: Sequence[Pair]) -> list[list[tuple[int, ...]]]:
    cuts = [[(block, sides_of(block, pair)) for block in shared_blocks(*pair)] for pair in pairs]
    distinct = {frozenset(sides): sides for own in cuts for _, sides in own}  # most blocks are found from both sides
    ratings = dict(zip(distinct, classify_batch(model, list(distinct.values())), strict=True))
    return [
        [(*_rating_row(ratings[frozenset(sides)]), *_block_row(block, pair)) for block, sides in own]
        for pair, own in zip(pairs, cuts, strict=True)
    ]
