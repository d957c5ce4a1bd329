"""Examples from independent solutions of one job: rewrites of corpus methods and small utilities."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby
from pathlib import Path
from random import Random

import numpy as np

from clonegate.detect.classify import type_of
from clonegate.features.profile import profile_of
from clonegate.index.folders import index_contents
from clonegate.index.tree import Index
from clonegate.records.methods import Method
from clonegate.training.examples import Example
from clonegate.training.labelled import Ticket, method_at
from clonegate.training.mutations import placed
from clonegate.training.sampling import MIN_TOKENS, neighbours

ADDED = "added/"
FOLDS = 7
RIVALS = 2  # neighbours taken as negatives for each solution
# A neighbour this like the original may be a clone of it, and so is no example of a different job.
LIKE_THE_ORIGINAL = 0.55


def as_files(jobs: Mapping[int, Sequence[str]]) -> dict[str, bytes]:
    """Each solution as a class of its own, at a path that tells its job."""
    return {
        f"{ADDED}{job}/{number}.java": f"class Added{job}x{number} {{\n{code}\n}}".encode()
        for job, solutions in jobs.items()
        for number, code in enumerate(solutions)
    }


def rewrite_examples(
    index: Index, project: str, tickets: Sequence[Ticket], hosts: Sequence[Method], chance: Random
) -> Iterator[Example]:
    """`index` holds the project and, from `as_files`, solutions of its own tickets and of strangers'."""
    originals = {t.number: method_at(index, t.path, t.lines) for t in tickets if t.project == project}
    added = _solutions(index)
    for method in added.values():
        if original := originals.get(_job(method)):
            yield Example(_disguised(method, original, hosts, chance), original, "clone", "rewrites", project)
    is_added = np.array([index.listing.path(file).startswith(ADDED) for file in range(len(index.listing))])
    taken: Counter[int] = Counter()
    for query, match in neighbours(index, np.array(list(added)), lambda _, matches: is_added[index.files_of(matches)]):
        original = originals.get(_job(added[query]))
        if taken[query] < RIVALS and not (original and _may_be_clones(original, index.method(match))):
            taken[query] += 1
            other, source = index.method(match), "bystanders" if original else "strangers"
            sure = bool(original) or other.parameters != added[query].parameters  # everyday jobs do turn up again
            yield Example(_disguised(added[query], other, hosts, chance), other, "different", source, project, sure)


def utility_examples(
    jobs: Mapping[int, Sequence[str]], cache: Path, hosts: Sequence[Method], chance: Random
) -> Iterator[Example]:
    """Solutions of one job are clones. Those of other jobs that the search brings up are not."""

    def example(first: Method, second: Method, label: str, source: str) -> Example:
        housed = placed(second, chance.choice(hosts), hosts, chance)
        return Example(_disguised(first, housed, hosts, chance), housed, label, source, f"fold {_job(first) % FOLDS}")

    index = index_contents(as_files(jobs), cache)
    added = _solutions(index)
    for _, methods in groupby(added.values(), _job):
        for first, second in combinations(methods, 2):
            yield example(first, second, "clone", "utilities")
    job_of = np.array([_job(index.method(number)) for number in range(len(index))])
    taken: Counter[int] = Counter()
    for query, match in neighbours(index, np.array(list(added)), lambda a, b: job_of[a] == job_of[b]):
        if match in added and taken[query] < RIVALS and not _may_be_clones(added[query], added[match], 0.8):
            taken[query] += 1
            yield example(added[query], added[match], "different", "other utilities")


def _solutions(index: Index) -> dict[int, Method]:
    paths = (path for path in map(index.listing.path, range(len(index.listing))) if path.startswith(ADDED))
    firsts = {numbers[0]: index.method(numbers[0]) for path in paths if (numbers := index.numbers_in(path))}
    return {number: method for number, method in firsts.items() if method.token_count >= MIN_TOKENS}


def _job(method: Method) -> int:
    return int(method.path.split("/")[1])


def _may_be_clones(one: Method, other: Method, least: float = LIKE_THE_ORIGINAL) -> bool:
    return one.overlaps(other) or one.name == other.name or type_of(profile_of(one), profile_of(other))[1] >= least


def _disguised(method: Method, match: Method, hosts: Sequence[Method], chance: Random) -> Method:
    """Writers given one ticket choose alike names; people who never saw each other's work often do not."""
    if chance.random() < 0.5:
        method = _renamed(method, chance.choice(["process", "compute", "doIt", "helper", "evaluate", "run"]))
    return placed(method, match, hosts, chance)


def _renamed(method: Method, name: str) -> Method:
    return method._replace(name=name, code=re.sub(rf"(?<![\w.]){re.escape(method.name)}(?=\s*\()", name, method.code))
