"""Java's tokens. A regular expression is twice as fast as walking the syntax tree."""

import re

_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_LITERAL = r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?|\'(?:[^\'\\\n]++|\\.)*+\'?'
_NUMBER = r"\.?\d(?:[eEpP][+-]|[\w.])*+"
# `>` always stands alone, so that `List<List<T>>` does not depend on spacing.
_OPERATOR = r"->|::|\+\+|--|&&|\|\||<<=?|\.\.\.|[-+*/%&|^!=<>]=|\S"
COMMENT_OR_LITERAL = re.compile(f"{_COMMENT}|{_LITERAL}", re.DOTALL)
_GAP = re.compile(rf"(?:\s++|{_COMMENT})*+", re.DOTALL)
_TOKEN = re.compile(
    rf"{_GAP.pattern}([(),;{{}}]|[A-Za-z_$][\w$]*+|{_NUMBER}|[\w$]++|{_LITERAL}|{_OPERATOR}|\Z)", re.DOTALL
)


def lex(code: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(code)
    while tokens and not tokens[-1]:  # the pattern ends by matching the end of the text
        tokens.pop()
    return tokens


def without_comments(code: str) -> str:
    """Every line keeps its number."""
    return COMMENT_OR_LITERAL.sub(lambda found: "\n" * found[0].count("\n") if found[0][0] == "/" else found[0], code)


def offsets_in(code: str, tokens: list[str]) -> list[int]:
    """Where each token of `lex(code)` starts."""
    offsets, at = [], 0
    for token in tokens:
        start = code.find(token, at)
        if code.find("/", at, start + 1) >= 0:  # it may have been found in a comment
            start = next(_GAP.finditer(code, at)).end()
        offsets.append(start)
        at = start + len(token)
    return offsets
