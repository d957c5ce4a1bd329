"""All the examples of the default model, gathered from source releases, clones and `training-data/`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from clonegate.index.folders import index_contents
from clonegate.index.tree import Index
from clonegate.records.methods import Method
from clonegate.training.applications import clone_with, files_at, labelled_files, read_heads, under_commits
from clonegate.training.examples import Example
from clonegate.training.labelled import labelled_examples, read_labels, read_tickets
from clonegate.training.rewritten import ADDED, as_files, rewrite_examples, utility_examples
from clonegate.training.sampling import (
    adaptations,
    boilerplate,
    copies,
    main_methods,
    pasted_blocks,
    unrelated,
    variants,
)
from clonegate.training.sources import find_release, java_files

COPIES_A_RELEASE, COPIES_AN_APPLICATION = 240, 60
METHODS_A_PROJECT = 4000  # for words and weights, so that no large project sets the tone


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
        for project, place in places.items():
            chance, cache = Random(f"{seed} {project}"), Path(scratch, project)
            own = [row for row in labels if row["project"] == project]
            if project in heads:
                clone = clone_with(heads[project], place)
                index = index_contents(files_at(clone, heads[project]), cache)
                methods = _sample(index, chance)
                versions = index_contents(labelled_files(clone, own), Path(scratch, f"{project} versions"))
                corpus.examples.extend(labelled_examples(versions, under_commits(own), index.counts))
            else:
                guests = [t for t in tickets if project in (t.project, releases[t.number % len(releases)])]
                index = index_contents(java_files(place) | as_files({t.number: t.solutions for t in guests}), cache)
                methods = _sample(index, chance)
                corpus.examples.extend(labelled_examples(index, own, index.counts))
                corpus.examples.extend(rewrite_examples(index, project, tickets, methods, chance))
            count = COPIES_AN_APPLICATION if project in heads else COPIES_A_RELEASE
            corpus.examples.extend(_generated(methods, count, project, chance))
            corpus.methods[project] = methods
        utilities = {ticket.number: ticket.solutions for ticket in tickets if ticket.project is None}
        corpus.examples.extend(utility_examples(utilities, Path(scratch, "utilities"), methods, Random(seed)))
    return corpus


def _sample(index: Index, chance: Random) -> list[Method]:
    numbers = main_methods(index).tolist()
    methods = map(index.method, sorted(chance.sample(numbers, min(len(numbers), METHODS_A_PROJECT))))
    return [method for method in methods if not method.path.startswith(ADDED)]


def _generated(methods: Sequence[Method], count: int, project: str, chance: Random) -> Iterator[Example]:
    for make in (copies, adaptations, pasted_blocks):
        yield from make(methods, count, project, chance)
    for make in (unrelated, variants, boilerplate):
        yield from make(methods, count // 3, project, chance)
