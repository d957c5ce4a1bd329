"""What `fix` says: one line for each patch, and one for each clone that it left."""

from collections.abc import Sequence

from clonegate.installation import shell_line
from clonegate.records.patches import Attempt, Declined
from clonegate.report.wording import counted, printable


def render_attempts(attempts: Sequence[Attempt], written: Sequence[str] | None) -> str:
    """`written` holds paths from the current folder, and is None for a trial."""
    verb = "would fix" if written is None else "fixed"
    patched = {attempt.id for attempt in attempts if not isinstance(attempt.result, Declined)}
    lines = [line for attempt in attempts for line in _lines(attempt, verb, attempt.id in patched)]
    if written:
        lines.append(f"Changed {counted(len(written), 'file')}, and staged nothing. Read the change, then run:")
        lines.append(f"  {shell_line(['git', 'add', '--', *written])}")
    return "".join(f"{printable(line)}\n" for line in lines or ["Nothing to fix: the working tree adds no sure clone."])


def _lines(attempt: Attempt, verb: str, is_patched: bool) -> list[str]:
    result = attempt.result
    if not isinstance(result, Declined):
        flaws = [f"  worth a look: {'; '.join(result.flaws)}"] if result.flaws else []
        return [f"{verb} {attempt.id}: {result.summary}", *flaws]
    return [f"left {'the rest of ' * is_patched}{attempt.id}, {attempt.subject}: {result.reason}"]
