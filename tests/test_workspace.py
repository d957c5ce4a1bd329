"""Snapshots, and one workspace that serves many checks."""

import pytest
from in_process import cache_files
from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP
from workspace import Repo, java_class, path_of

from clonegate.git import Repository
from clonegate.snapshot.disk import WorkingTree
from clonegate.snapshot.overlay import Overlaid
from clonegate.snapshot.stored import Stored
from clonegate.workspace import Workspace


def found(verdict):
    return [finding.method.qualified_name for finding in verdict.findings]


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_each_snapshot_reads_lists_and_compares_its_own_state(tmp_path, hashing):
    repo = Repo.create(tmp_path / "repo", f"--object-format={hashing}")
    for name in "abc":
        repo.write(f"d/{name}.txt", "committed")
    repo.commit()
    repo.write("d/a.txt", "staged")
    repo.stage()
    repo.write("d/b.txt", "committed")  # touched, but the same
    repo.write("d/[n].txt", "saved")
    (repo.root / "d/c.txt").unlink()
    repository = Repository.discover(repo.root)
    head, disk = repository.commit("HEAD"), WorkingTree(repository)
    committed = dict.fromkeys(["d/a.txt", "d/b.txt", "d/c.txt"], b"committed")
    saved = {"d/a.txt": b"staged", "d/b.txt": b"committed", "d/[n].txt": b"saved"}
    texts = {"d/a.txt": b"committed", "d/b.txt": None, "d/t.txt": b"typed"}
    for files, expected in [
        (Stored(repository, head), committed),
        (Stored(repository), committed | {"d/a.txt": b"staged"}),
        (disk, saved),
        (Overlaid(disk, texts), {"d/a.txt": b"committed", "d/[n].txt": b"saved", "d/t.txt": b"typed"}),
    ]:
        everything = sorted({*committed, *saved, *texts})
        assert files.read_all(everything) == expected
        assert files.paths_in("d") == sorted(files.files()) == sorted(expected)
        changes = files.changes_from(head)
        assert [c.path for c in changes] == [path for path in everything if committed.get(path) != expected.get(path)]
        assert all(files.blobs.read([change.new]) == [expected[change.path]] for change in changes if change.new)


def test_overlaid_text_is_checked_and_writes_no_cache_file(project):
    workspace = Workspace(Repository.discover(project.root))
    project.run("index")
    before = cache_files(project)
    for number in range(12):
        text = java_class("Cards", CHECKSUM, f"int n = {number};", RENAMED_WRAP if number % 2 else RETRY).encode()
        verdict = workspace.check_disk(Overlaid(WorkingTree(workspace.repository), {path_of("Cards"): text}))
        assert found(verdict) == ["Cards.fold"] * (number % 2)
    assert cache_files(project) == before and len(workspace.indexer.store.drafts) == 1


def test_one_workspace_notices_new_files_settings_decisions_and_commits(project):
    workspace = Workspace(Repository.discover(project.root))
    assert found(workspace.check_disk()) == []
    project.write(path_of("Copy"), java_class("Copy", WRAP))
    [finding] = workspace.check_disk().findings
    project.write(".clonegate.toml", 'exclude = ["Text.java"]')
    assert found(workspace.check_disk()) == []
    project.write(".clonegate.toml", "")
    assert found(workspace.check_disk()) == ["Copy.wrap"]
    assert project.run("accept", finding.id, "--reason", "on purpose").returncode == 0
    assert len(workspace.check_disk().accepted) == 1
    project.commit(Retry=RETRY)
    project.write(path_of("Again"), java_class("Again", RETRY))
    verdict = workspace.check_disk()
    assert found(verdict) == ["Again.withRetries"] and not verdict.accepted
