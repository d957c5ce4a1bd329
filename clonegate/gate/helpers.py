"""Copies that are cut up differently from their originals: a helper on one side is inline on the other."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Pairs
from clonegate.detect.judge import Seek
from clonegate.detect.pipeline import Detector
from clonegate.detect.regions import calls, is_helper
from clonegate.index.search import Candidates, best_of
from clonegate.java.inlining import with_inlined
from clonegate.java.modifiers import is_private
from clonegate.ragged import is_among
from clonegate.records.methods import Method

NEIGHBOURS = 2  # of each new method, whose callers and helpers are looked at
LEAST_INLINED_TOKENS = 80
LEAST_SIZE_RATIO = 0.6


def helper_clones(
    detector: Detector, new: Mapping[int, Method], near: Candidates, known: Sequence[Clone]
) -> list[Clone]:
    """For the `new` methods that have no sure clone among the `known`. `near` holds their nearest neighbours."""
    settled = {clone.method for clone in known if clone.sure}
    waiting = {number: method for number, method in new.items() if method not in settled}
    helpers = np.array([number for number, method in waiting.items() if is_helper(method)], np.int64)
    hosts = detector.host_candidates(helpers, hidden=list(new))
    inline = detector.inline_clones(hosts)
    settled |= {clone.method for clone in inline if clone.sure}
    near = near.keep(is_among(near.queries, list(waiting)) & ~is_among(near.matches, list(new)))
    found = Candidates.join([best_of(near, NEIGHBOURS), best_of(hosts, 1)])
    own = [method for method in waiting.values() if method not in settled]
    return inline + _alike_when_inlined(detector, own, Pairs(detector.method, found.queries, found.matches))


def _alike_when_inlined(detector: Detector, new: Sequence[Method], near: Pairs) -> list[Clone]:
    """Only new helpers are inlined on the new side: what an old one holds was duplication before."""
    inlined = {}
    for method, match in near.listed():
        if method not in new:
            continue
        own = [other for other in new if other.path == method.path]
        others = [other for other in map(detector.method, detector.index.numbers_in(match.path)) if other not in own]
        for one, other in product(_with_callers(method, own), _with_callers(match, others)):
            if (one, other) not in inlined and not (calls(one, other) or calls(other, one)):
                inlined[one, other] = _inlined(one, own, other), _inlined(other, others, one)
    wanted = [pair for pair, sides in inlined.items() if sides != pair and _are_comparable(*sides)]
    judged = detector.judge.clones(Pairs.of([inlined[pair] for pair in wanted]), Seek.WHOLES)
    # As they are written, the two are never mere renamings, and a block of the inlined code is no place in a file.
    return [
        clone._replace(method=wanted[at][0], match=wanted[at][1], type=kind)
        for at, [clone] in judged.items()
        if not clone.block and (kind := max(clone.type, "T3")) in detector.settings.types
    ]


def _with_callers(method: Method, members: Sequence[Method]) -> Iterator[Method]:
    """The method, and its caller if it is a private helper of one method alone."""
    yield method
    if is_private(method) and len(callers := [m for m in members if m != method and calls(m, method)]) == 1:
        yield callers[0]


def _inlined(method: Method, members: Sequence[Method], rival: Method) -> Method:
    """A helper that the rival calls too is shared already, and of overloads it is unknown which is meant."""
    named = [m for m in members if m.owner == method.owner and m.name != method.name and m.name in method.code]
    names = [helper.name for helper in named]
    private = (m for m in named if m.kind == "method" and is_private(m) and names.count(m.name) == 1)
    return with_inlined(method, {m.name: m for m in private if calls(method, m) and not calls(rival, m)})


def _are_comparable(one: Method, other: Method) -> bool:
    smaller, larger = sorted((one.token_count, other.token_count))
    return smaller >= max(LEAST_INLINED_TOKENS, LEAST_SIZE_RATIO * larger)
