"""The gate run over past commits, with today's settings and decisions. Nothing is checked out."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.progress import track
from clonegate.records.verdict import Replayed
from clonegate.workspace import Workspace


class Commit(NamedTuple):
    id: str
    parents: list[str]  # only the first: a merge answers for all that it brings, like a pull request
    subject: str


def recent_commits(repository: Repository, count: int, head: str = "HEAD") -> list[Commit]:
    """Along first parents, oldest first. Where a shallow clone ends, what a commit changed is unknown."""
    tip = repository.find_commit(head) if head == "HEAD" else repository.commit(head)
    if tip is None:
        return []
    options = ("--first-parent", f"--max-count={min(count, 2**31 - 1)}", "--encoding=UTF-8", "--format=%P%x00%s")
    lines = repository.run("rev-list", *options, tip, "--").decode(errors="replace").split("\n")
    cut_off = repository.shallow_commits()
    commits = []
    for header, facts in zip(lines[::2], lines[1::2], strict=False):
        parents, _, subject = facts.partition("\0")
        commits.append(Commit(header.removeprefix("commit "), parents.split()[:1], subject))
    return [commit for commit in reversed(commits) if commit.id not in cut_off]


def replay(workspace: Workspace, commits: Sequence[Commit]) -> list[Replayed]:
    """To compare two models, give the same commits to a `Workspace` made with each."""
    _ = workspace.model_and_notices  # a bad model is the run's error, not each commit's
    return [
        _replay(workspace, commit) for commit in track(commits, len(commits), f"replaying {len(commits):,} commits")
    ]


def _replay(workspace: Workspace, commit: Commit) -> Replayed:
    started = time.perf_counter()
    try:
        verdict, problem = workspace.check(Change.between(workspace.repository, commit.parents, commit.id)), None
    except ClonegateError as error:
        verdict, problem = None, str(error)
    return Replayed(commit.id, commit.subject, verdict, problem, time.perf_counter() - started)
