"""`clonegate lsp`."""

from argparse import ArgumentParser, Namespace

from clonegate.commands.extras import require_extra


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; some editors always pass this")


def run(arguments: Namespace) -> int:
    require_extra("lsp", "`clonegate lsp`", "pygls")
    from clonegate.servers.lsp.server import serve

    serve()
    return 0
