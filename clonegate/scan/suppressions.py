"""Everything that silences a clone in one tree, and whether it still does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from clonegate.detect.pipeline import Detector
from clonegate.policy.decisions import has_expired, pairs_of
from clonegate.policy.markers import is_honoured
from clonegate.records.methods import Marker, Method
from clonegate.records.policy import Decision, Suppression


def suppressions_in(detector: Detector, decisions: Sequence[Decision]) -> list[Suppression]:
    index = detector.index
    marked = list(map(detector.method, np.flatnonzero(index.column("is_marked", np.arange(len(index)))).tolist()))
    resolved = [[(one.method, other.method) for one, other in pairs_of(decision, index)] for decision in decisions]
    clones = _clones_around(detector, [*marked, *(method for pairs in resolved for pair in pairs for method in pair)])
    cloned = {method for pair in clones for method in pair}
    listed = [_standing(decision, pairs, clones) for decision, pairs in zip(decisions, resolved, strict=True)]
    for marker, methods in _by_marker(marked):
        is_needed = is_honoured(marker, detector.settings) and not cloned.isdisjoint(methods)
        listed.append(Suppression(marker.label, "active" if is_needed else "stale", tuple(methods)))
    return listed


def _standing(decision: Decision, pairs: list[tuple[Method, Method]], clones: set[frozenset[Method]]) -> Suppression:
    methods = tuple(dict.fromkeys(method for pair in pairs for method in pair))
    if has_expired(decision):
        return Suppression(decision.reason, "expired", methods, decision)
    # A pair that is not a clone keeps teaching each retrained model, even once the model agrees.
    is_needed = any(decision.not_a_clone or frozenset(pair) in clones for pair in pairs)
    return Suppression(decision.reason, "active" if is_needed else "stale", methods, decision)


def _clones_around(detector: Detector, methods: Iterable[Method]) -> set[frozenset[Method]]:
    wanted = set(methods)
    in_files = (number for path in {method.path for method in wanted} for number in detector.index.numbers_in(path))
    queries = np.array(sorted(number for number in in_files if detector.method(number) in wanted), np.int64)
    if not len(queries):
        return set()
    whole = detector.whole_clones(detector.whole_candidates(queries))
    blocks = detector.block_clones(detector.block_candidates(queries), whole)
    return {frozenset((clone.method, clone.match)) for clone in (*whole, *blocks)}


def _by_marker(marked: list[Method]) -> Iterator[tuple[Marker, list[Method]]]:
    groups: dict[tuple[str, Marker], list[Method]] = defaultdict(list)
    for method in marked:
        for marker in method.markers:
            groups[method.path, marker._replace(lines=None)].append(method)
    yield from ((marker, methods) for (_, marker), methods in groups.items())
