"""Starting git: the environment that it gets, and what its failures mean."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary, finalize

from clonegate.errors import ClonegateError

OLDEST_GIT = "2.25"
# Older git does not know GIT_NO_LAZY_FETCH, and is left no way to reach a remote instead.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_ONLINE = {"GIT_NO_LAZY_FETCH": "0", "GIT_TERMINAL_PROMPT": "0"}
# Only protocol 2, which git took up by default in 2.28, can always fetch a commit by its id.
_OPTIONS = ("-c", "advice.sparseIndexExpanded=false", "-c", "protocol.version=2")
# Only these follow `git replace`. The cache is keyed by object ids, so an id must always name the same content.
_HISTORY_COMMANDS = ("rev-parse", "rev-list", "merge-base")
_FOLDER_VARIABLES = ("GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")

Done = subprocess.CompletedProcess[bytes]
_endings: WeakKeyDictionary[object, Callable[[], object]] = WeakKeyDictionary()


def call(
    folder: Path,
    arguments: Sequence[str],
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    online: bool = False,
) -> Done:
    inherited = _environment(folder, arguments[0], online)
    return _start("git", folder, [*_OPTIONS, *arguments], stdin, inherited, environment)


def converse(owner: object, folder: Path, arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    """A git that keeps running for as long as its owner lives, and answers one line at a time."""
    command, environment = ["git", *_OPTIONS, *arguments], _environment(folder, arguments[0], online=False)
    pipe = subprocess.PIPE
    git = subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    _endings[owner] = finalize(owner, _end, git, os.getpid())
    return git


def end_conversations() -> None:
    """Before an exit that skips Python's clean-up. In a container, nobody else may ever collect these processes."""
    for end in list(_endings.values()):
        end()


def _end(git: "subprocess.Popen[bytes]", starter: int) -> None:
    if starter == os.getpid():
        with git:
            git.kill()  # a forked process may hold the pipe open, and git would wait for it


def _environment(folder: Path, command: str, online: bool) -> dict[str, str]:
    # The caller's GIT_INDEX_FILE must reach git: under `commit -a` and `commit <path>` it names what is committed.
    merged = {**os.environ, **_location(folder), **(_ONLINE if online else _OFFLINE), "GIT_OPTIONAL_LOCKS": "0"}
    return merged if command in _HISTORY_COMMANDS else merged | {"GIT_NO_REPLACE_OBJECTS": "1"}


def call_in_scratch(folder: Path, arguments: Sequence[str], environment: Mapping[str, str]) -> Done:
    """In a repository of clonegate's own making, which no variable may lead back to the user's."""
    from shutil import which

    local = call(folder, ["rev-parse", "--local-env-vars"]).stdout.decode().split()
    inherited = {name: value for name, value in os.environ.items() if name not in local}
    return _start(which("git") or "git", folder, arguments, b"", inherited, environment)


def _start(
    program: str,
    folder: Path,
    arguments: Sequence[str],
    stdin: bytes,
    inherited: Mapping[str, str],
    environment: Mapping[str, str] | None,
) -> Done:
    merged = {**inherited, **(environment or {})}
    try:
        return subprocess.run([program, *arguments], cwd=folder, env=merged, input=stdin, capture_output=True)
    except FileNotFoundError:
        raise ClonegateError("git was not found", "Install git and put it on PATH") from None


def _location(folder: Path) -> dict[str, str]:
    """The variables that say where the repository is, made to mean the same in every folder."""
    located = {name: os.path.abspath(os.environ[name]) for name in _FOLDER_VARIABLES if os.environ.get(name)}
    if not (named := os.environ.get("GIT_DIR")):
        return located
    # A hook may have changed folder since git set a relative one.
    here = Path.cwd()
    git_dir = next((start / named for start in (here, *here.parents) if (start / named).exists()), here / named)
    located["GIT_DIR"] = str(git_dir)
    # With GIT_DIR alone, as a hook gets it in a linked worktree, git would take any folder for the root.
    if root := next((start for start in (folder, *folder.parents) if _is_root_of(start, git_dir)), None):
        located.setdefault("GIT_WORK_TREE", str(root))
    return located


def _is_root_of(folder: Path, git_dir: Path) -> bool:
    with suppress(OSError):
        link = folder / ".git"
        target = folder / os.fsdecode(link.read_bytes().removeprefix(b"gitdir: ").strip()) if link.is_file() else link
        return target.samefile(git_dir) or link.samefile(git_dir)
    return False


def failure(done: Done, lead: str, next_step: str) -> ClonegateError:
    """Where git advises a command, which it sets on an indented line in every language, that is the next step."""
    lines = done.stderr.decode(errors="replace").strip().splitlines() or [f"exit code {done.returncode}"]
    fatal = next((line for line in lines if line.startswith("fatal: ")), lines[0])
    advised = (f"Git advises `{line.strip()}`" for line in lines if line.startswith("\tgit "))
    return ClonegateError(f"{lead}: {fatal.removeprefix('fatal: ').rstrip('.')}", next(advised, next_step))


def too_old(folder: Path) -> ClonegateError:
    version = call(folder, ["version"]).stdout.decode(errors="replace").strip()
    return ClonegateError(f"{version} is too old", f"Install git {OLDEST_GIT} or later")
