"""`clonegate recommend`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from clonegate.commands.options import INDEX_SETTINGS, add_output, add_settings, read_named, settings_of
from clonegate.errors import ClonegateError
from clonegate.java.source import MAX_FILE_BYTES
from clonegate.publishing.choice import choose_model
from clonegate.recommend.pool import open_pool
from clonegate.recommend.query import query_of
from clonegate.recommend.ranking import recommend
from clonegate.recommend.shortlist import SHORTLIST
from clonegate.records.recommend import Answer
from clonegate.report.output import emit, wants_colour
from clonegate.report.recommend import render_json, render_text
from clonegate.snapshot.sources import Sources

STANDARD_INPUT = "standard input"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a Java file, whole or not; `-` or none: standard input"
    )
    parser.add_argument("--top", type=int, default=10, metavar="N", help="classes to show (default 10)")
    parser.add_argument(
        "--pool",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="search this repository or folder too; repeatable",
    )
    add_output(parser)
    add_settings(parser, (*INDEX_SETTINGS, "model"))


def run(arguments: Namespace) -> int:
    if arguments.top < 1:
        raise ClonegateError(f"`--top` cannot be {arguments.top}", f"Set it to a number from 1 to {SHORTLIST:,}")
    file = None if arguments.file in (None, "-") else Path(arguments.file)
    content = (
        read_named(file, str(file), "Name a Java file")
        if file
        else _read_standard_input(was_asked=arguments.file == "-")
    )
    pools = [_pool_at(folder) for folder in arguments.pool]
    own = _own_project(file)
    settings = settings_of(own.files, arguments)
    query = query_of(file.as_posix() if file else STANDARD_INPUT, content, settings.encoding)
    model, notices = choose_model(own.files, settings.model)
    # Outside git the current folder may be a whole home folder, so it is searched only when nothing else is named.
    searched = own if own.repository or not pools else None
    pool = open_pool(searched, pools, partial(settings_of, arguments=arguments), file and file.resolve())
    if not pool.searched.any():
        raise ClonegateError("there is no other Java class to search", "Name a folder of sources with `--pool DIR`")
    notices += [notice for project in pool.projects for notice in project.notices]
    found = tuple(recommend(query, pool, model, arguments.top))
    answer = Answer(query, found, int(pool.searched.sum()), tuple(pool.skipped()), tuple(notices), model.id)
    is_json = arguments.format == "json"
    emit(render_json(answer) if is_json else render_text(answer, wants_colour(arguments.output)), arguments.output)
    return 0


def _read_standard_input(was_asked: bool) -> bytes:
    if sys.stdin is None or (sys.stdin.isatty() and not was_asked):
        raise ClonegateError("no class was given", "Name a Java file, or pipe one in")
    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)


def _pool_at(folder: Path) -> Sources:
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise ClonegateError(f"the pool {folder} {problem}", "Give `--pool` a repository or a folder of Java sources")
    return Sources.at([folder])


def _own_project(file: Path | None) -> Sources:
    """The repository around the current folder, or else around the file, or else the current folder."""
    here = Sources.at([Path.cwd()])
    around = Sources.at([file.parent]) if file and not here.repository else here
    return Sources(around.root, (".",), around.repository) if around.repository else here
