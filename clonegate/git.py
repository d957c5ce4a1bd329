"""What clonegate asks of git. Everything travels as bytes and NUL-separated, so any file name survives."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from clonegate.errors import ClonegateError
from clonegate.git_process import call, failure, too_old

REGULAR_MODES = ("100644", "100755")  # symlinks and submodules can be named *.java too
STAGED = ":staged"  # stands for git's index wherever a commit is expected
RAW_DIFF = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules")
_LITERAL_PATHS = {"GIT_LITERAL_PATHSPECS": "1"}
# `rev-parse` echoes an option that it does not know, and learnt this one in the oldest git that works.
_VERSION_PROBE = "--show-object-format"
_ID = r"([0-9a-f]{40,64})"


class FileChange(NamedTuple):
    path: str
    old: str | None  # blob ids; None where there is no regular file
    new: str | None


def decode_path(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


class Repository(NamedTuple):
    root: Path
    git_dir: Path  # this worktree's
    common_dir: Path  # shared by all worktrees

    @classmethod
    def discover(cls, folder: Path) -> Self:
        questions = ("--show-toplevel", "--git-dir", "--git-common-dir")
        done = call(folder, ["rev-parse", *questions, _VERSION_PROBE])
        if done.returncode:
            raise failure(done, "git says", "Run clonegate inside a git working tree")
        *answers, probed = done.stdout.splitlines() or [b""]
        if probed == _VERSION_PROBE.encode():
            raise too_old(folder)
        if len(answers) != len(questions):  # a folder's name holds a line break, and rev-parse has no -z
            answers = [call(folder, ["rev-parse", question]).stdout.removesuffix(b"\n") for question in questions]
        return cls(*((folder / os.fsdecode(answer)).resolve() for answer in answers))

    @classmethod
    def around(cls, folder: Path) -> Self | None:
        """None for a plain folder. A repository that git refuses is an error, or its settings would go unread."""
        if any((parent / ".git").exists() for parent in (folder, *folder.parents)):
            return cls.discover(folder)
        named_root = Path(os.environ.get("GIT_WORK_TREE", ".")).resolve()
        return cls.discover(named_root) if os.environ.get("GIT_DIR") and folder.is_relative_to(named_root) else None

    @property
    def cache_folder(self) -> Path:
        return self.common_dir / "clonegate"

    def shallow_commits(self) -> set[str]:
        """Those whose parents a shallow clone hides."""
        shallow = self.common_dir / "shallow"
        return set(shallow.read_text().split()) if shallow.exists() else set()

    def run(
        self, *arguments: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None, online: bool = False
    ) -> bytes:
        done = call(self.root, arguments, stdin, environment, online)
        if done.returncode:
            raise failure(done, f"`git {arguments[0]}` failed", "Check the repository with `git status`")
        return done.stdout

    def attempt(self, *arguments: str, stdin: bytes = b"") -> bytes | None:
        """The output, or None if git says no."""
        done = call(self.root, arguments, stdin)
        return None if done.returncode else done.stdout

    def find_commit(self, ref: str) -> str | None:
        found = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return found.decode().strip() if found else None

    def commit(self, ref: str) -> str:
        if found := self.find_commit(ref):
            return found
        raise ClonegateError(f"unknown ref `{ref}`", "Check its spelling, or fetch it with `git fetch`")

    def empty_tree(self) -> str:
        return self.run("hash-object", "-t", "tree", "--stdin").decode().strip()

    def head_or_empty_tree(self) -> str:
        return self.find_commit("HEAD") or self.empty_tree()

    def merge_bases(self, one: str, other: str) -> list[str]:
        return (self.attempt("merge-base", "--all", "--end-of-options", one, other) or b"").decode().split()

    def edges(self, commit: str, *known: str) -> list[str]:
        """Where its history meets that of the `known` revisions, newest first. Itself, if they hold it."""
        listed = self.run("rev-list", "--boundary", commit, "--not", *known, "--").decode().split()
        return [line[1:] for line in listed if line.startswith("-")] if listed else [commit]

    def merge_heads(self) -> list[str]:
        """The other parents of the merge being committed, if it is one."""
        merge_head = self.git_dir / "MERGE_HEAD"
        if merge_head.exists():
            return merge_head.read_text().split()
        # A clean merge runs its hook before MERGE_HEAD is written.
        return sorted(name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_"))

    def changes(self, old: str, new: str) -> list[FileChange]:
        if new == STAGED:
            return parse_raw_diff(self.run("diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF, old, "--"))
        return parse_raw_diff(self.run("diff-tree", "-r", *RAW_DIFF, old, new, "--"))

    def changes_on_disk(self, old: str) -> list[FileChange]:
        """Of tracked files. One that may have been touched since it was staged gets a new id of zeros."""
        return parse_raw_diff(self.run("diff-index", *RAW_DIFF, old, "--"))

    def untracked_files(self, suffixes: Iterable[str]) -> list[str]:
        patterns = (f"*{suffix}" for suffix in suffixes)
        listed = self.run("ls-files", "-z", "--others", "--exclude-standard", "--", *patterns)
        return [decode_path(path) for path in listed.split(b"\0")[:-1]]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        listed = self.attempt("check-ignore", "-z", "--stdin", stdin=_listed(paths)) or b""
        return set(decode_path(listed).split("\0")[:-1])

    def files_not_checked_out(self) -> dict[str, str]:
        """Blob ids by path, of the staged files that a sparse checkout keeps off the disk."""
        return self._staged_files("S", ()) if (self.git_dir / "info/sparse-checkout").exists() else {}

    def _staged_files(self, tags: str, paths: Sequence[str]) -> dict[str, str]:
        listed = self.run("ls-files", "-z", "--stage", "-t", "--", *paths, environment=_LITERAL_PATHS)
        entries = _records(rf"(\w) (\d+) {_ID} \d\t([^\0]+)\0", listed)
        return {path: blob for tag, mode, blob, path in entries if tag in tags and mode in REGULAR_MODES}

    def files(self, tree: str, paths: Sequence[str] = ()) -> dict[str, str]:
        """Blob ids by path: all, or those at and below `paths`."""
        if tree == STAGED:
            return self._staged_files("HS", paths)
        listed = self.run("ls-tree", "-r", "-z", "--full-tree", tree, "--", *paths, environment=_LITERAL_PATHS)
        entries = _records(rf"(\d+) \w+ {_ID}\t([^\0]+)\0", listed)
        return {path: blob for mode, blob, path in entries if mode in REGULAR_MODES}

    def file_at(self, commit: str, path: str) -> bytes | None:
        return self.attempt("cat-file", "blob", f":0:{path}" if commit == STAGED else f"{commit}:{path}")

    def blob_sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        """Blobs that a partial clone lacks are left out."""
        request = "".join(f"{blob}\n" for blob in blobs).encode()
        listed = self.attempt("cat-file", "--batch-check", "--buffer", stdin=request)
        if listed is None:  # before 2.45, git dies on the first blob that it may not fetch
            listed = self.run("cat-file", "--batch-check", "--batch-all-objects", "--unordered")
        wanted = set(blobs)
        rows = _records(_ID + r" (\w+)(?: (\d{1,20}))?\n", listed)
        return {blob: int(size) for blob, kind, size in rows if kind == "blob" and size and blob in wanted}

    def read_blobs(self, blobs: Sequence[str]) -> list[bytes]:
        output = self.run("cat-file", "--batch", "--buffer", stdin="".join(f"{blob}\n" for blob in blobs).encode())
        contents = []
        position = 0
        header = re.compile(rb"\w+ \w+ (\d{1,20})\n")
        for blob in blobs:
            found = header.match(output, position)
            if not found or (position := found.end() + int(found[1]) + 1) > len(output):
                raise ClonegateError(f"git cannot read blob {blob}", "Check the repository with `git fsck`")
            contents.append(output[found.end() : position - 1])
        return contents

    def with_attribute(self, attribute: str, paths: Iterable[str], commit: str) -> set[str]:
        """The paths for which the `.gitattributes` files of `commit` set the attribute."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as scratch:
            environment = {}
            if commit != STAGED:  # `check-attr --source` needs git 2.40
                environment["GIT_INDEX_FILE"] = str(Path(scratch, "index"))
                self.run("read-tree", commit, environment=environment)
            answer = self.run(
                "check-attr", "--cached", "-z", "--stdin", attribute, stdin=_listed(paths), environment=environment
            )
        values = _records(r"([^\0]+)\0[^\0]+\0([^\0]*)\0", answer)
        return {path for path, value in values if value in ("set", "true")}


def parse_raw_diff(output: bytes) -> list[FileChange]:
    changes = []
    records = _records(rf":(\d+) (\d+) {_ID} {_ID} (\w+)\0([^\0]+)\0", output)
    for old_mode, new_mode, old, new, status, path in records:
        if status == "U":
            raise ClonegateError(f"{path} has an unresolved conflict", "Resolve it and stage it with `git add`")
        change = FileChange(
            path, old if old_mode in REGULAR_MODES else None, new if new_mode in REGULAR_MODES else None
        )
        if change.old != change.new:
            changes.append(change)
    return changes


def _listed(paths: Iterable[str]) -> bytes:
    return b"".join(encode_path(path) + b"\0" for path in paths)


def _records(pattern: str, output: bytes) -> list[tuple[str, ...]]:
    """The groups of each match. The matches must make up the whole output, so that no file is lost unnoticed."""
    records = re.findall(rf"{pattern}|((?s:.+))", decode_path(output))
    if records and records[-1][-1]:
        raise ClonegateError("git printed what clonegate cannot read", "Check that `git` on PATH is git itself")
    return [record[:-1] for record in records]
