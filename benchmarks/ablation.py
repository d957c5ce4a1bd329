"""What each part of the default model is worth, on projects that were left out.

    python benchmarks/ablation.py [PART OF A VARIANT'S NAME...]

It needs the `train` extra and no sources: it refits on the feature rows that the package ships.
"""

import sys
from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score

from clonegate.features.rows import FEATURE_NAMES
from clonegate.model.bundle import DEFAULT_MODEL, default_model
from clonegate.report.models.figures import aligned
from clonegate.training.default_model import COMMIT_LIKE, REVIEW_LIKE, examples_path
from clonegate.training.examples import Table
from clonegate.training.fit_forest import fit
from clonegate.training.fit_model import APPLICATIONS, FOLDS, REFERENCE, folds_of, weights_of
from clonegate.training.labelled import SECOND_OPINION

NORMALISED = ("steps", "step_", "control", "flow", "bag.statements")
# Each variant: the classifier, the features to drop by a part of their name, and the sources to drop.
VARIANTS: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "everything": ("boosted", (), ()),
    "a random forest in place of boosting": ("random-forest", (), ()),
    "without embeddings": ("boosted", ("embedding.",), ()),
    "without normalised steps and flows": ("boosted", NORMALISED, ()),
    "without what differs": ("boosted", ("difference.",), ()),
    "without parameters and dependence": ("boosted", ("parameters.", "dependence."), ()),
    "without the list of opposites": ("boosted", ("mirrored",), ()),
    "without the list of primitive types": ("boosted", ("primitive",), ()),
    "without applications": ("boosted", (), (*APPLICATIONS, SECOND_OPINION)),
    "without context": ("boosted", ("context.",), ()),
    "without rewrites and utilities": ("boosted", (), ("rewrites", "utilities")),
}


def held_out_votes(table: Table, classifier: str, features: tuple[str, ...], sources: tuple[str, ...]) -> np.ndarray:
    columns = [not any(part in name for part in features) for name in FEATURE_NAMES]
    table = replace(table, rows=table.rows[:, columns])
    folds, votes = folds_of(table), np.zeros(len(table))
    for fold in range(FOLDS):
        fitted = table.where((folds != fold) & ~np.isin(table.sources, sources))
        estimator = fit(classifier, fitted.rows, ~fitted.is_clone, weights_of(fitted), seed=0)
        votes[folds == fold] = estimator.predict_proba(table.rows[folds == fold].astype(np.float32))[:, 0]
    return votes


def main() -> None:
    shipped = Table.load(examples_path(DEFAULT_MODEL))
    table = shipped.where(shipped.sources != REFERENCE)
    review = np.isin(table.sources, REVIEW_LIKE)
    sets = {
        "applications": np.isin(table.sources, COMMIT_LIKE),
        "siblings": np.isin(table.sources, ("siblings", "identical")),
        "review, sure": review & table.sure,
        "review, all": review,
        "rewrites": np.isin(table.sources, ("rewrites", "strangers", "bystanders")),
        "utilities": np.isin(table.sources, ("utilities", "other utilities")),
    }

    def row(name: str, votes: np.ndarray) -> list[str]:
        return [name, *(f"{average_precision_score(table.is_clone[s], votes[s]):.3f}" for s in sets.values())]

    rows, weights = [["average precision", *sets]], default_model().commonness
    for name, variant in VARIANTS.items():
        if any(part in name for part in sys.argv[1:] or [""]):
            votes = held_out_votes(table, *variant)
            rows.append(row(name, votes))
            if name == "everything":
                rows.append(row("and commonness", votes / (votes + (1 - votes) * np.exp(table.commonness @ weights))))
    print(aligned(rows), end="")


if __name__ == "__main__":
    main()
