"""Selections of many methods' tokens, such as their calls or their operators, made from the tokens' codes alone."""

import numpy as np

from clonegate.java.batch import HASH_BITS, ROLE_SHIFT
from clonegate.java.roles import CONTROL_WORDS, PUNCTUATION, Role, role_of
from clonegate.java.words import stable_hash
from clonegate.ragged import Array, Ragged, distinct, locate, offsets_of


def views_of(tokens: Ragged) -> dict[str, Ragged]:
    """`tokens` is as `TokenBatch.codes`. Nothing is parsed, so locals are only guessed at."""
    codes, owners = tokens.values, tokens.owners()
    roles = codes >> ROLE_SHIFT
    roles[_locals(codes, roles, owners)] = Role.LOCAL
    opened = offsets_of(_are(codes, "{"))
    in_body = opened[:-1] > opened[tokens.offsets[owners]]
    is_word = ~_are(codes, *PUNCTUATION, "final", "this")
    is_local, is_literal = roles == Role.LOCAL, roles >= Role.STRING
    renamed = tokens._replace(values=np.where(is_local, roles << ROLE_SHIFT, codes))
    masked = np.where(is_local | is_literal | (roles == Role.VARIABLE), roles << ROLE_SHIFT, codes)
    return {
        "words": tokens.keep(is_word),
        "renamed": renamed,
        "header": renamed.keep(is_word & ~in_body),
        "body": renamed.keep(is_word & in_body),
        "masked": tokens._replace(values=masked).keep(is_word & in_body),
        "shape": tokens._replace(values=np.where(roles == Role.SYNTAX, codes, is_literal)),
        "calls": tokens.keep((roles == Role.CALL) & in_body),
        "types": tokens.keep(((roles == Role.TYPE) | (roles == Role.PRIMITIVE)) & in_body),
        "fields": tokens.keep((roles == Role.VARIABLE) | (roles == Role.CONSTANT)),
        "locals": tokens.keep(is_local),
        "texts": tokens.keep(roles == Role.STRING),
        "values": tokens.keep((roles > Role.STRING) | _are(codes, "true", "false", "null")),
        "control": tokens.keep(_are(codes, *CONTROL_WORDS)),
        "operators": tokens.keep(_are(codes, *"+ - * / % << & | ^ ~ <= >= == != ++ -- += -= [ instanceof".split())),
    }


def _locals(codes: Array, roles: Array, owners: Array) -> Array:
    """The positions of the variables that somewhere in their method follow a type or lead an arrow."""
    at = np.flatnonzero(roles[1:-1] == Role.VARIABLE) + 1
    at = at[~_are(codes[at - 1], ".")]
    follows_name = (roles[at - 1] >= Role.PRIMITIVE) & (roles[at - 1] <= Role.CONSTANT)
    is_declared = follows_name | _are(codes[at - 1], ">", "]", "var", "...") | _are(codes[at + 1], "->")
    names = owners[at] << 16 | codes[at]
    return at[locate(distinct(names[is_declared]), names) >= 0]


def _are(codes: Array, *tokens: str) -> Array:
    wanted = np.zeros(1 << 16, bool)
    wanted[[role_of(token) << ROLE_SHIFT | stable_hash(token) & HASH_BITS for token in tokens]] = True
    return wanted.take(codes)
