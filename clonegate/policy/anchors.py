"""Knows a method again after moves, renames and small edits, from the tree alone."""

import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from clonegate.index.terms import terms_of_code
from clonegate.index.tree import Index
from clonegate.java.analysis import AnalysedMethod, analysed, analysed_code
from clonegate.java.blocks import lines_of, span_at
from clonegate.java.roles import Role
from clonegate.java.words import stable_hash
from clonegate.records.methods import Method, Span
from clonegate.records.parts import Part
from clonegate.records.policy import Anchor, StoredBlock

# Sketches are stored in users' repositories: changing how they are made needs a new format of decision files.
SKETCH_SIZE = 48
MOST_NAMES = 12
MOST_CANDIDATES = 100
MOST_POSTINGS = 5000  # a term that more methods hold points nowhere
# Jaccard overlaps. A method that kept its place may drift far; one found elsewhere has only its code to show.
LEAST_IN_PLACE = 0.25
LEAST_ELSEWHERE = 0.5


def anchor_of(part: Part, namesakes_before: int) -> Anchor:
    method, analysis = part.method, analysed(part.method)
    names = {
        token for token, role in zip(analysis.tokens, analysis.roles, strict=True) if Role.TYPE <= role <= Role.CALL
    }
    unmasked = set(_masked(analysis))
    telling = sorted(names, key=lambda name: (name not in unmasked, -len(name), name))[:MOST_NAMES]
    block = None
    if part.block:
        span = span_at(method, part.block)
        block = StoredBlock(span.start, span.size, _sketch(_phrases(method.code)[span.start : span.end]))
    sketch = _sketch(_phrases(method.code))
    return Anchor(method.path, method.signature, " ".join(sorted(telling)), sketch, namesakes_before, block)


def part_in(method: Method | None, anchor: Anchor) -> Part | None:
    """What the anchor stands for in the method that was found for it, if that still holds it."""
    if method is None or anchor.block is None:
        return method and Part(method)
    old_start, size, sketch = anchor.block
    phrases, wanted = np.array(_phrases(method.code)), _values(sketch)
    size = min(size, len(phrases))
    # For each run of that size, how many of the sketch's phrases it holds.
    seen = np.cumsum(np.pad(phrases[:, None] == np.array(sorted(wanted)), ((1, 0), (0, 0))), axis=0)
    held = (seen[size:] > seen[:-size]).sum(axis=1)
    if held.max() < LEAST_ELSEWHERE * len(wanted):
        return None
    start = min(np.flatnonzero(held == held.max()).tolist(), key=lambda start: abs(start - old_start))
    return Part(method, lines_of(method, Span(start, start + size)))


def lambdas_in(anchor: Anchor, index: Index) -> list[Part]:
    """Where the anchor was made of a whole field whose lambdas are now compared one by one, all of them."""
    in_file = map(index.method, index.numbers_in(anchor.path))
    lambdas = [method for method in in_file if method.kind == "lambda" and method.signature == anchor.signature]
    if anchor.block or len(lambdas) < 2:
        return []
    together = _likeness(anchor, *lambdas)
    is_whole = together >= LEAST_IN_PLACE and all(_likeness(anchor, each) < together for each in lambdas)
    return list(map(Part, lambdas)) if is_whole else []


def key_of(method: Method) -> str:
    return f"{stable_hash(f'{method.path} {method.signature}'):08x}"


def lookalikes(anchor: Anchor, index: Index) -> list[Method]:
    """The methods that could be taken for the anchor's, were that gone."""
    numbers = sorted({*index.numbers_in(anchor.path), *_holders_of_names(anchor, index)})
    return [method for method in map(index.method, numbers) if _likeness(anchor, method) >= LEAST_ELSEWHERE]


def may_be_among(anchors: Iterable[Anchor], method: Method) -> bool:
    """False if none of them could be taken for this method, whatever else the tree holds."""
    phrases, place = set(_phrases(method.code)), (method.path, method.signature)
    return any(
        (anchor.path, anchor.signature) == place
        or len(phrases & (sketch := _values(anchor.sketch))) >= LEAST_ELSEWHERE * len(sketch)
        for anchor in anchors
    )


def locate(anchors: Sequence[Anchor], index: Index, may_have_moved: Callable[[Method], bool]) -> list[Method | None]:
    """Each anchor gets at most one method and no method serves two, so a further copy is never among them."""
    found: list[Method | None] = []
    for anchor in anchors:
        in_file = map(index.method, index.numbers_in(anchor.path))
        named = enumerate(method for method in in_file if method.signature == anchor.signature)
        free = [(-_likeness(anchor, m), abs(nth - anchor.nth), m) for nth, m in named if m not in found]
        best = min(free, key=lambda offer: offer[:2])[2] if free else None
        found.append(best if best and _likeness(anchor, best) >= LEAST_IN_PLACE else None)
    offers = [
        (-_fit(anchor, method), method.place, number, method)
        for number, anchor in enumerate(anchors)
        if found[number] is None
        for method in lookalikes(anchor, index)
        if may_have_moved(method)
    ]
    for *_, number, method in sorted(offers):
        if found[number] is None and method not in found:
            found[number] = method
    return found


def _fit(anchor: Anchor, method: Method) -> float:
    """Copies have the same code, so whatever is left of the name and place decides among them."""
    owner, _, name = anchor.signature.partition("(")[0].rpartition(".")
    kept = (method.path == anchor.path) + (method.owner == owner) + (method.name == name)
    return _likeness(anchor, method) + kept / 4


def _likeness(anchor: Anchor, *methods: Method) -> float:
    """The sketch holds all of the anchor's phrases up to its last, so below that the overlap is exact."""
    sketch = _values(anchor.sketch)
    limit = max(sketch) if len(sketch) >= SKETCH_SIZE else 0xFFFF
    own = {phrase for method in methods for phrase in _phrases(method.code) if phrase <= limit}
    return len(sketch & own) / len(sketch | own)


def _sketch(phrases: Iterable[int]) -> str:
    return "".join(f"{value:04x}" for value in sorted(set(phrases))[:SKETCH_SIZE])


@lru_cache(maxsize=1 << 14)
def _values(sketch: str) -> frozenset[int]:
    return frozenset(struct.unpack(f">{len(sketch) // 4}H", bytes.fromhex(sketch)))


@lru_cache(maxsize=4096)
def _phrases(code: str) -> tuple[int, ...]:
    """For each token, a hash of it and the two before it."""
    tokens = ["", "", *_masked(analysed_code(code))]
    return tuple(stable_hash(" ".join(tokens[at : at + 3])) & 0xFFFF for at in range(len(tokens) - 2))


def _masked(analysis: AnalysedMethod) -> list[str]:
    """Stored sketches were made with the name in a method reference masked too."""
    return [
        "v" if role is Role.VARIABLE or (role is Role.CALL and analysis.is_referenced(at)) else token
        for at, (token, role) in enumerate(zip(analysis.tokens, analysis.roles, strict=True))
    ]


def _holders_of_names(anchor: Anchor, index: Index) -> list[int]:
    parameters = anchor.signature.partition("(")[2].removesuffix(")")
    terms = terms_of_code([analysed_code(anchor.names)], [parameters]).values
    counts = index.counts(terms)
    telling = (counts > 0) & (counts <= MOST_POSTINGS)
    if not telling.any():
        return []
    postings = index.postings(terms[telling])
    weights = np.log((len(index) + 1) / counts[telling])
    votes = np.bincount(postings.values, weights[postings.owners()])
    holders = np.flatnonzero(votes)
    best: list[int] = holders[np.argsort(-votes[holders], kind="stable")[:MOST_CANDIDATES]].tolist()
    return best
