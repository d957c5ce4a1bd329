"""Which code of a clone is best made a helper: all of it, or one run of its statements."""

from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.refactor.pairs import Pair
from clonegate.refactor.parameters import STEP_COST, Parameters, parameters_for
from clonegate.refactor.shared_runs import shared_runs

WHOLE_BONUS = 20  # tokens; a helper for all of two methods leaves nothing behind to be found again
LEAST_RUN, LEAST_RUN_SHARE = 20, 0.12  # in tokens, and of the smaller side
LEAST_STATEMENT_SHARE = 0.35  # for one statement alone, which else leaves the copy as it was
LEAST_SHARED = 0.3  # of its code; below that a helper would only call its lambdas


class Helper(NamedTuple):
    pair: Pair
    parameters: Parameters

    @property
    def worth(self) -> int:
        """The tokens that it saves, less what its signature costs a reader."""
        pair = self.pair
        return (
            pair.contrast.shared_size - self.parameters.cost - len(pair.inputs) - STEP_COST * bool(pair.here.flow.exit)
        )


def best_helper(pair: Pair) -> Helper | None:
    whole = _helper(pair)
    if whole and whole.parameters.cost < WHOLE_BONUS and not pair.here.flow.exit:
        return whole
    rated = [(whole.worth + WHOLE_BONUS * (not pair.here.span), whole)] if whole else []
    size = min(pair.here.part.token_count, pair.there.part.token_count)
    rated += (
        (helper.worth, helper)
        for helper in map(_helper, shared_runs(pair))
        if helper and helper.pair.contrast.shared_size >= max(LEAST_RUN, _least_share(helper.pair) * size)
    )
    return max(rated, key=lambda each: each[0])[1] if rated else None


def has_one_outcome(pair: Pair) -> bool:
    """A method has one result: it can be a local, what both return, or whether to leave."""
    own, other = pair.here.flow, pair.there.flow
    outcomes = len(pair.results) + bool(own.exit or other.exit) + (own.returns or other.returns)
    return outcomes <= 1 and own.returns == other.returns and not (own.rethrows or other.rethrows)


def _least_share(run: Pair) -> float:
    return LEAST_RUN_SHARE if analysed(run.here.part).tokens.count(";") > 1 else LEAST_STATEMENT_SHARE


def _helper(pair: Pair) -> Helper | None:
    parameters = parameters_for(pair) if pair.contrast.shared >= LEAST_SHARED and has_one_outcome(pair) else None
    return Helper(pair, parameters) if parameters else None
