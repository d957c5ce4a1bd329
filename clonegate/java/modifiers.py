"""What the words before a method's signature say."""

import re

from clonegate.records.methods import Method


def is_private(method: Method) -> bool:
    return "private" in method.modifiers.split()


def overrides(method: Method) -> bool:
    return "@Override" in method.modifiers


def is_static(method: Method) -> bool:
    return "static" in method.modifiers.split()


def is_deprecated(method: Method) -> bool:
    return bool(re.search(r"@(?:java\.lang\.)?Deprecated\b", method.modifiers))


def is_public(method: Method) -> bool:
    return "public" in method.modifiers.split()


def is_annotated(method: Method) -> bool:
    """With anything but `@Override`."""
    return method.modifiers.count("@") > overrides(method)
