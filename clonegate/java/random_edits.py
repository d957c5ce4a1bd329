"""The edits that people make to a pasted method, applied at random to its tokens. Training makes copies with them."""

import re
from collections.abc import Sequence
from random import Random

from clonegate.java.analysis import analysed, analysed_code
from clonegate.java.roles import Role, role_of
from clonegate.java.spelling import Tokens, spelled
from clonegate.java.tokens import lex
from clonegate.records.methods import Method, Span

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


def in_new_setting(tokens: Tokens, method: Method, chance: Random) -> Tokens:
    """Perhaps with other error handling, and another header."""
    opening = tokens.index("{")
    header, body = tokens[:opening], tokens[opening:]
    if chance.random() < 0.3:
        body = ["{", "try", *body, *lex(chance.choice(_HANDLERS)), "}"]
    if chance.random() < 0.6 and method.name in header:
        parameters = [token for token in header[header.index(method.name) + 1 :] if token != "final"]
        extra = lex(chance.choice(_PARAMETERS)) + [","] * (parameters[1:2] != [")"]) if chance.random() < 0.7 else []
        header = [chance.choice(["void", "boolean", "Object"]), method.name, "(", *extra, *parameters[1:]]
    return header + body


def rename_locals(tokens: Tokens, chance: Random, outer_locals: Sequence[str] = ()) -> Tokens:
    analysis = analysed_code(spelled(tokens), tuple(outer_locals))
    names, roles = analysis.logic.locals, analysis.scoped_roles
    unused = [name for name in _NAMES if name not in tokens]
    renamed = dict(zip(sorted(names), chance.sample(unused, len(unused)), strict=False))
    return [
        renamed.get(token, token) if role is Role.LOCAL else token for token, role in zip(tokens, roles, strict=True)
    ]


def add_statement(tokens: Tokens, lender: Method, chance: Random) -> Tokens:
    lent = analysed(lender).tokens
    choices = [lent[span.start : span.end] for span in _simple_statements(lent) if lent[span.start] != "return"]
    if choices and chance.random() < 0.6:
        statement = chance.choice(choices)
    else:
        name = chance.choice(sorted(analysed_code(spelled(tokens)).logic.locals) or ["this"])
        statement = lex(chance.choice(_NOISE).replace("$", name))
    places = [span.start for siblings in analysed_code(spelled(tokens)).statements for span in siblings]
    at = chance.choice(places) if places else None
    return tokens if at is None else tokens[:at] + statement + tokens[at:]


def _simple_statements(tokens: Tokens) -> list[Span]:
    return [span for siblings in analysed_code(spelled(tokens)).statements for span in siblings if 0 < span.size <= 25]


def drop_statement(tokens: Tokens, chance: Random) -> Tokens:
    small = [span for span in _simple_statements(tokens) if span.size < len(tokens) / 6]
    if not small:
        return tokens
    span = chance.choice(small)
    return tokens[: span.start] + tokens[span.end :]


def change_some(tokens: Tokens, lent: Tokens, chance: Random) -> Tokens:
    """Other literals, and a field or a call or two, as when the copy is fitted to its new place."""
    roles, lent_roles = (analysed_code(spelled(side)).scoped_roles for side in (tokens, lent))
    replacements = {}
    for token, role in dict.fromkeys(zip(tokens, roles, strict=True)):
        likelihood = {Role.STRING: 0.6, Role.NUMBER: 0.2, Role.VARIABLE: 0.3, Role.CONSTANT: 0.3, Role.CALL: 0.1}
        choices = [other for other, other_role in zip(lent, lent_roles, strict=True) if other_role is role]
        if choices and chance.random() < likelihood.get(role, 0):
            replacements[token] = chance.choice(choices)
    return [replacements.get(token, token) for token in tokens]


def change_literals(tokens: Tokens, chance: Random) -> Tokens:
    """Up to three strings and numbers get other values."""
    literals = [token for token in dict.fromkeys(tokens) if role_of(token) in (Role.STRING, Role.NUMBER)]
    chosen = chance.sample(literals, min(len(literals), chance.randint(1, 3)))
    values = {
        old: f'"{chance.choice(_NAMES)}"' if role_of(old) is Role.STRING else str(chance.randint(2, 99))
        for old in chosen
    }
    return [values.get(token, token) for token in tokens]


def reword_loops(tokens: Tokens) -> Tokens:
    code = _FOR_EACH.sub(r"for (Iterator<\1> it = \3.iterator(); it.hasNext();) { \1 \2 = it.next();", " ".join(tokens))
    return lex(_COUNTED_FOR.sub(r"\1; while (\2) { \3;", code))
