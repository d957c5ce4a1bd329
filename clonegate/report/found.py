"""The reports of `find`."""

from collections.abc import Iterator, Sequence
from typing import Any

from clonegate.records.found import Found
from clonegate.report.documents import dump, method_json
from clonegate.report.styled import Line, as_text, plain
from clonegate.report.wording import location

NOTHING = "No method fits these words."
_REACH = {True: "callable from there", False: "not callable from there", None: "unknown whether callable from there"}


def render_found(results: Sequence[Found], has_caller: bool, colour: bool) -> str:
    lines = [line for found in results for line in _lines(found, has_caller)]
    return as_text(lines or [plain(NOTHING)], colour)


def render_found_json(results: Sequence[Found]) -> str:
    return dump({"results": list(map(_found_json, results))})


def remarks(found: Found, has_caller: bool) -> list[str]:
    marks = (("deprecated", found.is_deprecated), ("test code", found.in_tests), (_REACH[found.reachable], has_caller))
    return [mark for mark, applies in marks if applies]


def _lines(found: Found, has_caller: bool) -> Iterator[Line]:
    marks = ", ".join(remarks(found, has_caller))
    yield [(found.method.signature, "bold"), (marks and f" ({marks})", "yellow")]
    if found.summary:
        yield plain(f"  {found.summary}")
    yield plain(f"  {location(found.method)}", "blue")


def _found_json(found: Found) -> dict[str, Any]:
    facts = {"deprecated": found.is_deprecated, "test": found.in_tests, "reachable": found.reachable}
    return method_json(found.method) | {"summary": found.summary} | facts
