"""Teaches the sieves to guess a model's scores, on the candidates that a scan of each training project meets."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from clonegate.config import Settings
from clonegate.detect.evidence import Evidence, Pairs, scores_in
from clonegate.detect.glances import as_rows, glances
from clonegate.detect.judge import Judge
from clonegate.detect.pipeline import Detector, each_pair_once
from clonegate.detect.sifting import are_copies, in_surroundings
from clonegate.index.folders import index_contents
from clonegate.index.search import Candidates
from clonegate.index.tree import Index
from clonegate.model.bundle import Model
from clonegate.model.sieves import Sieve, Sieves
from clonegate.ragged import Array
from clonegate.training.applications import clone_with, files_at, read_heads
from clonegate.training.labelled import read_labels, read_tickets
from clonegate.training.rewritten import ADDED, as_files
from clonegate.training.sources import find_release, java_files

STRETCHES, STRETCH = 30, 60  # of neighbouring methods in each project, which share many of their matches
# The network learns whether a score reaches each step. These weights make the steps' log-odds about those of the score.
STEPS, STEP_WEIGHTS = (0.1, 0.3, 0.5, 0.7, 0.85), (0, 0, 0.2, 0.2, 0.2)
UNITS, EPOCHS = 64, 15
LEVELS = np.linspace(0.3, 0.95, 14)
# Of the pairs that reach a level, in projects that the sieve has not seen. A block has a second chance, from its match.
LOST_WHOLES, LOST_BLOCKS = 0.01, 0.02
FOLDS = 3
FEWEST_PAIRS = 256  # of a project that is learned from


class Sample(NamedTuple):
    """Candidates of one project."""

    detector: Detector
    found: Candidates
    scores: Array  # the model's own, before their surroundings lower them


def fit_sieves(model: Model, indexes: Iterable[Index], seed: int) -> Sieves:
    wholes, blocks = zip(*(samples_of(model, index, Random(seed)) for index in indexes), strict=True)
    return Sieves(fit_sieve(wholes, LOST_WHOLES, seed), fit_sieve(blocks, LOST_BLOCKS, seed))


def training_indexes(sources: Path, data: Path) -> Iterator[Index]:
    """Real code holds few rewrites, so each release gets those that were written of its methods."""
    tickets, heads = read_tickets(data), read_heads(data)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for project in sorted({row["project"] for row in read_labels(data)}):
            place, head = find_release(project, sources), heads.get(project)
            files = files_at(clone_with(head, place), head, with_tests=True) if head else java_files(place)
            rewrites = as_files({ticket.number: ticket.solutions for ticket in tickets if ticket.project == project})
            yield index_contents(files | rewrites, Path(scratch, project))


def samples_of(model: Model, index: Index, chance: Random) -> tuple[Sample, Sample]:
    """Of whole methods, and of blocks."""
    evidence = Evidence(model)
    detector = Detector(index, Judge(evidence, Settings(), index.counts))
    starts = range(0, len(index), STRETCH)
    chosen = np.zeros(len(index), bool)
    for start in chance.sample(starts, min(len(starts), STRETCHES)):
        chosen[start : start + STRETCH] = True
    is_rewrite = np.array([index.listing.path(file).startswith(ADDED) for file in range(len(index.listing))])
    queries = np.flatnonzero(chosen | is_rewrite[index.files_of(np.arange(len(index)))])
    wholes, blocks = each_pair_once(detector.whole_candidates(queries))[0], detector.block_candidates(queries)
    whole_scores = scores_in(evidence.of_wholes(Pairs(detector.method, wholes.queries, wholes.matches)))
    positions, rows = evidence.of_blocks(Pairs(detector.method, blocks.queries, blocks.matches))
    block_scores = np.zeros(len(blocks.queries))
    np.maximum.at(block_scores, positions, scores_in(rows))
    return Sample(detector, wholes, whole_scores), Sample(detector, blocks, block_scores)


def fit_sieve(samples: Sequence[Sample], lost: float, seed: int) -> Sieve:
    """Its bars are set on the guesses for projects that were left out."""
    samples = [sample for sample in samples if len(sample.scores) >= FEWEST_PAIRS]
    if len(samples) < 2:
        return Sieve(np.zeros((1, 1)), np.zeros(2), np.zeros((2, 1)))  # with no bar, it is never asked
    features = [glances(sample.detector.index, sample.found) for sample in samples]
    rows = list(map(as_rows, features))

    def fitted(projects: Sequence[int]) -> Sieve:
        return _fit(np.concatenate([rows[n] for n in projects]), np.hstack([samples[n].scores for n in projects]), seed)

    projects = range(len(samples))
    guesses, scores = [], []
    for fold in range(min(FOLDS, len(samples))):
        sieve = fitted([n for n in projects if n % FOLDS != fold])
        for n in projects[fold::FOLDS]:
            detector, found, own = samples[n]
            at = np.flatnonzero((own >= LEVELS[0]) & ~are_copies(features[n]))
            guesses.append(in_surroundings(detector, found.keep(at), sieve.guesses(rows[n][at])))
            scores.append(in_surroundings(detector, found.keep(at), own[at]))
    return fitted(projects)._replace(
        bars=np.stack([LEVELS, _bars(np.concatenate(guesses), np.concatenate(scores), lost)])
    )


def _fit(rows: Array, scores: Array, seed: int) -> Sieve:
    """Without bars. The scaling of the rows is folded into the first layer, and the steps into one output."""
    middle, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-3
    network = MLPClassifier((UNITS,), alpha=0.05, batch_size=FEWEST_PAIRS, learning_rate_init=0.002, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.set_params(max_iter=EPOCHS).fit((rows - middle) / spread, scores[:, None] >= np.array(STEPS))
    (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
    hidden = np.vstack([first / spread[:, None], first_bias - middle / spread @ first])
    output = np.vstack([second, second_bias]) @ np.array(STEP_WEIGHTS, np.float32)
    return Sieve(hidden, output, np.zeros((2, 1)))


def _bars(guesses: Array, scores: Array, lost: float) -> Array:
    """A level that too few pairs reach for a measurement takes the bar of the one below."""
    reaching = (guesses[scores >= level] for level in LEVELS)
    return np.maximum.accumulate([np.quantile(some, lost) if len(some) * lost >= 1 else 0 for some in reaching])
