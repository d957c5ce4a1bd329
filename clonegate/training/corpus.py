"""All the examples of the default model, gathered from source releases and `training-data/`."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from clonegate.index.folders import index_contents
from clonegate.records.methods import Method
from clonegate.training.examples import Example
from clonegate.training.labelled import labelled_examples, read_labels, read_tickets
from clonegate.training.rewritten import ADDED, as_files, rewrite_examples, utility_examples
from clonegate.training.sampling import adaptations, copies, main_methods, pasted_blocks, unrelated
from clonegate.training.sources import find_release, java_files

COPIES_A_PROJECT = 300
BLOCKS_A_PROJECT = 250
UNRELATED_A_PROJECT = 100


class Corpus(NamedTuple):
    methods: dict[str, list[Method]]  # by project
    examples: list[Example]


def gather(sources: Path, data: Path, seed: int) -> Corpus:
    """Only the projects that the labels name are read, whatever else the source folder holds."""
    labels, tickets = read_labels(data), read_tickets(data)
    releases = {name: find_release(name, sources) for name in sorted({row["project"] for row in labels})}
    corpus = Corpus({}, [])
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for number, (project, release) in enumerate(releases.items()):
            chance = Random(f"{seed} {project}")
            guests = [t for t in tickets if t.project == project or t.number % len(releases) == number]
            files = java_files(release) | as_files({ticket.number: ticket.solutions for ticket in guests})
            index = index_contents(files, Path(scratch, project))
            methods = [m for m in map(index.method, main_methods(index).tolist()) if not m.path.startswith(ADDED)]
            corpus.methods[project] = methods
            corpus.examples.extend(labelled_examples(index, project, labels))
            corpus.examples.extend(rewrite_examples(index, project, tickets, methods, chance))
            corpus.examples.extend(copies(methods, COPIES_A_PROJECT, project, chance))
            corpus.examples.extend(adaptations(methods, COPIES_A_PROJECT, project, chance))
            corpus.examples.extend(pasted_blocks(methods, BLOCKS_A_PROJECT, project, chance))
            corpus.examples.extend(unrelated(methods, UNRELATED_A_PROJECT, project, chance))
        utilities = {ticket.number: ticket.solutions for ticket in tickets if ticket.project is None}
        corpus.examples.extend(utility_examples(utilities, Path(scratch, "utilities"), methods, Random(seed)))
    return corpus
