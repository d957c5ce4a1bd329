"""`replay`."""

import pytest
from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP
from workspace import Repo, path_of


@pytest.fixture
def history(repo):
    repo.commit("start", Text=WRAP)
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit("copy", Mail=RENAMED_WRAP)
    repo.git("switch", "--quiet", "main")
    repo.commit("unrelated", Card=CHECKSUM)
    repo.git("merge", "--quiet", "--message", "merge the copy", "work")
    repo.commit("move", Mail=None, Letter=RENAMED_WRAP)
    return repo


def outcomes(report):
    return [(commit["subject"], commit["stopped"]) for commit in report["commits"]]


def test_first_parents_are_judged_as_check_judges_them_and_nothing_is_touched(history):
    history.stage(Job=RETRY)
    status = history.git("status", "--porcelain").stdout
    report = history.json("replay")
    assert outcomes(report) == [("start", False), ("unrelated", False), ("merge the copy", True), ("move", False)]
    assert report["commits"][2]["findings"] == history.json("check", "--base", "HEAD~2", "--head", "HEAD~")["findings"]
    assert history.git("status", "--porcelain").stdout == status


def test_the_text_names_stopped_commits_and_obeys_flags(history):
    done = history.run("replay", "--commits", 2)
    assert done.returncode == 0
    assert "merge the copy\n  `Mail.fold` looks like a clone of `Text.wrap`" in done.stdout
    assert "stopped 1 of 2 commits" in done.stdout
    assert "stopped 0 of 2 commits" in history.run("replay", "--commits", 2, "--max-new", 1).stdout


def test_the_edge_of_a_shallow_clone_is_not_taken_for_a_first_commit(history, tmp_path):
    history.git("clone", "--quiet", "--depth=2", history.root.as_uri(), tmp_path / "shallow")
    done = Repo(tmp_path / "shallow").run("replay")
    assert "stopped 0 of 1 commit" in done.stdout
    assert "--unshallow" in done.stderr


def test_a_commit_that_cannot_be_checked_is_named_and_the_rest_go_on(repo):
    repo.write(path_of("Wide"), "class Wide { int size; }".encode("utf-16"))
    repo.commit("wide")
    repo.commit("plain", Text=WRAP)
    first, second = repo.json("replay")["commits"]
    assert "Wide.java" in first["error"]
    assert second["passed"]


@pytest.mark.parametrize("options", [(), ("--commits", 0), ("--head", "nowhere")])
def test_nothing_to_replay_is_an_error(repo, options):
    assert repo.run("replay", *options).returncode == 2
