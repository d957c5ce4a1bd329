"""What each part of the default model is worth, on projects that were left out.

    python benchmarks/ablation.py [PART OF A VARIANT'S NAME...]

It needs the `train` extra and no sources: it refits on the feature rows that the package ships.
"""

import sys
from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score

from clonegate.detect.surroundings import discounted
from clonegate.features.rows import FEATURE_NAMES
from clonegate.model.bundle import DEFAULT_MODEL
from clonegate.report.models.figures import aligned
from clonegate.training.default_model import COMMIT_LIKE, REVIEW_LIKE, examples_path
from clonegate.training.examples import Table
from clonegate.training.fit_model import APPLICATIONS, FOLDS, REFERENCE, calibration_of, fit_forest, folds_of
from clonegate.training.labelled import SECOND_OPINION

# Each variant: the classifier, the features to drop by a part of their name, and the sources to drop.
VARIANTS: dict[str, tuple[str, tuple[str, ...], tuple[str, ...]]] = {
    "everything": ("boosted", (), ()),
    "without the labels of repositories": ("boosted", (), (*APPLICATIONS, SECOND_OPINION)),
    "without rewrites and small jobs": ("boosted", (), ("rewrites", "utilities", "other utilities")),
    "without what is kept and what differs": ("boosted", ("kept.", "changed.", "hunks.", "theme.", "dependence."), ()),
    "without steps, and the lists of calls that make them": ("boosted", ("steps", "step_", "control", "flows"), ()),
    "without the list of opposites": ("boosted", ("mirrored",), ()),
    "without the list of primitive types": ("boosted", ("primitive",), ()),
    "without word vectors": ("boosted", ("embedding.",), ()),
    "a random forest in place of boosting": ("random-forest", (), ()),
}


def held_out_votes(table: Table, classifier: str, features: tuple[str, ...], sources: tuple[str, ...]) -> np.ndarray:
    columns = [not any(part in name for part in features) for name in FEATURE_NAMES]
    table = replace(table, rows=table.rows[:, columns])
    folds, votes = folds_of(table), np.zeros(len(table))
    for fold in range(FOLDS):
        forest = fit_forest(table.where((folds != fold) & ~np.isin(table.sources, sources)), classifier, seed=0)
        votes[folds == fold] = forest.predict(table.rows[folds == fold])[:, 0]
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

    rows = [["average precision", *sets]]
    for name, variant in VARIANTS.items():
        if any(part in name for part in sys.argv[1:] or [""]):
            votes = held_out_votes(table, *variant)
            curve, commonness = calibration_of(table, votes)
            rows.append(row(name, discounted(np.interp(votes, *curve), table.commonness @ commonness)))
            if name == "everything":
                rows.append(row("without commonness", votes))
    print(aligned(rows), end="")


if __name__ == "__main__":
    main()
