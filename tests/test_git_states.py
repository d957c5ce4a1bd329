"""The gate in each state that a repository can be in, mostly as a plain git hook."""

import os
import random
import shutil
import sys

import git as gitpython
import pytest
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, RETRY, WRAP
from workspace import Repo, assert_refused, java_class, path_of, run_clonegate

from clonegate.git import STAGED, Repository

COMMIT = ("commit", "--message", "change")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse such names")


def test_first_commit(repo):
    repo.install_hook()
    repo.stage(Text=WRAP, Copy=RENAMED_WRAP)
    assert repo.is_stopped(*COMMIT)
    repo.stage(Copy=CHECKSUM)
    assert not repo.is_stopped(*COMMIT)


@pytest.mark.parametrize(
    ("staged", "on_disk", "found"), [(WRAP, RETRY, ["Copy.wrap"]), (RETRY, WRAP, [])], ids=["staged", "unstaged"]
)
def test_only_what_is_staged_counts(project, staged, on_disk, found):
    project.stage(Copy=staged)
    project.write(path_of("Copy"), java_class("Copy", on_disk))
    assert project.found() == found


def test_intent_to_add_is_not_staged(project):
    project.write(path_of("Copy"), java_class("Copy", WRAP))
    project.git("add", "--intent-to-add", ".")
    assert "nothing is staged" in project.run("check").stdout


def test_commit_all_sees_unstaged_edits(project):
    project.install_hook()
    project.write(path_of("Cards"), java_class("Cards", CHECKSUM, WRAP))
    assert project.is_stopped(*COMMIT, "--all")


def test_commit_of_a_path_sees_that_path_alone(project):
    project.install_hook()
    project.stage(Copy=WRAP, Retry=RETRY)
    assert not project.is_stopped(*COMMIT, path_of("Retry"))
    assert project.is_stopped(*COMMIT, path_of("Copy"))


def test_check_leaves_the_working_tree_and_gits_index_alone(project):
    project.write(".gitattributes", "gen/** linguist-generated\n")
    project.commit()
    project.stage(Copy=WRAP)

    def contents():
        files = (path for path in project.root.rglob("*") if path.is_file())
        cache = project.root / ".git/clonegate"
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files if cache not in path.parents}

    before = contents()
    assert project.found() == ["Copy.wrap"]
    assert contents() == before


def test_from_a_subfolder_paths_start_at_the_root(project):
    project.stage(Copy=WRAP)
    [finding] = Repo(project.root / "src/main").json("check")["findings"]
    assert (finding["method"]["path"], finding["matches"][0]["path"]) == (path_of("Copy"), path_of("Text"))


def branch(repo, name, **classes):
    repo.git("switch", "--quiet", "--create", name)
    repo.commit(name, **classes)
    repo.git("switch", "--quiet", "main")


def test_a_merge_does_not_answer_for_its_parents(project):
    branch(project, "one", Copy=WRAP)
    branch(project, "two", Another=CHECKSUM)
    project.commit(Retry=RETRY)
    project.install_hook("pre-merge-commit")
    merged = project.git("merge", "--no-edit", "one", "two")
    assert "Checked nothing" in merged.stdout + merged.stderr


def test_a_conflicted_merge_answers_for_its_resolution(project):
    branch(project, "side", Cards=CHECKSUM + RETRY + WRAP)
    project.commit(Cards=CHECKSUM + OVERDUE)
    assert project.git("merge", "side", check=False).returncode
    assert_refused(project.run("check"), "Cards.java", "conflict")
    project.stage(Cards=CHECKSUM + OVERDUE + RETRY + WRAP)
    assert project.found() == []
    project.stage(Again=RETRY)
    assert project.found() == ["Again.withRetries"]


def test_a_branch_is_checked_from_its_merge_base(project):
    branch(project, "feature", Copy=EDITED_WRAP)
    project.commit(OnMain=CHECKSUM)
    assert project.found("--base", "main", "--head", "feature") == ["Copy.fold"]
    project.git("switch", "--quiet", "feature")
    project.git("merge", "--quiet", "--no-edit", "main")
    project.stage(OnlyStaged=CHECKSUM)
    assert project.found("--base", "main") == ["Copy.fold"]


def test_worktrees_share_one_cache(project, tmp_path):
    project.install_hook()
    project.git("worktree", "add", "--quiet", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.stage(Copy=WRAP)
    assert linked.is_stopped(*COMMIT)
    assert [path.parent for path in tmp_path.rglob("clonegate")] == [project.root / ".git"]


def test_a_submodule_is_a_repository_of_its_own(project, tmp_path):
    outer = Repo.create(tmp_path / "outer")
    outer.git("submodule", "add", "--quiet", project.root.as_uri(), "Module.java")
    outer.stage(Copy=WRAP)
    assert outer.found() == []
    inner = Repo(outer.root / "Module.java")
    inner.install_hook()
    inner.stage(Copy=WRAP)
    assert inner.is_stopped(*COMMIT)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_is_compared_with_files_that_are_not_on_disk(project, index):
    project.git("sparse-checkout", "set", "--cone", index, "other")
    assert not (project.root / "src").exists()
    project.write("other/Copy.java", java_class("Copy", WRAP))
    project.stage()
    assert project.found() == ["Copy.wrap"]


def test_shallow_clone(project, tmp_path):
    branch(project, "feature", Retry=RETRY)
    project.commit(Loans=OVERDUE)
    shallow = project.clone(tmp_path / "shallow", "--depth=1", "--no-single-branch")
    shallow.stage(Copy=WRAP)
    assert shallow.found() == ["Copy.wrap"]
    assert_refused(shallow.run("check", "--base", "origin/feature"), "--unshallow")


def test_a_blobless_clone_names_what_it_lacks_and_fetches_nothing(project, tmp_path):
    project.git("config", "uploadpack.allowFilter", "true")
    partial = project.clone(tmp_path / "partial", "--filter=blob:none", "--sparse")
    partial.write("Copy.java", java_class("Copy", WRAP))
    partial.stage()
    report = partial.json("check")
    assert report["findings"] == []
    assert "Cards.java and 1 more: not downloaded" in report["notices"][0]
    partial.git("sparse-checkout", "disable")
    assert partial.found() == ["Copy.wrap"]


def test_a_blobless_clone_checks_a_branch_once_the_advice_is_followed(project, tmp_path):
    project.commit(Cards=CHECKSUM + WRAP)
    project.git("config", "uploadpack.allowFilter", "true")
    partial = project.clone(tmp_path / "partial", "--filter=blob:none")
    assert_refused(partial.run("check", "--base", "HEAD~"), "Cards.java", "git diff")
    partial.git("diff", "HEAD~")
    assert partial.found("--base", "HEAD~") == ["Cards.wrap"]


def test_sha256_repository(tmp_path):
    repo = Repo.create(tmp_path / "repo", "--object-format=sha256")
    repo.install_hook()
    repo.stage(Text=WRAP)
    assert not repo.is_stopped(*COMMIT)
    repo.stage(Copy=WRAP)
    assert repo.is_stopped(*COMMIT)


@on_linux
def test_awkward_file_names(project):
    names = ["a b", "-dash", 'q"uote', "new\nline", "tab\t", "[*]", ":colon", "Größe", "\x1b[2J", os.fsdecode(b"\xff")]
    for name in names:
        project.write(f"{name}.java", java_class("Copy", WRAP))
    project.stage()
    paths = {finding["method"]["path"] for finding in project.json("check")["findings"]}
    assert paths == {f"{name}.java" for name in names}
    text = project.run("check").stdout
    assert "new\\u000aline.java" in text and "\x1b" not in text


@on_linux
def test_awkward_repository_folder(tmp_path):
    repo = Repo.create(tmp_path / "my\nré po")
    repo.commit(Text=WRAP)
    repo.stage(Copy=WRAP)
    assert repo.found() == ["Copy.wrap"]


@on_linux
def test_a_symbolic_link_is_no_copy(project):
    (project.root / "Link.java").symlink_to(path_of("Text"))
    project.stage()
    report = project.json("check")
    assert report["nothing_checked"] and report["skipped"] == []


def test_outside_a_repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert_refused(run_clonegate(tmp_path, "check"), "inside a git working tree")


def test_without_git(project, tmp_path):
    assert_refused(project.run("check", env={**os.environ, "PATH": str(tmp_path)}), "Install git")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--base", "mian"], "unknown ref `mian`"),
        (["--base", ""], "unknown ref"),
        (["--base=--all"], "unknown ref `--all`"),
        (["--base", "main", "--head", "nowhere"], "unknown ref `nowhere`"),
        (["--head", "main"], "needs `--base`"),
    ],
)
def test_bad_refs(project, arguments, cause):
    assert_refused(project.run("check", *arguments), cause)


def test_changed_files_agree_with_gitpython(repo):
    chance = random.Random(1)
    repo.commit(Start=WRAP)
    repository = Repository.discover(repo.root)
    for round_number in range(8):
        shutil.rmtree(repo.root / f"module {chance.randrange(3)}", ignore_errors=True)
        for _ in range(6):
            path = f"module {chance.randrange(3)}/Größe{chance.randrange(4)}.{chance.choice(['java', 'txt'])}"
            repo.write(path, f"{round_number} {chance.random()}")
        repo.stage()
        staged = repository.changes("HEAD", STAGED)
        repo.commit()
        with gitpython.Repo(repo.root) as second_opinion:
            expected = {
                (diff.b_path or diff.a_path, *(blob and blob.hexsha for blob in (diff.a_blob, diff.b_blob)))
                for diff in second_opinion.commit("HEAD~").diff("HEAD", no_renames=True)
            }
        assert expected and set(staged) == set(repository.changes("HEAD~", "HEAD")) == expected
