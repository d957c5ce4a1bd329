"""Runs of whole statements that two methods share, whatever their names and literals."""

from collections.abc import Sequence
from itertools import accumulate

from clonegate.detect.chains import Run, chains, repeats
from clonegate.java.analysis import analysed
from clonegate.java.blocks import lines_of
from clonegate.records.clones import Block
from clonegate.records.methods import Method, Span

BLOCK_TOKENS = 100
LEAST_BODY_TOKENS = 32  # of a whole body; shorter ones are idioms
LEAST_MATCHED = 0.8  # of BLOCK_TOKENS, and of the shorter side
WHOLE_SHARE = 0.8  # a run that is this much of both methods is left to the comparison of whole methods
# What a token adds to a run of statements. One beyond the chain costs most, to keep a block's neighbours out.
MATCHED, SKIPPED, BEYOND = 2, -1, -6
_DECLARED = ("method", "constructor")


def shared_blocks(method: Method, match: Method) -> list[Block]:
    """Longest first. Of a method with itself, the blocks that repeat an earlier part of it."""
    shape = analysed(method).shape
    aligned = (
        repeats(shape, int(LEAST_MATCHED * BLOCK_TOKENS)) if method == match else chains(shape, analysed(match).shape)
    )
    found = (_block_along(chain, method, match) for chain in aligned)
    return sorted(filter(None, found), key=lambda shared: -shared.span.size)


def _block_along(chain: list[Run], method: Method, match: Method) -> Block | None:
    if not _is_promising(chain, method, match):
        return None
    span = _snap(method, [Span(run.start, run.end) for run in chain])
    if span is None or span.size < LEAST_BODY_TOKENS:
        return None
    if (match_span := _snap(match, [Span(run.match_start, run.match_end) for run in chain])) is None:
        return None
    if method == match and match_span.end > span.start:
        return None
    matched = _matched_within(chain, span, match_span)
    is_body = _is_whole_body(match, match_span) and matched >= LEAST_MATCHED * match_span.size
    if _is_whole_pair(method, span, match, match_span) or (is_body and _is_whole_body(method, span)):
        return None
    shorter, longer = sorted((span.size, match_span.size))
    is_long = longer >= BLOCK_TOKENS and matched >= LEAST_MATCHED * max(shorter, BLOCK_TOKENS)
    can_call = is_body and shorter >= LEAST_BODY_TOKENS and _calls(match, match_span) <= _calls(method, span)
    if not (is_long or can_call):
        return None
    return Block(lines_of(method, span), lines_of(match, match_span), span, match_span, can_call)


def _is_promising(chain: list[Run], method: Method, match: Method) -> bool:
    """Most chains end here, before anything is parsed."""
    matched = sum(run.size for run in chain)
    if matched >= LEAST_MATCHED * BLOCK_TOKENS:
        return True
    body = analysed(match).body
    half = Span(body.start, body.start + body.size // 2)  # the rest may be a `return` that was left behind
    if chain[0].match_start > body.start or matched < max(LEAST_BODY_TOKENS, half.size):
        return False
    return _calls(match, half) <= _calls(method, Span(chain[0].start, chain[-1].end))


def _matched_within(chain: list[Run], span: Span, match_span: Span) -> int:
    firsts = (max(span.start - run.start, match_span.start - run.match_start, 0) for run in chain)
    ends = (min(span.end - run.start, match_span.end - run.match_start, run.size) for run in chain)
    return sum(max(end - first, 0) for first, end in zip(firsts, ends, strict=True))


def _is_whole_pair(method: Method, span: Span, match: Method, match_span: Span) -> bool:
    """Only real methods are sure to be compared whole, so even all of another member can be a block."""
    sides = (method, span), (match, match_span)
    return all(side.kind in _DECLARED and part.size >= WHOLE_SHARE * analysed(side).body.size for side, part in sides)


def _calls(method: Method, span: Span) -> set[str]:
    """A body that calls something else cannot be called in the block's place."""
    return analysed(method).invoked_in(span)


def _statements(method: Method) -> list[list[Span]]:
    lists = analysed(method).statements
    # A field's declaration reads as a statement, and a lambda that is one expression holds no other.
    is_field = method.kind in ("initializer", "lambda") and not method.name.startswith("<")
    return [*lists, [Span(0, method.token_count)]] if is_field else lists


def _snap(method: Method, matched: Sequence[Span]) -> Span | None:
    """The run of sibling statements that fits the matched tokens best."""
    first, last = matched[0].start, matched[-1].end
    marks = [BEYOND] * method.token_count
    marks[first:last] = [SKIPPED] * (last - first)
    for span in matched:
        marks[span.start : span.end] = [MATCHED] * span.size
    totals = [0, *accumulate(marks)]
    best, best_gain = None, 0
    for siblings in _statements(method):
        start = siblings[0].start if siblings else 0
        for statement_start, end in siblings:
            if totals[statement_start] <= totals[start]:
                start = statement_start
            if (gain := totals[end] - totals[start]) > best_gain:
                best, best_gain = Span(start, end), gain
    return best


def _is_whole_body(method: Method, span: Span) -> bool:
    """A final `return` may be missing, since a pasted body has to lose it."""
    body = _statements(method)[0]
    if not body or method.kind != "method" or span.start != body[0].start:
        return False
    last = body[-1]
    returns = analysed(method).is_return(last)
    return span.end == last.end or (returns and span.end == last.start and last.size < span.size / 2)
