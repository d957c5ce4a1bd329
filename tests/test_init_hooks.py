"""`init` under each way of running hooks. The managers are the real ones."""

import os
import shutil
import subprocess
import sys

import pytest
from adopting import assert_gated, commit_with_short_path, files_of, init, run_init, write_script
from samples import RENAMED_WRAP, WRAP
from workspace import Repo, assert_refused

posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and file modes")
NOTE = "echo ran >> .git/ran"


def assert_adopts(repo, kind):
    """`init` can be undone and repeated, and ends in a gate."""
    before = files_of(repo.root)
    said = init(repo)
    assert f"through {kind}" in said and "this hook stopped a commit" in said
    assert run_init(repo, "--undo").returncode == 0
    assert files_of(repo.root) == before
    init(repo)
    assert_gated(repo)


def runs(repo):
    return (repo.root / ".git/ran").read_text().count("ran")


def tool(repo, name, *arguments):
    program = [sys.executable, "-m", "pre_commit"] if name == "pre-commit" else [shutil.which(name)]
    if not program[0]:
        pytest.skip(f"{name} is not on PATH; .ci/run installs it")
    subprocess.run([*program, *arguments], cwd=repo.root, check=True, capture_output=True)


@pytest.fixture(autouse=True)
def own_pre_commit_home(monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def test_a_hook_that_ends_in_exit_0_is_kept_and_a_second_run_changes_nothing(project):
    write_script(project, ".git/hooks/pre-commit", f"#!/bin/sh -eu\n{NOTE}\nexit 0")
    assert_adopts(project, "a plain git hook")
    assert runs(project) == 1
    before = files_of(project.root)
    assert "Nothing was changed" in init(project)
    assert files_of(project.root) == before


@posix
@pytest.mark.parametrize("is_link", [False, True])
def test_a_hook_that_is_no_shell_script_is_called_by_a_new_one(project, is_link):
    if is_link:
        write_script(project, "tools/hooks", f'#!/bin/sh\n[ "$(basename "$0")" = pre-commit ] && {NOTE}\n')
        (project.root / ".git/hooks/pre-commit").symlink_to("../../tools/hooks")
    else:
        write_script(project, ".git/hooks/pre-commit", f"#!{sys.executable}\nimport os\nos.system({NOTE!r})\n")
    assert_adopts(project, "a plain git hook")
    assert runs(project) == 1


@posix
def test_a_hook_that_was_switched_off_stays_off(project):
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    init(project)
    assert_gated(project)


def test_a_tracked_hooks_folder_also_gates_a_colleague_and_a_worktree(project, tmp_path):
    project.git("config", "core.hooksPath", "tools/hooks")
    assert_adopts(project, "core.hooksPath")
    project.git("worktree", "add", "--quiet", tmp_path / "linked")
    linked, colleague = Repo(tmp_path / "linked"), project.clone(tmp_path / "colleague", "-ccore.hooksPath=tools/hooks")
    linked.stage(Second=WRAP)
    assert "error[new-clone]" in commit_with_short_path(linked).stderr
    colleague.stage(Second=WRAP)
    assert colleague.is_stopped("commit", "--message", "change")


def test_a_folder_that_repositories_share_gates_only_those_that_asked(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    project.git("config", "--global", "core.hooksPath", tmp_path / "hooks")
    other = project.clone(tmp_path / "other")
    init(project)
    init(other)
    assert run_init(project, "--undo").returncode == 0
    assert_gated(other)
    project.stage(Copy=RENAMED_WRAP)
    assert not project.is_stopped("commit", "--message", "change")


PRE_COMMIT_CONFIG = f"""repos:
-   repo: local  # ours
    hooks:
    -   id: note
        name: note
        entry: sh -c '{NOTE}'
        language: system
        require_serial: true

# The end.
fail_fast: false
"""


def test_pre_commit(project):
    project.write("tools/checks.yaml", PRE_COMMIT_CONFIG)
    project.commit()
    tool(project, "pre-commit", "install", "--config=tools/checks.yaml")
    assert_adopts(project, "pre-commit")
    assert runs(project) == 2


def test_pre_commit_that_is_installed_only_later(project):
    project.write(".pre-commit-config.yaml", "repos: []\n")
    init(project)
    project.stage(Copy=RENAMED_WRAP)
    assert project.is_stopped("commit", "--message", "change")
    tool(project, "pre-commit", "install")
    assert_gated(project)


def test_a_proof_that_fails_is_an_error(project, monkeypatch):
    monkeypatch.setenv("SKIP", "clonegate")
    project.write(".pre-commit-config.yaml", "repos: []\n")
    tool(project, "pre-commit", "install")
    assert_refused(run_init(project, "--yes"), "was let through")


def test_a_managers_file_that_cannot_be_parsed_is_named_before_anything_is_written(project):
    project.write(".pre-commit-config.yaml", "repos: [\n")
    tool(project, "pre-commit", "install")
    before = files_of(project.root)
    assert_refused(run_init(project, "--yes"), ".pre-commit-config.yaml cannot be parsed")
    assert files_of(project.root) == before


def test_husky(project):
    tool(project, "husky")
    project.write(".husky/pre-commit", f"{NOTE}\n")
    assert_adopts(project, "husky")
    tool(project, "husky")  # as every `npm install` does
    project.stage(Second=WRAP)
    assert project.is_stopped("commit", "--message", "change") and runs(project) == 1


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("lefthook.yml", f"pre-commit:\n  jobs:\n    - run: {NOTE}\n"),
        ("lefthook.toml", f'[pre-commit.commands.note]\nrun = "{NOTE}"\n'),
    ],
)
def test_lefthook(project, name, config):
    project.write(name, config)
    tool(project, "lefthook", "install")
    assert_adopts(project, "lefthook")
    assert runs(project) == 2


def test_hooks_that_are_switched_off_are_refused(project):
    project.write("no-hooks", "")
    project.git("config", "core.hooksPath", "no-hooks")
    assert_refused(run_init(project, "--yes"), "git runs no hooks")
