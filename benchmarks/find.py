"""Fits the weights by which `clonegate find` ranks, and measures them with each training project left out in turn.

The queries are those of training-data/queries.csv, and the first sentence of every other ticket in rewrites.jsonl.
"""

import argparse
import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measure import print_table
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from clonegate.config import Settings
from clonegate.find.query import Vectors, query_of
from clonegate.find.ranking import shortlist, signals_of
from clonegate.index.folders import index_sources
from clonegate.model.bundle import default_model
from clonegate.snapshot.sources import Sources

DATA = Path(__file__).parents[1] / "training-data"
SAMPLES = {"ticket": 2, "small": 3, "sentence": 1}  # what one query counts for in the fit
PENALTY = 0.05


class Case(NamedTuple):
    project: str
    sample: str
    signals: np.ndarray  # of the production methods on the shortlist
    is_wanted: np.ndarray


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a folder that holds each training project under its name")
    parser.add_argument("--without-vectors", action="store_true", help="measure what the word vectors add")
    arguments = parser.parse_args()
    vectors = Vectors(default_model().lexicon)
    if arguments.without_vectors:
        vectors.rows[:] = 0
    names, cases = cases_in(arguments.corpus, vectors)
    ranks = {sample: [] for sample in SAMPLES}
    for project in sorted({case.project for case in cases}):
        weights = fit([case for case in cases if case.project != project])
        for case in (case for case in cases if case.project == project):
            ranks[case.sample].append(rank_of(case, weights))
    rows = [
        [sample, len(found), *(f"{np.mean(np.array(found) <= most):.2f}" for most in (1, 5, 1000))]
        for sample, found in ranks.items()
    ]
    print_table(["queries", "number", "first", "in the top five", "shortlisted"], rows)
    print("WEIGHTS =", json.dumps(dict(zip(names, fit(cases).round(1).tolist(), strict=True)), indent=4))


def queries() -> Iterator[dict[str, str]]:
    with (DATA / "queries.csv").open(encoding="utf-8") as file:
        written = list(csv.DictReader(file))
    yield from written
    known = {(row["path"], row["lines"]) for row in written}
    for job in map(json.loads, (DATA / "rewrites.jsonl").read_text("utf-8").splitlines()):
        if job.get("project") and (job["path"], job["lines"]) not in known:
            yield job | {"sample": "sentence", "query": job["ticket"].partition(". ")[0].partition("\n")[0]}


def cases_in(corpus: Path, vectors: Vectors) -> tuple[list[str], list[Case]]:
    cases, indexes = [], {}
    for row in queries():
        if (project := row["project"]) not in indexes:
            indexes[project] = index_sources(Sources.at([corpus / project]), Settings()).index
        index, query = indexes[project], query_of(row["query"], vectors)
        listed = shortlist(index, query)
        signals = signals_of(index, query, vectors, listed)
        end = int(row["lines"].partition("-")[2])
        wanted = [number for number in index.numbers_in(row["path"]) if index.method(number).end_line == end]
        is_wanted = np.isin(listed.methods, wanted)
        kept = is_wanted | ~index.in_tests(listed.methods)
        cases.append(Case(project, row["sample"], np.array(list(signals.values())).T[kept], is_wanted[kept]))
    return list(signals), cases


def fit(cases: list[Case]) -> np.ndarray:
    """The weights under which a softmax over each shortlist makes the wanted methods likeliest."""
    cases = [case for case in cases if case.is_wanted.any()]
    signals = np.zeros((len(cases), max(len(case.signals) for case in cases), cases[0].signals.shape[1]))
    padding = np.full(signals.shape[:2], -np.inf)
    for at, case in enumerate(cases):
        signals[at, : len(case.signals)], padding[at, : len(case.signals)] = case.signals, 0
    counts = np.array([SAMPLES[case.sample] for case in cases])
    wanted = counts @ np.array([case.signals[case.is_wanted][0] for case in cases])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ weights + padding
        expected = np.tensordot(softmax(scores, axis=1) * counts[:, None], signals, 2)
        value = counts @ logsumexp(scores, axis=1) - wanted @ weights + PENALTY * weights @ weights
        return value, expected - wanted + 2 * PENALTY * weights

    return minimize(loss, np.zeros(signals.shape[2]), jac=True, method="BFGS", options={"gtol": 0.1}).x


def rank_of(case: Case, weights: np.ndarray) -> float:
    places = np.flatnonzero(case.is_wanted[np.argsort(-(case.signals @ weights), kind="stable")])
    return places[0] + 1 if len(places) else np.inf


if __name__ == "__main__":
    main()
