"""The shell that starts the gate: a launcher in git's folder, and the lines that call it from a hook."""

import os
import re
import shlex
from hashlib import sha256
from pathlib import Path

from clonegate.adoption.journal import FOLDER, File, Step
from clonegate.git import Repository
from clonegate.installation import program

LAUNCHER = f"{FOLDER}/run"
# Fit for a tracked file. A clone in which `init` has not run has no launcher, and takes clonegate from PATH.
RUN_CHECK = f'"$(command -v "$(git rev-parse --git-common-dir)/{LAUNCHER}" || echo clonegate)" check'
_COMMENT = "# Stops new Java clones. If clonegate is not found, install it and run `clonegate init`.\n"
_KEPT = ".before-clonegate"
_SHELL = re.compile(rb"#![^\n]*[/ ](?:a|ba|da|k|z)?sh\b|(?!#!)[^\0]*\Z")  # git gives a bare script to sh
# Up to husky 8, a hook starts by sourcing a script that runs the whole hook again.
_PREAMBLE = re.compile(rb"(?:#![^\n]*\n)?(?:(?:\s*#[^\n]*\n)*\s*\. [^\n]*/_/husky\.sh[^\n]*\n)?")
_READS_ITS_NAME = re.compile(rb"basename|\$\{0##")


def launcher(repository: Repository) -> Step:
    """The only file that names a place on this machine, which is why the hook needs no PATH."""
    words = [Path(program()[0]).as_posix(), *program()[1:]]
    script = (
        "#!/bin/sh\n# Written by `clonegate init`. Run that again if clonegate moves.\n"
        f'[ ! -x {shlex.quote(words[0])} ] || exec {shlex.join(words)} "$@"\n'
        'command -v clonegate >/dev/null && exec clonegate "$@"\n'
        """echo 'clonegate is no longer where it was. Install it, and run "clonegate init".' >&2\nexit 2\n"""
    )
    return {repository.common_dir / LAUNCHER: File(os.fsencode(script), is_executable=True)}


def gate_lines(unless: str = "") -> str:
    return f"{_COMMENT}{unless and unless + ' || '}{RUN_CHECK} || exit\n"


def gate_for_shared_hook(repository: Repository) -> tuple[Step, str]:
    """Other repositories run that hook too, so its lines act only where they find this repository's mark."""
    folder = repository.common_dir / FOLDER
    fresh = folder / f"mark-{sha256(os.fsencode(folder)).hexdigest()[:8]}"
    mark = next(folder.glob("mark-*"), fresh)
    lines = gate_lines(unless=f'[ ! -e "$(git rev-parse --git-common-dir)/{FOLDER}/{mark.name}" ]')
    return {mark: File(b"")}, lines.replace("clones.", f"clones in one repository ({mark.name}).", 1)


def with_lines_first(script: bytes, lines: str) -> bytes:
    """At the top, where no `exit` or `exec` of the script's own can come before them."""
    if lines.encode() in script.replace(b"\r\n", b"\n"):
        return script
    script += b"\n" * (script[-1:] not in (b"", b"\n"))
    start = found.end() if (found := _PREAMBLE.match(script)) else 0
    return script[:start] + lines.encode() + script[start:]


def hook_with(hook: Path, lines: str) -> Step:
    """A shell script gains the lines. Any other hook is moved aside, and called by a new one."""
    present = File.at(hook)
    if present is None:
        return {hook: File(f"#!/bin/sh\n{lines}".encode(), is_executable=True)}
    if present.is_executable and _SHELL.match(present.content):
        return {hook: present._replace(content=with_lines_first(present.content, lines))}
    # One that asks which hook it is keeps its name, and any other keeps its neighbours.
    needs_name = hook.is_file() and _READS_ITS_NAME.search(hook.read_bytes())
    kept = hook.parent.with_name(hook.parent.name + _KEPT) / hook.name if needs_name else Path(f"{hook}{_KEPT}")
    while os.path.lexists(kept):
        kept = Path(f"{kept.parent}~", kept.name) if needs_name else Path(f"{kept}~")
    if present.is_link and not os.path.isabs(target := os.fsdecode(present.content)):
        present = present._replace(content=os.fsencode(os.path.relpath(hook.parent / target, kept.parent)))
    place = shlex.quote(Path(os.path.relpath(kept, hook.parent)).as_posix())
    call = f'earlier="${{0%/*}}"/{place}\n[ ! -x "$earlier" ] || exec "$earlier" "$@"\n'
    return {kept: present, hook: File(f"#!/bin/sh\n{lines}{call}".encode(), is_executable=True)}
