"""`.clonegate.toml` and flags, as one validated record."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from clonegate.errors import ClonegateError
from clonegate.records.clones import CLONE_TYPES, CloneType
from clonegate.records.policy import Budget

SETTINGS_FILE = ".clonegate.toml"


class Settings(NamedTuple):
    max_new: int = 0
    mode: Literal["fail", "warn"] = "fail"
    types: tuple[CloneType, ...] = CLONE_TYPES
    threshold: float | None = None  # None: the model's own
    min_tokens: int = 32
    exclude: tuple[str, ...] = ()
    tests: Literal["warn", "fail", "skip"] = "warn"
    encoding: str = "utf-8"
    model: str | None = None
    budgets: tuple[Budget, ...] = ()  # in the order of the file
    apart: tuple[tuple[str, ...], ...] = ()  # the patterns of each list are its sides; a lone one is a family
    markers: Literal["allow", "reason", "forbid"] = "allow"


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_text_encoding(value: Any) -> bool:
    try:
        str(b"class", value, "replace")
    except (LookupError, TypeError, ValueError):
        return False
    return True


def _is_list_of(value: Any, is_item: Callable[[Any], bool]) -> bool:
    return isinstance(value, list) and all(map(is_item, value))


def _are_sides(value: Any) -> bool:
    """A lone pattern with no wildcard would set nothing apart."""
    sides = [value] if isinstance(value, str) else value
    return _is_strings(sides) and (len(sides) > 1 or any(mark in "".join(sides) for mark in "*?["))


Rule = tuple[str, Callable[[Any], bool]]  # what is expected, and the test for it
_COUNT: Rule = ("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)
BUDGET_RULES: dict[str, Rule] = {
    "paths": ('a list of gitignore patterns, such as ["billing/"]', lambda value: _is_strings(value) and bool(value)),
    "max-new": _COUNT,
    "max-total": _COUNT,
}
RULES: dict[str, Rule] = {
    "max-new": _COUNT,
    "mode": ('"fail" or "warn"', lambda value: value in ("fail", "warn")),
    "types": (
        'a list with some of "T1", "T2", "T3" and "T4"',
        lambda value: _is_strings(value) and bool(value) and set(value) <= set(CLONE_TYPES),
    ),
    "threshold": ("a number above 0 and at most 1", lambda value: type(value) in (int, float) and 0 < value <= 1),
    "min-tokens": ("a whole number, 1 or more", lambda value: type(value) is int and value >= 1),
    "exclude": ('a list of gitignore patterns, such as ["vendor/"]', _is_strings),
    "tests": ('"warn", "fail" or "skip"', lambda value: value in ("warn", "fail", "skip")),
    "encoding": ('the name of an encoding, such as "windows-1252"', _is_text_encoding),
    "model": ("the path of a model file", lambda value: isinstance(value, str) and bool(value) and "\0" not in value),
    "budget": ("tables headed [[budget]]", lambda value: _is_list_of(value, lambda table: isinstance(table, dict))),
    "apart": (
        'lists of two or more gitignore patterns, such as [["jre/", "android/"]], or globs such as ["*-dao/"]',
        lambda value: _is_list_of(value, _are_sides),
    ),
    "markers": ('"allow", "reason" or "forbid"', lambda value: value in ("allow", "reason", "forbid")),
}


def with_flags(settings: Settings, flags: Mapping[str, Any]) -> Settings:
    return _apply(settings, flags, "the command line")


def parse_settings(content: bytes) -> Settings:
    import tomllib

    try:
        values = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ClonegateError(f"{SETTINGS_FILE} is not valid TOML: {error}", "Correct it and save it as UTF-8") from None
    return _apply(Settings(), values, SETTINGS_FILE)


def _apply(settings: Settings, values: Mapping[str, Any], origin: str) -> Settings:
    fields = _fields(values, RULES, origin)
    if "budget" in fields:
        fields["budgets"] = tuple(_budget(table, number) for number, table in enumerate(fields.pop("budget"), 1))
    if "apart" in fields:
        fields["apart"] = tuple((sides,) if isinstance(sides, str) else sides for sides in fields["apart"])
    return settings._replace(**fields)


def _budget(table: Mapping[str, Any], number: int) -> Budget:
    origin = f"[[budget]] number {number} of {SETTINGS_FILE}"
    if misplaced := [key for key in table if key in RULES and key not in BUDGET_RULES]:
        raise ClonegateError(f"`{misplaced[0]}` cannot be set in {origin}", "Move it above the first [[budget]]")
    fields = _fields(table, BUDGET_RULES, origin)
    if "paths" not in fields:
        raise ClonegateError(f"{origin} has no `paths`", 'Add them, or `paths = ["*"]` for the whole repository')
    if len(fields) == 1:
        raise ClonegateError(f"{origin} sets no limit", "Add `max-new`, `max-total` or both")
    return Budget(**fields)


def _fields(values: Mapping[str, Any], rules: Mapping[str, Rule], origin: str) -> dict[str, Any]:
    for key, value in values.items():
        if key not in rules:
            from difflib import get_close_matches

            near = get_close_matches(key.lower(), rules, 1)
            advice = f"Write `{near[0]}` instead" if near else f"Use one of: {', '.join(rules)}"
            if key in BUDGET_RULES:
                advice = "Put it in a [[budget]] table"
            raise ClonegateError(f"unknown key `{key}` in {origin}", advice)
        expected, is_valid = rules[key]
        if not is_valid(value):
            raise ClonegateError(f"`{key}` in {origin} cannot be {value!r}", f"Set it to {expected}")
    return {key.replace("-", "_"): _frozen(value) for key, value in values.items()}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
