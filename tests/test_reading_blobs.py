"""Advice reads files one by one, and must not start git for each."""

import subprocess

from clonegate.git import Repository
from clonegate.snapshot.blob_reader import BlobReader
from clonegate.snapshot.stored import Stored


def test_one_git_reads_all_files_and_ends_with_the_snapshot(repo, monkeypatch):
    texts = {f"F{number}.java": f"class F{number} {{}}\n" * (number + 1) for number in range(5)}
    for path, text in texts.items():
        repo.write(path, text)
    repo.commit()
    snapshot = Stored(Repository.discover(repo.root), "HEAD")
    snapshot.files()
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    assert {path: snapshot.read(path).decode() for path in texts} == texts
    (git,) = started
    del snapshot
    assert git.poll() is not None


def test_a_missing_blob_leaves_the_reader_in_step(repo):
    repo.write("A.java", "class A {}\n")
    repo.commit()
    blob = Stored(Repository.discover(repo.root), "HEAD").files()["A.java"]
    reader = BlobReader(repo.root)
    assert [reader.read(each) for each in ("1" * len(blob), blob)] == [None, b"class A {}\n"]
