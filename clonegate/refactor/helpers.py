"""Which code of a clone is best made a helper: all of it, or one run of its statements."""

from collections.abc import Iterable
from typing import NamedTuple

from clonegate.refactor.homes import Home, home_for
from clonegate.refactor.obstacles import obstacles_of
from clonegate.refactor.pairs import Pair
from clonegate.refactor.parameters import STEP_COST, Parameters, parameters_for
from clonegate.refactor.shared_runs import shared_runs

WHOLE_BONUS = 20  # tokens; a helper for all of two methods leaves nothing behind to be found again
LEAST_RUN, AMPLE_RUN, LEAST_RUN_SHARE = 20, 50, 0.3  # a run of less than ample tokens must be that share of a side
MOST_PLAIN_VALUES = 4
LEAST_SHARED = 0.5  # of its code; below that a helper would only call its lambdas


class Helper(NamedTuple):
    pair: Pair
    parameters: Parameters

    @property
    def is_plain(self) -> bool:
        """No run of its statements could be a better helper."""
        found = self.parameters
        has_few_values = len(found.values) <= MOST_PLAIN_VALUES
        return has_few_values and not (found.steps or found.logging or found.types or self.pair.here.flow.exits)

    @property
    def worth(self) -> int:
        """The tokens that it saves, less what its signature costs a reader."""
        pair = self.pair
        leaving = STEP_COST * bool(pair.here.flow.exits)
        return pair.shared_size - self.parameters.cost - len(pair.inputs) - leaving + WHOLE_BONUS * (not pair.here.span)


def best_helper(pair: Pair) -> tuple[Pair, Parameters, Home] | None:
    whole = _helper(pair)
    if whole and whole.is_plain and (found := _housed([whole])):
        return found
    size = min(len(pair.contrast.words), pair.there.extent.size)
    least = max(LEAST_RUN, min(AMPLE_RUN, int(LEAST_RUN_SHARE * size)))
    runs = _helpers(shared_runs(pair, max(least, whole.worth if whole else 0)), least)
    return _housed([whole, *runs]) or _housed(_helpers(shared_runs(pair, least, obstacles_of(pair).all_lines), least))


def _helpers(runs: Iterable[Pair], least: int) -> list[Helper | None]:
    return [_helper(run) for run in runs if run.shared_size >= least]


def has_one_outcome(pair: Pair) -> bool:
    """A method has one result: it can be a local, what both return, or whether to leave."""
    own, other = pair.here.flow, pair.there.flow
    if any(
        flow.rethrows or flow.calls_constructor or (flow.exits and not flow.has_plain_exit) for flow in (own, other)
    ):
        return False
    outcomes = len(pair.results) + bool(own.exits) + own.returns
    return outcomes <= 1 and (own.returns, own.exits) == (other.returns, other.exits)


def _helper(pair: Pair) -> Helper | None:
    parameters = parameters_for(pair) if pair.contrast.share >= LEAST_SHARED and has_one_outcome(pair) else None
    return Helper(pair, parameters) if parameters else None


def _housed(helpers: Iterable[Helper | None]) -> tuple[Pair, Parameters, Home] | None:
    """The worthiest for which there is a place."""
    ranked = sorted(filter(None, helpers), key=lambda helper: -helper.worth)
    return next(((*helper, home) for helper in ranked if (home := home_for([helper.pair]))), None)
