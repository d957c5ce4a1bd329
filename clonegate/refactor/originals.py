"""Which of a method's matches is the one to reuse. A score cannot tell: it is near 1 for every close copy."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from clonegate.java.analysis import analysed
from clonegate.java.roles import CONTROL_WORDS, Role
from clonegate.project.project import Project
from clonegate.project.reach import reachable
from clonegate.records.advice import Hints
from clonegate.records.clones import Match
from clonegate.records.methods import Method, Span

# A match is close if it is within both margins of the best.
SCORE_MARGIN, LIKENESS_MARGIN = 0.15, 0.1
MOST_TRIED_AS_HELPERS = 5


def originals_of(
    project: Project, method: Method, matches: Sequence[Match], hints: Hints
) -> tuple[list[Match], list[Match]]:
    """The close matches, best first, and the others. All have `reachable` and `module` filled in."""
    own = project.modules.source_set(method.path).module
    placed = [_placed(project, method, match, own.folder) for match in matches]
    if len(placed) == 1:
        return placed, []
    likeness = {match: _likeness(method, match) for match in placed}
    strong = [match for match in placed if match.score >= placed[0].score - SCORE_MARGIN]
    close = [match for match in strong if likeness[match] >= max(map(likeness.__getitem__, strong)) - LIKENESS_MARGIN]

    def rank(match: Match) -> tuple[bool, bool, bool, int, int, float]:
        facts, path = project.files.method_at(match.method.place), match.method.path
        in_sight = project.modules.can_see(method.path, path)
        return (
            match.method in hints.new,
            bool(facts and facts.deprecated),
            not in_sight,
            -method.nearness_to(match.method),
            -dict(hints.copied).get(path, 0),
            -likeness[match],
        )

    close.sort(key=rank)
    callable_ones = [match for match in close if match.reachable][:MOST_TRIED_AS_HELPERS]
    if callable_ones in ([], close[:1]):
        return close, [match for match in placed if match not in close]
    helper = next((match for match in callable_ones if _can_replace(project, method, match)), close[0])
    return list(dict.fromkeys([helper, *close])), [match for match in placed if match not in close]


def _placed(project: Project, method: Method, match: Match, own_folder: str) -> Match:
    module = project.modules.source_set(match.method.path).module
    name = module.name if module.folder != own_folder else ""
    return match._replace(reachable=reachable(project, method, match.method), module=name)


def _can_replace(project: Project, method: Method, match: Match) -> bool:
    # These are slow to import, and most findings have one match.
    from clonegate.refactor.calls import call_advice, is_helper
    from clonegate.refactor.pairs import pair_of

    facts = project.files.method_at(match.method.place)
    if not (facts and is_helper(facts) and (match.block is None or match.block.whole_match)):
        return False
    if match.block is None and _control(method) != _control(match.method):  # which spares comparing them
        return False
    pair = pair_of(project, method, match)
    advice = call_advice(pair) if pair else None
    return advice is not None and advice.action == "call"


def _control(method: Method) -> list[str]:
    analysis = analysed(method)
    return [token for token in analysis.tokens[analysis.body.start :] if token in CONTROL_WORDS or token == ";"]


def _likeness(method: Method, match: Match) -> float:
    """Of the parts that are alike, times the share of the method that they are."""
    whole = Span(0, method.token_count), Span(0, match.method.token_count)
    span, match_span = match.block.spans if match.block else whole
    similarity = Indel.normalized_similarity(_masked(method, span), _masked(match.method, match_span))
    return similarity * span.size / method.token_count


def _masked(method: Method, span: Span) -> list[str]:
    analysis = analysed(method)
    return ["" if analysis.scoped_roles[at] is Role.LOCAL else analysis.tokens[at] for at in range(*span)]
