"""`clonegate accept`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from clonegate.commands.lookup import changes_with_ids
from clonegate.commands.options import FINDING_SETTINGS, add_settings, flags_of, settings_of, working_files
from clonegate.errors import ClonegateError
from clonegate.index.folders import index_sources
from clonegate.index.tree import Index
from clonegate.policy.decision_files import decision_path, is_day, write_decision
from clonegate.policy.decisions import Shown, decide, has_expired, renewed, shown_by, today
from clonegate.policy.rules import read_decisions, staging_command
from clonegate.publishing.choice import choose_model
from clonegate.records.policy import Decision
from clonegate.records.verdict import Finding, Verdict
from clonegate.report.decisions import render_accepted, render_next_step
from clonegate.report.output import emit
from clonegate.report.wording import first_few
from clonegate.scan.survey import Survey
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.sources import Sources
from clonegate.workspace import Workspace

MOST_LISTED = 10
NEVER = "never"


class _Subject(NamedTuple):
    """What an ID stands for."""

    id: str
    name: str
    shown: list[Shown]
    files: Snapshot  # that hold it


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="as printed by `check`, `scan` or `suppressions`")
    parser.add_argument("--all", action="store_true", help="every finding of the change, in place of IDs")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why, for whoever reviews or inherits this")
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--not-a-clone", action="store_true", help="the finding is wrong; retraining learns from it")
    verdict.add_argument("--keep", action="store_true", help="it is a clone after all: takes --not-a-clone back")
    parser.add_argument("--until", metavar="YYYY-MM-DD|never", help="the last day on which the decision holds")
    parser.add_argument("--base", metavar="REF", help="the ID came from `check --base REF`")
    parser.add_argument("--head", metavar="REF", help="with --base: as for `check`")
    add_settings(parser, FINDING_SETTINGS)


def run(arguments: Namespace) -> int:
    _check_usage(arguments)
    search = _Search(Sources.at([working_files().root]), arguments)
    stored = {decision.id: decision for decision in read_decisions(search.sources.files)}
    wanted = list(dict.fromkeys(given.lower() for given in arguments.ids))
    subjects = search.whole_change() if arguments.all else _named(wanted, search.subjects(), stored)
    reason = arguments.reason.strip()
    made = {s.id: decide(s.id, s.shown, search.index_of(s.files), reason=reason) for s in subjects}
    # Nothing is written until every ID is known to be good.
    for decision_id in wanted or made:
        old = stored.get(decision_id)
        new = made.get(decision_id) or stored[decision_id]._replace(reason=reason)
        decision = _as_asked(renewed(old, new) if old else new, arguments)
        write_decision(search.sources.root, decision)
        lapsed = old.until if old and has_expired(old) and arguments.until is None else None
        emit(render_accepted(decision, lapsed), None)
    if repository := search.sources.repository:
        paths = [decision_path(decision_id) for decision_id in wanted or made]
        emit(render_next_step(len(paths), staging_command(repository, paths)), None)
    return 0


def _check_usage(arguments: Namespace) -> None:
    if bool(arguments.ids) == arguments.all:
        raise ClonegateError("`accept` takes either IDs or `--all`", "Give the IDs that `check` or `scan` printed")
    if not any(character.isalnum() for character in arguments.reason):
        raise ClonegateError("the reason is empty", "Say why in words, with `--reason`")
    if arguments.until not in (None, NEVER) and not (is_day(arguments.until) and arguments.until >= today()):
        raise ClonegateError(
            f"`--until` cannot be {arguments.until!r}", f"Give a day from today on, as YYYY-MM-DD, or `{NEVER}`"
        )


def _as_asked(decision: Decision, arguments: Namespace) -> Decision:
    """What the command line does not mention stays as it was."""
    if arguments.not_a_clone or arguments.keep:
        decision = decision._replace(not_a_clone=arguments.not_a_clone)
    if arguments.until is not None:
        decision = decision._replace(until=None if arguments.until == NEVER else arguments.until)
    return decision


def _named(wanted: Sequence[str], subjects: Iterable[_Subject], stored: dict[str, Decision]) -> list[_Subject]:
    """An ID that only a stored decision has gets none."""
    current: dict[str, _Subject] = {}
    missing = set(wanted)
    for subject in subjects:
        current.setdefault(subject.id, subject)
        missing.discard(subject.id)
        if not missing:
            break
    if unknown := sorted(missing - stored.keys()):
        raise _unknown(unknown[0], list(current.values()))
    return [current[given] for given in wanted if given in current]


class _Search:
    def __init__(self, sources: Sources, arguments: Namespace) -> None:
        self.sources, self._arguments = sources, arguments
        self._settings = settings_of(sources.files, arguments)
        self._indexes: dict[int, Index] = {}

    def subjects(self) -> Iterator[_Subject]:
        """The cheapest places first, since the search stops at the last ID."""
        for verdict, files in self._verdicts():
            yield from _subjects_in(verdict, files)
        files = self.sources.files
        for group in Survey(self.sources, self._settings, choose_model(files, self._settings.model)[0]).every_group():
            yield _Subject(group.id, group.original.method.qualified_name, [(None, group.parts)], files)
            for link in group.links:
                yield _Subject(link.id, link.part.method.qualified_name, [(link.part, [link.match])], files)

    def whole_change(self) -> list[_Subject]:
        """A copied class stands for its findings."""
        for verdict, files in self._verdicts():
            if verdict.findings:
                told = {finding.id for copied in verdict.copied_classes for finding in copied.findings}
                return [subject for subject in _subjects_in(verdict, files) if subject.id not in told]
            if self._arguments.base is not None:
                break
        raise ClonegateError("the change has no finding to accept", "For a group of `scan`, give its ID")

    def index_of(self, files: Snapshot) -> Index:
        if id(files) not in self._indexes:
            self._indexes[id(files)] = (
                self._workspace.indexer.index(files)
                if self.sources.repository
                else index_sources(self.sources, self._settings).index
            )
        return self._indexes[id(files)]

    @cached_property
    def _workspace(self) -> Workspace:
        assert self.sources.repository is not None
        return Workspace(self.sources.repository, flags_of(self._arguments))

    def _verdicts(self) -> Iterator[tuple[Verdict, Snapshot]]:
        if repository := self.sources.repository:
            for change in changes_with_ids(repository, self.sources.files, self._arguments):
                yield self._workspace.check(change), change.head


def _subjects_in(verdict: Verdict, files: Snapshot) -> Iterator[_Subject]:
    def shown(findings: Iterable[Finding]) -> list[Shown]:
        return [part for finding in findings for part in shown_by(finding.method, finding.matches)]

    for copied in verdict.copied_classes:
        yield _Subject(copied.id, copied.copy.name, shown(copied.findings), files)
    for finding in verdict.findings:
        yield _Subject(finding.id, finding.method.qualified_name, shown([finding]), files)


def _unknown(wanted: str, current: list[_Subject]) -> ClonegateError:
    problem = f"no finding, clone group or decision has the ID `{wanted}`"
    if not current:
        return ClonegateError(problem, "There are no clones to accept; stage the change or check out its branch")
    listed = first_few((f"{subject.id} (`{subject.name}`)" for subject in current), MOST_LISTED)
    where = " that `clonegate scan` lists" if len(current) > MOST_LISTED else ""
    return ClonegateError(problem, f"The current ones are {listed}{where}")
