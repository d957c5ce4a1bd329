"""Java's tokens. A regular expression is twice as fast as walking the syntax tree."""

import re

BLOCK_COMMENT = r"/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"  # one that is never closed runs to the end
_COMMENT = rf"//[^\n]*+|{BLOCK_COMMENT}"
_LITERAL = r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|"(?:[^"\\\n]++|\\.)*+"?|\'(?:[^\'\\\n]++|\\.)*+\'?'
_NUMBER = r"\.?\d(?:[eEpP][+-]|[\w.])*+"
# `>` always stands alone, so that `List<List<T>>` does not depend on spacing.
_OPERATOR = r"->|::|\+\+|--|&&|\|\||<<=?|\.\.\.|[-+*/%&|^!=<>]=|\S"
COMMENT_OR_LITERAL = re.compile(f"{_COMMENT}|{_LITERAL}", re.DOTALL)
# Spelling out the usual members of `\s` and `\w` spares looking each character up in the tables of Unicode.
_SPACE, _NAME = r"[ \t\n\s]*+", r"[A-Za-z_$][A-Za-z0-9_$\w]*+"
_GAP = re.compile(rf"{_SPACE}(?:(?:{_COMMENT}){_SPACE})*+")
_TOKEN = re.compile(
    rf"{_GAP.pattern}([(),;{{}}]|{_NAME}|\.(?![.\d])|{_NUMBER}|[\w$]++|{_LITERAL}|{_OPERATOR}|\Z)", re.DOTALL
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
    offsets, at, has_comments = [], 0, "//" in code or "/*" in code
    for token in tokens:
        start = code.find(token, at)
        if has_comments and code.find("/", at, start + 1) >= 0:  # it may have been found in a comment
            start = next(_GAP.finditer(code, at)).end()
        offsets.append(start)
        at = start + len(token)
    return offsets
