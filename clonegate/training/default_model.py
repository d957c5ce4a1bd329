"""Builds the model that the package ships, with the examples that later retraining starts from."""

from pathlib import Path

import numpy as np

from clonegate.model.bundle import Model, save_model
from clonegate.model.metrics import figures_by_kind, figures_of
from clonegate.model.sieves import save_sieves, sieves_path
from clonegate.ragged import Array
from clonegate.records.figures import Figures
from clonegate.training.corpus import gather
from clonegate.training.examples import Example, Table
from clonegate.training.fit_lexicon import fit_lexicon
from clonegate.training.fit_model import REFERENCE, fit_model
from clonegate.training.fit_sieves import fit_sieves, training_indexes

REVIEW_LIKE = ("neighbours", "close")  # drawn without asking any model
COMMIT_LIKE = ("findings", "near", "far", "recent")  # the best matches of new methods
REFERENCE_SOURCES = ("close", "reported", "blocks", "rewrites", "strangers", "copies")
ONE_REFERENCE_IN = 14


def build_default(sources: Path, data: Path, output: Path, classifier: str, seed: int) -> tuple[Model, list[Figures]]:
    """The figures are of examples whose project was left out. Examples and sieves are saved beside the model."""
    corpus = gather(sources, data, seed)
    lexicon = fit_lexicon(corpus.methods, seed)
    shipped = Table.of(_with_references(corpus.examples), lexicon)
    table = shipped.where(shipped.sources != REFERENCE)
    model, scores = fit_model("default", lexicon, table, classifier, seed)
    shipped.save(examples_path(output))
    save_model(model, output)
    save_sieves(fit_sieves(model, training_indexes(sources, data), seed), model, sieves_path(output))
    return model, held_out_figures(table, scores, model)


def _with_references(examples: list[Example]) -> list[Example]:
    """Held back by the match's code, so that the rewrites of one method stay together."""
    return [
        example._replace(source=REFERENCE)
        if example.source in REFERENCE_SOURCES and example.second.digest % ONE_REFERENCE_IN == 0
        else example
        for example in examples
    ]


def examples_path(model_path: Path) -> Path:
    return model_path.with_suffix(".examples.npz")


def held_out_figures(table: Table, scores: Array, model: Model) -> list[Figures]:
    """Of the scores alone: the rule for exact copies is not applied."""
    sets = {"review": np.isin(table.sources, REVIEW_LIKE), "applications": np.isin(table.sources, COMMIT_LIKE)}
    levels = {"": scores >= model.threshold, ", stopping": scores >= model.sure_threshold}
    headline = [
        figures_of(f"{name}, {labels} labels{level}", table.is_clone[mask], reported[mask])
        for name, chosen in sets.items()
        for level, reported in levels.items()
        for labels, mask in (("sure", chosen & table.sure), ("all", chosen))
    ]
    return headline + figures_by_kind(table.sources, table.is_clone, levels[""])[1:]
