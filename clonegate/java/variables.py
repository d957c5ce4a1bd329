"""Which local each name in a method means, from its tokens, so that code with syntax errors gets an answer too."""

from collections import ChainMap
from functools import lru_cache

from clonegate.java.analysis import AnalysedMethod
from clonegate.java.roles import Role

_STEPS = ("++", "--")
_ASSIGNING = frozenset((*_STEPS, *"= += -= *= /= %= &= |= ^= <<= >>= >>>=".split()))
_SCOPING = frozenset("(){}")
_TYPE_ROLES = (Role.TYPE, Role.CONSTANT, Role.PRIMITIVE)


@lru_cache(maxsize=64)
def variables_of(analysis: AnalysedMethod) -> list[int | None]:
    """For each token that names a local, the position of its declaration. A name outside its scope is a field's."""
    tokens, roles, names = analysis.tokens, analysis.roles, analysis.logic.locals
    named = {
        at
        for at, token in enumerate(tokens)
        if token in names and token != "->" and tokens[at - 1] not in (".", "::") and tokens[at + 1 : at + 2] != ["("]
    }
    declaring = {at for at in named if _is_declaration(tokens, roles, at)}
    declared = {tokens[at] for at in declaring}
    scopes = _Scopes(tokens, roles)
    variables: list[int | None] = [None] * len(tokens)
    for at, token in enumerate(tokens):
        if at not in named:
            if token in _SCOPING:
                scopes.pass_over(at)
            continue
        is_unseen = token not in scopes.visible
        if at in declaring or (is_unseen and _may_declare(tokens, at)):
            scopes.visible[token] = at
        elif is_unseen and token not in declared:  # by the code around a block, or in a form that is not recognised
            scopes.visible.maps[-1][token] = at
        variables[at] = scopes.visible.get(token)
    return variables


def is_assigned(tokens: list[str], at: int) -> bool:
    return tokens[at - 1] in _STEPS or not _ASSIGNING.isdisjoint(tokens[at + 1 : at + 2])


class _Scopes:
    """One for each open brace and parenthesis."""

    def __init__(self, tokens: list[str], roles: list[Role]) -> None:
        self._tokens, self._roles = tokens, roles
        self.visible: ChainMap[str, int] = ChainMap()
        self._openings: list[int] = []
        self._of_next_block: dict[str, int] = {}

    def pass_over(self, at: int) -> None:
        if self._tokens[at] in ("{", "("):
            self._openings.append(at)
            self.visible.maps.insert(0, self._of_next_block)
            self._of_next_block = {}
        elif self._openings:
            opening, declared = self._openings.pop(), dict(self.visible.maps.pop(0))
            if self._tokens[at] == ")":
                self._hand_on(declared, opening - 1, self._tokens[at + 1 : at + 3])

    def _hand_on(self, declared: dict[str, int], head: int, following: list[str]) -> None:
        """What parentheses declare lives on in the block that they head, or after them, unless they hold arguments."""
        if following == ["->", "{"] or (following[:1] == ["{"] and self._tokens[head] not in ("if", "while")):
            self._of_next_block = declared
        elif self._roles[head] is not Role.CALL or following[:1] == ["throws"]:
            self.visible.update(declared)


def _is_declaration(tokens: list[str], roles: list[Role], at: int) -> bool:
    before, after = tokens[at - 1], tokens[at + 1 : at + 2]
    if at and (roles[at - 1] in _TYPE_ROLES or before in ("var", "]", "...") or (before, after) == (">", ["="])):
        return True
    end = at + 1
    while tokens[end : end + 1] == [","]:  # the further parameters of a lambda
        end += 2
    return (after == ["->"] and before in ("(", ",", "=", "return", "->")) or tokens[end : end + 2] == [")", "->"]


def _may_declare(tokens: list[str], at: int) -> bool:
    """As in `List<T> name` and `int first, name;`, which take a parser to tell from a comparison or an argument."""
    return tokens[at - 1] == ">" or (tokens[at - 1] == "," and tokens[at + 1 : at + 2] in (["="], [";"]))
