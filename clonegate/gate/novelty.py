"""Which of a tree's clones a change brought in."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from clonegate.detect.blocks import LEAST_BODY_TOKENS
from clonegate.detect.classify import classify
from clonegate.detect.clone import Clone
from clonegate.detect.pipeline import Detector
from clonegate.gate.history import History
from clonegate.gate.lineage import Heritage
from clonegate.java.analysis import analysed
from clonegate.java.blocks import own_span
from clonegate.records.methods import Method

# A method that kept this much of its code was only edited, and an edit never makes an old pair new.
MOSTLY_INHERITED = 0.65
ALREADY_ALIKE = 0.6  # of the threshold: the margin by which predecessors count as alike
NEW_BLOCK = 0.5
CROWD, MOST_SEARCHED_AGAIN = 4, 500


def new_clones(detector: Detector, history: History, changed: Mapping[int, Method]) -> list[Clone]:
    """`changed` is keyed by method number. Each clone's `method` is the side that answers for it."""
    heritages = {number: history.heritage(method) for number, method in changed.items()}
    written = [number for number, heritage in heritages.items() if is_new(heritage)]
    grown = [number for number, heritage in heritages.items() if _may_hold_new_block(heritage)]
    whole = _whole_clones(detector, {number: changed[number] for number in written}) if written else []
    blocks = detector.block_clones(detector.block_candidates(np.array(grown, np.int64)), whole) if grown else []
    clones = [*_not_alike_before(detector, history, whole), *(c for c in blocks if _is_new_block(c, history))]
    return [_blame(clone, history) for clone in clones]


def _whole_clones(detector: Detector, written: Mapping[int, Method]) -> list[Clone]:
    """Many new copies fill each other's shortlists, so they are searched for again among the old methods alone."""
    clones = detector.whole_clones(detector.whole_candidates(np.array(list(written), np.int64)))
    new = set(written.values())
    company = Counter(side for clone in clones if clone.match in new for side in (clone.method, clone.match))
    if crowded := [number for number, method in written.items() if company[method] >= CROWD][:MOST_SEARCHED_AGAIN]:
        clones += detector.whole_clones(detector.whole_candidates(np.array(crowded, np.int64), hidden=list(written)))
    return clones


def is_new(heritage: Heritage) -> bool:
    return heritage.inherited < MOSTLY_INHERITED and not heritage.corrected


def _may_hold_new_block(heritage: Heritage) -> bool:
    return heritage.gained is None or heritage.gained.total() >= LEAST_BODY_TOKENS


def _is_new_block(clone: Clone, history: History) -> bool:
    method, block, heritage = clone.method, clone.sides[0], history.heritage(clone.method)
    if heritage.new_share(block) <= NEW_BLOCK:
        return False
    # Runs have no position, so new code of the same shape can make an untouched block look new.
    earlier = (old for old in heritage.predecessors if (old.path, old.signature) == (method.path, method.signature))
    return not any(_copies(block, old) >= _copies(block, method) for old in earlier)


def _copies(block: Method, method: Method) -> int:
    return " ".join(analysed(method).tokens).count(" ".join(analysed(block).tokens[slice(*own_span(block))]))


def _not_alike_before(detector: Detector, history: History, clones: list[Clone]) -> list[Clone]:
    def predecessors(method: Method) -> list[Method]:
        """Two stubs are alike too, but that says nothing about what now fills them."""
        return [m for m in history.heritage(method).predecessors if m.token_count >= detector.settings.min_tokens]

    earlier = [
        (number, (one, other))
        for number, clone in enumerate(clones)
        for one in predecessors(clone.method)
        for other in predecessors(clone.match)
        if not one.overlaps(other)
    ]
    least = ALREADY_ALIKE * detector.judge.threshold
    judged = zip(earlier, classify(detector.model, [pair for _, pair in earlier]), strict=True)
    old = {number for (number, _), rating in judged if rating.score >= least}
    return [clone for number, clone in enumerate(clones) if number not in old]


def _blame(clone: Clone, history: History) -> Clone:
    """Of two new sides only one answers, so that n copies of each other are n - 1 findings."""
    turned = clone.turned()
    both_new = is_new(history.heritage(clone.match)) if clone.scored_whole else _is_new_block(turned, history)
    if not both_new:
        return clone

    def order(side: Clone) -> tuple[bool, bool, bool, tuple[str, int]]:
        is_host = bool(side.block and side.block.whole_match and not side.scored_whole)
        is_added = not history.heritage(side.method).predecessors
        return side.method.suppression is not None, is_host, is_added, side.method.place

    return max(clone, turned, key=order)
