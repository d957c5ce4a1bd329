"""Real pastes beside deleted files, which must be stopped, and real moves of old clones, which must pass.

Usage: python benchmarks/lineage.py REPOSITORY [--count N]. Changes are made in memory, over its HEAD.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

from clonegate.detect.evidence import Evidence, Pairs
from clonegate.detect.judge import Judge
from clonegate.detect.pipeline import Detector
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.java.analysis import analysed
from clonegate.java.random_edits import add_statement, rename_locals
from clonegate.java.source import decode
from clonegate.java.spelling import spelled
from clonegate.records.methods import Method
from clonegate.snapshot.overlay import Overlaid
from clonegate.snapshot.stored import Stored
from clonegate.workspace import Workspace

DELETED_FILES = 20


class Trials:
    def __init__(self, folder: Path) -> None:
        self.repository = Repository.discover(folder)
        self.head = Stored(self.repository, self.repository.commit("HEAD"))
        self.workspace = Workspace(self.repository)
        self.index = self.workspace.indexer.index(self.head)
        self.judge = Judge(Evidence(self.workspace.model_and_notices[0]), self.workspace.settings)
        self.chance = Random(0)
        numbers = np.arange(len(self.index))
        large = self.index.column("token_counts", numbers) >= self.workspace.settings.min_tokens
        self.numbers = numbers[large & ~self.index.in_tests(numbers)].tolist()
        self.chance.shuffle(self.numbers)

    def pastes(self, count: int) -> Counter[str]:
        """Only pastes that are stopped on their own, beside files that hold no clone of the method."""
        outcomes: Counter[str] = Counter()
        for method in (m for m in map(self.index.method, self.numbers) if m.kind == "method"):
            path, text = self._in_new_class(method)
            if not self._is_stopped(path, {path: text}):
                continue
            files = self._neighbours(method)
            deleted = dict.fromkeys(map(self.index.listing.path, files))
            if self._is_stopped(path, deleted | {path: text}):
                outcomes["stopped"] += 1
            elif not self.judge.clones(Pairs.of([(old, method) for f in files for old in self.index.methods_in(f)])):
                outcomes["passed"] += 1
                print(f"passed: {method.path}:{method.code_line}")
            if outcomes.total() == count:
                break
        return outcomes

    def moves(self, count: int) -> Counter[str]:
        outcomes: Counter[str] = Counter()
        detector = Detector(self.index, self.judge)
        for number in self.numbers:
            method = self.index.method(number)
            if method.kind != "method" or not detector.whole_clones(detector.whole_candidates(np.array([number]))):
                continue
            source = decode(self.head.read(method.path) or b"", "utf-8").encode()
            path, text = self._in_new_class(method)
            is_stopped = self._is_stopped(
                path, {method.path: source[: method.start_byte] + source[method.end_byte :], path: text}
            )
            outcomes["stopped" if is_stopped else "passed"] += 1
            if is_stopped:
                print(f"stopped: {method.path}:{method.code_line}")
            if outcomes.total() == count:
                break
        return outcomes

    def _in_new_class(self, method: Method) -> tuple[str, bytes]:
        """A third each: as it is, with other names, and with a statement added too."""
        tokens, edits = analysed(method).tokens, self.chance.randrange(3)
        if edits:
            tokens = [f"{token}Anew" if token == method.name else token for token in rename_locals(tokens, self.chance)]
        if edits == 2:
            tokens = add_statement(tokens, self.index.method(self.chance.choice(self.numbers)), self.chance)
        path = str(Path(method.path).with_name("Arrival.java").as_posix())
        return path, f"class Arrival {{\n{method.modifiers}{spelled(tokens)}\n}}\n".encode()

    def _neighbours(self, method: Method) -> list[int]:
        own = self.index.listing.find(method.path) or 0
        return sorted(range(len(self.index.listing)), key=lambda file: abs(file - own))[1 : DELETED_FILES + 1]

    def _is_stopped(self, path: str, texts: dict[str, bytes | None]) -> bool:
        verdict = self.workspace.check(Change.uncommitted(self.repository, Overlaid(self.head, texts)))
        return any(finding.counted and finding.method.path == path for finding in verdict.findings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    trials = Trials(arguments.repository)
    print("pastes:", dict(trials.pastes(arguments.count)))
    print("moves:", dict(trials.moves(arguments.count)))
