"""The model that the `model` setting names: the default, a file, or one published on a branch."""

import posixpath
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from clonegate import arrayfile
from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.git import STAGED, Repository
from clonegate.model.bundle import ForeignModelError, Model, default_model, load_model, model_from
from clonegate.snapshot.base import Snapshot

if TYPE_CHECKING:
    from clonegate.publishing.branch import ModelBranch, Published

MOST_MODEL_BYTES = 100 << 20  # GitHub's limit for a file
MODELS_CACHED = 4


class UnfetchedModelError(Exception):
    """The model is not in this clone. The message says how to get it."""


def choose_model(files: Snapshot, setting: str | None) -> tuple[Model, list[str]]:
    """The model that the `model` setting names, and any notices about that choice."""
    if setting is None:
        return default_model(), []
    from clonegate.publishing.branch import ModelBranch

    try:
        if branch := ModelBranch.from_setting(setting):
            return _branch_model(Repository.discover(files.root), branch), []
        return _file_model(files, setting), []
    except ForeignModelError:
        notice = f"{setting} was made by another version of clonegate, so the default model was used; retrain it"
    except UnfetchedModelError as error:
        notice = f"{setting} has not been fetched, so the default model was used; {error}"
    return default_model(), [notice]


def _file_model(files: Snapshot, setting: str) -> Model:
    """The snapshot's own version where that is not the one on disk, which can be mapped."""
    path, file = posixpath.normpath(setting), files.root / setting
    is_inside = not (Path(path).is_absolute() or path.startswith(".."))
    content = files.read_or_fail(path) if is_inside and (files.revision != STAGED or not file.exists()) else None
    return load_model(file, content)


def _branch_model(repository: Repository, branch: "ModelBranch") -> Model:
    published = branch.chosen(repository)
    if published is None:
        # Spelled out, since a single-branch or shallow clone fetches no other branch by itself.
        fetch = f"run `git fetch origin +{branch.name}:refs/remotes/origin/{branch.name}`"
        held = ", ".join(dict.fromkeys(model.id for model in branch.models(repository)))
        raise UnfetchedModelError(f"{fetch}, or pin one of {held}" if held else fetch)
    copy = repository.cache_folder / "models" / f"{published.blob}.model"
    with suppress(OSError, arrayfile.DamagedFileError):  # the copy is disposable
        if (model := model_from(arrayfile.read(copy))).id == published.id:
            return model
    try:
        content = _content_of(repository, published)
        _keep_copy(copy, content)
        return model_from(arrayfile.parse(content))
    except arrayfile.DamagedFileError as error:
        raise ClonegateError(
            f"the model {published.id} on the branch {branch.name} is damaged: {error}",
            f'Train again, or pin an earlier one with `model = "branch:{branch.name}@<id>"`',
        ) from None


def _content_of(repository: Repository, published: "Published") -> bytes:
    size = repository.blob_sizes([published.blob]).get(published.blob)
    if size is None:
        raise UnfetchedModelError(f"in this partial clone, `git cat-file -s {published.blob}` downloads it")
    if size > MOST_MODEL_BYTES:
        raise arrayfile.DamagedFileError("it is far too large")
    return repository.read_blobs([published.blob])[0]


def _keep_copy(path: Path, content: bytes) -> None:
    """A file is mapped, where a blob must be inflated and piped on every commit."""
    with suppress(OSError):
        with replacing(path) as file:
            file.write(content)
        for old in sorted(path.parent.iterdir(), key=lambda copy: copy.stat().st_mtime)[:-MODELS_CACHED]:
            old.unlink()
