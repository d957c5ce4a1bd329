"""Which of a tree's clones a change brought in."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, islice
from posixpath import dirname

import numpy as np

from clonegate.detect.block_sizes import least_block_tokens
from clonegate.detect.blocks import LEAST_BODY_TOKENS
from clonegate.detect.clone import Clone
from clonegate.detect.pipeline import Detector
from clonegate.forks import aside
from clonegate.gate.helpers import helper_clones
from clonegate.gate.history import History
from clonegate.gate.lineage import Heritage
from clonegate.gate.old_pairs import is_new_block, without_old_pairs
from clonegate.index.search import Candidates
from clonegate.records.methods import Method, places_of

CROWD, MOST_SEARCHED_AGAIN = 4, 500
FULL_HOUSE, MOST_FOLDERS = 10, 10
MOST_ASIDE = 500  # changed methods; more keep every core busy anyway


def new_clones(
    detector: Detector,
    history: History,
    changed: Mapping[int, Method],
    head_start: Callable[[list[Clone]], Sequence[Callable[[], object]]] = lambda clones: (),
) -> list[Clone]:
    """`changed` is keyed by method number. Each clone's `method` is the side that answers for it.

    `head_start` is shown the first clones that are found, and gives steps to take while the others are sought.
    """
    heritages = {number: history.heritage(method) for number, method in changed.items()}
    written = {number: changed[number] for number, heritage in heritages.items() if not heritage.is_edit}
    grown = {number: heritage for number, heritage in heritages.items() if _may_hold_new_block(heritage)}
    new = {number: method for number, method in written.items() if heritages[number].is_new}
    near = detector.whole_candidates(np.array(list(written), np.int64)) if written else Candidates.join([])
    whole = _whole_clones(detector, written, near) if written else []

    def all_new() -> list[Clone]:
        blocks = detector.block_clones(_block_candidates(detector, grown), whole) if grown else []
        found = [*whole, *blocks, *(helper_clones(detector, history, new, near, [*whole, *blocks]) if new else ())]
        return [_blame(clone, history) for clone in without_old_pairs(found, detector.judge, history)]

    unrooted = [_blame(clone, history) for clone in whole if not history.heritage(clone.method).predecessors]
    return aside(all_new, head_start(unrooted) if len(changed) <= MOST_ASIDE else ())


def also_new_in(history: History, clones: list[Clone], detector: Detector) -> list[Clone]:
    """Those of the clones that another history of the same tree brings in too, through either of their sides."""
    sides = {
        side for clone in clones for side in (clone.method, clone.match) if not history.heritage(side).is_unchanged
    }
    numbers = sorted(number for path in {side.path for side in sides} for number in detector.index.numbers_in(path))
    changed = {number: method for number in numbers if (method := detector.method(number)) in sides}
    new = {places_of(clone.method, clone.match) for clone in new_clones(detector, history, changed)}
    return [clone for clone in clones if places_of(clone.method, clone.match) in new]


def _whole_clones(detector: Detector, written: Mapping[int, Method], near: Candidates) -> list[Clone]:
    """Many new copies fill each other's shortlists, so they are searched for again among the old methods alone."""
    clones = detector.whole_clones(near)
    new = set(written.values())
    company = Counter(side for clone in clones if clone.match in new for side in (clone.method, clone.match))
    if crowded := [number for number, method in written.items() if company[method] >= CROWD][:MOST_SEARCHED_AGAIN]:
        clones += detector.whole_clones(detector.whole_candidates(np.array(crowded, np.int64), hidden=list(written)))
    clones += _beside_crowded(detector, written, clones)
    return clones + [clone.turned() for clone in clones if clone.match in new]  # either side may be the new one


def _beside_crowded(detector: Detector, written: Mapping[int, Method], clones: list[Clone]) -> list[Clone]:
    """Copies elsewhere can fill a shortlist too, and keep out the likeliest source: the one in the same folder."""
    company = Counter(clone.method for clone in clones)
    crowded = [number for number, method in written.items() if company[method] >= FULL_HOUSE][:MOST_SEARCHED_AGAIN]
    found: list[Clone] = []
    for folder, numbers in islice(groupby(crowded, lambda number: dirname(written[number].path)), MOST_FOLDERS):
        queries, beside = np.array(list(numbers), np.int64), detector.index.numbers_under(folder)
        found += detector.whole_clones(detector.whole_candidates(queries, hidden=list(written), within=beside))
    known = {places_of(clone.method, clone.match) for clone in clones}
    return [clone for clone in found if places_of(clone.method, clone.match) not in known]


def _block_candidates(detector: Detector, grown: Mapping[int, Heritage]) -> Candidates:
    """Most pairs are of a lightly edited method, whose blocks could only be old. Those are never aligned."""

    def is_promising(heritage: Heritage, match: int) -> bool:
        if heritage.is_new or heritage.gained is None or not heritage.has_one_source:
            return True
        # A block has about two runs for each token, and is new only if over half of them are.
        return least_block_tokens(detector.method(match)) <= heritage.gained.total() + 1

    found = detector.block_candidates(np.array(list(grown), np.int64))
    pairs = zip(found.queries.tolist(), found.matches.tolist(), strict=True)
    return found.keep(np.array([is_promising(grown[query], match) for query, match in pairs], bool))


def _may_hold_new_block(heritage: Heritage) -> bool:
    return not heritage.has_one_source or heritage.gained is None or heritage.gained.total() >= LEAST_BODY_TOKENS


def _blame(clone: Clone, history: History) -> Clone:
    """Of two new sides only one answers, so that n copies of each other are n - 1 findings."""
    turned = clone.turned()
    if not (history.heritage(clone.match).is_new if clone.scored_whole else is_new_block(turned, history)):
        return clone

    def order(side: Clone) -> tuple[bool, bool, bool, tuple[str, int], int]:
        is_host = bool(side.block and side.block.whole_match and not side.scored_whole)
        is_added = not history.heritage(side.method).predecessors
        return side.method.suppression is not None, is_host, is_added, side.method.place, side.spans[0].start

    return max(clone, turned, key=order)
