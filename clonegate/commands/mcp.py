"""`clonegate mcp`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from clonegate.commands.extras import require_extra


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), help="in the repository to serve (default: the current one)"
    )


def run(arguments: Namespace) -> int:
    require_extra("mcp", "`clonegate mcp`", "mcp")
    from clonegate.servers.mcp import serve

    serve(arguments.folder.absolute())
    return 0
