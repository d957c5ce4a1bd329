"""The JSON formats. Keys are only ever added within one schema number."""

import json
from typing import Any

from clonegate.records.methods import Method
from clonegate.report.wording import printable

SCHEMA = 1


def dump(document: dict[str, Any]) -> str:
    return as_json({"schema": SCHEMA, **document})


def as_json(value: Any) -> str:
    """Safe in a CI log too: the escapes of `printable` are JSON's."""
    return "".join(f"{printable(line)}\n" for line in json.dumps(value, indent=2).split("\n"))


def method_json(method: Method) -> dict[str, Any]:
    return {
        "path": method.path,
        "name": method.qualified_name,
        "signature": method.signature,
        "start_line": method.start_line,
        "end_line": method.end_line,
    }
