"""The advice and the explanation of findings. Only a check that prints some imports this, and all that it needs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from clonegate.detect.clone import Clone
from clonegate.detect.explain import explain
from clonegate.features.lexicon import Lexicon
from clonegate.forks import shared_out
from clonegate.project.project import Project
from clonegate.records.methods import Method
from clonegate.records.parts import Part
from clonegate.records.patches import Offer
from clonegate.records.verdict import Details
from clonegate.refactor.advice import advise
from clonegate.refactor.originals import Hints, originals_of
from clonegate.refactor.patches.planner import plan
from clonegate.refactor.wording import plain_merge
from clonegate.scope import is_test

FINDINGS_A_PROCESS = 2
MOST_ADVISED = 100  # nobody follows more, and an import of thousands of files would wait minutes for them
Patched = tuple[Part, ...]  # the copies that a patch takes; none if there is no patch


def details_of(
    findings: Sequence[list[Clone]],
    project: Project,
    lexicon: Lexicon,
    is_new: Callable[[Method], bool],
    copied: Mapping[str, Mapping[str, int]],
) -> list[Details]:
    """Of the clones of each finding, strongest first. The last two make the `Hints`; `copied` is by path."""
    in_order = sorted((clones[0] for clones in findings), key=lambda first: is_test(first.method.path))
    advised = set(in_order[:MOST_ADVISED])

    def details(clones: list[Clone]) -> tuple[Details, Patched]:
        if clones[0] not in advised:
            return _without_project(clones, lexicon), ()
        return _details(clones, project, lexicon, Hints(is_new, copied[clones[0].method.path]))

    found = shared_out(details, findings, FINDINGS_A_PROCESS)
    return [_with_offer(details, members, project) for details, members in found]


def _details(clones: list[Clone], project: Project, lexicon: Lexicon, hints: Hints) -> tuple[Details, Patched]:
    """A note is about its strongest match, which is known without the project, and a doubt is no ground for a patch."""
    method, matches = clones[0].method, [clone.as_match() for clone in clones]
    if clones[0].sure:
        ordered, advice, offered = advise(project, method, matches, hints)
    else:
        from clonegate.refactor.by_hand import advice_by_hand

        ordered = tuple(originals_of(project, method, [match], hints)[0][0] for match in matches)
        advice, offered = advice_by_hand(project, method, ordered[0]), None
    best = next(clone for clone in clones if clone.match == ordered[0].method)
    explanation = explain(lexicon, method, best.match, best.spans, project)
    return Details(ordered, explanation, advice, None), offered.members if offered else ()


def _without_project(clones: list[Clone], lexicon: Lexicon) -> Details:
    best = clones[0]
    explanation = explain(lexicon, best.method, best.match, best.spans)
    return Details(
        tuple(clone.as_match() for clone in clones), explanation, plain_merge(best.match.qualified_name), None
    )


def _with_offer(details: Details, members: Patched, project: Project) -> Details:
    """An offer holds the project, and so cannot come from another process."""
    action, summary, _ = details.advice
    if not members or action == "merge":
        return details
    return details._replace(offer=Offer(action, summary, cache(partial(plan, project, members)), members))
