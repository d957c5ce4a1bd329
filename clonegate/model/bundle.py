"""The model file: lexicon, forest and threshold, checked on loading."""

from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from clonegate import arrayfile
from clonegate.errors import ClonegateError
from clonegate.files import replacing
from clonegate.git import Repository
from clonegate.model.branch import ModelBranch, Published
from clonegate.model.cascade import Cascade, Classifier
from clonegate.model.features import FEATURE_NAMES, FEATURES_VERSION
from clonegate.model.forest import Forest
from clonegate.model.lexicon import Lexicon
from clonegate.ragged import Array

FORMAT = 1
DATA_FOLDER = Path(__file__).parent / "data"
DEFAULT_MODEL = DATA_FOLDER / "default.model"
CLASSES = ("clone", "forced", "different")
MOST_MODEL_BYTES = 100 << 20  # GitHub's limit for a file
MOST_TREES = 10_000  # over ten times the default's; with the bound on depth, it bounds the time of a prediction
MODELS_CACHED = 4


class ForeignModelError(Exception):
    """The model is whole, but was made for another version's features."""


class UnfetchedModelError(Exception):
    """The model is not in this clone. The message says how to get it."""


@dataclass(frozen=True)
class Model:
    id: str
    lexicon: Lexicon
    forest: Classifier
    threshold: float
    calibration: Array  # shaped (2, knots): the forest's vote for "clone", and the score that it stands for

    def shares(self, rows: Array) -> Array:
        """For each feature row, the forest's vote for each of CLASSES."""
        return self.forest.predict(rows)

    def scores(self, rows: Array) -> Array:
        scores: Array = np.interp(self.shares(rows)[:, 0], self.calibration[0], self.calibration[1])
        return scores.round(3)

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return _arrays_of(self.lexicon, self.forest, self.calibration)


def make_model(name: str, lexicon: Lexicon, forest: Classifier, threshold: float, calibration: Array) -> Model:
    checksum = arrayfile.checksum(_arrays_of(lexicon, forest, calibration))
    return Model(f"{name}-{checksum:08x}", lexicon, forest, threshold, calibration)


def save_model(model: Model, path: Path) -> None:
    facts = {"id": model.id, "threshold": model.threshold, **_compatibility()}
    arrayfile.write(path, arrayfile.ArrayFile(facts, model.arrays))


def choose_model(root: Path, setting: str | None) -> tuple[Model, list[str]]:
    """The model that the `model` setting names, and any notices about that choice."""
    if setting is None:
        return default_model(), []
    try:
        if branch := ModelBranch.from_setting(setting):
            return _branch_model(Repository.discover(root), branch), []
        return load_model(root / setting), []
    except ForeignModelError:
        notice = f"{setting} was made by another version of clonegate, so the default model was used; retrain it"
    except UnfetchedModelError as error:
        notice = f"{setting} has not been fetched, so the default model was used; {error}"
    return default_model(), [notice]


def default_model() -> Model:
    return load_model(DEFAULT_MODEL)


def load_model(path: Path) -> Model:
    next_step = "Reinstall clonegate" if path == DEFAULT_MODEL else "Train it again, or remove the `model` setting"
    try:
        return model_from(arrayfile.read(path))
    except OSError as error:
        raise ClonegateError(f"cannot read the model {path}: {error.strerror}", next_step) from None
    except arrayfile.DamagedFileError as error:
        raise ClonegateError(f"the model {path} is damaged: {error}", next_step) from None


def model_from(content: arrayfile.ArrayFile) -> Model:
    facts, arrays = content
    if "format" not in facts:
        raise arrayfile.DamagedFileError("it is not a model")
    if any(facts.get(key) != value for key, value in _compatibility().items()):
        raise ForeignModelError
    try:
        model = Model(
            facts["id"],
            Lexicon(*(arrays[f"lexicon.{field.name}"] for field in fields(Lexicon))),
            _classifier_from(arrays),
            facts["threshold"],
            arrays["calibration"],
        )
    except KeyError as error:
        raise arrayfile.DamagedFileError(f"it lacks {error}") from None
    if not _is_sound(model):
        raise arrayfile.DamagedFileError("its parts do not fit together")
    return model


def _branch_model(repository: Repository, branch: ModelBranch) -> Model:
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


def _content_of(repository: Repository, published: Published) -> bytes:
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


def _compatibility() -> dict[str, Any]:
    return {"format": FORMAT, "features_version": FEATURES_VERSION, "features": list(FEATURE_NAMES)}


def _arrays_of(lexicon: Lexicon, forest: Classifier, calibration: Array) -> dict[str, Array]:
    parts: dict[str, Lexicon | Forest] = {"lexicon": lexicon}
    if isinstance(forest, Cascade):
        for depth, layer in enumerate(forest.layers):
            parts |= {f"cascade.{depth}.{place}": member for place, member in enumerate(layer)}
    else:
        parts["forest"] = forest
    arrays = {f"{name}.{f.name}": getattr(part, f.name) for name, part in parts.items() for f in fields(part)}
    return arrays | {"calibration": calibration}


def _classifier_from(arrays: dict[str, Array]) -> Classifier:
    def forest(name: str) -> Forest:
        return Forest(*(arrays[f"{name}.{field.name}"] for field in fields(Forest)))

    def layer(depth: int) -> tuple[Forest, ...]:
        names = (f"cascade.{depth}.{place}" for place in count())
        return tuple(map(forest, takewhile(lambda name: f"{name}.roots" in arrays, names)))

    layers = tuple(takewhile(len, map(layer, count())))
    return Cascade(layers) if layers else forest("forest")


def _is_sound(model: Model) -> bool:
    calibration = model.calibration
    return bool(
        isinstance(model.id, str)
        and isinstance(model.threshold, float)
        and 0 < model.threshold <= 1
        and sum(array.size for name, array in model.arrays.items() if name.endswith(".roots")) <= MOST_TREES
        and model.lexicon.is_sound()
        and model.forest.is_sound(len(FEATURE_NAMES), len(CLASSES))
        and calibration.ndim == 2
        and calibration.shape[0] == 2
        and calibration.size
        and ((calibration >= 0) & (calibration <= 1)).all()
    )
