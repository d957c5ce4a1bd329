"""All the examples of the default model, gathered from source releases, clones and `training-data/`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from clonegate.detect.evidence import Pairs
from clonegate.detect.surroundings import commonness_of
from clonegate.git import Repository
from clonegate.index.folders import index_contents
from clonegate.index.tree import Index
from clonegate.parallel import batches_of
from clonegate.records.methods import Method
from clonegate.training.applications import clone_with, files_at, labelled_files, read_heads, under_commits
from clonegate.training.examples import Example
from clonegate.training.labelled import Label, Ticket, labelled_examples, read_labels, read_tickets
from clonegate.training.rewritten import ADDED, as_files, rewrite_examples, utility_examples
from clonegate.training.sampling import (
    adaptations,
    boilerplate,
    copies,
    main_methods,
    pasted_blocks,
    same_signatures,
    unrelated,
    variants,
)
from clonegate.training.sources import find_release, java_files

COPIES_A_RELEASE, COPIES_AN_APPLICATION = 150, 30
SAME_SIGNATURES = 120
PAIRS_AT_ONCE = 1000  # their analyses stay cached
METHODS_A_PROJECT = 2000  # for words and weights, so that no large project sets the tone


class Corpus(NamedTuple):
    methods: dict[str, list[Method]]  # a sample, by project
    examples: list[Example]


def gather(sources: Path, data: Path, seed: int) -> Corpus:
    """Only the projects that the labels name are read, whatever else the source folder holds."""
    labels, tickets, heads = read_labels(data), read_tickets(data), read_heads(data)
    places = {name: find_release(name, sources) for name in sorted({row["project"] for row in labels})}
    releases = [name for name in places if name not in heads]
    corpus = Corpus({}, [])
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        largest: Index | None = None
        for project, place in places.items():
            chance, cache = Random(f"{seed} {project}"), Path(scratch, project)
            own = [row for row in labels if row["project"] == project]
            if project in heads:
                index, examples = _read_application(clone_with(heads[project], place), heads[project], own, cache)
                methods = _sample(index, chance)
                examples += _generated(methods, COPIES_AN_APPLICATION, project, chance)
            else:
                guests = [t for t in tickets if project in (t.project, releases[t.number % len(releases)])]
                index = index_contents(java_files(place) | as_files({t.number: t.solutions for t in guests}), cache)
                methods = _sample(index, chance)
                examples = [*labelled_examples(index, own), *rewrite_examples(index, project, tickets, methods, chance)]
                examples += _generated(methods, COPIES_A_RELEASE, project, chance)
            corpus.examples.extend(_standing_in(index, examples))
            corpus.methods[project] = methods
            largest = max(largest or index, index, key=len)
        if largest:  # where an everyday job is at its most common
            utilities = _utilities(tickets, Path(scratch, "utilities"), methods, Random(seed))
            corpus.examples.extend(_standing_in(largest, list(utilities)))
    return corpus


def _read_application(clone: Repository, head: str, labels: list[Label], cache: Path) -> tuple[Index, list[Example]]:
    """The index of its newest commit, and its labelled pairs."""
    index = index_contents(files_at(clone, head), cache)
    versions = index_contents(labelled_files(clone, labels), cache)
    return index, list(labelled_examples(versions, under_commits(labels)))


def _utilities(tickets: Sequence[Ticket], cache: Path, hosts: Sequence[Method], chance: Random) -> Iterator[Example]:
    invented = [ticket for ticket in tickets if ticket.project is None]
    for series in sorted({ticket.series for ticket in invented}):
        jobs = {ticket.number: ticket.solutions for ticket in invented if ticket.series == series}
        yield from utility_examples(jobs, cache, hosts, chance)


def _standing_in(index: Index, examples: Sequence[Example]) -> Iterator[Example]:
    """Each with how common its shared part is there."""
    for some in batches_of(examples, PAIRS_AT_ONCE):
        shared = Pairs.of([(example.first, example.second) for example in some]).shared_terms()
        for example, measures in zip(some, commonness_of(shared, index.counts).tolist(), strict=True):
            yield example._replace(commonness=tuple(measures))


def _sample(index: Index, chance: Random) -> list[Method]:
    numbers = main_methods(index).tolist()
    methods = map(index.method, sorted(chance.sample(numbers, min(len(numbers), METHODS_A_PROJECT))))
    return [method for method in methods if not method.path.startswith(ADDED)]


def _generated(methods: Sequence[Method], count: int, project: str, chance: Random) -> Iterator[Example]:
    for make in (copies, adaptations, pasted_blocks):
        yield from make(methods, count, project, chance)
    for make in (unrelated, variants, boilerplate):
        yield from make(methods, count // 3, project, chance)
    yield from same_signatures(methods, SAME_SIGNATURES, project, chance)
