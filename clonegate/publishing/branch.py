"""Models on a git branch, where an ordinary fetch brings them to every developer.

The branch is one commit without parents. Its files are named `<number>-<model id>.model`; the highest is current.
"""

import re
from typing import NamedTuple, Self

from clonegate.errors import ClonegateError
from clonegate.git import Repository, decode_path

PREFIX = "branch:"
DEFAULT_BRANCH = "clonegate-model"
MODELS_KEPT = 5
_FILE_NAME = re.compile(r"([0-9]{1,9})-([\w.-]+)\.model", re.ASCII)
# Stricter than git, so that the commands which messages suggest are safe to paste into a shell.
_BRANCH_NAME = re.compile(r"(?!HEAD$|.*\.lock(?:/|$))\w[\w-]*(?:[./]\w[\w-]*)*")
# A scheduled job has no git identity, and a model has no author.
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "clonegate"), ("EMAIL", "clonegate@invalid"))
}


class Published(NamedTuple):
    number: int
    id: str
    blob: str


class ModelBranch(NamedTuple):
    name: str
    pinned: str | None = None  # a model id

    @classmethod
    def named(cls, name: str, pinned: str | None = None) -> Self:
        if not _BRANCH_NAME.fullmatch(name):
            raise ClonegateError(
                f"{name!r} cannot be the name of a model branch",
                f"Use letters, digits and hyphens, as in {DEFAULT_BRANCH}",
            )
        return cls(name, pinned)

    @classmethod
    def from_setting(cls, setting: str | None) -> Self | None:
        """None unless the setting reads `branch:NAME` or `branch:NAME@ID`."""
        if not (setting and setting.startswith(PREFIX)):
            return None
        name, at, pinned = setting.removeprefix(PREFIX).partition("@")
        if at and not pinned:
            raise ClonegateError(f"`{setting}` pins no model", "Put a model's id after the @, or remove the @")
        return cls.named(name, pinned or None)

    @property
    def local_ref(self) -> str:
        return f"refs/heads/{self.name}"

    def models(self, repository: Repository) -> list[Published]:
        """The current one first. What was fetched comes before the local branch, so that the hook agrees with CI."""
        return [model for commit in self._tips(repository).values() for model in self._models_at(repository, commit)]

    def chosen(self, repository: Repository) -> Published | None:
        return next((model for model in self.models(repository) if self.pinned in (None, model.id)), None)

    def publish(self, repository: Repository, model_id: str, content: bytes) -> str:
        """Replaces the local branch and returns its commit. A pinned model stays, however old."""
        replaced = self._tips(repository).get(self.local_ref, "")
        earlier = sorted(self.models(repository), reverse=True)
        blob = repository.run("hash-object", "-w", "--stdin", stdin=content).decode().strip()
        by_id = {model_id: Published(earlier[0].number + 1 if earlier else 1, model_id, blob)}
        for model in earlier:
            if len(by_id) < MODELS_KEPT or model.id == self.pinned:
                by_id.setdefault(model.id, model)
        entries = "".join(f"100644 blob {m.blob}\t{m.number:04}-{m.id}.model\n" for m in by_id.values())
        tree = repository.run("mktree", "--missing", stdin=entries.encode()).decode().strip()
        message = f"Publish {model_id}"
        commit = repository.run("commit-tree", "--no-gpg-sign", "-m", message, tree, environment=_IDENTITY).decode()
        repository.run("update-ref", "-m", message, self.local_ref, commit.strip(), replaced, environment=_IDENTITY)
        return commit.strip()

    def require_replaceable(self, repository: Repository) -> None:
        """Publishing discards the branch's history, so it must hold only models, and no worktree may stand on it."""
        self.models(repository)
        worktrees = decode_path(repository.run("worktree", "list", "--porcelain")).splitlines()
        if f"branch {self.local_ref}" in worktrees:
            raise ClonegateError(f"the branch {self.name} is checked out", "Switch to the branch that holds your code")

    def _tips(self, repository: Repository) -> dict[str, str]:
        """Commits by ref: origin's, those of other remotes, then the local one."""
        patterns = (f"refs/remotes/*/{self.name}", self.local_ref)
        listed = decode_path(repository.run("for-each-ref", "--format=%(refname) %(objectname)", *patterns))
        tips = dict(line.split(" ") for line in listed.split("\n")[:-1])
        order = [f"refs/remotes/origin/{self.name}", *(ref for ref in tips if ref.startswith("refs/remotes/"))]
        return {ref: tips[ref] for ref in (*order, self.local_ref) if ref in tips}

    def _models_at(self, repository: Repository, commit: str) -> list[Published]:
        files = repository.files(commit)
        names = [found for found in map(_FILE_NAME.fullmatch, files) if found]
        if not names or len(names) < len(files):
            raise ClonegateError(
                f"the branch {self.name} holds something other than published models",
                f"Name a branch that only `clonegate train --publish` writes, such as {DEFAULT_BRANCH}",
            )
        return sorted((Published(int(name[1]), name[2], files[name[0]]) for name in names), reverse=True)
