"""Everything about one method that the pair features read. It depends on the method alone, not on the model."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.duties import Duty, duty_of, with_receivers
from clonegate.java.idioms import BRANCH, LOOP, OBJECT_METHODS, TYPE_FAMILIES
from clonegate.java.modifiers import is_annotated, is_private, is_public, is_static, overrides
from clonegate.java.roles import Role, shape_of
from clonegate.java.steps import Logic
from clonegate.java.words import symbol, words_of
from clonegate.records.methods import Method

MOST_TOKENS = 4000  # of a longer method only these are aligned, since alignment is quadratic

ALIGNED = ("api", "steps", "control", "body")  # the sequences whose alignment is a feature
SEQUENCES = (*ALIGNED, "renamed", "shape")
BAGS = ("calls", "types", "literals", "words", "name_words", "local_names", "step_set", "step_pairs", "flows")
SIZES = (
    *("tokens", "steps", "loops", "branches", "depth", "distinct_calls", "locals", "statements", "parameters"),
    *("cases", "throws", "catches", "own_calls", "fields", "field_write_share", "call_statement_share", "variety"),
    *("header_share", "is_constructor", "is_object_method", "overrides", "is_void", "calls_namesake", "is_block"),
    *("is_private", "is_static", "is_public", "is_annotated", "has_supertypes"),
)
_ROLES = tuple(Role)
_CONTROL = frozenset([LOOP, BRANCH, "catch", "throw", "break", "&&"])
_MASKS = {Role.LOCAL: "$local", Role.VARIABLE: "$variable", Role.STRING: "$text", Role.CHARACTER: "$text"}
_MASKS[Role.NUMBER] = "$number"
_BRACES_AS_SEMICOLONS = str.maketrans(dict.fromkeys(map(symbol, "{}"), symbol(";")))
LEAST_STATEMENT = 4  # tokens


class Profile(NamedTuple):
    method: Method
    tokens: list[str]
    duties: str  # by token
    body_start: int  # among the tokens
    sequences: tuple[str, ...]  # by SEQUENCES; one character an item, which is what rapidfuzz aligns fastest
    bags: tuple[frozenset[str], ...]  # by BAGS
    sizes: tuple[float, ...]  # by SIZES
    statements: frozenset[str]  # the pieces of the "body" sequence between semicolons and braces
    typed_calls: set[str]
    returns: str
    steps: list[str]

    def sequence(self, name: str) -> str:
        return self.sequences[SEQUENCES.index(name)]

    def bag(self, name: str) -> frozenset[str]:
        return self.bags[BAGS.index(name)]


@lru_cache(maxsize=4096)
def profile_of(method: Method) -> Profile:
    analysis = analysed(method)
    logic, kept = analysis.logic, analysis.significant[:MOST_TOKENS]
    tokens, roles = analysis.tokens, analysis.scoped_roles
    if len(kept) < len(tokens):
        tokens, roles = list(map(tokens.__getitem__, kept)), list(map(roles.__getitem__, kept))
    steps = logic.steps[:MOST_TOKENS]
    by_role: list[list[str]] = [[] for _ in _ROLES]
    for token, role in dict.fromkeys(zip(tokens, roles, strict=True)):
        by_role[role].append(token)
    name_words, distinct_steps = words_of(method.name), frozenset(steps)
    bags: list[Iterable[str]] = [
        set(by_role[Role.CALL]) - {method.name},
        {TYPE_FAMILIES.get(name, name) for name in by_role[Role.TYPE] + by_role[Role.PRIMITIVE]},
        [step for step in distinct_steps if step.startswith(("n:", "s:"))],
        _words(chain(*by_role[Role.TYPE : Role.STRING + 1])),
        name_words,
        _words(by_role[Role.LOCAL]),
        distinct_steps,
        map(" ".join, pairwise(steps)),
        logic.flows,
    ]
    symbols = "".join(map(_symbols, tokens, roles))
    renamed, masked, shape, duties = (symbols[view::4] for view in range(4))
    renamed, duties = renamed.replace(symbol(method.name), symbol("$self")), with_receivers(duties)
    step_texts = ("".join(map(symbol, each)) for each in (steps, filter(_CONTROL.__contains__, steps)))
    start = bisect_left(kept, analysis.body.start - 1) % len(kept)
    pieces = renamed[start:].translate(_BRACES_AS_SEMICOLONS).split(symbol(";"))
    return Profile(
        method,
        tokens,
        duties,
        start,
        (masked, *step_texts, renamed[start:], renamed, shape),
        tuple(map(frozenset, bags)),
        _sizes(method, logic, tokens, duties, start),
        frozenset([piece for piece in pieces if len(piece) >= LEAST_STATEMENT]),
        logic.typed_calls,
        logic.returns,
        steps,
    )


@lru_cache(maxsize=1 << 18)
def _symbols(token: str, role: Role) -> str:
    """The token in three sequences at once (renamed, api and shape), and its duty."""
    renamed = _MASKS[role] if role is Role.LOCAL else token
    return symbol(renamed) + symbol(_MASKS.get(role, token)) + shape_of([token]) + duty_of(token, role)


def _words(names: Iterable[str]) -> Iterable[str]:
    return chain.from_iterable(map(words_of, names))


def sentence_of(steps: Iterable[str]) -> Iterable[str]:
    """The steps as words, for Word2Vec."""
    return chain.from_iterable(map(_step_words, steps))


@lru_cache(maxsize=1 << 16)
def _step_words(step: str) -> tuple[str, ...]:
    return (words_of(step[2:])[:4] or (step[:8],)) if step[1:2] == ":" else (step,)


def _sizes(method: Method, logic: Logic, tokens: list[str], duties: str, body_start: int) -> tuple[float, ...]:
    counts, steps, statements = logic.counts, logic.steps, logic.statements or 1
    return (
        *(method.token_count, len(steps), steps.count(LOOP), steps.count(BRANCH), counts["depth"]),
        len([step for step in set(steps) if step.startswith("c:")]),
        *(len(logic.locals) - counts["formal_parameter"], logic.statements, counts["formal_parameter"]),
        *(counts["switch_label"], steps.count("throw"), steps.count("catch")),
        duties.count(Duty.OWN_CALL, body_start),
        duties.count(Duty.FIELD) - duties.count(Duty.LOCAL + Duty.DOT + Duty.FIELD),
        *(counts["field_write"] / statements, counts["expression_statement"] / statements),
        *(len(set(tokens)) / len(tokens), body_start / len(tokens)),
        *(method.kind == "constructor", method.name in OBJECT_METHODS, overrides(method), logic.returns == "void"),
        f"c:{method.name}" in steps or counts["explicit_constructor_invocation"] > 0,
        *(method.kind == "block", is_private(method), is_static(method), is_public(method), is_annotated(method)),
        bool(method.supertypes),
    )
