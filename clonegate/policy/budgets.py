"""Which budget a path counts against, and which paths are copies on purpose."""

from collections.abc import Iterable
from functools import cache

from clonegate.config import Settings
from clonegate.records.methods import Method
from clonegate.records.policy import Budget
from clonegate.records.verdict import Exemption
from clonegate.scope import is_test, matcher


def new_budget_of(path: str, settings: Settings) -> Budget | None:
    """The last matching table that sets `max-new`. With none, the top-level `max-new` applies."""
    return _last_matching(path, (budget for budget in settings.budgets if budget.max_new is not None))


def total_budget_of(path: str, settings: Settings) -> Budget | None:
    """The last matching table that sets `max-total`."""
    return _last_matching(path, (budget for budget in settings.budgets if budget.max_total is not None))


def is_counted(path: str, settings: Settings) -> bool:
    """Against any budget. Test code only warns, unless `tests` says otherwise."""
    return settings.tests == "fail" or not is_test(path)


def exemption_of(method: Method, match: Method, settings: Settings) -> Exemption | None:
    """Why a clone of `match` in `method` only warns, if it does."""
    return None if is_counted(method.path, settings) else "test"


def are_apart(one: str, other: str, settings: Settings) -> bool:
    """Whether the two paths are copies on purpose: on different sides of one list in `apart`."""
    sides = ((_side(one, patterns), _side(other, patterns)) for patterns in settings.apart)
    return any(first != second and None not in (first, second) for first, second in sides)


def _last_matching(path: str, budgets: Iterable[Budget]) -> Budget | None:
    return next((budget for budget in reversed(list(budgets)) if matcher(budget.paths)(path)), None)


@cache
def _side(path: str, patterns: tuple[str, ...]) -> str | None:
    return next((pattern for pattern in reversed(patterns) if matcher((pattern,))(path)), None)
