"""`clonegate fix`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from clonegate.commands.lookup import changes_with_ids
from clonegate.commands.options import FINDING_SETTINGS, add_settings, flags_of
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.installation import command
from clonegate.java.source import FileState
from clonegate.records.parts import Part, parts_of
from clonegate.records.patches import Attempt, Declined, Naming, Patch
from clonegate.records.scan import Group
from clonegate.records.verdict import Finding, Verdict
from clonegate.refactor.patches.groups import patchable_sets
from clonegate.refactor.patches.trial import OVERTAKEN, Trial
from clonegate.refactor.patches.words import is_usable
from clonegate.refactor.patches.writing import objection_to_writing, write_all
from clonegate.report.fix import render_attempts
from clonegate.report.output import emit, notify
from clonegate.scope import matcher
from clonegate.snapshot.disk import WorkingTree
from clonegate.snapshot.sources import Sources
from clonegate.workspace import Workspace

MOST_ROUNDS = 10


class _Clone(NamedTuple):
    id: str
    ways: list[list[Part]]  # the sets of members that one patch might take, best first

    @property
    def key(self) -> tuple[str, str]:
        """Outlasts its ID, which changes when a patch gives it another original."""
        return self.ways[0][0].method.path, self.ways[0][0].method.signature


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="from `check` or `scan` (default: all in the working tree)"
    )
    parser.add_argument("--diff", action="store_true", help="write nothing, and print a patch that `git apply` takes")
    parser.add_argument("--base", metavar="REF", help="the ID came from `check --base REF`")
    parser.add_argument(
        "--name", metavar="NAME", help="for the new helper of one ID: `method`, `Class.method` or `Class`"
    )
    parser.set_defaults(head=None)
    add_settings(parser, FINDING_SETTINGS)


def run(arguments: Namespace) -> int:
    naming = _naming(arguments)
    repository = Repository.discover(Path.cwd())
    workspace = Workspace(repository, flags_of(arguments))
    objection = partial(_objection, workspace, arguments.diff)
    trial = Trial(WorkingTree(repository), workspace.settings.encoding, objection)
    verdict = workspace.check_disk(trial.snapshot)
    if arguments.ids:
        attempts = _fix_named(workspace, trial, verdict, arguments, naming)
        is_clean = all(isinstance(attempt.result, Patch) for attempt in attempts)
    else:
        attempts, left = _in_rounds(workspace, trial, verdict, lambda finding: not finding.is_note, naming)
        is_clean = not any(finding.counted for finding in left.findings)
    told = " ".join(attempt.result.reason for attempt in attempts if isinstance(attempt.result, Declined))
    broken = (each for each in verdict.skipped if each.reason == FileState.PARTLY_PARSED.reason)
    notify(f"{each.path} {each.reason}" for each in broken if each.path not in told)
    changes = trial.changes()
    if arguments.diff:
        sys.stderr.write(render_attempts(attempts, None))
        sys.stdout.flush()
        sys.stdout.buffer.write(b"".join(change.diff for change in changes))
    else:
        write_all(repository.root, changes)
        emit(render_attempts(attempts, [os.path.relpath(repository.root / each.path) for each in changes]), None)
    return 0 if is_clean else 1


def _naming(arguments: Namespace) -> Naming:
    if arguments.name is None:
        return Naming()
    if len(arguments.ids) != 1:
        raise ClonegateError("`--name` is for one clone", f"Give its ID: `{command()} fix ID --name NAME`")
    found = re.fullmatch(r"([A-Z]\w*)?(?:(?(1)\.)([^\WA-Z]\w*))?", arguments.name)
    if not (arguments.name and found and all(map(is_usable, filter(None, found.groups())))):
        raise ClonegateError(
            f"`{arguments.name}` cannot name a helper", "Give a name such as `parseDate`, `Dates.parseDate` or `Dates`"
        )
    return Naming(*found.groups(""))


def _objection(workspace: Workspace, is_trial: bool, path: str) -> str | None:
    if matcher(workspace.settings.exclude)(path):
        return f"{path} is excluded by the settings"
    return None if is_trial else objection_to_writing(workspace.repository.root, path)


def _fix_named(
    workspace: Workspace, trial: Trial, verdict: Verdict, arguments: Namespace, naming: Naming
) -> list[Attempt]:
    clones = _named(list(dict.fromkeys(map(str.lower, arguments.ids))), _known(workspace, trial, verdict, arguments))
    named, found = {clone.key for clone in clones}, {_clone_of(finding).key for finding in verdict.findings}
    current = named & found

    def is_wanted(finding: Finding) -> bool:
        """A patch's new helper can turn out to repeat another method, and that finding is part of the job."""
        key = _clone_of(finding).key
        return key in current or not (key in found or finding.is_note)

    attempts = _in_rounds(workspace, trial, verdict, is_wanted, naming)[0] if current else []
    return attempts + [_attempt(trial, clone, naming) for clone in clones if clone.key not in current]


def _in_rounds(
    workspace: Workspace, trial: Trial, verdict: Verdict, is_wanted: Callable[[Finding], bool], naming: Naming
) -> tuple[list[Attempt], Verdict]:
    """The gate is asked again after each round, since one patch can remove, or open the way for, another."""
    done: list[Attempt] = []
    for remaining in range(MOST_ROUNDS, -1, -1):
        wanted = list(map(_clone_of, filter(is_wanted, verdict.findings)))
        attempts = [_attempt(trial, clone, naming) if remaining else _left(clone, OVERTAKEN) for clone in wanted]
        patched = [attempt for attempt in attempts if isinstance(attempt.result, Patch)]
        if not patched:
            break
        done, naming = done + patched, Naming()
        verdict = workspace.check_disk(trial.snapshot)
    return [*done, *attempts], verdict


def _attempt(trial: Trial, clone: _Clone, naming: Naming) -> Attempt:
    refusals = []
    for members in clone.ways:
        if isinstance(result := trial.attempt(members, naming), Patch):
            return Attempt(clone.id, f"`{members[0].method.qualified_name}`", result)
        refusals.append(result)
    return _left(clone, refusals[0])


def _left(clone: _Clone, why: Declined) -> Attempt:
    copy, *_, original = (part.method.qualified_name for part in clone.ways[0])
    return Attempt(clone.id, f"`{copy}` and `{original}`", why)


def _clone_of(finding: Finding) -> _Clone:
    """The advised patch comes first. The pairs serve if an earlier patch has taken one of its members."""
    pairs = [list(parts_of(finding.method, match.method, match.block)) for match in finding.matches]
    if finding.offer is None:
        return _Clone(finding.id, pairs[:1])
    members = list(finding.offer.members)
    return _Clone(finding.id, [members, *(pair for pair in pairs if pair != members)])


def _named(wanted: Sequence[str], known: Iterator[tuple[str, Callable[[], list[_Clone]]]]) -> list[_Clone]:
    """Nothing is patched until every ID is known to be good."""
    found: dict[str, list[_Clone]] = {}
    for known_id, clones in known:
        if known_id in wanted and known_id not in found:
            found[known_id] = clones()
        if len(found) == len(wanted):
            return [clone for given in wanted for clone in found[given]]
    unknown = next(given for given in wanted if given not in found)
    raise ClonegateError(
        f"no finding or clone group has the ID `{unknown}`",
        f"`{command()} check --worktree` and `{command()} scan` print the current ones",
    )


def _known(
    workspace: Workspace, trial: Trial, verdict: Verdict, arguments: Namespace
) -> Iterator[tuple[str, Callable[[], list[_Clone]]]]:
    """The cheapest places first, since the search stops at the last ID."""
    from clonegate.scan.survey import Survey

    repository = workspace.repository
    for found in chain([verdict], map(workspace.check, changes_with_ids(repository, trial.snapshot, arguments))):
        yield from ((each.id, partial(_clones_of, each.findings)) for each in found.copied_classes)
        yield from ((each.id, partial(_clones_of, [each])) for each in found.findings)
    sources = Sources(repository.root, (".",), repository)
    for group in Survey(sources, workspace.settings, workspace.model_and_notices[0]).every_group():
        yield group.id, partial(_clones_in, trial, group)
        for link in group.shown_links:
            yield link.id, partial(list, [_Clone(link.id, [[link.part, link.match]])])


def _clones_of(findings: Sequence[Finding]) -> list[_Clone]:
    return list(map(_clone_of, findings))


def _clones_in(trial: Trial, group: Group) -> list[_Clone]:
    """The members that no patch takes are each set against their own original, to say why."""
    sets = patchable_sets(trial.project, group)
    taken = {part for members in sets for part in members}
    others = (copy.link for copy in group.copies if copy.part not in taken)
    return [
        *(_Clone(group.id, [members]) for members in sets),
        *(_Clone(link.id, [[link.part, link.match]]) for link in others),
    ]
