"""What the words before a method's signature say."""

from clonegate.records.methods import Method


def is_private(method: Method) -> bool:
    return "private" in method.modifiers.split()


def overrides(method: Method) -> bool:
    return "@Override" in method.modifiers
