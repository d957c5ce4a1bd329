"""How a repository runs its pre-commit hook, and what puts the gate there."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from clonegate.adoption import documents, journal, scripts
from clonegate.adoption.documents import Document
from clonegate.adoption.journal import Step
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.installation import NAME


class Manager(NamedTuple):
    """A hook manager that is set up in a file of keys and values."""

    name: str
    signature: bytes  # in the hook that it installs
    files: tuple[str, ...]  # in the order in which it looks for them
    additions: Document
    gate_alone: Callable[[Document], Document]  # its configuration without the team's other checks


def _only_the_gate_for_pre_commit(config: Document) -> Document:
    sources = [source for source in config.get("repos", []) if isinstance(source, dict)]
    reduced = [
        source | {"hooks": list(filter(documents.names_clonegate, source.get("hooks", [])))} for source in sources
    ]
    return config | {"repos": [source for source in reduced if source["hooks"]]}


def _only_the_gate_for_lefthook(config: Document) -> Document:
    hook: dict[str, Any] = config.get("pre-commit", {})
    commands = {name: job for name, job in hook.get("commands", {}).items() if name == NAME}
    return {
        "pre-commit": {key: hook[key] for key in hook.keys() - {"jobs", "scripts", "setup"}} | {"commands": commands}
    }


_PRE_COMMIT_HOOK = {
    "id": NAME,
    "name": NAME,
    "entry": shlex.join(["sh", "-c", f'{scripts.RUN_CHECK} "$@"', "--"]),
    "language": "system",
    "pass_filenames": False,
    "always_run": True,
    "verbose": True,
    "stages": ["pre-commit", "pre-merge-commit", "pre-push", "manual"],
}
PRE_COMMIT = Manager(
    "pre-commit",
    b"hook-impl",
    (".pre-commit-config.yaml",),
    {"repos": [{"repo": "local", "hooks": [_PRE_COMMIT_HOOK]}]},
    _only_the_gate_for_pre_commit,
)
LEFTHOOK = Manager(
    "lefthook",
    b"call_lefthook",
    tuple(
        f"{at}lefthook{suffix}"
        for suffix in (".yml", ".yaml", ".json", ".jsonc", ".toml")
        for at in ("", ".", ".config/")
    ),
    {"pre-commit": {"commands": {NAME: {"run": scripts.RUN_CHECK}}}},
    _only_the_gate_for_lefthook,
)
_MANAGERS = (PRE_COMMIT, LEFTHOOK)
_NAMED_CONFIG = re.compile(rb"hook-impl --config=(\S+)")  # as `pre-commit install --config` writes it


class Hooks(NamedTuple):
    repository: Repository
    hook: Path  # the file that git runs

    @classmethod
    def of(cls, repository: Repository) -> Self:
        named = os.fsdecode(repository.run("rev-parse", "--git-path", "hooks").removesuffix(b"\n"))
        folder = (repository.root / named).resolve()
        if folder.exists() and not folder.is_dir():
            raise ClonegateError(
                f"git runs no hooks here, because their folder is set to {named}",
                "Remove `core.hooksPath` from the file that `git config --show-origin core.hooksPath` names",
            )
        if folder.parts[-2:] == (".husky", "_") and not (folder / "h").exists():
            raise ClonegateError("husky's hooks are not installed in this checkout", "Run `npx husky` first")
        return cls(repository, folder / "pre-commit")

    @property
    def manager(self) -> Manager | None:
        """The one whose hook git runs."""
        content = self.hook.read_bytes() if self.hook.is_file() else b""
        return next((manager for manager in _MANAGERS if manager.signature in content), None)

    @property
    def script(self) -> Path:
        """The team's own script: from husky 9, the hook only calls it."""
        is_husky = self.hook.parent.name == "_" and self.hook.with_name("h").exists()
        return self.hook.parent.with_name(self.hook.name) if is_husky else self.hook

    @property
    def is_shared(self) -> bool:
        return not any(map(self.hook.is_relative_to, (self.repository.root, self.repository.common_dir)))

    @property
    def kind(self) -> str:
        if self.manager:
            return self.manager.name
        if self.script != self.hook or self.hook.parent.name == ".husky":
            return "husky"
        return "a plain git hook" if self.hook.parent == self.repository.common_dir / "hooks" else "core.hooksPath"

    def config_of(self, manager: Manager) -> Path:
        named = _NAMED_CONFIG.search(self.hook.read_bytes()) if manager == self.manager else None
        files = [self.repository.root / name for name in ([os.fsdecode(named[1])] if named else manager.files)]
        return next(filter(Path.exists, files), files[0])

    def steps(self) -> Iterator[Step]:
        yield scripts.launcher(self.repository)
        if manager := self.manager:
            yield self._configured(manager)
        elif self.script != self.hook:
            yield self._husky_script(self.script)
        elif self.is_shared:
            mark, lines = scripts.gate_for_shared_hook(self.repository)
            yield from (mark, scripts.hook_with(self.hook, lines))
        else:
            # Installing itself, pre-commit keeps the hook that it finds, and runs it beside its own checks.
            unless = '[ -n "${PRE_COMMIT_RUNNING_LEGACY-}" ]' if PRE_COMMIT in self.waiting_managers() else ""
            if not (os.access(self.hook, os.X_OK) and scripts.RUN_CHECK.encode() in self.hook.read_bytes()):
                yield scripts.hook_with(self.hook, scripts.gate_lines(unless))

    def waiting_managers(self) -> list[Manager]:
        """Those that the team has set up and this clone has not installed, if their files can be added to."""
        waiting = []
        for manager in _MANAGERS:
            if manager != self.manager and self.config_of(manager).exists():
                with suppress(ClonegateError):
                    self._configured(manager)
                    waiting.append(manager)
        return waiting

    def steps_for_later(self) -> Iterator[Step]:
        """A manager that is installed later replaces the hook, so it must know of the gate too."""
        yield from map(self._configured, self.waiting_managers())
        husky = self.repository.root / ".husky" / self.hook.name
        if husky.parent.is_dir() and husky != self.script:
            yield self._husky_script(husky)

    def _husky_script(self, script: Path) -> Step:
        """husky gives it to sh, whatever its mode and its first line."""
        content = script.read_bytes() if script.exists() else b""
        return journal.rewritten(script, scripts.with_lines_first(content, scripts.gate_lines()))

    def _configured(self, manager: Manager) -> Step:
        config = self.config_of(manager)
        try:
            return journal.with_additions(self.repository.root, config, manager.additions)
        except documents.UnusableFileError as error:
            raise ClonegateError(
                f"{config.name} {error}, and was left alone", f"Correct it, or write it as {manager.name}'s manual does"
            ) from None
