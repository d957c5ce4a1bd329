"""A real commit of a copied method, in a scratch repository that has this one's hook."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from clonegate.adoption import documents
from clonegate.adoption.journal import FOLDER
from clonegate.adoption.managers import PRE_COMMIT, Hooks
from clonegate.git_process import call_in_scratch, failure

_CLASS = """class %s {
    static int longestRun(int[] values, int limit) {
        int longest = 0;
        int current = 0;
        for (int value : values) {
            current = value > limit ? current + 1 : 0;
            if (current > longest) {
                longest = current;
            }
        }
        return Math.min(longest, values.length - 1);
    }
}
"""
_SETTINGS = {"user.name": "clonegate", "user.email": "clonegate@invalid", "commit.gpgSign": "false", "gc.auto": "0"}
_OPTIONS = [word for key, value in _SETTINGS.items() for word in ("-c", f"{key}={value}")]
_COMMIT = ("commit", "--quiet", "--message=Trial")


class Trial(NamedTuple):
    was_found: bool  # the gate reported the copy
    was_stopped: bool
    output: str
    had_short_path: bool


def try_a_clone(hooks: Hooks) -> Trial:
    """First with only the system's folders on PATH, as some IDEs commit. The team's other checks do not run."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve()
        _prepare(root, "init", "--quiet", "--template=")
        folder = _copy_hook(hooks, root)
        for name in ("Original", "Copy"):
            (root / f"{name}.java").write_text(_CLASS % name)
            _prepare(root, "add", "--force", f"{name}.java")
            if name == "Original":
                _prepare(root, *_COMMIT)
        _prepare(root, "config", "core.hooksPath", folder)
        trial = _commit(root, short_path=os.name == "posix")
        if trial.had_short_path and not trial.was_found:
            if not trial.was_stopped:
                _prepare(root, "reset", "--soft", "HEAD~")
            trial = _commit(root, short_path=False)
        return trial


def _prepare(root: Path, *arguments: str) -> None:
    done = call_in_scratch(root, [*_OPTIONS, "-c", f"core.hooksPath={os.devnull}", *arguments], {})
    if done.returncode:
        raise failure(done, "cannot make a scratch repository", "Check the folder for temporary files")


def _commit(root: Path, short_path: bool) -> Trial:
    done = call_in_scratch(root, [*_OPTIONS, *_COMMIT], {"PATH": os.defpath} if short_path else {})
    output = (done.stdout + done.stderr).decode(errors="replace")
    return Trial("[new-clone]" in output, bool(done.returncode), output, short_path)


def _copy_hook(hooks: Hooks, root: Path) -> str:
    """Returns the hooks' folder, which stands where it does in the user's repository."""
    source = hooks.repository
    is_in_tree = hooks.hook.is_relative_to(source.root) and not hooks.hook.is_relative_to(source.common_dir)
    folder = hooks.hook.parent.relative_to(source.root) if is_in_tree else Path(".git/hooks")
    shutil.copytree(source.common_dir / FOLDER, root / ".git" / FOLDER)
    husky_files = (hooks.hook.with_name("h"), hooks.hook.parent / "_/husky.sh")
    for file in filter(Path.is_file, {hooks.hook, hooks.script, *husky_files}):
        copy = Path(os.path.normpath(root / folder / os.path.relpath(file, hooks.hook.parent)))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    if manager := hooks.manager:
        config = hooks.config_of(manager)
        alone = manager.gate_alone(documents.parse(config.suffix, config.read_bytes()))
        name = os.path.relpath(config, source.root) if manager == PRE_COMMIT else manager.files[0]
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(json.dumps(alone, default=str))  # JSON is YAML too
        with suppress(OSError):  # lefthook's hook may look there for lefthook
            (root / "node_modules").symlink_to((source.root / "node_modules").resolve(strict=True))
    return folder.as_posix()
