"""The advice and the explanation of findings. Only a check that prints some imports this, and all that it needs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from clonegate.detect.clone import Clone
from clonegate.detect.explain import explain
from clonegate.features.lexicon import Lexicon
from clonegate.forks import shared_out
from clonegate.project.project import Project
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.records.parts import parts_of
from clonegate.records.patches import Declined, Offer, Patch
from clonegate.records.verdict import Details
from clonegate.refactor.advice import advise
from clonegate.refactor.originals import Hints, originals_of
from clonegate.refactor.patches.planner import offer

FINDINGS_A_PROCESS = 2


def details_of(
    findings: Sequence[list[Clone]],
    project: Project,
    lexicon: Lexicon,
    is_new: Callable[[Method], bool],
    copied: Mapping[str, Mapping[str, int]],
) -> list[Details]:
    """Of the clones of each finding, strongest first. The last two make the `Hints`; `copied` is by path."""
    found = shared_out(
        lambda clones: _details(clones, project, lexicon, Hints(is_new, copied[clones[0].method.path])),
        findings,
        FINDINGS_A_PROCESS,
    )
    return [_with_offer(each, clones[0].method, project) for each, clones in zip(found, findings, strict=True)]


def _details(clones: list[Clone], project: Project, lexicon: Lexicon, hints: Hints) -> Details:
    """A note is about its strongest match, which is known without the project. Otherwise the advice chooses."""
    method, matches = clones[0].method, [clone.as_match() for clone in clones]
    choices = len(matches) if clones[0].sure else 1
    ordered, advice, _ = advise(project, method, matches[:choices], hints)
    best = next(clone for clone in clones if clone.match == ordered[0].method)
    explanation = explain(lexicon, method, best.match, best.spans, project)
    others = (originals_of(project, method, [match], hints)[0][0] for match in matches[choices:])
    return Details((*ordered, *others), explanation, advice, None)


def _with_offer(details: Details, method: Method, project: Project) -> Details:
    """An offer holds the project, and so cannot come from another process."""
    action, summary, is_fixable = details.advice
    if not is_fixable or action == "merge":
        return details
    return details._replace(offer=Offer(action, summary, cache(partial(_patch, project, method, details.matches[0]))))


def _patch(project: Project, method: Method, match: Match) -> Patch | Declined:
    offered = offer(project, parts_of(method, match.method, match.block))
    return offered.patch() if isinstance(offered, Offer) else offered
