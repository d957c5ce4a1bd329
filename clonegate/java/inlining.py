"""A method as it would read with the bodies of its helpers written out. It is for comparing, and need not compile."""

from collections.abc import Mapping

from clonegate.java.analysis import analysed
from clonegate.java.blocks import body_span
from clonegate.java.spelling import Tokens, spelled
from clonegate.java.words import digest_of
from clonegate.records.methods import Method, Span

_DEPTHS = {"(": 1, "{": 1, "[": 1, ")": -1, "}": -1, "]": -1}


def with_inlined(method: Method, helpers: Mapping[str, Method]) -> Method:
    """Each helper's statements go before the statement that first calls it, and its result in the call's place."""
    if not helpers:
        return method
    analysis = analysed(method)
    before: dict[int, Tokens] = {}
    tokens: list[Tokens] = [[token] for token in analysis.tokens]
    for name, helper in helpers.items():
        if (call := _first_call(method, name)) and body_span(helper) and tokens[call.start] == [name]:
            around = [
                span for siblings in analysis.statements for span in siblings if span.start <= call.start < span.end
            ]
            if around:
                statements, result = _body_for(helper, _split(analysis.tokens[call.start + 2 : call.end - 1]))
                before.setdefault(max(around).start, []).extend(statements)
                tokens[call.start : call.end] = [result, *[[]] * (call.size - 1)]
    if not before:
        return method
    flat = [token for at, own in enumerate(tokens) for token in (*before.get(at, ()), *own)]
    return method._replace(code=spelled(flat), token_count=len(flat), digest=digest_of(flat))


def _first_call(method: Method, name: str) -> Span | None:
    """From the name to the closing parenthesis, if there is a call with no receiver."""
    tokens = analysed(method).tokens
    for at in range(analysed(method).body.start, len(tokens) - 1):
        if tokens[at] == name and tokens[at + 1] == "(" and tokens[at - 1] != ".":
            return Span(at, _closing(tokens, at + 1) + 1)
    return None


def _closing(tokens: Tokens, opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        if not (depth := depth + _DEPTHS.get(tokens[at], 0)):
            return at
    return len(tokens) - 1


def _split(listed: Tokens) -> list[Tokens]:
    """At the commas outside brackets."""
    parts: list[Tokens] = [[]]
    depth = 0
    for token in listed:
        depth += _DEPTHS.get(token, 0)
        if token == "," and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def _body_for(helper: Method, arguments: list[Tokens]) -> tuple[Tokens, Tokens]:
    """Its statements but a last `return`, and what that returns, with the arguments in place of the parameters."""
    analysis = analysed(helper)
    tokens, body = analysis.tokens, analysis.statements[0]
    opening = tokens.index(helper.name) + 1
    declared = (part[-1] for part in _split(tokens[opening + 1 : _closing(tokens, opening)]))
    values = dict(zip((name for name in declared if name in analysis.logic.locals), arguments, strict=False))

    def written(start: int, end: int) -> Tokens:
        own = ((tokens[at], tokens[at - 1] != ".") for at in range(start, end))
        return [new for token, is_bare in own for new in (values.get(token, [token]) if is_bare else [token])]

    last = body[-1]
    if analysis.is_return(last):
        return written(body[0].start, last.start), written(last.start + 1, last.end - 1)
    return written(body[0].start, last.end), []
