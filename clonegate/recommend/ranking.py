"""RioCC's recommendation: quick search, clone types from the bottom up, and one score from the two."""

import numpy as np

from clonegate.index.terms import terms_of
from clonegate.model.bundle import Model
from clonegate.ragged import Array
from clonegate.recommend.matching import Matching, Stage
from clonegate.recommend.pool import Pool
from clonegate.recommend.query import class_name
from clonegate.recommend.shortlist import Shortlist, shortlist_of
from clonegate.records.recommend import Likeness, MethodMatch, Query, Recommendation

SEARCH_WEIGHT = 0.125
TYPE_SCORES = np.array([0.875, 0.625, 0.375, 0.125])  # by Likeness


def recommend(query: Query, pool: Pool, model: Model, top: int) -> list[Recommendation]:
    methods = query.methods
    terms = terms_of(methods)
    shortlist = shortlist_of(pool, terms, query.name)
    matching = Matching(pool, shortlist, methods, terms, model)
    leaders = _leaders(matching, len(shortlist.files), top)
    return [
        _recommendation(pool, shortlist, rank, Likeness(likeness), tuple(matching.matches[rank].values()))
        for rank, likeness in zip(leaders.tolist(), matching.best_types(leaders).tolist(), strict=True)
    ]


def _leaders(matching: Matching, class_count: int, top: int) -> Array:
    """The best classes. Each stands at the best type that it may have, and only those in front are looked into.

    Types lie further apart than the search score reaches, so the order is by type and then by the shortlist.
    """
    types = matching.best_types(np.arange(class_count))
    while True:
        leaders = np.argsort(types, kind="stable")[:top]
        stages = matching.stages[leaders]
        if Stage.SEARCHED in stages:
            matching.lex(leaders[stages == Stage.SEARCHED])
        elif Stage.LEXED in stages:
            matching.classify(leaders[stages == Stage.LEXED])
        else:
            return leaders
        types[leaders] = matching.best_types(leaders)


def _recommendation(
    pool: Pool, shortlist: Shortlist, rank: int, likeness: Likeness, matches: tuple[MethodMatch, ...]
) -> Recommendation:
    file, search_score = int(shortlist.files[rank]), float(shortlist.scores[rank])
    label, path = pool.place_of(file)
    methods = pool.methods_in(file)
    matched = {match.match.place for match in matches}
    further = tuple(method for method in methods if method.place not in matched)
    score = SEARCH_WEIGHT * search_score + float(TYPE_SCORES[likeness])
    return Recommendation(label, path, class_name(path, methods), likeness, score, search_score, matches, further)
