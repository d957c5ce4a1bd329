"""The one thing to do about a clone. `check`, `scan` and the servers all ask here."""

from collections.abc import Sequence
from typing import NamedTuple

from clonegate.project.project import Project
from clonegate.records.advice import Advice, Hints
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.records.parts import parts_of
from clonegate.records.patches import Offer
from clonegate.refactor.originals import originals_of
from clonegate.refactor.patches.planner import offer

MOST_PATCHES_TRIED = 3
_NO_HINTS = Hints()


class Advised(NamedTuple):
    matches: tuple[Match, ...]  # the one that the advice is about comes first
    advice: Advice
    offer: Offer | None


def advise(project: Project, method: Method, matches: Sequence[Match], hints: Hints = _NO_HINTS) -> Advised:
    """`matches` come strongest first, and may be just one. Where `fix` has a patch, the advice is what that does."""
    close, others = originals_of(project, method, matches, hints)
    if patched := _patched(project, method, close, others):
        return patched
    from clonegate.refactor.by_hand import advice_by_hand  # slow to import, and needless beside a patch

    return Advised((*close, *others), advice_by_hand(project, method, close[0]), None)


def advise_a_patch(project: Project, method: Method, matches: Sequence[Match]) -> Advised | None:
    """The same, but only if `fix` has one."""
    return _patched(project, method, *originals_of(project, method, matches, _NO_HINTS))


def _patched(project: Project, method: Method, close: list[Match], others: list[Match]) -> Advised | None:
    for match in close[:MOST_PATCHES_TRIED]:
        further = (parts_of(method, each.method, each.block) for each in (*close, *others) if each is not match)
        offered = offer(project, parts_of(method, match.method, match.block), others=list(further))
        # A patch is no reason to blame a copy in a farther module.
        if isinstance(offered, Offer) and (match.module == close[0].module or offered.action == "call"):
            ordered = dict.fromkeys([match, *close, *others])
            return Advised(tuple(ordered), Advice(offered.action, offered.summary, fixable=True), offered)
    return None
