"""Whether the duplication in a clone was there before the change.

Deleted code shares runs of tokens with any method by chance. So code that seems to have come from other methods
counts as old only if it is no closer to its match than to them, or if they were clones of that match already.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from clonegate.detect.classify import Pair
from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Pairs
from clonegate.detect.judge import Judge, Seek
from clonegate.gate.history import History
from clonegate.gate.runs import phrases_of
from clonegate.java.analysis import analysed
from clonegate.java.blocks import own_span
from clonegate.records.clones import CLONE_TYPES
from clonegate.records.methods import Method
from clonegate.scope import is_test

NEW_BLOCK = 0.5
# A pair that was this near the threshold does not become new by drifting over it, unless the method grew a lot too.
ALREADY_ALIKE, LEAST_EARLIER_SIZE = 0.6, 0.6
MOST_REMOVED_TRIED = 3


class _OldPair(NamedTuple):
    """Earlier versions of a clone's two sides. If these were alike, the clone is not new."""

    clone: Clone
    pair: Pair
    seek: Seek
    is_lenient: bool


def without_old_pairs(clones: Sequence[Clone], judge: Judge, history: History) -> list[Clone]:
    suspects = [clone for clone in clones if not _is_inherited(clone, history)]
    if not suspects:
        return []
    suspects = _not_alike_before(suspects, judge, _pairs_by_lineage(suspects, history))
    moved = _restyled(suspects, judge, history)
    return _not_alike_before(suspects, judge, _pairs_by_restyling(suspects, history, moved))


def is_new_block(clone: Clone, history: History) -> bool:
    method, block, heritage = clone.method, clone.sides[0], history.heritage(clone.method)
    if heritage.new_share(block) <= NEW_BLOCK:
        return False
    # Runs have no position, so new code of the same shape can make an untouched block look new.
    earlier = heritage.earlier
    return not earlier or clone.match == method or _copies(block, earlier) < _copies(block, method)


def _is_inherited(clone: Clone, history: History) -> bool:
    heritage = history.heritage(clone.method)
    if heritage.is_new if clone.scored_whole else is_new_block(clone, history):
        return False
    if heritage.has_one_source:
        return True
    own = _phrases(clone.method if clone.scored_whole else clone.sides[0])
    if not clone.scored_whole and heritage.earlier and len(own - _phrases(heritage.earlier)) <= NEW_BLOCK * len(own):
        return True
    unexplained, unmatched = (
        len(own.difference(*map(_phrases, history.heritage(side).predecessors))) for side in (clone.method, clone.match)
    )
    return unexplained <= unmatched


def _pairs_by_lineage(clones: Sequence[Clone], history: History) -> Iterator[_OldPair]:
    for clone in clones:
        if not clone.scored_whole and is_new_block(clone, history):
            continue
        heritage = history.heritage(clone.method)
        earlier = heritage.earlier if clone.scored_whole else None
        seek = Seek.WHOLES if clone.scored_whole and heritage.is_new else Seek.ANYTHING
        for old in heritage.predecessors:
            is_lenient = old == earlier and _has_hardly_grown(clone.method, old)
            for match in history.heritage(clone.match).predecessors:
                yield _OldPair(clone, (old, match), seek, is_lenient)


def _pairs_by_restyling(
    clones: Sequence[Clone], history: History, moved: Mapping[Method, Method]
) -> Iterator[_OldPair]:
    for clone in clones:
        if old := moved.get(clone.method):
            matches = [moved[clone.match]] if clone.match in moved else history.heritage(clone.match).predecessors
            for match in matches:
                yield _OldPair(clone, (old, match), Seek.ANYTHING, _has_hardly_grown(clone.method, old))


def _has_hardly_grown(method: Method, old: Method) -> bool:
    return old.token_count >= LEAST_EARLIER_SIZE * method.token_count


def _not_alike_before(clones: Sequence[Clone], judge: Judge, old_pairs: Iterable[_OldPair]) -> list[Clone]:
    batches: dict[tuple[bool, Seek], list[_OldPair]] = defaultdict(list)
    for old_pair in old_pairs:
        if old_pair.pair[0] != old_pair.pair[1]:
            batches[old_pair.is_lenient, old_pair.seek].append(old_pair)
    old = set()
    for (is_lenient, seek), batch in batches.items():
        found = _judge_of_the_past(judge, is_lenient).clones(Pairs.of([each.pair for each in batch]), seek)
        old |= {batch[at].clone for at in found}
    return [clone for clone in clones if clone not in old]


def _restyled(clones: Sequence[Clone], judge: Judge, history: History) -> dict[Method, Method]:
    """New methods, each with a removed one that was a clone both of it and of its best match, and serves no other."""
    by_score = sorted(
        (c for c in clones if c.scored_whole and history.heritage(c.method).is_new), key=lambda c: c.score
    )
    best = {clone.method: match for clone in by_score for match in history.heritage(clone.match).predecessors[:1]}
    removed = [old for old in history.removed() if old.token_count >= judge.settings.min_tokens] if best else []
    pairs = [(method, old) for method in best for old in _likeliest(method, removed) if old != best[method]]
    # A place in the old version of a file is no place in the new one, and must not seem to overlap it.
    questions = (
        [(method, old._replace(start_byte=-1, end_byte=-1)) for method, old in pairs],
        [(old, best[method]) for method, old in pairs],
    )
    alike, were_clones = (_judge_of_the_past(judge, False).clones(Pairs.of(each), Seek.WHOLES) for each in questions)
    moved: dict[Method, Method] = {}
    for at in sorted(alike, key=lambda at: (pairs[at][0].name != pairs[at][1].name, -alike[at][0].score)):
        if at in were_clones and pairs[at][1] not in moved.values():
            moved.setdefault(*pairs[at])
    return moved


def _likeliest(method: Method, removed: Sequence[Method]) -> Iterator[Method]:
    own = _vocabulary(method)

    def likeness(old: Method) -> tuple[bool, float]:
        return old.name == method.name, len(own & _vocabulary(old)) / len(own | _vocabulary(old))

    eligible = (old for old in removed if is_test(method.path) or not is_test(old.path))
    yield from nlargest(MOST_REMOVED_TRIED, eligible, key=likeness)


def _judge_of_the_past(judge: Judge, is_lenient: bool) -> Judge:
    """What `types` and `apart` hid was duplication all the same."""
    threshold = judge.threshold * (ALREADY_ALIKE if is_lenient else 1)
    return judge._replace(settings=judge.settings._replace(threshold=threshold, types=CLONE_TYPES, apart=()))


def _copies(block: Method, method: Method) -> int:
    return " ".join(analysed(method).tokens).count(" ".join(analysed(block).tokens[slice(*own_span(block))]))


@lru_cache(maxsize=4096)
def _vocabulary(method: Method) -> frozenset[str]:
    return frozenset(analysed(method).tokens)


_phrases = lru_cache(maxsize=1024)(phrases_of)
