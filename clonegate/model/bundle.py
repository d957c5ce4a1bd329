"""The model file: lexicon, forest and threshold, checked on loading."""

from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clonegate import arrayfile
from clonegate.errors import ClonegateError
from clonegate.features.lexicon import Lexicon
from clonegate.features.rows import FEATURE_NAMES, FEATURES_VERSION
from clonegate.model.cascade import Cascade, Classifier
from clonegate.model.forest import Forest
from clonegate.ragged import Array, Ragged

FORMAT = 1
DATA_FOLDER = Path(__file__).parent / "data"
DEFAULT_MODEL = DATA_FOLDER / "default.model"
CLASSES = ("clone", "forced", "different")
CERTAIN = 1.0  # the score of an exact copy; the forest stays below it
NO_DISPUTES = Ragged(np.zeros(1, np.int64), np.zeros(0, np.uint32))
MOST_TREES = 10_000  # over ten times the default's; with the bound on depth, it bounds the time of a prediction


class ForeignModelError(Exception):
    """The model is whole, but was made for another version's features."""


class Model(NamedTuple):
    id: str
    lexicon: Lexicon
    forest: Classifier
    threshold: float  # a pair is reported from this score
    calibration: Array  # shaped (2, knots): the forest's vote for "clone", and the score that it stands for
    sure_threshold: float  # a pair stops a commit from this score
    commonness: Array  # what each of the two measures of `detect.surroundings` takes off the log-odds
    disputes: Ragged  # for each pair that a team called no clone, the terms that it shares

    def shares(self, rows: Array) -> Array:
        """For each feature row, the forest's vote for each of CLASSES."""
        return self.forest.predict(rows)

    def scores(self, rows: Array) -> Array:
        scores: Array = np.interp(self.shares(rows)[:, 0], self.calibration[0], self.calibration[1])
        return np.minimum(scores.round(3), CERTAIN - 0.001)

    @property
    def arrays(self) -> dict[str, Array]:
        disputes = {f"disputes.{name}": array for name, array in self.disputes._asdict().items()}
        scaling = {"calibration": self.calibration, "commonness": self.commonness}
        return _arrays_of(self.lexicon, self.forest) | scaling | disputes

    def named(self, name: str) -> "Model":
        """With an id that follows from what it holds."""
        return self._replace(id=f"{name}-{arrayfile.checksum(self.arrays):08x}")


def save_model(model: Model, path: Path) -> None:
    facts = {"id": model.id, "threshold": model.threshold, "sure_threshold": model.sure_threshold, **_compatibility()}
    arrayfile.write(path, arrayfile.ArrayFile(facts, model.arrays))


def default_model() -> Model:
    return load_model(DEFAULT_MODEL)


def load_model(path: Path, content: bytes | None = None) -> Model:
    """`content` stands in for the file's."""
    next_step = "Reinstall clonegate" if path == DEFAULT_MODEL else "Train it again, or remove the `model` setting"
    try:
        stored = arrayfile.read(path) if content is None else arrayfile.parse(content)
        return model_from(stored, is_shipped=path == DEFAULT_MODEL and content is None)
    except OSError as error:
        raise ClonegateError(f"cannot read the model {path}: {error.strerror}", next_step) from None
    except arrayfile.DamagedFileError as error:
        raise ClonegateError(f"the model {path} is damaged: {error}", next_step) from None


def model_from(content: arrayfile.ArrayFile, *, is_shipped: bool = False) -> Model:
    """For the model that is shipped, the file's checksum is proof enough."""
    facts, arrays = content
    if "format" not in facts:
        raise arrayfile.DamagedFileError("it is not a model")
    if any(facts.get(key) != value for key, value in _compatibility().items()):
        raise ForeignModelError
    try:
        model = Model(
            facts["id"],
            Lexicon(*(arrays[f"lexicon.{field}"] for field in Lexicon._fields)),
            _classifier_from(arrays),
            facts["threshold"],
            arrays["calibration"],
            facts["sure_threshold"],
            arrays["commonness"],
            Ragged(arrays["disputes.offsets"], arrays["disputes.values"]),
        )
    except KeyError as error:
        raise arrayfile.DamagedFileError(f"it lacks {error}") from None
    if not (is_shipped or _is_sound(model)):
        raise arrayfile.DamagedFileError("its parts do not fit together")
    return model


def _compatibility() -> dict[str, Any]:
    return {"format": FORMAT, "features_version": FEATURES_VERSION, "features": list(FEATURE_NAMES)}


def _arrays_of(lexicon: Lexicon, forest: Classifier) -> dict[str, Array]:
    parts: dict[str, Lexicon | Forest] = {"lexicon": lexicon}
    if isinstance(forest, Cascade):
        for depth, layer in enumerate(forest.layers):
            parts |= {f"cascade.{depth}.{place}": member for place, member in enumerate(layer)}
    else:
        parts["forest"] = forest
    return {f"{name}.{field}": array for name, part in parts.items() for field, array in part._asdict().items()}


def _classifier_from(arrays: dict[str, Array]) -> Classifier:
    def forest(name: str) -> Forest:
        return Forest(*(arrays[f"{name}.{field}"] for field in Forest._fields))

    def layer(depth: int) -> tuple[Forest, ...]:
        names = (f"cascade.{depth}.{place}" for place in count())
        return tuple(map(forest, takewhile(lambda name: f"{name}.roots" in arrays, names)))

    layers = tuple(takewhile(len, map(layer, count())))
    return Cascade(layers) if layers else forest("forest")


def _are_sound(lists: Ragged) -> bool:
    offsets, values = lists
    return bool(
        [(array.dtype.name, array.ndim) for array in lists] == [("int64", 1), ("uint32", 1)]
        and offsets[:1].tolist() + offsets[-1:].tolist() == [0, len(values)]
        and (lists.lengths() >= 0).all()
    )


def _is_sound(model: Model) -> bool:
    calibration = model.calibration
    return bool(
        isinstance(model.id, str)
        and isinstance(model.threshold, float)
        and isinstance(model.sure_threshold, float)
        and 0 < model.threshold <= model.sure_threshold <= 1
        and model.commonness.shape == (2,)
        and ((model.commonness >= 0) & (model.commonness <= 10)).all()
        and _are_sound(model.disputes)
        and sum(array.size for name, array in model.arrays.items() if name.endswith(".roots")) <= MOST_TREES
        and model.lexicon.is_sound()
        and model.forest.is_sound(len(FEATURE_NAMES), len(CLASSES))
        and calibration.ndim == 2
        and calibration.shape[0] == 2
        and calibration.size
        and ((calibration >= 0) & (calibration <= 1)).all()
    )
