"""Where in a larger method the logic of a helper may stand, even in other words."""

from collections import Counter
from collections.abc import Iterator

from clonegate.java.analysis import AnalysedMethod, analysed
from clonegate.java.blocks import body_span, lines_of
from clonegate.java.modifiers import is_public, is_static, overrides
from clonegate.java.roles import PUNCTUATION, Role
from clonegate.records.clones import Block
from clonegate.records.methods import Method, Span

# Calls, types and literals survive rewording far more often than operators and the names of variables do.
TELLING, PLAIN = 3, 1
_PLAIN_ROLES = (Role.SYNTAX, Role.VARIABLE, Role.PRIMITIVE)
_INLINED_AWAY = PUNCTUATION | {"return", "final", "this", "="}
MOST_HELPER_TOKENS = 250
HELPER_SHARE = 0.65  # lacking part of the helper costs a region more than holding something else besides
LEAST_FIT = 0.4
LONGEST_REGION = 3  # times the helper's body
MOST_OF_HOST = 0.9  # a region that is more of its method is left to the comparison of whole methods


def is_helper(method: Method) -> bool:
    """Small, and written for other code to call rather than to fill a place in an interface."""
    is_api = overrides(method) or (is_public(method) and not is_static(method))
    return method.kind == "method" and method.token_count <= MOST_HELPER_TOKENS and not is_api


def inline_block(helper: Method, host: Method) -> Block | None:
    """The helper's body with the run of the host's statements that fits it best. Only the model can tell if it does."""
    body = body_span(helper)
    if body is None or helper.overlaps(host) or calls(host, helper) or calls(helper, host):
        return None
    wanted: Counter[str] = Counter()
    for token, weight in _weighed(analysed(helper), body):
        wanted[token] += weight
    fits = (fit for siblings in analysed(host).statements for fit in _fits(wanted, body.size, analysed(host), siblings))
    fit, region = max(fits, key=lambda entry: (entry[0], -entry[1].size), default=(0, body))
    if fit < LEAST_FIT or region.size > MOST_OF_HOST * analysed(host).body.size:
        return None
    return Block(lines_of(helper, body), lines_of(host, region), body, region, whole_match=False, whole_method=True)


def calls(caller: Method, callee: Method) -> bool:
    """By name alone."""
    return callee.name in caller.code and callee.name in analysed(caller).invoked_in(analysed(caller).body)


def _weighed(analysis: AnalysedMethod, span: Span) -> list[tuple[str, int]]:
    words = zip(analysis.tokens[span.start : span.end], analysis.roles[span.start : span.end], strict=True)
    return [(token, PLAIN if role in _PLAIN_ROLES else TELLING) for token, role in words if token not in _INLINED_AWAY]


def _fits(wanted: Counter[str], size: int, host: AnalysedMethod, siblings: list[Span]) -> Iterator[tuple[float, Span]]:
    """Each run of the statements, with how well it fits the wanted tokens, from 0 to 1."""
    longest, total = LONGEST_REGION * size, wanted.total()
    weighed = [_weighed(host, statement) if statement.size <= longest else [] for statement in siblings]
    for first, start in enumerate(siblings):
        lacking, matched, held = dict(wanted), 0, 0
        for last in range(first, len(siblings)):
            if (region := Span(start.start, siblings[last].end)).size > longest:
                break
            for token, weight in weighed[last]:
                held += weight
                if lacking.get(token, 0) >= weight:
                    lacking[token] -= weight
                    matched += weight
            if not matched:
                break
            yield matched / (HELPER_SHARE * total + (1 - HELPER_SHARE) * held), region
