"""The one thing to do about a clone. `check`, `scan` and the servers all ask here."""

from collections.abc import Sequence
from typing import NamedTuple

from clonegate.project.project import Project
from clonegate.records.advice import Advice
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.records.parts import parts_of
from clonegate.records.patches import Offer
from clonegate.refactor.calls import call_advice
from clonegate.refactor.helpers import best_helper, has_one_outcome
from clonegate.refactor.merging import merge_advice
from clonegate.refactor.originals import Hints, originals_of
from clonegate.refactor.pairs import Pair, pair_of
from clonegate.refactor.patches.planner import offer
from clonegate.refactor.sharing import sharing_advice
from clonegate.refactor.wording import code, method_name

MOST_PATCHES_TRIED = 3
MOST_OF_A_METHOD = 0.5


class Advised(NamedTuple):
    matches: tuple[Match, ...]  # the one that the advice is about comes first
    advice: Advice
    offer: Offer | None


def advise(project: Project, method: Method, matches: Sequence[Match], hints: Hints | None = None) -> Advised:
    """`matches` come strongest first, and may be just one. Where `fix` has a patch, the advice is what that does."""
    close, others = originals_of(project, method, matches, hints or Hints())
    for match in close[:MOST_PATCHES_TRIED]:
        further = (parts_of(method, each.method, each.block) for each in (*close, *others) if each is not match)
        offered = offer(project, parts_of(method, match.method, match.block), others=list(further))
        # A patch is no reason to blame a copy in a farther module.
        if isinstance(offered, Offer) and (match.module == close[0].module or offered.action == "call"):
            ordered = dict.fromkeys([match, *close, *others])
            return Advised(tuple(ordered), Advice(offered.action, offered.summary, fixable=True), offered)
    return Advised((*close, *others), advice_by_hand(project, method, close[0]), None)


def advice_by_hand(project: Project, method: Method, match: Match) -> Advice:
    pair = pair_of(project, method, match)
    if pair is None:
        return Advice("merge", f"merge by hand with {code(match.method.qualified_name)}")
    return _by_a_call(pair, match) or _by_sharing(pair, match)


def _by_a_call(pair: Pair, match: Match) -> Advice | None:
    if (match.block is None or match.block.whole_match) and (advice := call_advice(pair)):
        return advice
    is_superseded = match.block is None and pair.there.facts is not None and pair.there.facts.deprecated
    if (is_superseded or (match.block and match.block.whole_method)) and (advice := call_advice(pair.turned())):
        which = "the deprecated " * is_superseded
        return advice._replace(text=f"keep this one; in {which}{method_name(pair.there, pair.here)}, {advice.text}")
    return None


def _by_sharing(pair: Pair, match: Match) -> Advice:
    if helper := best_helper(pair):
        return sharing_advice(*helper)
    if _is_most_of_both(pair):
        # What a block seems to lack may stand just outside it, and whole methods have one way out.
        whole = Pair(pair.here.cut_to(None), pair.there.cut_to(None))
        if helper := best_helper(whole):
            return sharing_advice(*helper)
        is_a_body = match.block is not None and (match.block.whole_match or match.block.whole_method)
        pair = pair if has_one_outcome(pair) or is_a_body else whole
    return merge_advice(pair, match.block)


def _is_most_of_both(pair: Pair) -> bool:
    shares = (side.extent.size / side.method.token_count for side in (pair.here, pair.there))
    return pair.here.span is not None and pair.here.method != pair.there.method and min(shares) >= MOST_OF_A_METHOD
