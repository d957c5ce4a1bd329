"""Lifts a comparison from words to syntax: the expressions, types and statements that one helper could not share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.comparing.bodies import Body
from clonegate.java.comparing.chains import Nodes, paired_links, start_from_other_classes
from clonegate.java.comparing.comparison import Compared, compared
from clonegate.java.comparing.pairing import side_by_side, weight_of
from clonegate.java.comparing.replaceable import Kind, can_be_read_early, decides_a_type, kind_of, parts_in_step
from clonegate.java.facts.values import on_one_line
from clonegate.java.phrases import Phrase, Word
from clonegate.java.syntax import parts_of, text_of
from clonegate.records.methods import Lines, Method, Span

_LEAST_LIKENESS = 0.4  # of two statements, to be taken for one that was edited
_BLOCKS = ("block", "constructor_body")
_PLAIN_STATEMENTS = ("expression_statement", "local_variable_declaration")


class Difference(NamedTuple):
    kind: Kind
    here: str  # "" for a statement that only the other side has
    there: str
    lines: tuple[Lines, ...] = ()  # of each place where `here` stands; none if it is not written in the code
    lines_there: tuple[Lines, ...] = ()
    tokens: tuple[int, int] = (-1, -1)  # where it first starts on each side, or -1
    inner: tuple[str, ...] = ()  # the locals that it reads and the shared code sets, by their names here
    gives: str = ""  # the one local that it declares on both sides, and that later code uses
    binds: Literal["", "declares", "assigns"] = ""  # any other local that other code uses
    early: bool = False  # an expression that only reads, and that a caller could as well work out beforehand
    decides_a_type: bool = False  # the shared code calls a method on it, or puts it in a `var`


def lines_in(differences: Iterable[Difference]) -> tuple[set[int], set[int]]:
    """Here and there."""
    found: tuple[set[int], set[int]] = set(), set()
    for each in differences:
        for lines, places in zip(found, (each.lines, each.lines_there), strict=True):
            lines.update(*(range(first, last + 1) for first, last in places))
    return found


class Contrast(NamedTuple):
    differences: tuple[Difference, ...]  # in source order, each once
    names: dict[str, str]  # for each local there, the one in its place here
    words: Phrase  # of the body here
    shared: frozenset[Word]  # those that are outside all differences
    share: float  # of the two bodies, that is outside all differences but values


class _Found(NamedTuple):
    """One node on each side, unless they are statements or links of a chain: of those there may be several, or none."""

    kind: Kind
    here: Nodes
    there: Nodes


@lru_cache(maxsize=64)
def contrast(first: Method, second: Method, spans: tuple[Span, Span]) -> Contrast:
    comparison = compared(first, second, spans)
    one, other = Body(comparison.one, spans[0]), Body(comparison.other, spans[1])
    walk = _Walk(comparison, one, other)
    found = _joined(_outermost(walk.differences()))
    words = [(one.words_of(*each.here), other.words_of(*each.there)) for each in found]
    shared = frozenset(one.words).difference(*(own for own, _ in words))
    inner = {one.side.keys[word]: word.text for word in shared if one.sets(word)} if found else {}
    differences: dict[tuple[str, ...], Difference] = {}
    for each in found:
        new = _difference(each, one, other, inner)
        if (old := differences.setdefault(new[:3], new)) is not new:
            differences[new[:3]] = old._replace(
                lines=old.lines + new.lines,
                lines_there=old.lines_there + new.lines_there,
                binds=max(old.binds, new.binds),
                early=old.early and new.early,
                decides_a_type=old.decides_a_type or new.decides_a_type,
            )
    steps = (both for each, both in zip(found, words, strict=True) if each.kind not in ("value", "type"))
    share = 1 - sum(len(own + others) for own, others in steps) / max(len(one.words) + len(other.words), 1)
    return Contrast(tuple(differences.values()), walk.names, one.words, shared, share)


def _difference(found: _Found, one: Body, other: Body, inner: dict[str, str]) -> Difference:
    kind, here, there = found
    own, others = one.words_of(*here), other.words_of(*there)
    keys = one.side.keys_of(own), other.side.keys_of(others)
    if kind == "statement" and not (own and others) and (other if own else one).holds(keys[0] or keys[1]):
        kind = "order"
    left, other_left = one.left_behind(own), other.left_behind(others)
    gives = kind == "statement" and len(left) == 1 and left.keys() == other_left.keys()
    assigns = one.assigns_outside(own) or other.assigns_outside(others)
    return Difference(
        kind,
        on_one_line(_text(kind, here)),
        on_one_line(_text(kind, there)),
        lines=(Lines(own[0].line, own[-1].line),) if own else (),
        lines_there=(Lines(others[0].line, others[-1].line),) if others else (),
        tokens=(own[0].token if own else -1, others[0].token if others else -1),
        inner=tuple(dict.fromkeys(inner[key] for key in keys[0] + keys[1] if key in inner.keys() - left)),
        gives="".join(left.values()) if gives else "",
        binds="declares" if (left or other_left) and (assigns or not gives) else "assigns" if assigns else "",
        early=kind == "expression" and can_be_read_early(here[0], one.node) and can_be_read_early(there[0], other.node),
        decides_a_type=kind in ("value", "expression") and (decides_a_type(here[0]) or decides_a_type(there[0])),
    )


class _Walk:
    def __init__(self, comparison: Compared, one: Body, other: Body) -> None:
        self._counterparts, self._one, self._other = comparison.counterparts, one, other
        used = {word.text for word in other.words}
        self.names = {theirs: own for own, theirs in comparison.names.items() if theirs in used}

    def differences(self) -> Iterator[_Found]:
        """A part that cannot be replaced alone is blamed on the expression or statement around it."""
        bodies = _Found("statement", (self._one.node,), (self._other.node,))
        pending = [(bodies, bodies)]
        while pending:
            pair, around = pending.pop()
            if pair.kind == "link" or not len(pair.here) == len(pair.there) == 1:
                yield pair
            elif self._one.keys_of(here := pair.here[0]) != self._other.keys_of(there := pair.there[0]):
                kind = kind_of(here, there)
                around = pair._replace(kind=kind) if kind else around
                parts = self._paired_parts(here, there)
                if parts is None:
                    yield around
                pending += ((part, around) for part in reversed(parts or ()))

    def _paired_parts(self, here: Node, there: Node) -> list[_Found] | None:
        """None if the two differ as wholes."""
        if here.type in _BLOCKS or there.type in _BLOCKS:
            is_lambda = here.parent is not None and here.parent.type == "lambda_expression"
            return None if is_lambda and here.type != there.type else self._paired_statements(here, there)
        if start_from_other_classes(here, there):
            return None
        if links := paired_links(here, there):
            return [_Found("link" if is_apart else "statement", own, others) for is_apart, own, others in links]
        parts = parts_in_step(here, there)
        return None if parts is None else [_Found("statement", (own,), (other,)) for own, other in parts]

    def _paired_statements(self, here: Node, there: Node) -> list[_Found]:
        own, others = (parts_of(node) if node.type in _BLOCKS else [node] for node in (here, there))
        if len(own) == len(others) == 1:
            return [_Found("statement", (own[0],), (others[0],))]
        words, other_words = list(map(self._one.words_of, own)), list(map(self._other.words_of, others))
        holders = {word: at for at, statement in enumerate(other_words) for word in statement}
        weights: dict[tuple[int, int], int] = defaultdict(int)
        for at, statement in enumerate(words):
            for word in statement:
                if (counterpart := self._counterparts.get(word)) in holders:
                    weights[at, holders[counterpart]] += weight_of(word)
        alike = {
            (at, other_at): weight
            for (at, other_at), weight in weights.items()
            if 2 * weight >= _LEAST_LIKENESS * sum(map(weight_of, words[at] + other_words[other_at]))
        }
        steps: list[_Found] = []
        for one, other in side_by_side(alike, len(own), len(others)):
            step = _Found("statement", () if one is None else (own[one],), () if other is None else (others[other],))
            while steps and self._prepares(steps[-1], step):
                last = steps.pop()
                step = _Found("statement", last.here + step.here, last.there + step.there)
            steps.append(step)
        return steps

    def _prepares(self, step: _Found, following: _Found) -> bool:
        """It declares a local that the other side does not, for the plain statements that follow: they are one step."""
        if not all(node.type in _PLAIN_STATEMENTS for node in (*following.here, *following.there)):
            return False
        if not any(node.type == "local_variable_declaration" for node in (*step.here, *step.there)):
            return False
        one, other = self._one, self._other
        left, other_left = one.left_behind(one.words_of(*step.here)), other.left_behind(other.words_of(*step.there))
        if not (lone := left.keys() ^ other_left.keys()):
            return False
        keys = one.side.keys_of(one.words_of(*following.here)) + other.side.keys_of(other.words_of(*following.there))
        return not lone.isdisjoint(keys)


def _outermost(found: Iterator[_Found]) -> list[_Found]:
    def holds(outer: _Found, inner: _Found) -> bool:
        nodes, around = (inner.here, outer.here) if inner.here else (inner.there, outer.there)
        return bool(around) and around[0].start_byte <= nodes[0].start_byte <= nodes[-1].end_byte <= around[-1].end_byte

    kept: list[_Found] = []
    for each in found:
        if not (kept and holds(kept[-1], each)):
            while kept and holds(each, kept[-1]):
                kept.pop()
            kept.append(each)
    return kept


def _joined(found: list[_Found]) -> list[_Found]:
    """Statements that differ and follow each other are one step."""

    def follows(node: Node, earlier: Node) -> bool:
        before = node.prev_sibling
        while before and before.is_extra:
            before = before.prev_sibling
        return before == earlier

    steps = found[:1]
    for each in found[1:]:
        last = steps[-1]
        sides = (each.here, last.here), (each.there, last.there)
        joins = [follows(nodes[0], earlier[-1]) for nodes, earlier in sides if nodes and earlier]
        if each.kind == last.kind == "statement" and joins and all(joins):
            steps[-1] = _Found(each.kind, last.here + each.here, last.there + each.there)
        else:
            steps.append(each)
    return steps


def _text(kind: Kind, nodes: Nodes) -> str:
    if kind == "link":
        return "".join("." * (node.type == "identifier") + text_of(node) for node in nodes)
    return "\n".join(map(text_of, nodes))
