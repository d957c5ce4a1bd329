"""`.clonegate.toml` and flags, as one validated record."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from clonegate.errors import ClonegateError
from clonegate.records import CLONE_TYPES, CloneType

SETTINGS_FILE = ".clonegate.toml"


@dataclass(frozen=True)
class Settings:
    max_new: int = 0
    mode: Literal["fail", "warn"] = "fail"
    types: tuple[CloneType, ...] = CLONE_TYPES
    threshold: float | None = None  # None: the model's own
    min_tokens: int = 32
    exclude: tuple[str, ...] = ()
    tests: Literal["warn", "fail", "skip"] = "warn"
    encoding: str = "utf-8"
    model: str | None = None


def _is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_text_encoding(value: Any) -> bool:
    try:
        str(b"class", value, "replace")
    except (LookupError, TypeError, ValueError):
        return False
    return True


RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "max-new": ("a whole number, 0 or more", lambda value: type(value) is int and value >= 0),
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
}


def load_settings(root: Path, flags: Mapping[str, Any]) -> Settings:
    """`flags` is keyed like the file, and overrides it."""
    try:
        stored = parse_settings((root / SETTINGS_FILE).read_bytes())
    except FileNotFoundError:
        stored = Settings()
    return with_flags(stored, flags)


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
    fields: dict[str, Any] = {}
    for key, value in values.items():
        if key not in RULES:
            from difflib import get_close_matches

            near = get_close_matches(key.lower(), RULES, 1)
            advice = f"Write `{near[0]}` instead" if near else f"Use one of: {', '.join(RULES)}"
            raise ClonegateError(f"unknown key `{key}` in {origin}", advice)
        expected, is_valid = RULES[key]
        if not is_valid(value):
            raise ClonegateError(f"`{key}` in {origin} cannot be {value!r}", f"Set it to {expected}")
        fields[key.replace("-", "_")] = tuple(value) if isinstance(value, list) else value
    return replace(settings, **fields)
