"""The judge's answer for two given methods, with the reason in words."""

from clonegate.detect.classify import classify, rows_of
from clonegate.detect.clone import Clone
from clonegate.detect.evidence import Pairs
from clonegate.detect.explain import explain
from clonegate.detect.judge import Judge
from clonegate.features.profile import profile_of
from clonegate.features.rows import calls_other
from clonegate.model.bundle import CLASSES, Model
from clonegate.project.project import Project
from clonegate.records.clones import CLONE_TYPES, Comparison
from clonegate.records.methods import Method

LOWERED = "what they share is common in this repository, or like a pair that was decided to be no clone"


def compare(judge: Judge, first: Method, second: Method, project: Project) -> Comparison:
    model = judge.evidence.model
    any_type = judge._replace(settings=judge.settings._replace(types=CLONE_TYPES))
    if reported := _reported(judge, first, second):
        shown = reported[0]
        reason = "they share a block of statements" if shown.block else "they hold the same logic"
        reason = reason if shown.sure else "they are much alike, but the model is in doubt, so this stops no commit"
    elif of_other_types := _reported(any_type, first, second):
        shown = of_other_types[0]
        reason = f"`types` leaves out {shown.type}"
    else:
        [rating] = classify(model, [(first, second)])
        shown = Clone(first, second, judge.score((first, second)), rating.type)
        is_lowered = shown.score < judge.threshold <= rating.score
        reason = judge.objection(first, second) or (LOWERED if is_lowered else _why_not(model, first, second))
    explanation = explain(model.lexicon, first, second, shown.spans, project)
    facts = (shown.type, shown.score, judge.threshold, explanation, model.id, shown.block)
    return Comparison(first, second, bool(reported), reason, *facts)


def _reported(judge: Judge, first: Method, second: Method) -> list[Clone]:
    """As `check` would if either were new: a helper is sought inline when nothing else is sure."""
    pairs = Pairs.of([(first, second)])
    found = judge.clones(pairs).get(0, [])
    if found and found[0].sure:
        return found
    found += judge.inline_clones(pairs)
    found += [clone.turned() for clone in judge.inline_clones(pairs.turned())]
    return sorted(found, key=lambda clone: -clone.score)


def _why_not(model: Model, first: Method, second: Method) -> str:
    if "initializer" in (first.kind, second.kind):
        return "an initializer is compared by its blocks, and they share none"
    if calls_other(profile_of(first), profile_of(second)):
        return "one calls the other"
    shares = dict(zip(CLASSES, model.shares(rows_of(model.lexicon, [(first, second)]))[0], strict=True))
    if shares["forced"] > shares["different"]:
        return "they look alike, but Java or an API forces the shape, or there is too little logic to share"
    return "they do different jobs, or share too little"
