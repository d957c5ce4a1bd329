"""The files that a user named: as git spells them, and as the part of a change and of its verdict that counts."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.records.verdict import Finding, Verdict


def real_path(file: Path) -> Path:
    try:
        return Path(os.path.realpath(file))
    except ValueError:
        raise ClonegateError(f"{str(file)!r} cannot be the name of a file", "Check the path") from None


def path_inside(root: Path, file: Path) -> str:
    """As git spells it. Links are followed, so none leads out of the repository."""
    try:
        return real_path(file).relative_to(root).as_posix()
    except ValueError:
        raise ClonegateError(f"{file} is outside the repository {root}", "Name a file inside it") from None


def focus_on(files: Iterable[Path], change: Change) -> frozenset[str]:
    """The changed paths among the files and folders that a user named."""
    root, focus = change.head.root, set()
    for file in files:
        named = path_inside(root, file)
        changed = {each.path for each in change.files if named == "." or f"{each.path}/".startswith(f"{named}/")}
        if not changed and not file.exists():
            raise ClonegateError(f"there is no file or folder {file}", "Check the path")
        focus |= changed
    return frozenset(focus)


def only_in(paths: Collection[str], verdict: Verdict) -> Verdict:
    def there(findings: Iterable[Finding]) -> tuple[Finding, ...]:
        return tuple(finding for finding in findings if finding.method.path in paths)

    return verdict._replace(
        findings=there(verdict.findings),
        accepted=there(verdict.accepted),
        ignored=there(verdict.ignored),
        copied_classes=tuple(copied for copied in verdict.copied_classes if copied.copy.path in paths),
        nothing_checked=verdict.nothing_checked and f"among the named files, {verdict.nothing_checked}",
    )
