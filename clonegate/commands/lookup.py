"""Where the finding behind an ID may be."""

from argparse import Namespace
from collections.abc import Iterator

from clonegate.commands.options import head_of
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.snapshot.base import Snapshot

USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def changes_with_ids(repository: Repository, disk: Snapshot, arguments: Namespace) -> Iterator[Change]:
    """The changes that `check` may have been run on, the likeliest first."""
    head = head_of(arguments)
    if arguments.base is not None:
        yield Change.since(repository, arguments.base, head)
    yield Change.staged(repository)
    yield Change.uncommitted(repository, disk)
    if arguments.base is None and repository.find_commit("HEAD"):
        bases = dict.fromkeys(filter(None, map(repository.find_commit, USUAL_BASES)))
        for base in bases:
            if repository.merge_bases(base, "HEAD"):
                yield Change.since(repository, base, "HEAD")
