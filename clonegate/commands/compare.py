"""`clonegate compare`."""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.options import PAIR_SETTINGS, add_output, add_settings, read_named, settings_of, working_files
from clonegate.detect.compare import compare
from clonegate.detect.evidence import Evidence
from clonegate.detect.judge import Judge
from clonegate.errors import ClonegateError
from clonegate.index.indexer import Indexer
from clonegate.java.methods import parse_named
from clonegate.project.project import Project
from clonegate.publishing.choice import choose_model
from clonegate.records.methods import Method
from clonegate.report.check import comparison, document
from clonegate.report.output import emit, notify, wants_colour
from clonegate.snapshot.base import Snapshot
from clonegate.snapshot.blobs import blob_id
from clonegate.snapshot.disk import Folder, WorkingTree

# Editors add a column, and reports a last line.
_PLACE = re.compile(r"(.+?):(\d{1,9})(?:[:-]\d+)?", re.DOTALL)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("places", nargs=2, metavar="FILE:LINE", help="any line of each method")
    add_output(parser)
    add_settings(parser, PAIR_SETTINGS)


def run(arguments: Namespace) -> int:
    files = working_files()
    settings = settings_of(files, arguments)
    first, second = (_method_at(place, files.root, settings.encoding) for place in arguments.places)
    model, notices = choose_model(files, settings.model)
    notify(notices)
    tree = _tree(files, first, second)
    counts = Indexer(tree.repository, settings).index(tree).counts if isinstance(tree, WorkingTree) else None
    answer = compare(Judge(Evidence(model), settings, counts), first, second, Project(tree, settings.encoding))
    if arguments.format == "json":
        emit(document.render_comparison(answer), arguments.output)
    else:
        emit(comparison.render_comparison(answer, wants_colour(arguments.output)), arguments.output)
    return 0


class _NamedFiles(Folder):
    def __init__(self, root: Path, paths: list[str]) -> None:
        super().__init__(root)
        self._files = {path: blob_id(content) for path, content in self.read_all(paths).items()}


def _tree(files: Snapshot, *methods: Method) -> Snapshot:
    """Where names are looked up. A folder that is no repository may be of any size, so it is not searched."""
    paths = [method.path for method in methods]
    is_tracked = isinstance(files, WorkingTree) and all(path in files.files() for path in paths)
    return files if is_tracked else _NamedFiles(files.root, paths)


def _method_at(place: str, root: Path, encoding: str) -> Method:
    if not (parts := _PLACE.fullmatch(place)):
        raise ClonegateError(f"`{place}` is not FILE:LINE", "Name a line of the method, as in src/Cart.java:88")
    line, file = int(parts[2]), Path(os.path.abspath(parts[1]))
    shown = (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
    methods = parse_named(shown, read_named(file, shown, "Check the path"), encoding).methods
    if around := [method for method in methods if method.start_line <= line <= method.end_line]:
        return around[-1]  # the innermost
    nearest = min(methods, key=lambda method: abs(method.start_line - line), default=None)
    advice = f"The nearest is `{nearest.name}` at line {nearest.code_line}" if nearest else "Name a file that has one"
    raise ClonegateError(f"there is no method at {place}", advice)
