"""Drops the candidates that have next to no chance of reaching the judge's level, before any method is decoded."""

import numpy as np

from clonegate.detect.evidence import Pairs
from clonegate.detect.glances import as_rows, glances
from clonegate.detect.pipeline import Detector
from clonegate.detect.surroundings import lowered
from clonegate.forks import shared_out
from clonegate.index.search import Candidates
from clonegate.model.sieves import Sieve
from clonegate.ragged import Array

FEWEST_SIFTED = 2000  # fewer candidates are all judged, which takes about a second
PAIRS_AT_ONCE = 5000


def hopeful(detector: Detector, sieve: Sieve, found: Candidates) -> Array:
    """Marks the candidates that are worth judging."""
    bar = sieve.bar(detector.judge.threshold)
    if len(found.queries) < FEWEST_SIFTED or not bar:
        return np.ones(len(found.queries), bool)

    def sift(start: int) -> Array:
        some = found.keep(np.arange(start, min(start + PAIRS_AT_ONCE, len(found.queries))))
        features = glances(detector.index, some)
        guesses = sieve.guesses(as_rows(features))
        wanted = guesses >= bar
        wanted[wanted] = in_surroundings(detector, some.keep(wanted), guesses[wanted]) >= bar
        return wanted | are_copies(features)

    return np.concatenate(shared_out(sift, range(0, len(found.queries), PAIRS_AT_ONCE)))


def in_surroundings(detector: Detector, found: Candidates, scores: Array) -> Array:
    """Lowered as the judge lowers them."""
    pairs = Pairs(detector.method, found.queries, found.matches, detector.index.terms)
    return lowered(detector.model, scores, pairs.shared_terms(), detector.judge.counts)


def are_copies(features: dict[str, Array]) -> Array:
    """No forest has a say on these, so no sieve has."""
    return np.asarray((features["body.both"] == 1) & ~features["itself"])
