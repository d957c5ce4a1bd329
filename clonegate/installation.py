"""This installation of clonegate: the commands that run it and that add to it, spelled so that they work as printed."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

NAME = "clonegate"  # the command in whatever is read on another machine: CI reports, pages and tracked files
NEWEST_TRAINING_PYTHON = (3, 13)  # gensim has no wheel for a later one, and its source does not compile there
_CI_JOBS = ("GITHUB_ACTIONS", "GITLAB_CI")


def command() -> str:
    """What runs this clonegate from the user's shell: its name if that finds it, and otherwise its place."""
    if any(map(os.environ.get, _CI_JOBS)) or is_on_path():
        return NAME
    return shell_line(program())


def program() -> list[str]:
    """The words that run this clonegate whatever PATH holds."""
    import sysconfig
    from shutil import which

    # A launcher that was started by its path can stand anywhere, as after `pip install --user`.
    started = [os.path.dirname(os.path.abspath(sys.argv[0]))] if Path(sys.argv[0]).stem == NAME else []
    for folder in (*started, sysconfig.get_path("scripts")):
        if launcher := which(NAME, path=folder):
            return [launcher]
    return [sys.executable, "-P", "-m", NAME]


def is_on_path() -> bool:
    """Whether the user's shell finds this clonegate, and no other, by its name."""
    from shutil import which

    folders = os.get_exec_path()
    if is_owned_by_pre_commit():  # which puts it on PATH for the hook alone
        folders = [folder for folder in folders if not Path(folder).is_relative_to(sys.prefix)]
    found = which(NAME, path=os.pathsep.join(folders))
    # pyenv, asdf and mise put a script of their own on PATH in place of each launcher.
    is_shim = found and Path(found).parent.name == "shims" and sys.prefix == sys.base_prefix
    return bool(found and (is_shim or os.path.samefile(found, program()[0])))


def is_owned_by_pre_commit() -> bool:
    return Path(sys.prefix).name.startswith("py_env-")


def install_command(extra: str) -> str:
    """What adds an extra to this very installation. It names the packages, so that clonegate itself stays as it is."""
    from importlib.metadata import distribution
    from importlib.util import find_spec

    installed = distribution(NAME)
    declared = (line.partition(";") for line in installed.requires or ())
    packages = [name.strip() for name, _, marker in declared if f"extra == '{extra}'" in marker.replace('"', "'")]
    packages = packages or [f"{NAME}[{extra}]"]
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return shell_line(["pipx", "inject", Path(sys.prefix).name, *packages])
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        return shell_line(["uv", "pip", "install", "--python", sys.executable, *packages])
    install = shell_line([sys.executable, "-m", "pip", "install", *packages])
    return install if find_spec("pip") else f"{shell_line([sys.executable, '-m', 'ensurepip'])} && {install}"


def training_installation() -> tuple[str, str]:
    """For a Python that is too new to train: what installs this clonegate on an older one, and what then runs it."""
    version = ".".join(map(str, NEWEST_TRAINING_PYTHON))
    environment = Path.home() / f".{NAME}-train"
    scripts = environment / ("Scripts" if os.name == "nt" else "bin")
    python = ["py", f"-{version}"] if os.name == "nt" else [f"python{version}"]
    url, commit = origin()
    source = f" @ git+{url}@{commit}" if commit else f" @ {url}" if url else ""
    steps = ([*python, "-m", "venv", str(environment)], [str(scripts / "pip"), "install", f"{NAME}[train]{source}"])
    return " && ".join(map(shell_line, steps)), shell_line([str(scripts / NAME)])


def origin() -> tuple[str | None, str | None]:
    """The address that this clonegate was installed from, unless that was an index, and the commit if it was git's."""
    import json
    from importlib.metadata import distribution

    recorded: dict[str, Any] = json.loads(distribution(NAME).read_text("direct_url.json") or "{}")
    return recorded.get("url"), recorded.get("vcs_info", {}).get("commit_id")


def shell_line(words: Sequence[str]) -> str:
    if os.name == "nt":  # cmd, PowerShell and Git Bash all take forward slashes and double quotes
        words = [word.replace("\\", "/") for word in words]
        return " ".join(f'"{word}"' if set(word) & set(" <>&()[]") else word for word in words)
    import shlex

    return shlex.join(words)
