"""What `find` found."""

from typing import NamedTuple

from clonegate.records.methods import Method


class Found(NamedTuple):
    method: Method
    summary: str  # the first sentence of its Javadoc, if it has one
    is_deprecated: bool
    in_tests: bool
    reachable: bool | None = None  # from the file that was named; None if none was, or if that is unknown
