"""What each token does for the logic of its method, which tells shared work from shared wording."""

from enum import StrEnum

from clonegate.java.roles import Role


class Duty(StrEnum):
    """One character each, so that the duties of a stretch of code are a string, which is quick to cut and count."""

    PUNCTUATION = ";"
    DOT = "."
    KEYWORD = "k"
    DECISION = "?"
    LOOP = "*"
    OPERATOR = "+"
    GUARD = "!"
    ASSIGNMENT = "="
    PRIMITIVE = "p"
    TYPE = "T"
    CONSTANT = "K"
    FIELD = "f"
    LOCAL = "v"
    TEXT = '"'
    NUMBER = "1"
    GETTER = "g"
    SETTER = "s"
    CALL = "c"
    OWN_CALL = "o"  # with no receiver


_BY_TOKEN = {
    token: duty
    for duty, tokens in {
        Duty.PUNCTUATION: "( ) { } ; , this",
        Duty.DOT: ". ::",
        Duty.DECISION: "if ? case && || instanceof",
        Duty.LOOP: "for while ->",
        Duty.OPERATOR: "- * / % <= >= & | ^ ~ << ++ -- += -= |= [",  # `+` mostly joins text, and `<` opens a type
        Duty.GUARD: "try catch finally throw",
        Duty.ASSIGNMENT: "=",
    }.items()
    for token in tokens.split()
}
_BY_ROLE = {
    Role.PRIMITIVE: Duty.PRIMITIVE,
    Role.TYPE: Duty.TYPE,
    Role.CONSTANT: Duty.CONSTANT,
    Role.VARIABLE: Duty.FIELD,
    Role.LOCAL: Duty.LOCAL,
    Role.STRING: Duty.TEXT,
    Role.CHARACTER: Duty.NUMBER,
    Role.NUMBER: Duty.NUMBER,
}


def duty_of(token: str, role: Role) -> Duty:
    """Of the token alone, so any call that is no accessor seems to have no receiver until `with_receivers`."""
    if role is not Role.CALL:
        return _BY_ROLE.get(role) or _BY_TOKEN.get(token, Duty.KEYWORD)
    if token.startswith(("get", "is")):
        return Duty.GETTER
    return Duty.SETTER if token.startswith(("set", "put", "add", "with", "append")) else Duty.OWN_CALL


def with_receivers(duties: str) -> str:
    return duties.replace(Duty.DOT + Duty.OWN_CALL, Duty.DOT + Duty.CALL)
