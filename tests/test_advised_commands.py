"""The commands that clonegate advises work as printed, however it was installed."""

import os
import shlex
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from workspace import run_clonegate

import clonegate
from clonegate.commands import extras
from clonegate.errors import ClonegateError

pytestmark = pytest.mark.skipif(os.name != "posix", reason="reads the commands as a POSIX shell does")


def environment_at(folder):
    """One that sees the tests' packages, with a launcher of its own. Returns its scripts' folder."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "tests.pth").write_text("\n".join([str(Path(clonegate.__file__).parent.parent), *sys.path]))
    launcher = folder / "bin/clonegate"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(str(folder))}/bin/python -m clonegate "$@"\n')
    launcher.chmod(0o755)
    return folder / "bin"


def spelled(scripts, call, *path, **variables):
    code = f"from clonegate.installation import *; print({call})"
    environment = os.environ | {"PATH": os.pathsep.join([*map(str, path), os.defpath]), **variables}
    return subprocess.check_output([scripts / "python", "-c", code], env=environment, text=True).strip()


def test_the_name_is_used_only_where_it_finds_this_clonegate(tmp_path):
    scripts, other = environment_at(tmp_path / "with space"), environment_at(tmp_path / "other")
    assert spelled(scripts, "command()", scripts) == spelled(scripts, "command()", GITHUB_ACTIONS="true") == "clonegate"
    advised = spelled(scripts, "command()", other, scripts)
    assert shlex.split(advised) == [str(scripts / "clonegate")]
    assert subprocess.check_output(f"{advised} --version", shell=True, text=True).startswith("clonegate ")


def test_pre_commits_path_is_not_the_users(tmp_path):
    scripts = environment_at(tmp_path / "py_env-python3")
    assert spelled(scripts, "command()", scripts) == str(scripts / "clonegate")


def test_an_extra_goes_into_this_installation(tmp_path):
    scripts = environment_at(tmp_path / "clonegate")
    words = shlex.split(spelled(scripts, "install_command('train')"))
    assert str(scripts / "python") in words and any(word.startswith("scikit-learn") for word in words)
    (scripts.parent / "pipx_metadata.json").write_text("{}")
    assert spelled(scripts, "install_command('train')").startswith("pipx inject clonegate ")


def test_a_python_that_is_too_new_to_train_is_sent_to_an_older_one(monkeypatch):
    monkeypatch.setattr(extras, "NEWEST_TRAINING_PYTHON", (3, 0))
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(ClonegateError, match=r"cannot be installed on Python .* `python3.13 -m venv .*\[train\]"):
        extras.require_train_extra("training")


def test_help_sets_the_everyday_commands_apart(tmp_path):
    everyday, rest = run_clonegate(tmp_path, "--help").stdout.split("everyday commands:\n")[1].split("\n\n", 1)
    assert [line.split()[0] for line in everyday.splitlines()] == ["init", "check", "fix", "find", "accept", "scan"]
    assert "  train " in rest
    assert run_clonegate(tmp_path, "index", "--help").stdout.startswith("usage: clonegate index ")
