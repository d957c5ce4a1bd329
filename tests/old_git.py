"""Real builds of old versions of git, which .ci/run takes from conda-forge."""

import os
from pathlib import Path

import pytest


def with_git(version):
    """An environment in which `git` is this version."""
    if not (builds := os.environ.get("OLD_GITS")):
        pytest.skip(f"OLD_GITS names no folder that holds git{version}/bin/git; .ci/run makes one")
    folder = Path(builds, f"git{version}", "bin")
    assert (folder / "git").exists()
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
