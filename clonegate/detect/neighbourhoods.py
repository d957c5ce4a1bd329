"""Work on many pairs, in an order that keeps each method's pairs together, so that it is analysed only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

from clonegate.forks import in_batches
from clonegate.parallel import batches_of
from clonegate.records.methods import Method

Result = TypeVar("Result")
PAIRS_IN_A_BATCH = 200
FEWEST_FOR_FORKS, FEWEST_FOR_WORKERS = 100, 1200  # pairs; for fewer, starting them takes longer than they save
BATCHES_FOR_FORKS = 6  # each has a fixed cost, and more of them leave less to wait for at the end


def for_each_pair(
    work: Callable[[Sequence[tuple[Method, Method]]], Iterable[Result]],
    pairs: Sequence[tuple[Method, Method]],
    description: str,
) -> list[Result]:
    """`work` answers each pair of a batch. The answers come in the order of `pairs`."""
    if len(pairs) < FEWEST_FOR_FORKS:
        return list(work(pairs)) if pairs else []
    order = _by_neighbourhood([(first.digest, second.digest) for first, second in pairs])
    are_few = len(pairs) < FEWEST_FOR_WORKERS
    size = len(pairs) // BATCHES_FOR_FORKS + 1 if are_few else PAIRS_IN_A_BATCH
    results = in_batches(work, batches_of([pairs[at] for at in order], size), description, are_few=are_few)
    answers = dict(zip(order, chain.from_iterable(results), strict=True))
    return [answers[at] for at in range(len(pairs))]


def _by_neighbourhood(edges: Sequence[tuple[int, int]]) -> list[int]:
    """The positions of the edges, breadth first."""
    touching = defaultdict(list)
    for at, edge in enumerate(edges):
        for end in edge:
            touching[end].append(at)
    order: dict[int, None] = {}
    for start, _ in edges:
        reached = [start]
        for end in reached:
            for at in touching.pop(end, ()):
                order[at] = None
                reached += edges[at]
    return list(order)
