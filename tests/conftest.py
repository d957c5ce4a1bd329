import os
import sysconfig

import pytest
from samples import CHECKSUM, WRAP
from workspace import Repo


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path_factory):
    isolate(monkeypatch, tmp_path_factory)


def isolate(monkeypatch, tmp_path_factory):
    """The tests may themselves run in a hook or in CI, whose variables would steer git and clonegate."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHEAD_", "PRE_COMMIT", "GITHUB_", "GITLAB_", "CI_PROJECT_", "PYTHONUNBUFFERED")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("user-cache")))  # of scans outside a repository
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # so advice says plain `clonegate`
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path):
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def project(repo):
    """A repository whose one commit holds `Text.wrap` and `Cards.passesLuhn`."""
    repo.commit(Text=WRAP, Cards=CHECKSUM)
    return repo
