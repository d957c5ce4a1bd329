"""The class that the user asks about, which may be half written."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from clonegate.errors import ClonegateError
from clonegate.java.mending import WRAPPER, mended
from clonegate.java.methods import ParsedFile, parse_named, parse_text
from clonegate.java.source import FileState, decode
from clonegate.records.methods import Method
from clonegate.records.recommend import Query


def query_of(path: str, content: bytes, encoding: str) -> Query:
    parsed = parse_named(path, content, encoding)
    is_whole = parsed.state == FileState.PARSED
    if not is_whole:
        parsed = max(parse_text(path, mended(decode(content, encoding))), parsed, key=_method_count)
    methods = tuple(_without_wrapper(method) for method in parsed.methods if method.kind != "initializer")
    if not methods:
        raise ClonegateError(f"{path} has no method with a body", "Give a Java class with at least one")
    return Query(path, class_name(path, methods), methods, is_whole)


def class_name(path: str, methods: Sequence[Method]) -> str:
    """The top-level type that the file is named for, or else its first."""
    stem = PurePosixPath(path).stem
    names = [method.owner.partition(".")[0] for method in methods if method.owner]
    return stem if stem in names or not names else names[0]


def _without_wrapper(method: Method) -> Method:
    return method._replace(owner=method.owner.removeprefix(WRAPPER).removeprefix("."))


def _method_count(parsed: ParsedFile) -> int:
    return sum(method.kind != "initializer" for method in parsed.methods)
