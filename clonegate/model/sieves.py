"""Two small networks that have learned to guess one model's scores: of whole methods, and of their best block."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from clonegate import arrayfile
from clonegate.errors import ClonegateError
from clonegate.model.bundle import DEFAULT_MODEL, Model
from clonegate.ragged import Array


class Sieve(NamedTuple):
    """One hidden layer, which guesses as well as a forest does in a twentieth of the time."""

    hidden: Array  # shaped (features + 1, units); the last row is the bias
    output: Array  # shaped (units + 1,)
    bars: Array  # shaped (2, knots): a level, and the guess that nearly all pairs of that score or more reach

    def guesses(self, rows: Array) -> Array:
        units = np.maximum(rows @ self.hidden[:-1] + self.hidden[-1], 0)
        log_odds = (units @ self.output[:-1] + self.output[-1]).astype(np.float64)
        return np.asarray((1 + np.tanh(log_odds / 2)) / 2)

    def bar(self, level: float) -> float:
        """0 below the levels that were measured."""
        return float(np.interp(level, self.bars[0], self.bars[1], left=0))


class Sieves(NamedTuple):
    wholes: Sieve
    blocks: Sieve


def sieves_path(model_path: Path) -> Path:
    return model_path.with_suffix(".sieves")


def save_sieves(sieves: Sieves, model: Model, path: Path) -> None:
    arrays = {f"{name}.{key}": part for name, one in sieves._asdict().items() for key, part in one._asdict().items()}
    arrayfile.write(path, arrayfile.ArrayFile({"model": model.id}, arrays))


def sieves_for(model: Model) -> Sieves | None:
    """Only the default model has them. A team's own may be sure of just the pairs that these would drop."""
    path = sieves_path(DEFAULT_MODEL)
    try:
        facts, arrays = arrayfile.read(path)
    except (OSError, arrayfile.DamagedFileError) as error:
        raise ClonegateError(f"cannot read {path}: {error}", "Reinstall clonegate") from None
    sieves = (Sieve(*(arrays[f"{name}.{key}"] for key in Sieve._fields)) for name in Sieves._fields)
    return Sieves(*sieves) if facts["model"] == model.id else None
