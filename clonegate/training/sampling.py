"""Examples that need no labels: transformed copies, and the neighbours of methods whose true match is known."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from random import Random

import numpy as np

from clonegate.config import Settings
from clonegate.detect.blocks import BLOCK_TOKENS
from clonegate.detect.classify import type_of
from clonegate.detect.screen import EVERYDAY_TOKENS
from clonegate.features.profile import profile_of
from clonegate.index.search import search
from clonegate.index.tree import Index
from clonegate.java.analysis import analysed
from clonegate.java.blocks import body_span, cut_block
from clonegate.java.idioms import are_plain
from clonegate.java.random_edits import add_statement, rename_locals
from clonegate.java.spelling import spelled
from clonegate.java.words import digest_of
from clonegate.ragged import Array
from clonegate.records.methods import Method, Span
from clonegate.training.examples import Example
from clonegate.training.mutations import adapted, has_logic, in_another_class, mutated, placed, varied

MIN_TOKENS = Settings().min_tokens


def main_methods(index: Index) -> Array:
    """The numbers of the methods outside test code that are large enough to be compared."""
    numbers = np.arange(len(index))
    large = index.column("token_counts", numbers) >= MIN_TOKENS
    return numbers[large & ~index.in_tests(numbers) & ~index.column("is_initializer", numbers)]


def copies(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    for original in _some_with_logic(methods, count, chance):
        if copy := mutated(original, methods, chance):
            yield Example(copy, original, "clone", "copies", group)


def adaptations(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    """Only those that are still half alike: beyond that, edits at random leave no copy to speak of."""
    for original in _some_with_logic(methods, count, chance):
        copy = adapted(original, methods, chance)
        if copy and type_of(profile_of(copy), profile_of(original))[0] != "T4":
            yield Example(copy, original, "clone", "adaptations", group)


def variants(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    for original in _some_with_logic(methods, count, chance):
        if copy := varied(original, methods, chance):
            yield Example(copy, original, "clone", "variants", group)


def boilerplate(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    """Every class needs an `equals` of its own, however much it looks like another's."""
    originals = [method for method in methods if method.name == "equals" and method.owner in method.code]
    for original in chance.sample(originals, min(len(originals), count)):
        if copy := in_another_class(original, chance.choice(methods)):
            yield Example(copy, original, "forced", "boilerplate", group)


def unrelated(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    """The search never brings such pairs up, but `compare` and `evaluate` can be given any."""
    for _ in range(count):
        first, second = chance.sample(methods, 2)
        if type_of(profile_of(first), profile_of(second))[0] == "T4":
            yield Example(first, second, "different", "unrelated", group)


def same_signatures(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    """The screen passes small methods that share only plain types. Nearly all of them do different jobs."""
    by_signature = defaultdict(list)
    for method in chance.sample(methods, len(methods)):
        if method.token_count <= EVERYDAY_TOKENS and are_plain(method.parameters):
            by_signature[method.parameters, analysed(method).return_type].append(method)
    pairs = [pair for alike in by_signature.values() for pair in pairwise(alike) if pair[0].name != pair[1].name]
    for first, second in chance.sample(pairs, min(len(pairs), count)):
        if type_of(profile_of(first), profile_of(second))[0] == "T4":
            yield Example(first, second, "different", "same signatures", group)


def pasted_blocks(methods: Sequence[Method], count: int, group: str, chance: Random) -> Iterator[Example]:
    for original in _some_with_logic(methods, count, chance):
        block = random_block(original, chance) if chance.random() < 0.7 else _body(original)
        if block and has_logic(block):
            tokens = analysed(block).tokens
            if chance.random() < 0.4:
                tokens = add_statement(tokens, chance.choice(methods), chance)
            outer = block.parameters.split(",")
            if chance.random() < 0.5:
                renamed = rename_locals(tokens, chance, outer)
                outer, tokens = [new for old, new in zip(tokens, renamed, strict=True) if old in outer], renamed
            copy = chance.choice(methods)._replace(
                kind="block",
                parameters=",".join(sorted(set(outer))),
                modifiers="",
                code=spelled(tokens),
                token_count=len(tokens) - 2,
                digest=digest_of(tokens[1:-1]),
            )
            yield Example(placed(copy, original, methods, chance), block, "clone", "pasted", group)


def random_block(method: Method, chance: Random) -> Method | None:
    """A run of sibling statements that is just long enough to count as a block."""
    runs = [
        Span(first.start, last.end)
        for siblings in analysed(method).statements
        for at, first in enumerate(siblings)
        for last in siblings[at:]
        if BLOCK_TOKENS <= last.end - first.start <= 2.5 * BLOCK_TOKENS
    ]
    return cut_block(method, chance.choice(runs)) if runs else None


def neighbours(index: Index, queries: Array, unless: Callable[[Array, Array], Array]) -> Iterator[tuple[int, int]]:
    """The shortlisted pairs, best first for each query. `unless` marks pairs to leave out."""
    shortlist = search(index, queries, MIN_TOKENS)
    kept = shortlist.keep(~unless(shortlist.queries, shortlist.matches))
    return zip(kept.queries.tolist(), kept.matches.tolist(), strict=True)


def _body(method: Method) -> Method | None:
    span = body_span(method)
    return span and cut_block(method, span)


def _some_with_logic(methods: Sequence[Method], count: int, chance: Random) -> Iterator[Method]:
    return islice(filter(has_logic, chance.sample(methods, len(methods))), count)
