"""Copies that are cut up differently from their originals: a helper on one side is inline on the other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby, product

import numpy as np

from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Pairs
from clonegate.detect.judge import Seek
from clonegate.detect.pipeline import Detector
from clonegate.detect.regions import calls, is_helper, overlap, region_in
from clonegate.gate.history import History
from clonegate.index.search import Candidates, best_of
from clonegate.java.inlining import with_inlined
from clonegate.java.modifiers import is_private
from clonegate.ragged import is_among, ranks_in_runs
from clonegate.records.methods import Method

NEAR_THE_BEST = 0.75
MOST_DOUBTFUL_HOSTS = 2  # of each helper
EXTRACTED_FIT = 0.85
NEIGHBOURS = 2  # of each new method, whose callers and helpers are looked at
LEAST_HOST_SCORE = 0.45  # for a host to count among those neighbours
LEAST_INLINED_TOKENS = 100  # of a method with its helpers
LEAST_SIZE_RATIO, LEAST_OVERLAP = 0.55, 0.6


def helper_clones(
    detector: Detector, history: History, new: Mapping[int, Method], near: Candidates, known: Sequence[Clone]
) -> list[Clone]:
    """For the `new` methods that have no sure clone among the `known`. `near` holds their nearest neighbours."""
    settled = {clone.method for clone in known if clone.sure}
    waiting = {number: method for number, method in new.items() if method not in settled}
    helpers = np.array([number for number, method in waiting.items() if is_helper(method)], np.int64)
    hosts = detector.host_candidates(helpers, hidden=list(new))
    inline = list(_worth_showing(detector.inline_clones(_near_the_best(hosts)), history))
    settled |= {clone.method for clone in inline if clone.sure}
    near = near.keep(is_among(near.queries, list(waiting)) & ~is_among(near.matches, list(new)))
    found = Candidates.join([best_of(near, NEIGHBOURS), best_of(hosts.keep(hosts.scores >= LEAST_HOST_SCORE), 1)])
    own = [method for method in waiting.values() if method not in settled]
    return inline + _alike_when_inlined(detector, own, Pairs(detector.method, found.queries, found.matches))


def _near_the_best(hosts: Candidates) -> Candidates:
    """They come best first for each helper."""
    best = np.arange(len(hosts.queries)) - ranks_in_runs(hosts.queries)
    return hosts.keep(hosts.scores >= NEAR_THE_BEST * hosts.scores[best])


def _worth_showing(clones: Sequence[Clone], history: History) -> Iterator[Clone]:
    for helper, found in groupby(clones, lambda clone: clone.method):
        own = sorted(found, key=lambda clone: -clone.score)
        if not _was_extracted(helper, history):
            yield from [clone for clone in own if clone.sure] or own[:MOST_DOUBTFUL_HOSTS]


def _was_extracted(helper: Method, history: History) -> bool:
    """Lineage follows runs of tokens, so it loses a short or reworded helper that was moved or cut from its caller."""
    callers = (heritage.earlier for method, heritage in history.by_parent[0].items() if calls(method, helper))
    moved = (old for old in history.removed() if old.token_count <= 2 * helper.token_count)
    regions = (region_in(old, helper) for old in (*callers, *moved) if old)
    return any(region and region.fit >= EXTRACTED_FIT for region in regions)


class _Members:
    """The methods of one file that may be inlined into each other."""

    def __init__(self, methods: Sequence[Method]) -> None:
        self._methods = methods
        by_name = defaultdict(list)
        for method in methods:
            by_name[method.owner, method.name].append(method)
        # Of overloads, it is unknown which is meant.
        alone = (method for method, *others in by_name.values() if not others)
        self._private = [method for method in alone if method.kind == "method" and is_private(method)]

    def with_caller(self, method: Method) -> list[Method]:
        """The method, and its caller if it is a private helper of one method alone."""
        callers = (
            [each for each in self._methods if each != method and calls(each, method)] if is_private(method) else []
        )
        return [method, *callers] if len(callers) == 1 else [method]

    def with_helpers(self, method: Method, rival: Method) -> list[Method]:
        """The method, and then its helpers. One that the rival calls too is shared already."""
        own = (each for each in self._private if each.owner == method.owner and each != method)
        return [method, *(each for each in own if calls(method, each) and not calls(rival, each))]


def _alike_when_inlined(detector: Detector, new: Sequence[Method], near: Pairs) -> list[Clone]:
    """Only new helpers are inlined on the new side: what an old one holds was duplication before."""
    is_new = set(new).__contains__
    new_in = cache(lambda path: _Members([method for method in new if method.path == path]))
    old_in = cache(
        lambda path: _Members([m for m in map(detector.method, detector.index.numbers_in(path)) if not is_new(m)])
    )
    inlined = {}
    for method, match in near.listed():
        if not is_new(method):
            continue
        own, others = new_in(method.path), old_in(match.path)
        for one, other in product(own.with_caller(method), others.with_caller(match)):
            if (one, other) not in inlined and not (calls(one, other) or calls(other, one)):
                ones, rest = own.with_helpers(one, other), others.with_helpers(other, one)
                inlined[one, other] = (_inlined(*ones), _inlined(*rest)) if _is_promising(ones, rest) else (one, other)
    wanted = [pair for pair, sides in inlined.items() if sides != pair]
    judged = detector.judge.clones(Pairs.of([inlined[pair] for pair in wanted]), Seek.WHOLES)
    # As they are written, the two are never mere renamings, and a block of the inlined code is no place in a file.
    return [
        clone._replace(method=wanted[at][0], match=wanted[at][1], type=kind)
        for at, [clone] in judged.items()
        if not clone.block and (kind := max(clone.type, "T3")) in detector.settings.types
    ]


def _is_promising(ones: Sequence[Method], others: Sequence[Method]) -> bool:
    """Inlining takes a parse and the forest, and can only help if the helpers bring the two closer."""
    smaller, larger = sorted(sum(method.token_count for method in side) for side in (ones, others))
    if len(ones) + len(others) == 2 or smaller < max(LEAST_INLINED_TOKENS, LEAST_SIZE_RATIO * larger):
        return False
    return overlap(ones, others) >= max(LEAST_OVERLAP, overlap(ones[:1], others[:1]))


def _inlined(method: Method, *helpers: Method) -> Method:
    return with_inlined(method, {helper.name: helper for helper in helpers})
