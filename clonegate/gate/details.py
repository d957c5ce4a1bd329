"""The advice and the explanation of a finding. Only a check that prints some imports this, and all that it needs."""

from collections.abc import Sequence

from clonegate.detect.clone import Clone
from clonegate.detect.explain import explain
from clonegate.features.lexicon import Lexicon
from clonegate.project.project import Project
from clonegate.records.advice import Hints
from clonegate.records.verdict import Details
from clonegate.refactor.originals import originals_of
from clonegate.refactor.wording import plain_merge


def details_of(clones: Sequence[Clone], hints: Hints | None, project: Project, lexicon: Lexicon) -> Details:
    """A note is about its strongest match, which is known without the project, and a doubt is no ground for a patch."""
    method, matches, offered = clones[0].method, tuple(clone.as_match() for clone in clones), None
    if hints is None:
        advice = plain_merge(matches[0].method.qualified_name)
    elif clones[0].sure:
        from clonegate.refactor.advice import advise

        matches, advice, offered = advise(project, method, matches, hints)
    else:
        from clonegate.refactor.by_hand import advice_by_hand

        matches = tuple(originals_of(project, method, [match], hints)[0][0] for match in matches)
        advice = advice_by_hand(project, method, matches[0])
    best = next(clone for clone in clones if clone.match == matches[0].method)
    explanation = explain(lexicon, method, best.match, best.spans, None if hints is None else project)
    return Details(matches, explanation, advice, offered, is_advised=hints is not None)
