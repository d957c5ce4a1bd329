"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from clonegate.config import RULES, Settings
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.java.source import MAX_FILE_BYTES
from clonegate.policy.rules import read_settings
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.disk import Folder, WorkingTree

_FLAGS: dict[str, dict[str, Any]] = {
    "max-new": {"type": int, "metavar": "N", "help": "new clones that a change may add (default 0)"},
    "mode": {"metavar": "fail|warn", "help": "whether going over budget fails (default fail)"},
    "types": {"type": lambda text: text.upper().split(","), "metavar": "T1,T2,T3,T4", "help": "clone types to report"},
    "threshold": {"type": float, "metavar": "SCORE", "help": "report from this score (default: the model's)"},
    "min-tokens": {"type": int, "metavar": "N", "help": f"ignore smaller methods (default {Settings().min_tokens})"},
    "exclude": {"action": "append", "metavar": "PATTERN", "help": "leave out paths, in gitignore syntax; repeatable"},
    "tests": {"metavar": "warn|fail|skip", "help": "what clones in test code do (default warn)"},
    "encoding": {"metavar": "NAME", "help": "of the Java sources (default UTF-8)"},
    "model": {"metavar": "FILE|branch:NAME", "help": "a model made by `clonegate train`"},
}
PAIR_SETTINGS = ("types", "threshold", "min-tokens", "encoding", "model")
FINDING_SETTINGS = ("types", "threshold", "min-tokens", "exclude", "tests", "encoding", "model")
INDEX_SETTINGS = ("exclude", "tests", "encoding")


def add_settings(parser: ArgumentParser, keys: Sequence[str] = tuple(_FLAGS)) -> None:
    group = parser.add_argument_group("settings", "These override .clonegate.toml.")
    for key in keys:
        group.add_argument(f"--{key}", **_FLAGS[key])


def add_output(parser: ArgumentParser, formats: Sequence[str] = ("text", "json")) -> None:
    parser.add_argument("--format", choices=formats, default=formats[0], help=f"default: {formats[0]}")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write the report here instead of to stdout")


def flags_of(arguments: Namespace) -> dict[str, Any]:
    given = {key: getattr(arguments, key.replace("-", "_"), None) for key in RULES}
    if given["model"] and Path(given["model"]).exists():  # a flag's path starts from here, the file's from the root
        given["model"] = str(Path(given["model"]).resolve())
    return {key: value for key, value in given.items() if value is not None}


def settings_of(files: Snapshot, arguments: Namespace) -> Settings:
    return read_settings(files, flags_of(arguments))


def head_of(arguments: Namespace) -> str:
    """The commit that is compared with `--base`."""
    if arguments.base is None and arguments.head is not None:
        raise ClonegateError("`--head` needs `--base`", "Name the branch to compare with, as in `--base main`")
    return "HEAD" if arguments.head is None else str(arguments.head)


def require_commits(arguments: Namespace, least: int) -> None:
    if arguments.commits < least:
        raise ClonegateError(f"`--commits` cannot be {arguments.commits}", f"Set it to a whole number, {least} or more")


def read_named(file: Path, shown: str, next_step: str) -> bytes:
    """Of a Java file that is too large, only enough to tell."""
    try:
        with file.open("rb") as opened:
            return opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ClonegateError(f"cannot read {shown}: {error.strerror}", next_step) from None


def working_files() -> Snapshot:
    """The working tree, or the current folder outside one."""
    repository = Repository.around(Path.cwd())
    return WorkingTree(repository) if repository else Folder(Path.cwd())
