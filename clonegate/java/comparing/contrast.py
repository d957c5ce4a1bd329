"""Lifts a comparison from words to syntax: the expressions, types and statements that one helper could not share."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from clonegate.java.comparing.bodies import Body
from clonegate.java.comparing.chains import Nodes, paired_links, start_from_other_classes
from clonegate.java.comparing.comparison import Compared, compared
from clonegate.java.comparing.pairing import side_by_side, weight_of
from clonegate.java.comparing.replaceable import Kind, can_be_read_early, kind_of, parts_in_step
from clonegate.java.facts.values import on_one_line
from clonegate.java.phrases import Phrase, Word
from clonegate.java.syntax import parts_of, text_of
from clonegate.records.methods import Method, Span

_LEAST_LIKENESS = 0.4  # of two statements, to be taken for one that was edited
_STATEMENT_LISTS = ("block", "constructor_body")


class Difference(NamedTuple):
    kind: Kind
    here: str  # "" for a statement that only the other side has
    there: str
    line: int = 0  # of `here`, or else of `there`; 0 if it stands nowhere in particular
    last_line: int = 0
    inner: tuple[str, ...] = ()  # the locals that it reads and the shared code sets, by their names here
    binds: Literal["", "declares", "assigns"] = ""  # a local that other code uses
    early: bool = False  # an expression that only reads, and that a caller could as well work out beforehand
    lines_there: tuple[int, int] = (0, 0)  # the first and the last of `there`
    again: tuple[tuple[int, int], ...] = ()  # the first and last line of each later place with the same difference
    again_there: tuple[tuple[int, int], ...] = ()


class Contrast(NamedTuple):
    differences: tuple[Difference, ...]  # in source order, each once
    names: dict[str, str]  # for each local there, the one in its place here
    shared: float  # the share of the two bodies that is outside all differences but values
    shared_size: int  # how many tokens stand here outside all differences
    shared_words: frozenset[str]  # the tokens that stand here outside all differences
    handed: frozenset[str]  # the locals that are arguments there


class _Found(NamedTuple):
    """One node on each side, unless they are statements or links of a chain: of those there may be several, or none."""

    kind: Kind
    here: Nodes
    there: Nodes


def contrast(first: Method, second: Method, spans: tuple[Span, Span]) -> Contrast:
    comparison = compared(first, second, spans)
    one, other = Body(comparison.one, spans[0]), Body(comparison.other, spans[1])
    walk = _Walk(comparison, one, other)
    found = _joined(_outermost(walk.differences()))
    words = [(one.words_of(*each.here), other.words_of(*each.there)) for each in found]
    shared = set(one.words).difference(*(own for own, _ in words))
    inner = {one.side.keys[word]: word.text for word in shared if one.sets(word)}
    differences: dict[tuple[str, ...], Difference] = {}
    apart = 0
    for (kind, here, there), (own, others) in zip(found, words, strict=True):
        keys = one.side.keys_of(own), other.side.keys_of(others)
        apart += len(own + others) * (kind in ("expression", "statement", "link"))
        if kind == "statement" and not (own and others) and (other if own else one).holds(keys[0] or keys[1]):
            kind = "order"
        texts = [on_one_line(_text(kind, nodes)) for nodes in (here, there)]
        reads = tuple(dict.fromkeys(inner[key] for key in keys[0] + keys[1] if key in inner))
        lines = [word.line for word in own or others] or [0]
        binds = max(one.binding(own), other.binding(others))  # "declares" is the graver
        sides = (here, one.node), (there, other.node)
        early = kind == "expression" and all(can_be_read_early(nodes[0], body) for nodes, body in sides)
        lines_there = (others[0].line, others[-1].line) if others else (0, 0)
        difference = Difference(kind, texts[0], texts[1], lines[0], lines[-1], reads, binds, early, lines_there)
        if (first_found := differences.setdefault((kind, *texts), difference)) is not difference:
            differences[(kind, *texts)] = first_found._replace(
                again=(*first_found.again, (lines[0], lines[-1])), again_there=(*first_found.again_there, lines_there)
            )
    share = 1 - apart / max(len(one.words) + len(other.words), 1)
    texts_shared = frozenset(word.text for word in shared)
    size = len({word.token for word in shared})
    return Contrast(tuple(differences.values()), walk.names, share, size, texts_shared, _handed(one.words, shared))


def _handed(words: Phrase, shared: set[Word]) -> frozenset[str]:
    return frozenset(
        word.text
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if word.variable is not None and word in shared and before.text in ("(", ",") and after.text in (")", ",")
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
            if pair.kind == "link" or not (pair.here and pair.there):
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
        if here.type in _STATEMENT_LISTS or there.type in _STATEMENT_LISTS:
            is_lambda = here.parent is not None and here.parent.type == "lambda_expression"
            return None if is_lambda and here.type != there.type else self._paired_statements(here, there)
        if start_from_other_classes(here, there):
            return None
        if links := paired_links(here, there):
            return [_Found("link" if is_apart else "statement", own, others) for is_apart, own, others in links]
        parts = parts_in_step(here, there)
        return None if parts is None else [_Found("statement", (own,), (other,)) for own, other in parts]

    def _paired_statements(self, here: Node, there: Node) -> list[_Found]:
        own, others = (parts_of(node) if node.type in _STATEMENT_LISTS else [node] for node in (here, there))
        words, other_words = list(map(self._one.words_of, own)), list(map(self._other.words_of, others))
        holders = {word: at for at, statement in enumerate(other_words) for word in statement}
        weights: Counter[tuple[int, int]] = Counter()
        for at, statement in enumerate(words):
            for word in statement:
                if (counterpart := self._counterparts.get(word)) in holders:
                    weights[at, holders[counterpart]] += weight_of(word)
        alike = {
            (at, other_at): weight
            for (at, other_at), weight in weights.items()
            if 2 * weight >= _LEAST_LIKENESS * sum(map(weight_of, words[at] + other_words[other_at]))
        }
        return [
            _Found("statement", () if at is None else (own[at],), () if other_at is None else (others[other_at],))
            for at, other_at in side_by_side(alike, len(own), len(others))
        ]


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
