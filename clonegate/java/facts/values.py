"""The parts of an expression, such as a constant's value."""

from itertools import pairwise

from clonegate.java.tokens import lex, without_comments

_PLAIN_CALLS = frozenset(
    """equals isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty hasText hasLength isNull nonNull size length valueOf
    toString toList collect""".split()
)
_TAKE_ANYTHING = frozenset(
    "add put offer contains remove equals of ofNullable requireNonNull debug info warn error".split()
)


def parts_of_value(expression: str) -> list[str]:
    """Its tokens, with a qualified constant such as `Limits.MOST` as one."""
    parts: list[str] = []
    for token in lex(expression):
        if len(parts) > 1 and parts[-1] == "." and parts[-2][0].isalpha() and token[0].isupper():
            parts[-2:] = [f"{parts[-2]}.{token}"]
        else:
            parts.append(token)
    return parts


def on_one_line(code: str) -> str:
    lines = (line.strip() for line in without_comments(code).split("\n"))
    return "".join(line if line.startswith((".", ")")) else f" {line}" for line in lines if line).strip()


def is_argument(name: str, code: str) -> bool:
    """Whether the variable is passed to a call, other than to one that takes anything, as collections do."""
    tokens = lex(code)
    called: list[str] = []
    for at, token in enumerate(tokens[1:-1], 1):
        if token == "(":
            called.append(tokens[at - 1])
        elif token == ")" and called:
            called.pop()
        stands_alone = tokens[at - 1] in ("(", ",") and tokens[at + 1] in (",", ")")
        if token == name and stands_alone and called and called[-1] not in _TAKE_ANYTHING:
            return True
    return False


def is_reworded(code: str, other: str) -> bool:
    """Whether both only compare, test or convert, in other words or another order."""
    calls = [
        {token for token, after in pairwise(lex(text)) if after == "(" and token[0].isalpha()} for text in (code, other)
    ]
    return calls[0] != calls[1] and _PLAIN_CALLS.issuperset(calls[0] ^ calls[1])
