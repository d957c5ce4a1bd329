"""Fetching what a CI job's clone lacks. Only `--ci` comes here: the hook never uses the network."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from clonegate.config import SETTINGS_FILE, parse_settings
from clonegate.errors import ClonegateError
from clonegate.git import Repository, decode_path
from clonegate.policy.decision_files import DECISIONS_FOLDER
from clonegate.publishing.branch import ModelBranch

ORIGIN = "origin"
DEEPENINGS = ("--deepen=16", "--deepen=128", "--deepen=1024", "--unshallow")
# Pathspecs: what judges a change, and what it is compared with and advised from.
_RULES = (SETTINGS_FILE, DECISIONS_FOLDER)
_SOURCES = ("*.java", "*.gitattributes", "*pom.xml", "*.gradle", "*.gradle.kts")


def is_commit_id(text: str) -> bool:
    """Events name a missing commit with zeros."""
    return bool(re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", text) and text.strip("0"))


@dataclass(frozen=True)
class Remote:
    repository: Repository

    def tip(self, ref: str) -> str | None:
        """The commit that origin has under a full ref name now."""
        listed = decode_path(self._ask("ls-remote", "--end-of-options", ORIGIN, ref, f"{ref}^{{}}"))
        tips = {name: commit for commit, _, name in (line.partition("\t") for line in listed.split("\n"))}
        return tips.get(f"{ref}^{{}}") or tips.get(ref)

    def obtain(self, commit: str) -> str:
        """`--depth` would cut a full clone short, and the history of a commit that is already here."""
        if not self.repository.find_commit(commit):
            self._fetch(
                *(["--depth=1"] if self.repository.shallow_commits() else []), "--end-of-options", ORIGIN, commit
            )
        return self.repository.commit(commit)

    def branch(self, name: str) -> str:
        if tip := self.tip(f"refs/heads/{name}"):
            return self.obtain(tip)
        raise ClonegateError(f"origin has no branch `{name}`", "Name the commit to compare with as the base")

    def resolve(self, ref: str) -> str:
        """A commit, a branch or a tag, wherever it is, or an expression such as `HEAD~3`."""
        if is_commit_id(ref):
            return self.obtain(ref)
        if found := self.repository.find_commit(ref):
            return found
        name = ref.removeprefix(f"{ORIGIN}/")
        for full_name in (name,) if name.startswith("refs/") else (f"refs/heads/{name}", f"refs/tags/{name}"):
            if tip := self.tip(full_name):
                return self.obtain(tip)
        if ref.startswith(("HEAD~", "HEAD^")):
            for _ in self._deepening(self.repository.commit("HEAD")):
                if found := self.repository.find_commit(ref):
                    return found
        raise ClonegateError(f"`{ref}` is neither in this clone nor on origin", "Name a branch, a tag or a full commit")

    def merge_bases(self, one: str, other: str) -> list[str]:
        """As a full clone would give them. One found while either side is still cut off may be too old."""
        for boundary in self._deepening(one, other):
            if boundary.isdisjoint(self.repository.run("rev-list", f"{one}...{other}").decode().split()):
                break
        return self.repository.merge_bases(one, other)

    def fetch_replaced_files(self, parent: str, head: str, *pathspecs: str) -> None:
        """A partial clone has only the files that it checked out; a diff makes git download the others in one go."""
        if self._is_partial:
            self._ask("diff", "--shortstat", "--no-renames", "--no-ext-diff", parent, head, "--", *pathspecs)

    def fetch_rules(self, commit: str) -> None:
        """The commit's settings and decisions, and the model file that they name."""
        if not self._is_partial:
            return
        empty = self.repository.empty_tree()
        self.fetch_replaced_files(empty, commit, *_RULES)
        model = None
        with suppress(ClonegateError):  # broken settings are reported by whatever uses them
            model = parse_settings(self.repository.file_at(commit, SETTINGS_FILE) or b"").model
        if model and not (path := posixpath.normpath(model)).startswith(("/", "..")):
            self.fetch_replaced_files(empty, commit, f":(literal){path}")

    def fetch_files_not_checked_out(self, commit: str) -> None:
        """A copy's original may stand in a folder that a sparse checkout leaves out."""
        repository = self.repository
        if self._is_partial and (repository.files_not_checked_out() or commit != repository.find_commit("HEAD")):
            self.fetch_rules(commit)
            self.fetch_replaced_files(repository.empty_tree(), commit, *_SOURCES)

    def fetch_model(self, setting: str | None) -> None:
        """A branch that does not exist yet is no error: the check says that it used the default model."""
        branch = ModelBranch.from_setting(setting)
        if branch and self.tip(branch.local_ref):
            self._fetch(ORIGIN, f"+{branch.local_ref}:refs/remotes/{ORIGIN}/{branch.name}")
            if chosen := branch.chosen(self.repository):
                self._ask("cat-file", "-s", chosen.blob)  # which a partial clone downloads

    @cached_property
    def _is_partial(self) -> bool:
        return bool(self.repository.attempt("config", f"remote.{ORIGIN}.promisor"))

    def _deepening(self, *commits: str) -> Iterator[set[str]]:
        """Yields the commits at which history is cut off, and fetches more of it each time that it is resumed."""
        for step in DEEPENINGS:
            if not (boundary := self.repository.shallow_commits()):
                break
            yield boundary
            self._fetch(step, ORIGIN, *commits)
        yield set()

    def _fetch(self, *arguments: str) -> None:
        self._ask("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", *arguments)

    def _ask(self, *arguments: str) -> bytes:
        try:
            return self.repository.run(*arguments, online=True)
        except ClonegateError as error:
            raise ClonegateError(
                f"cannot get what this clone lacks from {ORIGIN}: {error.problem}",
                "Let the job read the repository, or check out all of its history (`fetch-depth: 0`)",
            ) from None
