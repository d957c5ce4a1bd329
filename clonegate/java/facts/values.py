"""The parts of an expression, such as a constant's value."""

from itertools import pairwise

from clonegate.java.facts.declared import FieldFacts
from clonegate.java.facts.type_names import erased, is_plain_type
from clonegate.java.tokens import lex, without_comments

_PLAIN_CALLS = frozenset(
    """equals isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty hasText hasLength isNull nonNull size length valueOf
    toString toList collect""".split()
)
_UNCHANGING = frozenset(
    """String Integer Long Double Boolean Character BigDecimal BigInteger Duration Pattern Charset Locale ZoneId UUID
    URI DateTimeFormatter Class Comparator ObjectMapper Gson TypeReference Type Random SecureRandom""".split()
)
_FROZEN = ("of", "copyOf", "asList", "unmodifiable", "singleton", "empty", "valueOf")


def is_shareable(constant: FieldFacts) -> bool:
    """Whether two with one initializer could be one. Two caches that both start empty could not."""
    tokens = lex(constant.initializer or "")
    makers = [token for token, after in pairwise(tokens) if token == "new" or after == "("]
    is_value = is_plain_type(constant.type) or erased(constant.type).rpartition(".")[2] in _UNCHANGING
    return constant.constant and bool(tokens) and (is_value or not makers or makers[0].startswith(_FROZEN))


def parts_of_value(expression: str) -> list[str]:
    """Its tokens, with a qualified constant such as `Limits.MOST` as one."""
    parts: list[str] = []
    for token in lex(expression):
        if len(parts) > 1 and parts[-1] == "." and parts[-2][0].isalpha() and token[0].isupper():
            parts[-2:] = [f"{parts[-2]}.{token}"]
        else:
            parts.append(token)
    return parts


def tokens_without(name: str, code: str) -> list[str]:
    return ["" if token == name else token for token in lex(code)]


def on_one_line(code: str) -> str:
    joined = ""
    for line in filter(None, map(str.strip, without_comments(code).split("\n"))):
        joined += line if not joined or line.startswith((".", ")")) or joined.endswith("(") else f" {line}"
    return joined


def is_reworded(code: str, other: str) -> bool:
    """Whether both only compare, test or convert, in other words or another order."""
    calls = [
        {token for token, after in pairwise(lex(text)) if after == "(" and token[0].isalpha()} for text in (code, other)
    ]
    return calls[0] != calls[1] and _PLAIN_CALLS.issuperset(calls[0] ^ calls[1])
