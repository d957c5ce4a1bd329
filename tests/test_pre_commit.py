"""The hook under the real pre-commit framework, and the package once it is installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml
from samples import CHECKSUM, OVERDUE, RENAMED_WRAP, RETRY, WRAP
from workspace import Repo, path_of

CHECKOUT = Path(__file__).parent.parent
COMMIT = ("commit", "--message", "change")


@pytest.fixture(autouse=True)
def own_pre_commit_home(monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # pip reads this as "compile: no", which halves an install


def pre_commit(repo, *arguments):
    command = [sys.executable, "-m", "pre_commit", *arguments]
    return subprocess.run(command, cwd=repo.root, capture_output=True, encoding="utf-8")


def configure(repo, source, *hook_types):
    repo.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [source]}))
    repo.commit("Add the hook")
    installed = pre_commit(repo, "install", *(f"--hook-type={name}" for name in hook_types))
    assert installed.returncode == 0, installed.stdout


@pytest.fixture
def hooked(project, monkeypatch):
    """The published hook, run from the tests' own environment to spare an install for each test."""
    [hook] = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    source = {"repo": "local", "hooks": [hook | {"language": "system"}]}
    configure(project, source, "pre-commit", "pre-merge-commit", "pre-push")
    return project


def test_commit(hooked):
    hooked.stage(Copy=RENAMED_WRAP)
    hooked.write(path_of("Copy"), "// An edit that is not staged.\n")
    assert hooked.is_stopped(*COMMIT)
    assert (hooked.root / path_of("Copy")).read_text() == "// An edit that is not staged.\n"
    hooked.stage(Copy=RETRY)
    assert not hooked.is_stopped(*COMMIT)


def test_the_warnings_of_a_passing_commit_are_shown(hooked):
    hooked.write(".clonegate.toml", 'mode = "warn"')
    hooked.stage(Copy=WRAP)
    assert "warning[new-clone]" in hooked.git(*COMMIT).stderr


def test_a_clean_merge_of_an_old_clone_passes(hooked):
    hooked.git("switch", "--quiet", "--create", "side")
    hooked.commit(Copy=WRAP)
    hooked.git("switch", "--quiet", "main")
    hooked.commit(Retry=RETRY)
    merged = hooked.git("merge", "--no-edit", "side")
    assert "Checked nothing" in merged.stdout + merged.stderr


def test_a_clone_added_while_resolving_another_file_is_stopped(hooked):
    hooked.git("switch", "--quiet", "--create", "side")
    hooked.write("notes.txt", "theirs")
    hooked.commit()
    hooked.git("switch", "--quiet", "main")
    hooked.write("notes.txt", "ours")
    hooked.commit()
    assert hooked.git("merge", "side", check=False).returncode
    hooked.write("notes.txt", "both")
    hooked.stage(Copy=WRAP)
    assert hooked.is_stopped(*COMMIT)


def test_push(hooked, tmp_path):
    hooked.git("remote", "add", "origin", Repo.create(tmp_path / "remote", "--bare").root)
    hooked.git("switch", "--quiet", "--create", "copied")
    hooked.commit(Copy=CHECKSUM)
    hooked.git("switch", "--quiet", "main")
    assert hooked.is_stopped("push", "origin", "copied"), "a first push has no range"
    assert not hooked.is_stopped("push", "origin", "main")
    assert hooked.is_stopped("push", "origin", "copied")
    hooked.commit(Loans=OVERDUE)
    assert not hooked.is_stopped("push", "origin", "main")


def test_a_push_does_not_answer_for_what_the_remote_already_has(hooked, tmp_path):
    hooked.git("remote", "add", "origin", Repo.create(tmp_path / "remote", "--bare").root)
    hooked.git("branch", "topic")
    hooked.commit(Copy=WRAP)
    hooked.git("push", "--no-verify", "origin", "main", "topic")
    hooked.git("switch", "--quiet", "topic")
    hooked.commit(Retry=RETRY)
    hooked.git("merge", "--no-edit", "main")
    assert not hooked.is_stopped("push", "origin", "topic")


def test_from_ref_and_to_ref(hooked):
    hooked.commit(Copy=WRAP)
    hooked.commit(Retry=RETRY)
    stopped = pre_commit(hooked, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD~1")
    assert stopped.returncode == 1 and "`Copy.wrap`" in stopped.stdout
    assert pre_commit(hooked, "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD").returncode == 0


def test_all_files_says_that_it_checked_nothing(hooked):
    hooked.commit(Copy=WRAP)
    done = pre_commit(hooked, "run", "--all-files")
    assert done.returncode == 0
    assert "Checked nothing" in done.stdout and "clonegate check --base" in done.stdout


@pytest.fixture
def release(tmp_path):
    """What a release holds, as a repository of its own. Installing it needs the package index."""
    release = Repo.create(tmp_path / "release")
    shutil.copytree(CHECKOUT / "clonegate", release.root / "clonegate", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, release.root)
    release.commit("Release")
    return release


def test_installed_by_pre_commit_from_a_git_url(project, release):
    revision = release.git("rev-parse", "HEAD").stdout.strip()
    configure(project, {"repo": release.root.as_uri(), "rev": revision, "hooks": [{"id": "clonegate"}]}, "pre-commit")
    project.stage(Copy=RENAMED_WRAP)
    assert project.is_stopped(*COMMIT)


def test_installed_from_a_wheel(project, release, tmp_path):
    def python(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], cwd=tmp_path, check=True)

    python("build", "--wheel", "--outdir", "dist", release.root)
    shutil.rmtree(release.root / "clonegate")
    python("venv", "--without-pip", "installed")
    [wheel] = (tmp_path / "dist").iterdir()
    python("pip", "--python", "installed", "install", "--quiet", wheel)
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "installed"}))
    project.install_hook(command=[(scripts / "clonegate").as_posix()])
    project.stage(Copy=RENAMED_WRAP)
    assert project.is_stopped(*COMMIT)


def test_the_demo_stops_the_rewrite(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, CHECKOUT / "demo/run.py"], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "`Reminders.lateReaders` looks like a clone of `Loans.overdueBorrowers`" in done.stderr
