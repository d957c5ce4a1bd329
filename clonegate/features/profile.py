"""Everything about one method that the pair features read. It depends on the method alone, not on the model."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from clonegate.java.analysis import analysed
from clonegate.java.idioms import BRANCH, LOOP, OBJECT_METHODS, TYPE_FAMILIES
from clonegate.java.logic import Logic
from clonegate.java.modifiers import is_annotated, is_private, is_public, is_static, overrides
from clonegate.java.roles import CONTROL_WORDS, Role, shape_of
from clonegate.java.words import symbol, words_of
from clonegate.records.methods import Method

MOST_TOKENS = 4000  # of a longer method only these are aligned, since alignment is quadratic

SEQUENCES = ("exact", "renamed", "api", "steps", "control", "shape", "body")
BAGS = (
    *("calls", "types", "fields", "constants", "literals", "words", "message_words", "name_words", "local_names"),
    *("step_set", "step_pairs", "flows", "flow_outlines", "statements", "phrases", "typed_calls"),
)
SIZES = (
    *("tokens", "steps", "distinct_steps", "loops", "branches", "depth", "calls", "distinct_calls", "locals"),
    *("statements", "operators", "literals", "parameters", "cases", "catches", "throws", "returns", "noise"),
    *("field_write_share", "field_share", "call_statement_share", "variety", "statement_variety", "header_share"),
    *("is_constructor", "is_object_method", "overrides", "is_void", "calls_namesake"),
    *("is_block", "is_private", "is_static", "is_public", "is_annotated"),
)
_ROLES = tuple(Role)
_CONTROL = frozenset([LOOP, BRANCH, "catch", "throw", "break", "&&"])
_ARITHMETIC = frozenset("+ - * / % << >> & | ^ ~ <".split())
_MASKS = {Role.LOCAL: "$local", Role.VARIABLE: "$variable", Role.STRING: "$text", Role.CHARACTER: "$text"}
_MASKS[Role.NUMBER] = "$number"


class Profile(NamedTuple):
    method: Method
    tokens: list[str]
    roles: bytes  # by token
    control_words: int
    sequences: tuple[str, ...]  # by SEQUENCES; one character an item, which is what rapidfuzz aligns fastest
    bags: tuple[frozenset[str], ...]  # by BAGS
    sizes: tuple[float, ...]  # by SIZES
    returns: str
    sentence: list[str]  # the steps as words, for Word2Vec

    def sequence(self, name: str) -> str:
        return self.sequences[SEQUENCES.index(name)]

    def bag(self, name: str) -> frozenset[str]:
        return self.bags[BAGS.index(name)]


@lru_cache(maxsize=4096)
def profile_of(method: Method) -> Profile:
    analysis = analysed(method)
    logic, kept = analysis.logic, analysis.significant[:MOST_TOKENS]
    tokens, roles = list(map(analysis.tokens.__getitem__, kept)), list(map(analysis.scoped_roles.__getitem__, kept))
    steps = logic.steps[:MOST_TOKENS]
    by_role: list[list[str]] = [[] for _ in _ROLES]
    for token, role in dict.fromkeys(zip(tokens, roles, strict=True)):
        by_role[role].append(token)
    api = list(map(_MASKS.get, roles, tokens))
    calls = [step for step in steps if step.startswith("c:")]
    sentence = list(chain.from_iterable(map(_step_words, steps)))
    name_words, distinct_steps = words_of(method.name), frozenset(steps)
    bags: list[Iterable[str]] = [
        set(by_role[Role.CALL]) - {method.name},
        {TYPE_FAMILIES.get(name, name) for name in by_role[Role.TYPE] + by_role[Role.PRIMITIVE]},
        [step for step in distinct_steps if step.startswith("f:")],
        by_role[Role.CONSTANT],
        [step for step in distinct_steps if step.startswith(("n:", "s:"))],
        _words(chain(*by_role[Role.TYPE : Role.LOCAL + 1])),
        _words(by_role[Role.STRING]),
        name_words,
        _words(by_role[Role.LOCAL]),
        distinct_steps,
        map(" ".join, pairwise(steps)),
        logic.flows,
        map(_flow_outline, logic.flows),
        logic.statements,
        map(" ".join, zip(api, api[1:], api[2:], strict=False)),
        logic.typed_calls,
    ]
    symbols = "".join(map(_symbols, tokens, roles))
    exact, renamed, masked, shape = (symbols[view::4] for view in range(4))
    renamed = renamed.replace(symbol(method.name), symbol("$self"))
    step_texts = ("".join(map(symbol, each)) for each in (steps, filter(_CONTROL.__contains__, steps)))
    brace = bisect_left(kept, analysis.body.start - 1)
    encoded = (exact, renamed, masked, *step_texts, shape, renamed[brace:])
    sizes = _sizes(method, logic, brace / len(kept) if brace < len(kept) else 0, shape, calls)
    control = sum(map(CONTROL_WORDS.__contains__, tokens))
    return Profile(
        method, tokens, bytes(roles), control, encoded, tuple(map(frozenset, bags)), sizes, logic.returns, sentence
    )


@lru_cache(maxsize=1 << 18)
def _symbols(token: str, role: Role) -> str:
    """The token in four sequences at once: exact, renamed, api and shape."""
    renamed = _MASKS[role] if role is Role.LOCAL else token
    return symbol(token) + symbol(renamed) + symbol(_MASKS.get(role, token)) + shape_of([token])


def _words(names: Iterable[str]) -> Iterable[str]:
    return chain.from_iterable(map(words_of, names))


@lru_cache(maxsize=1 << 16)
def _outline(step: str) -> str:
    """The step without its name: `c:` for any call, `f:` for any field."""
    return step[:2] if step[1:2] == ":" else step


@lru_cache(maxsize=1 << 16)
def _flow_outline(flow: str) -> str:
    source, _, target = flow.rpartition(">") if not flow.endswith(">") else (flow[:-3], "", ">>")
    return " ".join(end if end.startswith(("n:", "p:")) else _outline(end) for end in (source, target))


@lru_cache(maxsize=1 << 16)
def _step_words(step: str) -> tuple[str, ...]:
    return (words_of(step[2:])[:4] or (step[:8],)) if step[1:2] == ":" else (step,)


def _sizes(method: Method, logic: Logic, header_share: float, shape: str, calls: list[str]) -> tuple[float, ...]:
    counts, steps = logic.counts, Counter(logic.steps)
    kinds = Counter(map(_outline, logic.steps))
    statements = len(logic.statements) or 1
    outlines = {" ".join(map(_outline, statement.split())) for statement in logic.statements}
    return (
        *(method.token_count, len(logic.steps), len(steps), steps[LOOP], steps[BRANCH], counts["depth"]),
        *(len(calls), len(set(calls)), len(logic.locals) - counts["formal_parameter"], len(logic.statements)),
        sum(map(_ARITHMETIC.__contains__, logic.steps)),
        *(kinds["n:"] + kinds["s:"], counts["formal_parameter"], counts["switch_label"], steps["catch"]),
        *(steps["throw"], counts["return_statement"], counts["noise"], counts["field_write"] / statements),
        kinds["f:"] / (len(logic.steps) or 1),
        counts["expression_statement"] / statements,
        len({shape[at : at + 5] for at in range(len(shape))}) / (len(shape) or 1),
        len(outlines) / statements,
        header_share,
        *(method.kind == "constructor", method.name in OBJECT_METHODS, overrides(method)),
        logic.returns == "void",
        f"c:{method.name}" in steps or counts["explicit_constructor_invocation"] > 0,
        *(method.kind == "block", is_private(method), is_static(method), is_public(method), is_annotated(method)),
    )
