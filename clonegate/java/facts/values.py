"""The parts of an expression, such as a constant's value."""

import re
from itertools import pairwise

from clonegate.java.facts.declared import FieldFacts
from clonegate.java.facts.type_names import is_plain_type, simple_name
from clonegate.java.roles import Role, role_of
from clonegate.java.tokens import lex, without_comments
from clonegate.java.variables import is_assigned

_UNCHANGING = frozenset(
    """String Integer Long Double Boolean Character BigDecimal BigInteger Duration Pattern Charset Locale ZoneId UUID
    URI DateTimeFormatter Class Comparator ObjectMapper Gson TypeReference Type Random SecureRandom""".split()
)
_GIVING_A_BASIC_TYPE = r"(?:as|get|getAs|to|parse|read|next)(Int|Integer|Long|Double|Float|Boolean|String|Text)\("
_LITERAL_TYPES = {Role.STRING: "String", Role.NUMBER: "Number"}
_SAME_BASIC_TYPE = {"Integer": "Int", "Text": "String"}
_FROZEN = ("of", "copyOf", "asList", "unmodifiable", "singleton", "empty", "valueOf")


def is_shareable(constant: FieldFacts) -> bool:
    """Whether two with one initializer could be one. Two caches that both start empty could not."""
    tokens = lex(constant.initializer or "")
    makers = [token for token, after in pairwise(tokens) if token == "new" or after == "("]
    is_value = is_plain_type(constant.type) or simple_name(constant.type) in _UNCHANGING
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


def is_assigned_in(code: str, name: str) -> bool:
    tokens = lex(code) if name in code else []
    return any(token == name and is_assigned(tokens, at) for at, token in enumerate(tokens))


def bare_tokens(code: str) -> list[str]:
    """Its tokens, without packages and without `this.` before calls."""
    tokens, kept = lex(code), list[str]()
    for at, token in enumerate(tokens):
        start = len(kept)
        while kept[start - 1 : start] == ["."] and start > 1 and role_of(kept[start - 2]) is Role.VARIABLE:
            start -= 2
        if role_of(token) is Role.TYPE:
            del kept[start:]
        elif kept[-2:] == ["this", "."] and tokens[at + 1 : at + 2] == ["("]:
            del kept[-2:]
        kept.append(token)
    return kept


def basic_type_of(expression: str) -> str:
    """What a literal, or the name of a last call such as `asLong`, tells of its type. "" if it tells nothing."""
    tokens = lex(expression)
    if len(tokens) == 1:
        return "Boolean" if tokens[0] in ("true", "false") else _LITERAL_TYPES.get(role_of(tokens[0]), "")
    named = re.fullmatch(_GIVING_A_BASIC_TYPE, "".join(links_of(expression)[-1:]))
    return _SAME_BASIC_TYPE.get(named[1], named[1]) if named else ""


def tokens_without(name: str, code: str) -> list[str]:
    return ["" if token == name else token for token in lex(code)]


def on_one_line(code: str) -> str:
    joined = ""
    for line in filter(None, map(str.strip, without_comments(code).split("\n"))):
        joined += line if not joined or line.startswith((".", ")")) or joined.endswith("(") else f" {line}"
    return joined


def links_of(expression: str) -> list[str]:
    """`a.b(x).c` gives `a`, `b(` and `c`, and `new A<>(x).b()` gives `new A` and `b(`. Any other form gives none."""
    links, depth = [""], 0
    for token in lex(expression):
        depth -= token == ")" or (token == ">" and links[-1].startswith("new "))
        if not depth and token == ".":
            links.append("")
        elif not depth and token not in ("(", ")", "<", ">"):
            if not token.replace("$", "_").isidentifier() or links[-1] not in ("", "new "):
                return []
            links[-1] += token + " " * (token == "new")
        elif not depth and token == "(" and not links[-1].startswith("new "):
            links[-1] += token
        depth += token == "(" or (token == "<" and links[-1].startswith("new "))
    return links[links[0] == "this" :] if all(link.rstrip("(") for link in links) else []
