"""Copies of a method as people make them: renamed, with statements added or dropped, with loops reworded."""

import re
from collections.abc import Callable, Sequence
from random import Random

from clonegate.detect.classify import cached_profile
from clonegate.features.profile import SIZES, roles_of
from clonegate.java.logic import logic_of
from clonegate.java.methods import parse_snippet
from clonegate.java.statements import Span, statement_lists
from clonegate.java.tokens import Role, lex, words_of
from clonegate.records.methods import Method

Tokens = list[str]
_NAMES = """value item result tmp current data entry element count index source target buffer text key out input
    acc found next candidate total position other a b c i j k n s x y obj val res ret str list arr""".split()
_NOISE = (
    'LOG . debug ( "processing {}" , $ ) ;',
    "Objects . requireNonNull ( $ ) ;",
    'if ( $ == null ) { throw new IllegalArgumentException ( "missing" ) ; }',
    'System . out . println ( "at " + $ ) ;',
    "listener . notifyChanged ( $ ) ;",
    "counter ++ ;",
)
_HANDLERS = (
    "catch (Exception e) { e.printStackTrace(); }",
    'catch (RuntimeException e) { throw new IllegalStateException("failed", e); }',
    "finally { if (resource != null) { resource.release(); } }",
)
_PARAMETERS = ("boolean strict", "String label", "int limit", "Context context")
_FOR_EACH = re.compile(r"for \( (?:final )?([\w$]+) ([\w$]+) : ([\w$]+) \) \{")
_COUNTED_FOR = re.compile(r"for \( ([^;:]+) ; ([^;]+) ; ([\w$]+ \+\+) \) \{")


def has_logic(method: Method) -> bool:
    """Whether a reviewer would surely object to a copy. It errs towards no."""
    size = dict(zip(SIZES, cached_profile(method).sizes, strict=True))
    if size["is_object_method"] or size["is_constructor"] or size["cases"] > 4 or size["variety"] < 0.6:
        return False
    decisions = size["branches"] + 2 * size["loops"] + size["catches"] - size["throws"] / 2
    worked = size["locals"] >= 2 and size["distinct_calls"] >= 4
    return size["steps"] >= 12 and size["field_write_share"] < 0.4 and (decisions >= 3 or worked)


def placed(method: Method, match: Method, others: Sequence[Method], chance: Random) -> Method:
    """In the surroundings that a new method has: mostly some other class, sometimes the match's or one like it.

    Made-up pairs of every label are placed this way, so that their place says nothing about their label.
    """
    draw, host = chance.random(), chance.choice(others)
    if draw < 0.15 and method.name != match.name:
        return method._replace(path=match.path, owner=match.owner, supertypes=match.supertypes, start_byte=-1)
    if draw < 0.3:
        host = match._replace(
            owner="".join(word.title() for word in (*words_of(host.owner)[:1], *words_of(match.owner)[1:]))
        )
    return method._replace(path=f"placed/{method.digest:x}.java", owner=host.owner, supertypes=host.supertypes)


def mutated(method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    """`others` lend their names and statements."""
    tokens = lex(method.code)
    edits: list[tuple[float, Callable[[Tokens], Tokens]]] = [
        (0.2, _reword_loops),
        (0.25, lambda tokens: _drop_statement(tokens, chance)),
        *[(0.25, lambda tokens: add_statement(tokens, chance.choice(others), chance))] * 3,
        (0.25, lambda tokens: _change_some(tokens, lex(chance.choice(others).code), chance)),
        (0.55, lambda tokens: rename_locals(tokens, chance)),
    ]
    for likelihood, edit in edits if chance.random() < 0.9 else ():
        if chance.random() < likelihood:
            tokens = edit(tokens)
    return _finished(tokens, method, others, chance)


def adapted(method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    """A copy that was worked into a new setting: another header, other error handling, several statements changed."""
    tokens = lex(method.code)
    for _ in range(chance.randrange(3)):
        tokens = _drop_statement(tokens, chance)
    for _ in range(chance.randrange(5)):
        tokens = add_statement(tokens, chance.choice(others), chance)
    if chance.random() < 0.6:
        tokens = _change_some(tokens, lex(chance.choice(others).code), chance)
    if chance.random() < 0.7:
        tokens = rename_locals(tokens, chance)
    opening = tokens.index("{")
    header, body = tokens[:opening], tokens[opening:]
    if chance.random() < 0.3:
        body = ["{", "try", *body, *lex(chance.choice(_HANDLERS)), "}"]
    if chance.random() < 0.6 and method.name in header:
        parameters = [token for token in header[header.index(method.name) + 1 :] if token != "final"]
        extra = lex(chance.choice(_PARAMETERS)) + [","] * (parameters[1:2] != [")"]) if chance.random() < 0.7 else []
        header = [chance.choice(["void", "boolean", "Object"]), method.name, "(", *extra, *parameters[1:]]
    return _finished(header + body, method, others, chance)


def _finished(tokens: Tokens, method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    name = chance.choice(others).name if chance.random() < 0.6 else method.name
    modifiers = method.modifiers if name == method.name else chance.choice(["private ", "static ", "public "])
    copy = parse_snippet(modifiers + spelled([name if token == method.name else token for token in tokens]))
    return copy and placed(copy, method, others, chance)


def rename_locals(tokens: Tokens, chance: Random, outer_locals: Sequence[str] = ()) -> Tokens:
    names = logic_of(spelled(tokens), outer_locals).locals
    unused = [name for name in _NAMES if name not in tokens]
    renamed = dict(zip(sorted(names), chance.sample(unused, len(unused)), strict=False))
    roles = roles_of(tokens, names)
    return [
        renamed.get(token, token) if role is Role.LOCAL else token for token, role in zip(tokens, roles, strict=True)
    ]


def add_statement(tokens: Tokens, lender: Method, chance: Random) -> Tokens:
    lent = lex(lender.code)
    choices = [lent[span.start : span.end] for span in _simple_statements(lent) if lent[span.start] != "return"]
    if choices and chance.random() < 0.6:
        statement = chance.choice(choices)
    else:
        name = chance.choice(sorted(logic_of(spelled(tokens)).locals) or ["this"])
        statement = lex(chance.choice(_NOISE).replace("$", name))
    places = [span.start for siblings in statement_lists(spelled(tokens)) for span in siblings]
    at = chance.choice(places) if places else None
    return tokens if at is None else tokens[:at] + statement + tokens[at:]


def spelled(tokens: Tokens) -> str:
    return " ".join(tokens).replace("> >=", ">>=").replace("> > >", ">>>").replace("> >", ">>")


def _simple_statements(tokens: Tokens) -> list[Span]:
    return [span for siblings in statement_lists(spelled(tokens)) for span in siblings if 0 < span.size <= 25]


def _drop_statement(tokens: Tokens, chance: Random) -> Tokens:
    small = [span for span in _simple_statements(tokens) if span.size < len(tokens) / 6]
    if not small:
        return tokens
    span = chance.choice(small)
    return tokens[: span.start] + tokens[span.end :]


def _change_some(tokens: Tokens, lent: Tokens, chance: Random) -> Tokens:
    """Other literals, and a field or a call or two, as when the copy is fitted to its new place."""
    roles, lent_roles = (roles_of(side, logic_of(spelled(side)).locals) for side in (tokens, lent))
    replacements = {}
    for token, role in dict.fromkeys(zip(tokens, roles, strict=True)):
        likelihood = {Role.STRING: 0.6, Role.NUMBER: 0.2, Role.VARIABLE: 0.3, Role.CONSTANT: 0.3, Role.CALL: 0.1}
        choices = [other for other, other_role in zip(lent, lent_roles, strict=True) if other_role is role]
        if choices and chance.random() < likelihood.get(role, 0):
            replacements[token] = chance.choice(choices)
    return [replacements.get(token, token) for token in tokens]


def _reword_loops(tokens: Tokens) -> Tokens:
    code = _FOR_EACH.sub(r"for (Iterator<\1> it = \3.iterator(); it.hasNext();) { \1 \2 = it.next();", " ".join(tokens))
    return lex(_COUNTED_FOR.sub(r"\1; while (\2) { \3;", code))
