"""`clonegate index`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import INDEX_SETTINGS, add_output, add_settings, settings_of
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.index.indexer import Indexer
from clonegate.report.check.text import skipped_lines
from clonegate.report.documents import dump
from clonegate.report.output import emit
from clonegate.report.styled import as_text, plain
from clonegate.report.wording import counted
from clonegate.snapshot.disk import WorkingTree
from clonegate.snapshot.stored import Stored


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser)
    add_settings(parser, INDEX_SETTINGS)


def run(arguments: Namespace) -> int:
    repository = Repository.discover(Path.cwd())
    indexer = Indexer(repository, settings_of(WorkingTree(repository), arguments))
    index = indexer.index(Stored(repository))
    if failure := indexer.store.write_failure:
        raise ClonegateError(
            f"cannot save the index in {indexer.store.folder}: {failure}", "Make room or allow writing"
        )
    skipped = index.skipped()
    if arguments.format == "json":
        report = dump(
            {"files": len(index.listing), "methods": len(index), "skipped": [file._asdict() for file in skipped]}
        )
    else:
        total = f"Indexed {counted(len(index), 'method')} in {counted(len(index.listing), 'file')}."
        report = as_text([*skipped_lines(skipped), plain(total)], colour=False)
    emit(report, arguments.output)
    return 0
