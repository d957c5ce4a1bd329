"""The type of a pair of methods. Unlike the gate, it excuses nothing: small and forced lookalikes are alike."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Indel

from clonegate.detect.classify import HALF_ALIKE, rows_of
from clonegate.java.tokens import Role, lex
from clonegate.model.bundle import CLASSES, Model
from clonegate.model.profile import MOST_TOKENS, roles_of, shape_of, symbol
from clonegate.recommend.records import Likeness, MethodMatch
from clonegate.records import Method

STRONG_T3 = 0.7  # BigCloneBench's bound, which RioCC's types follow
_MASKED = frozenset([Role.VARIABLE, Role.STRING, Role.CHARACTER, Role.NUMBER])


class Lexed:
    """A method's tokens, which settle NT1 and NT2 at a tenth of the cost of parsing it for the model."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self._tokens = [token for token in lex(method.code) if token != "final"]
        self.shape = shape_of(self._tokens)

    @cached_property
    def masked(self) -> str:
        tokens = self._tokens[:MOST_TOKENS]
        roles = zip(tokens, roles_of(tokens, set()), strict=True)
        return "".join([chr(role) if role in _MASKED else symbol(token) for token, role in roles])


def by_tokens(query: Lexed, other: Lexed) -> MethodMatch:
    """NT3 here means only that the model must be asked."""
    similarity = Indel.normalized_similarity(query.masked, other.masked)
    likeness = Likeness.NT1 if query.shape == other.shape else Likeness.NT2 if similarity >= STRONG_T3 else Likeness.NT3
    return MethodMatch(query.method, other.method, likeness, similarity)


def are_alike(model: Model, pairs: Sequence[MethodMatch]) -> list[bool]:
    """Whether the model takes each pair for a clone, or for a T3 that the gate would excuse as forced."""
    if not pairs:
        return []
    rows = rows_of(model.lexicon, [(pair.method, pair.match) for pair in pairs])
    # The model also calls a pair forced for having too little logic, which alone is no likeness.
    is_half_alike = np.array([pair.similarity >= HALF_ALIKE for pair in pairs])
    is_lookalike = is_half_alike & (model.shares(rows)[:, CLASSES.index("different")] < 0.5)
    return list(is_lookalike | (model.scores(rows) >= model.threshold))
