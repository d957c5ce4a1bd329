"""`check --worktree`: the files on disk, staged or not."""

import re

from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP
from workspace import assert_refused, java_class, path_of, run_clonegate


def test_an_untracked_clone_is_found_and_its_id_can_be_accepted(project):
    project.write(path_of("Fold"), java_class("Fold", RENAMED_WRAP))
    assert project.found() == []
    done = project.run("check", "--worktree", "--format", "concise")
    assert done.returncode == 1
    assert re.match(rf"{path_of('Fold')}:5:5: error: .*`Text.wrap\(String,int\)` \({path_of('Text')}:5\)", done.stdout)
    [finding] = project.json("check", "--worktree")["findings"]
    assert project.run("accept", finding["id"], "--reason", "on purpose").returncode == 0
    assert project.run("check", "--worktree").returncode == 0
    assert project.git("diff", "--cached", "--name-only").stdout == ""


def test_the_disk_counts_and_neither_the_stage_nor_what_git_ignores(project):
    project.stage(Fold=RENAMED_WRAP)
    project.write(path_of("Fold"), java_class("Fold", RETRY))
    project.write(".gitignore", "build/\n")
    project.write("build/Copy.java", java_class("Copy", WRAP))
    assert project.found("--worktree") == []


def test_only_findings_in_the_named_files_count_and_they_keep_their_ids(project):
    for name, code in (("A", CHECKSUM), ("B", CHECKSUM), ("C", RETRY)):
        project.write(path_of(name), java_class(name, code))
    everything = project.json("check", "--worktree")["findings"]
    assert len(everything) == 2
    for name, finding in zip("AB", everything, strict=True):
        assert project.json("check", "--worktree", path_of(name))["findings"] == [finding]
    assert project.found("--worktree", "src/main") == ["A.passesLuhn", "B.passesLuhn"]
    assert run_clonegate(project.root / "src/main/java/app", "check", "--worktree", "C.java").returncode == 0
    assert "among the named files, no Java file" in project.run("check", "--worktree", path_of("Text")).stdout


def test_a_move_is_no_clone_even_if_only_its_destination_is_named(project):
    (project.root / path_of("Text")).unlink()
    project.write(path_of("Fold"), java_class("Fold", WRAP))
    assert project.found("--worktree", path_of("Fold")) == project.found("--worktree", path_of("Text")) == []


def test_bad_files_and_flags_are_refused(project):
    assert_refused(project.run("check", "--worktree", "Typo.java"), "no file or folder Typo.java")
    assert_refused(project.run("check", "--worktree", ".."), "outside the repository")
    assert_refused(project.run("check", path_of("Text")), "--worktree")
    assert_refused(project.run("check", "--worktree", "--base", "main"), "--base")
