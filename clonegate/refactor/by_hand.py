"""The advice on a clone that gets no patch."""

from clonegate.project.project import Project
from clonegate.records.advice import Advice
from clonegate.records.clones import Match
from clonegate.records.methods import Method
from clonegate.refactor.calls import call_advice
from clonegate.refactor.helpers import best_helper, has_one_outcome
from clonegate.refactor.merging import merge_advice
from clonegate.refactor.pairs import Pair, pair_of
from clonegate.refactor.sharing import sharing_advice
from clonegate.refactor.wording import method_name, plain_merge

MOST_OF_A_METHOD = 0.5


def advice_by_hand(project: Project, method: Method, match: Match) -> Advice:
    pair = pair_of(project, method, match)
    if pair is None:
        return plain_merge(match.method.qualified_name)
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
