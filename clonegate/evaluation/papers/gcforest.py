"""RioCC's gcForest: embedded syntax trees, multi-grained scanning, then a cascade of forests."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rapidfuzz.distance import Indel

from clonegate.errors import ClonegateError
from clonegate.evaluation.papers.plan import Plan
from clonegate.evaluation.papers.recipe import Predictor, embed
from clonegate.java.analysis import analysed_code
from clonegate.java.roles import Role
from clonegate.ragged import Array
from clonegate.records.methods import Method
from clonegate.training.fit_cascade import Growth, deal_folds, fit_cascade, make_forest

SKIP_GRAM = {"vector_size": 64, "window": 5, "negative": 10, "min_count": 3}
WIDTHS = (100, 50, 25)  # of the windows, in nodes
WINDOWS_AT_ONCE = 2000  # one of the widest is 50 kB
MOST_COLUMNS = 32_000  # an exported forest numbers its features in 16 bits


class GcForest:
    def __init__(self, methods: Sequence[Method], known: int, plan: Plan) -> None:
        if plan.nodes < max(WIDTHS):
            raise ClonegateError(f"--nodes {plan.nodes} is less than the widest window", f"Give {max(WIDTHS)} or more")
        if 8 * sum(len(starts_of(width, plan)) for width in WIDTHS) > MOST_COLUMNS:
            raise ClonegateError("that many windows do not fit a forest", "Lower --nodes or raise --stride")
        self.methods, self.plan = methods, plan
        vectors, self.sequences = embed(
            [analysed_code(method.text).node_types() for method in methods], known, plan.seed, **SKIP_GRAM
        )
        self.vectors = np.vstack([vectors, np.zeros_like(vectors[:1])])  # the last pads short methods
        self.nodes = np.full((len(methods), plan.nodes), len(vectors), np.int16)
        for padded, sequence in zip(self.nodes, self.sequences, strict=True):
            padded[: len(sequence)] = sequence[: plan.nodes]

    def describe(self, sides: Array) -> Array:
        """The vectors of all pairs would not fit in memory, so windows are cut when they are needed."""
        return sides

    def fit(self, rows: Array, labels: Array) -> Predictor:
        growth, random = Growth(self.plan.trees), np.random.default_rng(self.plan.seed)
        folds = deal_folds(labels, growth.folds, random)
        class_count = int(labels.max()) + 1
        # A pair is scanned by forests that did not see it, or the cascade would learn to trust them blindly.
        scanners, scanned = [], []
        for fold in range(folds.max() + 1):
            scanners.append(self._fit_scanner(rows[folds != fold], labels[folds != fold], growth.folds, random))
            scanned.append(self._scan(scanners[-1], rows[folds == fold], class_count))
        order = np.argsort(folds, kind="stable")
        columns = self._with_likeness(np.vstack(scanned), rows[order])
        cascade = fit_cascade(columns, labels[order], np.ones(len(labels)), growth, self.plan.seed)

        def predict(sides: Array) -> Array:
            votes = np.mean([self._scan(scanner, sides, class_count) for scanner in scanners], axis=0)
            return np.asarray(cascade.predict(self._with_likeness(votes, sides)).argmax(axis=1))

        return predict

    def windows(self, sides: Array, starts: Array, width: int) -> Array:
        """For each pair, the vectors of the same stretch of both methods, side by side."""
        places = starts[:, None, None] + np.arange(width)
        return np.asarray(self.vectors[self.nodes[sides[:, :, None], places]].reshape(len(sides), -1))

    def _fit_scanner(self, sides: Array, labels: Array, parts: int, random: np.random.Generator) -> list[list[Any]]:
        """For each width, a random and a completely random forest, fitted on windows labelled like their pair."""
        scanner = []
        for width in WIDTHS:
            starts = starts_of(width, self.plan)
            total = len(sides) * len(starts)
            pairs, places = np.divmod(random.choice(total, min(total, self.plan.scan_windows), False), len(starts))
            windows = self.windows(sides[pairs], starts[places], width)
            trees = -(-self.plan.scan_trees // parts)
            forests = [make_forest(kind, trees, int(random.integers(2**31))) for kind in (False, True)]
            # Threads add up their votes in no fixed order, so only the fitting is parallel.
            scanner.append([forest.fit(windows, labels[pairs]).set_params(n_jobs=1) for forest in forests])
        return scanner

    def _scan(self, scanner: list[list[Any]], sides: Array, class_count: int) -> Array:
        """Every forest's vote on every window, in one row for each pair."""
        columns = []
        for width, forests in zip(WIDTHS, scanner, strict=True):
            starts = starts_of(width, self.plan)
            votes = np.zeros((len(sides) * len(starts), len(forests), class_count), np.float32)
            for at in range(0, len(votes), WINDOWS_AT_ONCE):
                block = votes[at : at + WINDOWS_AT_ONCE]
                pairs, places = np.divmod(at + np.arange(len(block)), len(starts))
                windows = self.windows(sides[pairs], starts[places], width)
                for number, forest in enumerate(forests):
                    block[:, number, forest.classes_] = forest.predict_proba(windows)
            columns.append(votes.reshape(len(sides), -1))
        return np.hstack(columns)

    def _with_likeness(self, columns: Array, sides: Array) -> Array:
        """Not in the paper, where nothing compares the two methods."""
        if not self.plan.likeness:
            return columns
        views = {n: _views(self.methods[n].text) for n in np.unique(sides).tolist()}
        ratios = [list(map(Indel.normalized_similarity, views[a], views[b])) for a, b in sides.tolist()]
        return np.hstack([columns, ratios])


def starts_of(width: int, plan: Plan) -> Array:
    return np.arange(0, plan.nodes - width + 1, plan.stride)


def _views(code: str) -> tuple[list[str], ...]:
    """Nodes, tokens, masked tokens and masked lines. BigCloneBench's types are bands of such likeness."""
    analysis = analysed_code(code)
    masked = [
        token if role is Role.SYNTAX else "_" for token, role in zip(analysis.tokens, analysis.roles, strict=True)
    ]
    lines: list[list[str]] = [[] for _ in code.split("\n")]
    for line, token in zip(analysis.lines, masked, strict=True):
        lines[line].append(token)
    return analysis.node_types(), analysis.tokens, masked, list(map(" ".join, lines))
