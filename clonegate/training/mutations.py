"""Copies of a method as people make them: renamed, with statements added or dropped, with loops reworded."""

from collections.abc import Callable, Sequence
from random import Random

from clonegate.features.profile import SIZES, profile_of
from clonegate.java.analysis import analysed
from clonegate.java.methods import parse_snippet
from clonegate.java.random_edits import (
    add_statement,
    change_literals,
    change_some,
    drop_statement,
    in_new_setting,
    rename_locals,
    reword_loops,
)
from clonegate.java.spelling import Tokens, spelled
from clonegate.java.words import words_of
from clonegate.records.methods import Method


def has_logic(method: Method) -> bool:
    """Whether a reviewer would surely object to a copy. It errs towards no."""
    size = dict(zip(SIZES, profile_of(method).sizes, strict=True))
    if size["is_object_method"] or size["is_constructor"] or size["cases"] > 4 or _is_repetitive(method):
        return False
    decisions = size["branches"] + 2 * size["loops"] + size["catches"] - size["throws"] / 2
    worked = size["locals"] >= 2 and size["distinct_calls"] >= 4
    return size["steps"] >= 12 and size["field_write_share"] < 0.4 and (decisions >= 3 or worked)


def _is_repetitive(method: Method) -> bool:
    shape = analysed(method).shape
    return len({shape[at : at + 5] for at in range(len(shape))}) < 0.6 * len(shape)


def placed(method: Method, match: Method, others: Sequence[Method], chance: Random) -> Method:
    """In the surroundings that a new method has: mostly some other class, sometimes the match's or one like it.

    Made-up pairs of every label are placed this way, so that their place says nothing about their label.
    """
    draw, host = chance.random(), chance.choice(others)
    if draw < 0.15 and method.name != match.name:
        return _beside(method, match)
    if draw < 0.3:
        host = match._replace(
            owner="".join(word.title() for word in (*words_of(host.owner)[:1], *words_of(match.owner)[1:]))
        )
    return method._replace(path=f"placed/{method.digest:x}.java", owner=host.owner, supertypes=host.supertypes)


def mutated(method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    """`others` lend their names and statements."""
    tokens = analysed(method).tokens
    edits: list[tuple[float, Callable[[Tokens], Tokens]]] = [
        (0.2, reword_loops),
        (0.25, lambda tokens: drop_statement(tokens, chance)),
        *[(0.25, lambda tokens: add_statement(tokens, chance.choice(others), chance))] * 3,
        (0.25, lambda tokens: change_some(tokens, analysed(chance.choice(others)).tokens, chance)),
        (0.55, lambda tokens: rename_locals(tokens, chance)),
    ]
    for likelihood, edit in edits if chance.random() < 0.9 else ():
        if chance.random() < likelihood:
            tokens = edit(tokens)
    return _finished(tokens, method, others, chance)


def adapted(method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    """A copy that was worked into a new setting: another header, other error handling, several statements changed."""
    tokens = analysed(method).tokens
    for _ in range(chance.randrange(3)):
        tokens = drop_statement(tokens, chance)
    for _ in range(chance.randrange(5)):
        tokens = add_statement(tokens, chance.choice(others), chance)
    if chance.random() < 0.6:
        tokens = change_some(tokens, analysed(chance.choice(others)).tokens, chance)
    if chance.random() < 0.7:
        tokens = rename_locals(tokens, chance)
    return _finished(in_new_setting(tokens, method, chance), method, others, chance)


def varied(method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    """A copy with other literals, as often as not beside its original: the one wants a parameter."""
    tokens = change_literals(analysed(method).tokens, chance)
    if tokens == analysed(method).tokens:
        return None
    copy = _finished(rename_locals(tokens, chance) if chance.random() < 0.3 else tokens, method, others, chance)
    if copy and copy.name != method.name and chance.random() < 0.6:
        return _beside(copy, method)._replace(modifiers=method.modifiers)
    return copy


def in_another_class(method: Method, host: Method) -> Method | None:
    """With the name of its class changed to that of the host's."""
    old, new = (each.owner.rpartition(".")[2] for each in (method, host))
    copy = parse_snippet(method.modifiers + spelled([new if t == old else t for t in analysed(method).tokens]))
    return copy and copy._replace(path=f"placed/{copy.digest:x}.java", owner=new, supertypes=method.supertypes)


def _beside(method: Method, match: Method) -> Method:
    return method._replace(path=match.path, owner=match.owner, supertypes=match.supertypes, start_byte=-1)


def _finished(tokens: Tokens, method: Method, others: Sequence[Method], chance: Random) -> Method | None:
    name = chance.choice(others).name if chance.random() < 0.6 else method.name
    modifiers = method.modifiers if name == method.name else chance.choice(["private ", "static ", "public "])
    copy = parse_snippet(modifiers + spelled([name if token == method.name else token for token in tokens]))
    return copy and placed(copy, method, others, chance)
