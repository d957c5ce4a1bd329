"""The text and JSON reports of `recommend`."""

from collections.abc import Iterator
from typing import Any

from clonegate.records.methods import Method
from clonegate.records.recommend import Answer, Likeness, Query, Recommendation, shown_path
from clonegate.report.documents import dump, method_json
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import and_more, counted, first_few

TYPE_NAMES = {
    Likeness.NT1: "identical or renamed",
    Likeness.NT2: "lightly edited",
    Likeness.NT3: "heavily edited or rewritten",
    Likeness.NT4: "no clone",
}
MOST_MATCHES, MOST_FURTHER = 6, 6


def render_json(answer: Answer) -> str:
    query = answer.query
    return dump(
        {
            "query": {"path": query.path, "name": query.name, "methods": len(query.methods), "whole": query.is_whole},
            "recommendations": [_recommendation_json(found) for found in answer.recommendations],
            "searched_classes": answer.searched_classes,
            "skipped": [skipped._asdict() for skipped in answer.skipped],
            "notices": answer.notices,
            "model": answer.model,
        }
    )


def _recommendation_json(found: Recommendation) -> dict[str, Any]:
    matches = [
        {
            "method": method_json(pair.method),
            "match": method_json(pair.match),
            "type": pair.type.name,
            "similarity": round(pair.similarity, 3),
        }
        for pair in found.matches
    ]
    return {
        "path": found.path,
        "name": found.name,
        "type": found.type.name,
        "score": round(found.score, 6),
        "search_score": round(found.search_score, 6),
        "pool": found.pool,
        "matches": matches,
        "further_methods": [method_json(method) for method in found.further],
    }


def render_text(answer: Answer, colour: bool) -> str:
    return as_text(_lines(answer), colour)


def _lines(answer: Answer) -> Iterator[Line]:
    query = answer.query
    for rank, found in enumerate(answer.recommendations, 1):
        yield from _recommendation(rank, found, query)
    for notice in answer.notices:
        yield plain(f"notice: {notice}")
    if not query.is_whole:
        yield plain(f"notice: {query.path} has syntax errors; compared as far as it parses")
    if answer.skipped:
        yield plain(f"note: {counted(len(answer.skipped), 'file')} skipped or partly read; `--format json` lists them")
    compared = f"{counted(len(query.methods), 'method')} with {counted(answer.searched_classes, 'class', 'classes')}"
    is_cloned = any(found.type is not Likeness.NT4 for found in answer.recommendations)
    yield plain(f"{'' if is_cloned else 'No class is a clone as a whole. '}Compared {compared}.", "bold")


def _recommendation(rank: int, found: Recommendation, query: Query) -> Iterator[Line]:
    verdict = f"{found.type.name} ({TYPE_NAMES[found.type]}), score {found.score:.3f}"
    yield [(f"{rank}. {found.name}", "bold"), (f": {verdict}", "")]
    yield plain(f"   {shown_path(found.pool, found.path)}", "blue")
    yield plain(f"   matches {len(found.matches):,} of your {counted(len(query.methods), 'method')}")
    # The longest say most, and would otherwise hide behind getters.
    for pair in sorted(found.matches, key=lambda pair: -pair.method.token_count)[:MOST_MATCHES]:
        own, other = (pair.method, query.name), (pair.match, found.name)
        names = " ~ ".join(f"{_name(method, owner)}:{method.code_line}" for method, owner in (own, other))
        yield [(f"     {pair.type.name}", "yellow"), (f"  {names}", "")]
    yield from (plain(f"     {line}") for line in and_more(len(found.matches), MOST_MATCHES))
    longest_first = sorted(found.further, key=lambda method: -method.token_count)
    if offered := list(dict.fromkeys(_name(method, found.name) for method in longest_first)):
        yield plain(f"   also offers {first_few(offered, MOST_FURTHER)}")
    yield []


def _name(method: Method, class_name: str) -> str:
    return method.qualified_name.removeprefix(f"{class_name}.")
