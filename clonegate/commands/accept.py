"""`clonegate accept`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clonegate.commands.options import add_settings, flags_of, head_of
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.policy.decision_files import decision_path, is_day, write_decision
from clonegate.policy.decisions import decide, today
from clonegate.records.methods import Method
from clonegate.records.policy import Decision
from clonegate.report.check.decisions import render_accepted
from clonegate.report.output import emit
from clonegate.scan.survey import Survey
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.sources import Sources
from clonegate.workspace import Workspace

USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
MOST_LISTED = 10


class _Subject(NamedTuple):
    """What an ID stands for."""

    id: str
    method: Method | None  # None for a whole group
    matches: list[Method]
    files: Snapshot  # that hold it


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="as printed by `check`, `scan` or `suppressions`")
    parser.add_argument("--reason", required=True, metavar="TEXT", help="why, for whoever reviews or inherits this")
    parser.add_argument("--not-a-clone", action="store_true", help="the finding is wrong; retraining learns from it")
    parser.add_argument("--until", metavar="DATE", help="the last day on which the decision holds, as YYYY-MM-DD")
    parser.add_argument("--base", metavar="REF", help="the ID came from `check --base REF`")
    parser.add_argument("--head", metavar="REF", help="with --base: as for `check`")
    add_settings(parser, ("types", "threshold", "min-tokens", "exclude", "tests", "encoding", "model"))


def run(arguments: Namespace) -> int:
    if not arguments.reason.strip():
        raise ClonegateError("the reason is empty", "Say why with `--reason`")
    if arguments.until is not None and not (is_day(arguments.until) and arguments.until >= today()):
        raise ClonegateError(f"`--until` cannot be {arguments.until!r}", "Give a day from today on, as YYYY-MM-DD")
    repository = Repository.discover(Path.cwd())
    decision = _decision(Workspace(repository, flags_of(arguments)), arguments)
    decision = decision._replace(not_a_clone=arguments.not_a_clone, until=arguments.until)
    write_decision(repository.root, decision)
    emit(render_accepted(decision, decision_path(decision.id)), None)
    return 0


def _decision(workspace: Workspace, arguments: Namespace) -> Decision:
    wanted, reason = arguments.id.lower(), arguments.reason.strip()
    current: dict[str, _Subject] = {}
    for subject in _subjects(workspace, arguments):
        if subject.id == wanted:
            index = workspace.indexer.index(subject.files)
            return decide(wanted, subject.method, subject.matches, index, reason=reason)
        current.setdefault(subject.id, subject)
    for decision in workspace.decisions:
        if decision.id == wanted:
            return decision._replace(reason=reason)
    raise _unknown(wanted, list(current.values()))


def _subjects(workspace: Workspace, arguments: Namespace) -> Iterator[_Subject]:
    """The cheapest places first, since the search stops at the ID."""
    for change in _changes(workspace.repository, arguments):
        for finding in workspace.check(change).findings:
            yield _Subject(finding.id, finding.method, [match.method for match in finding.matches], change.head)
    sources = Sources(workspace.repository.root, (".",), workspace.repository)
    groups = Survey(sources, workspace.settings, workspace.model_and_notices[0]).scan().groups
    for group in groups:
        yield _Subject(group.id, None, list(dict.fromkeys(part.method for part in group.parts)), sources.files)
    for link in (link for group in groups for link in group.links):
        yield _Subject(link.id, link.part.method, [link.match.method], sources.files)


def _changes(repository: Repository, arguments: Namespace) -> Iterator[Change]:
    head = head_of(arguments)
    if arguments.base is not None:
        yield Change.since(repository, arguments.base, head)
    yield Change.staged(repository)
    if arguments.base is None and repository.find_commit("HEAD"):
        bases = dict.fromkeys(filter(None, map(repository.find_commit, USUAL_BASES)))
        for base in bases:
            if repository.merge_bases(base, "HEAD"):
                yield Change.since(repository, base, "HEAD")


def _unknown(wanted: str, current: list[_Subject]) -> ClonegateError:
    problem = f"no finding, clone group or decision has the ID `{wanted}`"
    if not current:
        return ClonegateError(problem, "There are no clones to accept; stage the change or check out its branch")
    named = (f"{subject.id} (`{(subject.method or subject.matches[0]).qualified_name}`)" for subject in current)
    listed = ", ".join(list(named)[:MOST_LISTED])
    more = f" and {len(current) - MOST_LISTED:,} more that `clonegate scan` lists" if len(current) > MOST_LISTED else ""
    return ClonegateError(problem, f"The current ones are {listed}{more}")
