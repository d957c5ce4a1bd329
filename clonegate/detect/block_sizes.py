"""What is known of a shared block before anything is aligned."""

from clonegate.detect.blocks import BLOCK_TOKENS, LEAST_BODY_TOKENS, LEAST_MATCHED
from clonegate.java.analysis import analysed
from clonegate.records.methods import Method

LEAST_BODY_SHARE = 2 / 3  # a pasted body may have lost its `return`, if that is less than a third of it


def least_block_tokens(match: Method) -> int:
    """`shared_blocks` finds no smaller block of any method in this match: each is long, or is the match's body."""
    tokens, body = analysed(match).tokens, analysed(match).body
    if "@" in tokens[: body.start]:  # the first brace may be an annotation's, and then the body is shorter
        return LEAST_BODY_TOKENS
    statements = body.size - 1  # without the closing brace
    return max(LEAST_BODY_TOKENS, int(LEAST_MATCHED * min(BLOCK_TOKENS, LEAST_BODY_SHARE * statements)))
