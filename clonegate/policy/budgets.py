"""Which budget a path counts against, and which paths are copies on purpose."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from clonegate.config import Settings
from clonegate.records.methods import Method
from clonegate.records.policy import Budget
from clonegate.records.verdict import Exemption
from clonegate.scope import are_variants, is_test, matcher

if TYPE_CHECKING:  # a check that needs no index imports this module too
    from clonegate.index.tree import Index

# Flyway finds its migrations by their names. Liquibase's changes may have any, and are known by what they extend.
_MIGRATION_FILE = r"(?:^|/)(?:[VUB]\d[\d_]*|R)__\w+\.java$"
_MIGRATION_TYPE = (
    r"(?:Java|Jdbc|Flyway|Liquibase)\w*Migration\b|(?:Custom(?:Task|Sql)?|Liquibase\w*)(?:Change|Rollback)\b"
)


def new_budget_of(path: str, settings: Settings) -> Budget | None:
    """The last matching table that sets `max-new`. With none, the top-level `max-new` applies."""
    return _last_matching(path, (budget for budget in settings.budgets if budget.max_new is not None))


def total_budget_of(path: str, settings: Settings) -> Budget | None:
    """The last matching table that sets `max-total`."""
    return _last_matching(path, (budget for budget in settings.budgets if budget.max_total is not None))


def is_counted(path: str, settings: Settings) -> bool:
    """Against any budget. Test code only warns, unless `tests` says otherwise."""
    return settings.tests == "fail" or not is_test(path)


def exemption_of(method: Method, match: Method, settings: Settings, index: "Index") -> Exemption | None:
    """Why a clone of `match` in `method` only warns, if it does."""
    if not is_counted(method.path, settings):
        return "test"
    if is_migration(method, index) or is_migration(match, index):
        return "migration"
    return "variant" if are_variants(method.path, match.path) else None


def is_migration(method: Method, index: "Index") -> bool:
    """Once it has run it must stay as it is, so it can share code with nothing that may change."""
    ancestors = " ".join(index.ancestors_of(method))
    return bool(re.search(_MIGRATION_FILE, method.path) or re.search(_MIGRATION_TYPE, ancestors))


def are_apart(one: str, other: str, settings: Settings) -> bool:
    """Whether the two paths are copies on purpose: on different sides of one list in `apart`."""
    sides = ((_side(one, patterns), _side(other, patterns)) for patterns in settings.apart)
    return any(first != second and None not in (first, second) for first, second in sides)


def _last_matching(path: str, budgets: Iterable[Budget]) -> Budget | None:
    return next((budget for budget in reversed(list(budgets)) if matcher(budget.paths)(path)), None)


@cache
def _side(path: str, patterns: tuple[str, ...]) -> str | None:
    if len(patterns) > 1:
        return next((pattern for pattern in reversed(patterns) if matcher((pattern,))(path)), None)
    # In a family, the outermost folder that the glob matches, or else the file.
    matches = matcher((re.sub(r"([*?\]].*/)\*\*$", r"\1", patterns[0]),))
    prefixes = (path[: found.end()] for found in re.finditer("/|$", path))
    return next(filter(matches, prefixes), None)
