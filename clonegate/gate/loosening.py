"""How a change weakens the gate that judges it. Each phrase follows the words "This change"."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from clonegate.config import SETTINGS_FILE, Settings, parse_settings
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.git import FileChange
from clonegate.policy.decision_files import is_decision_file, parse_decision
from clonegate.records.methods import Method
from clonegate.records.policy import Decision
from clonegate.scope import GENERATED_ATTRIBUTE, is_attributes

MOST_NAMED = 3
_TESTS_BY_STRICTNESS = ("skip", "warn", "fail")
_MARKERS_BY_STRICTNESS = ("allow", "reason", "forbid")
_MARKING = {GENERATED_ATTRIBUTE.encode(), f"{GENERATED_ATTRIBUTE}=true".encode()}
_NEVER = "9999-12-31"


def loosened_rules(change: Change, settings: Settings) -> Iterator[str]:
    decisions = []
    for file in change.own_files:
        if file.path == SETTINGS_FILE:
            old, new = map(_settings_in, _versions(change, file))
            if looser := list(_looser_settings(old, new)):
                yield f"loosens {SETTINGS_FILE} ({', '.join(looser)})"
        elif is_decision_file(file.path) and file.new:
            decisions.append(file)
        elif file.path == settings.model:
            yield f"replaces the model {file.path}"
        elif is_attributes(file.path):
            before, after = (_generated_rules(content) for content in _versions(change, file))
            if after - before:
                yield f"marks more files as generated in {file.path}"
    if added := sum(file.old is None for file in decisions):
        yield f"adds {added:,} decision{'s' * (added > 1)}"
    if widened := sum(_is_widened(change, file) for file in decisions if file.old):
        yield f"extends {widened:,} decision{'s' * (widened > 1)}"


def added_markers(change: Change, marked: Mapping[Method, Sequence[Method]], before: Sequence[Method]) -> Iterator[str]:
    """`marked` holds the marked methods of the changed files, each with its predecessors among those `before`."""
    fresh = [method for method, earlier in marked.items() if all(_cover(old) < _cover(method) for old in earlier)]
    paths = {file.path for file in change.own_files}
    # A method added to a class that was silenced long ago brings no marker of its own.
    if _marker_count(marked) <= _marker_count(old for old in before if old.path in paths):
        fresh = [method for method in fresh if marked[method]]
    if fresh:
        names = (f"{'' if _cover(m)[0] else 'a part of '}`{m.qualified_name}`" for m in fresh[:MOST_NAMED])
        more = f" and {len(fresh) - MOST_NAMED:,} more" if len(fresh) > MOST_NAMED else ""
        yield f"silences {', '.join(names)}{more} in the source"


def _cover(method: Method) -> tuple[bool, int]:
    """Whether a marker covers all of it and, if none does, how many cover a part."""
    is_whole = any(marker.lines is None for marker in method.markers)
    return is_whole, 0 if is_whole else len(method.markers)


def _marker_count(methods: Iterable[Method]) -> int:
    return len({(method.path, marker.line) for method in methods for marker in method.markers})


def _versions(change: Change, file: FileChange) -> list[bytes]:
    """A version that a partial clone lacks reads as empty, like one that never was."""
    present = change.head.blobs.read_present({blob: blob for blob in (file.old, file.new) if blob})
    return [present.get(blob or "", b"") for blob in (file.old, file.new)]


def _settings_in(content: bytes) -> Settings:
    """A change that repairs a broken file must not fail on the broken version."""
    with suppress(ClonegateError):
        return parse_settings(content)
    return Settings()


def _generated_rules(content: bytes) -> set[bytes]:
    lines = (line.split() for line in content.splitlines() if not line.startswith(b"#"))
    return {words[0] for words in lines if not _MARKING.isdisjoint(words)}


def _is_widened(change: Change, file: FileChange) -> bool:
    def reach(decision: Decision) -> set[tuple[str, str, bool]]:
        return {(anchor.path, anchor.signature, anchor.block is None) for anchor in decision.anchors}

    with suppress(ClonegateError):
        old, new = (parse_decision(file.path, content) for content in _versions(change, file))
        return (new.until or _NEVER) > (old.until or _NEVER) or not reach(new) <= reach(old)
    return True


def _looser_settings(old: Settings, new: Settings) -> Iterator[str]:
    for key, before, after in (("max-new", old.max_new, new.max_new), ("min-tokens", old.min_tokens, new.min_tokens)):
        if after > before:
            yield f"`{key}` from {before} to {after}"
    if (old.mode, new.mode) == ("fail", "warn"):
        yield "`mode` to warn"
    if _TESTS_BY_STRICTNESS.index(new.tests) < _TESTS_BY_STRICTNESS.index(old.tests):
        yield f"`tests` to {new.tests}"
    if _MARKERS_BY_STRICTNESS.index(new.markers) < _MARKERS_BY_STRICTNESS.index(old.markers):
        yield f"`markers` to {new.markers}"
    if dropped := sorted(set(old.types) - set(new.types)):
        yield f"`types` without {' '.join(dropped)}"
    # Against the model's own threshold, which is not known here, any other may be looser.
    if old.threshold != new.threshold and (new.threshold or 1) >= (old.threshold or 0):
        yield f"`threshold` to {new.threshold or 'the default'}"
    if old.model != new.model:
        yield f"`model` to {new.model or 'the default'}"
    excluded = [pattern for pattern in new.exclude if pattern not in old.exclude and not pattern.startswith("!")]
    excluded += [pattern[1:] for pattern in old.exclude if pattern not in new.exclude and pattern.startswith("!")]
    if excluded:
        yield f"`exclude` gains {' '.join(excluded)}"
    fresh = (sides for sides in new.apart if sides not in old.apart)
    if any(len(sides) == 1 or not any(set(sides) <= set(earlier) for earlier in old.apart) for sides in fresh):
        yield "more paths `apart`"
    yield from _looser_budgets(old, new)


def _looser_budgets(old: Settings, new: Settings) -> Iterator[str]:
    def limits(settings: Settings, field: str) -> dict[str, int]:
        tables = (budget for budget in settings.budgets if getattr(budget, field) is not None)
        return {pattern: getattr(budget, field) for budget in tables for pattern in budget.paths}

    was, now = limits(old, "max_new"), limits(new, "max_new")
    for pattern in was | now:
        if (after := now.get(pattern, new.max_new)) > (before := was.get(pattern, old.max_new)):
            yield f"`max-new` of {pattern} from {before} to {after}"
    was, now = limits(old, "max_total"), limits(new, "max_total")
    for pattern, before in was.items():
        if pattern not in now or now[pattern] > before:
            yield f"`max-total` of {pattern} from {before} to {now.get(pattern, 'none')}"
