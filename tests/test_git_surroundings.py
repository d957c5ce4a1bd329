"""What git's variables, replacements, ownership checks and version do to a check."""

import json
import os
import shlex
import subprocess

import pytest
from in_process import report_of, without_cache
from old_git import with_git
from samples import RENAMED_WRAP, RETRY, WRAP
from workspace import CLONEGATE, Repo, assert_refused, path_of, run_clonegate


def id_of(repo, name):
    return repo.git("rev-parse", name).stdout.strip()


@pytest.mark.parametrize("replaced", ["", "^{tree}", f":{path_of('Text')}"])
@pytest.mark.parametrize("is_cached_first", [True, False])
def test_a_replaced_object_changes_no_verdict(project, replaced, is_cached_first):
    project.git("switch", "--quiet", "--create", "other")
    project.commit(Text=RETRY)
    project.git("switch", "--quiet", "main")
    if is_cached_first:
        report_of(project, "index")
    project.stage(Copy=RENAMED_WRAP)
    original = id_of(project, f"main{replaced}")
    project.git("replace", original, id_of(project, f"other{replaced}"))
    warm = report_of(project, "check")
    with without_cache(project):
        assert not warm["passed"] and warm == report_of(project, "check")
    project.git("replace", "--delete", original)
    assert warm == report_of(project, "check")


@pytest.mark.parametrize("in_a_file", [True, False])
def test_grafted_history_is_followed(project, in_a_file):
    report_of(project, "index")
    project.git("checkout", "--quiet", "--orphan", "imported")
    project.commit(Copy=RENAMED_WRAP)
    if in_a_file:
        project.write(".git/info/grafts", f"{id_of(project, 'HEAD')} {id_of(project, 'main')}\n")
    else:
        project.git("replace", "--graft", "HEAD", "main")
    assert project.found("--base", "main") == ["Copy.fold"]


@pytest.mark.parametrize("is_linked", [True, False])
def test_a_hook_that_changes_folder_keeps_the_settings(project, tmp_path, is_linked):
    project.write(".clonegate.toml", 'exclude = ["Vendored.java"]')
    project.commit()
    project.install_hook(command=["sh", "-c", f'cd src/main && exec {shlex.join(CLONEGATE)} "$0"'])
    project.git("worktree", "add", "--quiet", tmp_path / "linked")
    repo = Repo(tmp_path / "linked") if is_linked else project
    repo.stage(Vendored=WRAP)
    assert not repo.is_stopped("--git-dir=.git", "commit", "--message", "change")
    repo.stage(Copy=WRAP)
    assert repo.is_stopped("commit", "--message", "change")


@pytest.mark.parametrize("command", ["check", "scan"])
@pytest.mark.parametrize(
    ("git_dir", "variables"),
    [
        (".git", {"GIT_DIR": "../.git"}),
        (".git", {"GIT_DIR": "../.git", "GIT_WORK_TREE": ".."}),
        ("../kept-apart", {"GIT_DIR": "../../kept-apart", "GIT_WORK_TREE": ".."}),
    ],
)
def test_a_relative_git_dir(project, command, git_dir, variables):
    project.stage(Copy=WRAP)
    (project.root / ".git").rename(project.root / git_dir)
    done = run_clonegate(project.root / "src", command, "--format=json", env=os.environ | variables)
    assert json.dumps(path_of("Copy")) in done.stdout, done.stderr


def test_gits_remedy_for_another_users_repository_works_as_printed(project, tmp_path):
    foreign = os.environ | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": str(tmp_path / "config")}
    if not subprocess.run(["git", "status"], cwd=project.root, env=foreign, capture_output=True).returncode:
        pytest.skip("this git does not check ownership")
    assert_refused(project.run("scan", env=foreign), "safe.directory")
    refused = project.run("check", env=foreign)
    subprocess.run(refused.stderr.split("`")[-2], shell=True, env=foreign, check=True)
    assert project.run("check", env=foreign).returncode == 0


def test_the_oldest_git_works(project):
    project.stage(Copy=RENAMED_WRAP)
    assert "error[new-clone]" in project.run("check", env=with_git("2.25.0")).stdout
    project.commit()
    assert "error[new-clone]" in project.run("check", "--base=HEAD~", env=with_git("2.25.0")).stdout


def test_an_older_git_is_refused(project):
    assert_refused(project.run("check", env=with_git("2.24.0")), "git version 2.24", "too old", "2.25 or later")


@pytest.mark.parametrize("name", ["github", "markdown"])
def test_machine_formats_are_utf8_whatever_the_console(project, name):
    project.stage(Copy=WRAP.replace("wrap", "größe折り返す"))
    done = project.run("check", f"--format={name}", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "größe折り返す" in done.stdout
