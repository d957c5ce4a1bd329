"""The parts of an expression, such as a constant's value."""

from clonegate.java.tokens import lex


def parts_of_value(expression: str) -> list[str]:
    """Its tokens, with a qualified constant such as `Limits.MOST` as one."""
    parts: list[str] = []
    for token in lex(expression):
        if len(parts) > 1 and parts[-1] == "." and parts[-2][0].isalpha() and token[0].isupper():
            parts[-2:] = [f"{parts[-2]}.{token}"]
        else:
            parts.append(token)
    return parts
