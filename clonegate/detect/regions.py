"""Where in another method the logic of a helper may stand, even in other words."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, islice
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.blocks import body_span, lines_of
from clonegate.java.marks import Mark, marks_of
from clonegate.java.modifiers import is_public, is_static, overrides
from clonegate.records.clones import Block
from clonegate.records.methods import Method, Span

MOST_HELPER_TOKENS = 250
HELPER_SHARE = 0.75  # lacking part of the helper costs a region more than holding something else besides
LEAST_FIT = 0.5
LONGEST_REGION = 2.5  # in times the helper's weight
MOST_OF_HOST = 0.7  # a region that is this much of its method is left to the comparison of whole methods


class Region(NamedTuple):
    """The run of a host's marks that is most like a helper's. It can be part of an expression."""

    marks: list[Mark]
    fit: float  # 1 if it holds all of the helper's marks and nothing else
    is_whole: bool


def is_helper(method: Method) -> bool:
    """Small, and written for other code to call rather than to fill a place in an interface."""
    is_api = overrides(method) or (is_public(method) and not is_static(method))
    return method.kind == "method" and method.token_count <= MOST_HELPER_TOKENS and not is_api


def calls(caller: Method, callee: Method) -> bool:
    """By name alone."""
    is_named = caller.code.count(callee.name) > (callee.name in caller.name)
    return is_named and callee.name in analysed(caller).invoked_in(analysed(caller).body)


def overlap(ones: Iterable[Method], others: Iterable[Method]) -> float:
    """The share of their marks that two sets of methods have in common, by weight and in any order."""
    one, other = (Counter(mark[:2] for each in side for mark in marks_of(analysed(each))) for side in (ones, others))
    shared, both = (sum(weight * count for (_, weight), count in bag.items()) for bag in (one & other, one + other))
    return 2 * shared / max(both, 1)


def region_in(host: Method, helper: Method) -> Region | None:
    if host.name != helper.name and (calls(host, helper) or calls(helper, host)):  # namesakes may both call a third
        return None
    own, marks = marks_of(analysed(helper)), marks_of(analysed(host))
    weights = {mark.text: int(mark.weight) for mark in sorted(own, key=lambda mark: mark.weight)}
    wanted, texts = Counter(mark.text for mark in own), [mark.text for mark in marks]
    costs = [weights.get(mark.text, mark.weight) for mark in marks]
    total = sum(weights[mark.text] for mark in own)
    within_reach = sum(weights[text] * count for text, count in (wanted & Counter(texts)).items())
    if not within_reach or _fit(within_reach, within_reach, total) < LEAST_FIT:
        return None
    fit, run = _best_run(dict(wanted), total, texts, costs)
    return Region(marks[run], fit, sum(costs[run]) >= MOST_OF_HOST * sum(costs)) if fit >= LEAST_FIT else None


def block_of(helper: Method, host: Method, region: Region) -> Block | None:
    """The helper's body, with the run of the host's statements that is closest to the region."""
    wanted = Span(region.marks[0].token, region.marks[-1].token + 1)

    def closeness(run: Span) -> float:
        return _fit(min(run.end, wanted.end) - max(run.start, wanted.start), run.size, wanted.size)

    touched = ([s for s in each if s.start < wanted.end and wanted.start < s.end] for each in analysed(host).statements)
    run = max((Span(each[0].start, each[-1].end) for each in touched if each), key=closeness, default=None)
    if run is None or (body := body_span(helper)) is None:
        return None
    return Block(lines_of(helper, body), lines_of(host, run), body, run, whole_match=False, whole_method=True)


def inline_block(helper: Method, host: Method) -> Block | None:
    region = region_in(host, helper)
    return region and block_of(helper, host, region)


def _fit(matched: int, held: int, total: int) -> float:
    return matched / (HELPER_SHARE * total + (1 - HELPER_SHARE) * held)


def _best_run(wanted: dict[str, int], total: int, texts: list[str], costs: list[int]) -> tuple[float, slice]:
    before = [0, *accumulate(costs)]
    hits = [(at, text, costs[at], before[at + 1]) for at, text in enumerate(texts) if text in wanted]
    best, run = 0.0, slice(0)
    for first, (start, *_) in enumerate(hits):
        lacking, matched, skipped = wanted.copy(), 0, before[start]
        # Past this, even a run that held all of the helper would fit worse than the best.
        longest = total * min(LONGEST_REGION, (1 / (best or 1e-9) - HELPER_SHARE) / (1 - HELPER_SHARE))
        for at, text, cost, reached in islice(hits, first, None):
            if reached - skipped > longest:
                break
            if lacking[text]:
                lacking[text] -= 1
                matched += cost
                if matched > best * HELPER_SHARE * total and (fit := _fit(matched, reached - skipped, total)) > best:
                    best, run = fit, slice(start, at + 1)
    return best, run
