"""Which two states of the repository a check compares, and the files that differ."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from clonegate.errors import ClonegateError
from clonegate.git import STAGED, FileChange, Repository
from clonegate.scope import is_java
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.stored import Stored


class Change(NamedTuple):
    head: Snapshot
    files_by_parent: dict[str, list[FileChange]]  # first parent first; the empty tree stands in for none
    base: str | None = None  # the ref that the user named
    contested: Sequence[tuple[str, str]] = ()  # in a merge: the Java files that both sides changed, as they were
    author_date: str | None = None  # of the commit that a hook is asked about
    focus: frozenset[str] | None = None  # the only files to check; the others are still followed and matched

    @classmethod
    def between(cls, repository: Repository, parents: list[str], commit: str) -> Self:
        return cls._of(repository, parents, Stored(repository, commit))

    @classmethod
    def uncommitted(cls, repository: Repository, files: Snapshot) -> Self:
        """What committing these files now would add."""
        head = repository.find_commit("HEAD")
        return cls._of(repository, [head, *repository.merge_heads()] if head else [], files)

    @classmethod
    def staged(cls, repository: Repository) -> Self:
        return cls.uncommitted(repository, Stored(repository))

    @classmethod
    def _of(cls, repository: Repository, parents: list[str], head: Snapshot) -> Self:
        files = {parent: head.changes_from(parent) for parent in parents or [repository.empty_tree()]}
        return cls(head, files, contested=_contested(repository, parents) if len(parents) > 1 else ())

    @classmethod
    def since(cls, repository: Repository, base: str, head: str) -> Self:
        """What `head` adds since it left `base`."""
        commit = repository.commit(head)
        if merge_bases := repository.merge_bases(f"{base}^{{commit}}", commit):
            return cls.between(repository, merge_bases, commit)._replace(base=base)
        repository.commit(base)  # which fails if the ref is unknown
        raise no_common_commit(base, head)

    @classmethod
    def pushed(cls, repository: Repository, base: str, head: str, remote: str) -> Self:
        """What `head` adds to `base` and to every other branch that the remote is known to have."""
        commit = repository.commit(head)
        edges = repository.edges(commit, repository.commit(base), f"--remotes={remote}")
        newest = repository.run("merge-base", "--independent", *edges).decode().split() if edges else []
        return cls.between(repository, newest, commit)

    @classmethod
    def for_hook(cls, repository: Repository, environment: Mapping[str, str]) -> Self:
        """What the pre-commit framework asks for: a range, a push, or the staged files."""
        base, head = environment.get("PRE_COMMIT_FROM_REF"), environment.get("PRE_COMMIT_TO_REF")
        if base and head:
            remote = environment.get("PRE_COMMIT_REMOTE_NAME")
            return cls.pushed(repository, base, head, remote) if remote else cls.since(repository, base, head)
        if pushed := environment.get("PRE_COMMIT_LOCAL_BRANCH"):  # a push that includes the root commit has no range
            return cls.between(repository, [], repository.commit(pushed))
        return cls.staged(repository)._replace(author_date=environment.get("GIT_AUTHOR_DATE"))

    def as_amendment(self, repository: Repository) -> "Change | None":
        """The whole of the commit that this may be amending.

        git tells a hook nothing of `--amend` but that the author date is the old commit's. An ordinary commit made
        in the same second looks the same, so this can excuse a clone, and never adds one.
        """
        if not self.author_date or len(self.files_by_parent) > 1:
            return None
        described = repository.attempt("rev-list", "-1", "--date=raw", "--format=%ad%n%P", self.parent, "--") or b""
        _, date, parents, *_ = f"{described.decode()}\n\n".split("\n")
        is_amended = parents and self.author_date == f"@{date}"
        return self._of(repository, parents.split(), self.head) if is_amended else None

    def read_ahead(self) -> None:
        """Asks git at once for the new Java files and the first old one, since several steps would each ask."""
        files = self.written_java_files
        self.head.read_ahead([blob for blob in (*(f.old for f in files[:1]), *(f.new for f in files)) if blob])

    @property
    def commit(self) -> str | None:
        """The one that holds the changed code, if any does."""
        return None if self.head.revision == STAGED else self.head.revision

    @property
    def is_staged(self) -> bool:
        return isinstance(self.head, Stored) and not self.commit

    @property
    def parent(self) -> str:
        return next(iter(self.files_by_parent))

    @property
    def files(self) -> list[FileChange]:
        return self.files_by_parent[self.parent]

    @property
    def own_files(self) -> list[FileChange]:
        """Those that differ from every parent."""
        others = [{file.path for file in files} for files in list(self.files_by_parent.values())[1:]]
        return [f for f in self.files if all(f.path in paths for paths in others)]

    @property
    def written_java_files(self) -> list[FileChange]:
        written = (file for file in self.own_files if file.new and is_java(file.path))
        return [file for file in written if self.focus is None or file.path in self.focus]


def no_common_commit(base: str, head: str) -> ClonegateError:
    return ClonegateError(
        f"`{base}` and `{head}` have no common commit here",
        "In a shallow clone, fetch more history with `git fetch --unshallow`",
    )


def _contested(repository: Repository, parents: list[str]) -> list[tuple[str, str]]:
    for base in repository.merge_bases(*parents[:2])[:1]:
        ours, theirs = ({(f.path, f.old) for f in repository.changes(base, side) if f.old} for side in parents[:2])
        return sorted((path, blob) for path, blob in ours & theirs if is_java(path))
    return []
