"""The applications that the default model learns from: git clones, read at the commits that the labels name."""

import json
from collections.abc import Iterable
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.scope import is_java, is_test
from clonegate.training.labelled import Label


def read_heads(folder: Path) -> dict[str, str]:
    """By application, the newest commit that is used."""
    file = folder / "applications.json"
    listed = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    return {name: entry["head"] for name, entry in listed.items()}


def clone_with(head: str, folder: Path) -> Repository:
    repository = Repository.discover(folder)
    if not repository.find_commit(head):
        raise ClonegateError(f"{folder} lacks commit {head}", "Clone the repository that applications.json names")
    return repository


def files_at(repository: Repository, commit: str, *, with_tests: bool = False) -> dict[str, bytes]:
    """No labelled pair was drawn from test code."""
    files = repository.files(commit).items()
    blobs = {path: blob for path, blob in files if is_java(path) and (with_tests or not is_test(path))}
    return dict(zip(blobs, repository.read_blobs(list(blobs.values())), strict=True))


def labelled_files(repository: Repository, labels: Iterable[Label]) -> dict[str, bytes]:
    """Each under a folder named for its commit, so that one index holds every version."""
    places = sorted({(row["version"], row[f"{side}_path"]) for row in labels for side in "ab"})
    contents = repository.read_blobs([f"{commit}:{path}" for commit, path in places])
    return {f"{commit}/{path}": content for (commit, path), content in zip(places, contents, strict=True)}


def under_commits(labels: Iterable[Label]) -> list[Label]:
    """With the paths that `labelled_files` gives."""
    return [row | {key: f"{row['version']}/{row[key]}" for key in ("a_path", "b_path")} for row in labels]
