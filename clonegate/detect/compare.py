"""The gate's judgement of given pairs, with no search: for `compare` and `evaluate`."""

from collections.abc import Sequence

from clonegate.config import Settings
from clonegate.detect.blocks import shared_blocks
from clonegate.detect.classify import Judgement, Pair, cached_profile, classify, rows_of
from clonegate.detect.explain import explain
from clonegate.detect.pipeline import Clone, narrowed, threshold_of
from clonegate.features.rows import calls_other
from clonegate.model.bundle import CLASSES, Model
from clonegate.records.clones import Comparison
from clonegate.records.methods import Method

SHARED_BLOCK = "they share a block of statements"
UNALIKE = "they do different jobs, or share too little"


def objections(model: Model, settings: Settings, pairs: Sequence[Pair]) -> list[tuple[Judgement, str | None]]:
    """For each pair, the forest's judgement and why `check` would not report it as whole methods, if it would not."""
    answers = []
    for (first, second), judgement in zip(pairs, classify(model, pairs), strict=True):
        objection = None
        if first.overlaps(second):
            objection = "they are the same method, or one encloses the other"
        elif (size := min(first.token_count, second.token_count)) < settings.min_tokens:
            objection = f"one has {size} tokens, and `min-tokens` is {settings.min_tokens}"
        elif judgement.score < threshold_of(model, settings):
            objection = UNALIKE
        elif judgement.type not in settings.types:
            objection = f"`types` leaves out {judgement.type}"
        answers.append((judgement, objection))
    return answers


def compare(model: Model, settings: Settings, first: Method, second: Method) -> Comparison:
    threshold = threshold_of(model, settings)
    [(judgement, objection)] = objections(model, settings, [(first, second)])
    compared, block, reason = (first, second), None, objection or "they hold the same logic"
    if not objection:
        clone = narrowed(Clone(first, second, judgement.score, judgement.type))
        if clone.shared:
            judgement, reason = judgement._replace(type=clone.type), SHARED_BLOCK
            compared, block = (clone.shared.block, clone.shared.match_block), clone.shared.as_lines()
    elif objection == UNALIKE:
        reason = _why_not(model, first, second)
        for shared in shared_blocks(first, second) + [found.reversed() for found in shared_blocks(second, first)]:
            [partial] = classify(model, [(shared.block, shared.match_block)])
            if partial.score >= threshold and partial.type in settings.types:
                judgement, objection, reason = partial, None, SHARED_BLOCK
                compared, block = (shared.block, shared.match_block), shared.as_lines()
                break
    explanation = explain(model.lexicon, *compared)
    return Comparison(
        first, second, not objection, reason, judgement.type, judgement.score, threshold, explanation, model.id, block
    )


def _why_not(model: Model, first: Method, second: Method) -> str:
    if calls_other(cached_profile(first), cached_profile(second)):
        return "one calls the other"
    shares = dict(zip(CLASSES, model.shares(rows_of(model.lexicon, [(first, second)]))[0], strict=True))
    if shares["forced"] > shares["different"]:
        return "they look alike, but Java or an API forces the shape, or there is too little logic to share"
    return UNALIKE
