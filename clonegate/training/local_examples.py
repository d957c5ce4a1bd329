"""What a repository can teach without labels: its history, its methods, and the team's decisions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from zlib import crc32

import numpy as np

from clonegate.detect.blocks import shared_blocks
from clonegate.detect.classify import Pair, Rating, classify
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.gate.history import History
from clonegate.git import Repository
from clonegate.index.indexer import Indexer
from clonegate.index.tree import Index
from clonegate.java.blocks import sides_of
from clonegate.model.bundle import Model
from clonegate.progress import track
from clonegate.records.methods import Method
from clonegate.replay import Commit, recent_commits
from clonegate.scope import is_java, is_left_out, is_test
from clonegate.training.examples import Example
from clonegate.training.mutations import has_logic, placed
from clonegate.training.sampling import MIN_TOKENS, copies, main_methods, neighbours, pasted_blocks

VERSIONS, NEIGHBOURS, DECISIONS, UNDISPUTED = "versions", "hard negatives", "decisions", "undisputed findings"
MOST_VERSIONS, MOST_COPIES, MOST_BLOCKS, MOST_DECISIONS = 400, 600, 200, 2000
MOST_QUERIES = 1500
COMMITS_READ = 500
MOST_FILES_IN_A_COMMIT = 40  # larger ones are imports and reformattings, and slow
LEAST_INHERITED = 0.6  # with less, the method may have been given another job
HELD_BACK_ONE_IN = 5
FITTED, HELD_BACK = "fitted", "held back"


def gather(
    indexer: Indexer, index: Index, methods: Sequence[Method], not_clones: Sequence[Pair], model: Model, seed: int
) -> list[Example]:
    """Each example's group is FITTED or HELD_BACK."""
    chance = Random(seed)
    nearest = nearest_pairs(index, chance)
    judged = dict(zip(nearest, classify(model, nearest), strict=True))
    examples = [
        *islice(versions(indexer, methods, chance), MOST_VERSIONS),
        *copies(methods, MOST_COPIES, FITTED, chance),
        *pasted_blocks(methods, MOST_BLOCKS, FITTED, chance),
        *hard_negatives(judged, model),
        *decided(not_clones, chance),
    ]
    grouped = [example._replace(group=_group_of(example.second)) for example in examples]
    return [*grouped, *undisputed(judged, not_clones, model)] if not_clones else grouped


def ordinary_changes(repository: Repository, count: int) -> Iterator[tuple[Commit, Change]]:
    """Among the latest commits, newest first, those that write a few Java files. The first is an import."""
    for commit in reversed(recent_commits(repository, count)):
        change = Change.between(repository, commit.parents, commit.id)
        files = sum(is_java(file.path) for file in change.files)
        if commit.parents and change.written_java_files and files <= MOST_FILES_IN_A_COMMIT:
            yield commit, change


def versions(indexer: Indexer, hosts: Sequence[Method], chance: Random) -> Iterator[Example]:
    """A method before and after an edit, as if one had been pasted into another class."""
    for _, change in track(ordinary_changes(indexer.repository, COMMITS_READ), COMMITS_READ, "reading history"):
        with suppress(ClonegateError):  # a partial clone lacks old files
            for method, heritage in History.of(change, indexer).by_parent[0].items():
                if not LEAST_INHERITED <= heritage.inherited < 1 or len(heritage.predecessors) != 1:
                    continue
                [old] = heritage.predecessors
                wanted = not (is_test(method.path) or is_left_out(method.path, indexer.settings))
                if wanted and all(side.token_count >= MIN_TOKENS and has_logic(side) for side in (old, method)):
                    yield Example(placed(old, method, hosts, chance), method, "clone", VERSIONS, FITTED)


def nearest_pairs(index: Index, chance: Random) -> list[Pair]:
    """Some methods, each with its nearest neighbour in the search."""
    numbers = main_methods(index).tolist()
    queries = np.array(sorted(chance.sample(numbers, min(len(numbers), MOST_QUERIES))))
    nearest = dict(reversed(list(neighbours(index, queries, np.equal))))
    pairs = (_in_order((index.method(query), index.method(match))) for query, match in nearest.items())
    return list(dict.fromkeys(pair for pair in pairs if not pair[0].overlaps(pair[1])))


def hard_negatives(judged: Mapping[Pair, Rating], model: Model) -> Iterator[Example]:
    """Nearest neighbours that are less than half alike. What `model` reports may be a rewrite, and stays out."""
    for (first, second), rating in judged.items():
        if rating.type == "T4" and rating.score < model.threshold and first.name != second.name:
            yield Example(first, second, "different", NEIGHBOURS, FITTED)


def undisputed(judged: Mapping[Pair, Rating], not_clones: Sequence[Pair], model: Model) -> Iterator[Example]:
    """What `model` reports and nobody has called wrong. That is no label to judge a model by, so none is held back."""
    disputed = set(map(_in_order, not_clones))
    for pair, rating in judged.items():
        if rating.score >= model.threshold and pair not in disputed:
            yield Example(*pair, "clone", UNDISPUTED, FITTED)


def decided(not_clones: Sequence[Pair], chance: Random) -> Iterator[Example]:
    """A decision does not say whether the methods or a block of them were reported, so it speaks for both."""
    for pair in map(_in_order, chance.sample(not_clones, min(len(not_clones), MOST_DECISIONS))):
        blocks = [sides_of(block, pair) for block in shared_blocks(*pair)[:1]]
        for first, second in (pair, *blocks):
            yield Example(first, second, "forced", DECISIONS, FITTED)


def _in_order(pair: Pair) -> Pair:
    first, second = sorted(pair, key=lambda method: (method.signature, method.place))
    return first, second


def _group_of(method: Method) -> str:
    """By the class's name and not by the seed, so that yesterday's model was not fitted on what is held back today."""
    return FITTED if crc32(ascii(method.owner).encode()) % HELD_BACK_ONE_IN else HELD_BACK
