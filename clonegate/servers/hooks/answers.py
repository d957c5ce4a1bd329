"""What to tell an assistant, and its user, after an edit and at the end of a turn."""

from collections.abc import Sequence
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.gate.focus import path_inside, real_path
from clonegate.git import Repository
from clonegate.java.source import FileState
from clonegate.records.verdict import CopiedClass, Finding, Verdict, findings_in
from clonegate.report.assistants import as_message, finding_lines, loosening_line, twin_line
from clonegate.scope import is_java
from clonegate.servers.hooks.events import Event
from clonegate.servers.hooks.ledger import Ledger
from clonegate.servers.hooks.replies import SHOW_MESSAGES, Answer
from clonegate.workspace import Workspace

ANY_ASSISTANT = "whoever ends a turn"
AFTER_EDIT = "clonegate compared the edit with the rest of the repository:"
SENT_BACK = (
    "clonegate: these new clones would stop the commit. Remove them, or tell the user why both copies are needed."
)
STILL_THERE = "clonegate: these new clones are still there, and would stop the commit."


def answer_to(event: Event, assistant: str) -> Answer:
    listener = f"{assistant} {event.session}"
    if event.ends_turn and not event.is_broken_off:
        reaches_user = assistant in SHOW_MESSAGES
        answers = [_at_end_of_turn(each, event, listener, reaches_user) for each in _repositories(event.folders)]
    elif edited := [file for file in event.edited if _bears_on_the_gate(file)]:
        answers = [_after_edit(*each, listener) for each in _by_repository(edited, event.folders).items()]
    else:
        return Answer()
    return Answer(*("\n".join(filter(None, texts)) for texts in zip(*answers, strict=True)))


def _bears_on_the_gate(file: Path) -> bool:
    return is_java(file.name) or file.name in (".clonegate.toml", ".gitattributes") or ".clonegate" in file.parts


def _repositories(folders: Sequence[Path]) -> list[Repository]:
    """An editor's window may hold other folders too, so it is an error only if none is a repository."""
    found, errors = [], []
    for folder in folders:
        try:
            if not folder.is_dir():
                raise ClonegateError(f"there is no folder {folder}", "Start the assistant in a git working tree")
            found.append(Repository.discover(folder))
        except ClonegateError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    return list(dict.fromkeys(found))


def _by_repository(files: Sequence[Path], folders: Sequence[Path]) -> dict[Repository, set[str]]:
    repositories = _repositories(folders)
    paths: dict[Repository, set[str]] = {}
    for file in map(real_path, files):
        if any(file.is_relative_to(each.root) for each in repositories):
            # The file may be in a worktree or a submodule that stands inside.
            holder = Repository.discover(next(folder for folder in file.parents if folder.is_dir()))
            paths.setdefault(holder, set()).add(path_inside(holder.root, file))
    if not paths:
        raise ClonegateError(f"{files[0]} is outside the repository {repositories[0].root}", "Check it from its own")
    return paths


def _after_edit(repository: Repository, paths: set[str], listener: str) -> Answer:
    verdict = Workspace(repository).check_disk(focus=frozenset(paths))
    twins = [twin_line(missed) for missed in verdict.missed_twins]
    loosened = [loosening_line(phrase) for phrase in verdict.loosened]
    remarks = [*twins, *loosened, *_skipped(verdict)]
    subjects = [*(finding.id for finding in verdict.findings), *remarks]
    new = Ledger(repository).first_to_say(listener, subjects)
    items = _with_any([*verdict.told, *verdict.notes], new)
    found = [AFTER_EDIT, *finding_lines(items, verdict)] if items else []
    return Answer(as_message([*found, *(line for line in remarks if line in new)]))


def _at_end_of_turn(repository: Repository, event: Event, listener: str, reaches_user: bool) -> Answer:
    verdict, ledger = Workspace(repository).check_disk(), Ledger(repository)
    stopping = [item for item in verdict.told if verdict.fails_on(item)]
    ids = [finding.id for item in stopping for finding in findings_in(item)]
    loosened = [loosening_line(phrase) for phrase in verdict.loosened]
    unchecked = [*_skipped(verdict), *(f"clonegate: {notice}" for notice in verdict.notices)]
    twins = map(twin_line, verdict.missed_twins)
    if not _skipped(verdict):  # or a finding that a syntax error hides for a turn would block again
        ledger.keep_only([*(finding.id for finding in verdict.findings), *twins, *loosened, *unchecked])
    new = ledger.first_to_say(f"user of {listener}", [*loosened, *unchecked, *(ids if event.was_sent_back else ())])
    to_user = [line for line in (*loosened, *unchecked) if line in new]
    if left := _with_any(stopping, new):
        to_user += [STILL_THERE, *finding_lines(left, verdict)]
    to_assistant = []
    if not event.was_sent_back and (fresh := _with_any(stopping, ledger.first_to_say(ANY_ASSISTANT, ids))):
        to_assistant = [SENT_BACK, *finding_lines(fresh, verdict), *loosened]
    elif not reaches_user:  # only the assistant can tell them
        to_assistant = [line for line in loosened if line in new]
    return Answer(as_message(to_assistant), as_message(to_user))


def _with_any(items: Sequence[Finding | CopiedClass], ids: Sequence[str]) -> list[Finding | CopiedClass]:
    return [item for item in items if any(finding.id in ids for finding in findings_in(item))]


def _skipped(verdict: Verdict) -> list[str]:
    skipped = (file for file in verdict.skipped if file.reason != FileState.GENERATED.reason)
    return [f"clonegate: {file.path}: {file.reason}" for file in skipped]
