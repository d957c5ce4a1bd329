"""The type of a pair of methods. Unlike the gate, it excuses nothing: small and forced lookalikes are alike."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel

from clonegate.detect.classify import HALF_ALIKE, rows_of
from clonegate.features.profile import MOST_TOKENS
from clonegate.java.analysis import analysed
from clonegate.java.roles import PUNCTUATION, Role, shape_of
from clonegate.java.words import symbol
from clonegate.model.bundle import CLASSES, Model
from clonegate.records.methods import Method
from clonegate.records.recommend import Likeness, MethodMatch

STRONG_T3 = 0.7  # BigCloneBench's bound, which RioCC's types follow
_MASKED = frozenset([Role.VARIABLE, Role.STRING, Role.CHARACTER, Role.NUMBER])


class Lexed:
    """A method's tokens, which settle NT1 and NT2 at a tenth of the cost of parsing it for the model."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self._analysis = analysed(method)
        self.shape = shape_of(map(self._analysis.tokens.__getitem__, self._analysis.significant))

    @cached_property
    def masked(self) -> str:
        """Without punctuation: with that counted, two methods of one outline pass as strong T3."""
        tokens, roles = self._analysis.tokens, self._analysis.roles
        kept = (at for at in self._analysis.significant[:MOST_TOKENS] if tokens[at] not in PUNCTUATION)
        return "".join([chr(roles[at]) if roles[at] in _MASKED else symbol(tokens[at]) for at in kept])


def best_by_tokens(query: Lexed, found: Sequence[tuple[Lexed, bool]], renamed: Sequence[Lexed]) -> MethodMatch | None:
    """The best match in one class. NT3 here means only that the model must be asked.

    `found` comes from the search, best first, each with whether it is near enough to be a rewrite.
    """
    method = query.method
    if copies := [*(other for other, _ in found if other.shape == query.shape), *renamed]:
        copy = min(copies, key=lambda other: (other.method.digest != method.digest, other.method.name != method.name))
        return MethodMatch(method, copy.method, Likeness.NT1, _similarity(query, copy))
    pairs = [MethodMatch(method, other.method, Likeness.NT2, _similarity(query, other)) for other, _ in found]
    if strong := [pair for pair in pairs if pair.similarity >= STRONG_T3]:
        return max(strong, key=lambda pair: pair.similarity)
    weak = (pair for pair, (_, near) in zip(pairs, found, strict=True) if near or pair.similarity >= HALF_ALIKE)
    return next((pair._replace(type=Likeness.NT3) for pair in weak), None)


def _similarity(one: Lexed, other: Lexed) -> float:
    return Indel.normalized_similarity(one.masked, other.masked)


def are_alike(model: Model, pairs: Sequence[MethodMatch]) -> list[bool]:
    """Whether the model takes each pair for a clone, or for a T3 that the gate would excuse as forced."""
    if not pairs:
        return []
    rows = rows_of(model.lexicon, [(pair.method, pair.match) for pair in pairs])
    # The model also calls a pair forced for having too little logic, which alone is no likeness.
    is_half_alike = np.array([pair.similarity >= HALF_ALIKE for pair in pairs])
    is_lookalike = is_half_alike & (model.shares(rows)[:, CLASSES.index("different")] < 0.5)
    return list(is_lookalike | (model.scores(rows) >= model.threshold))
