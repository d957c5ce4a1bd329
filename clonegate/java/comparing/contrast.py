"""Lifts a comparison from words to syntax: the expressions, types and statements that one helper could not share."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.blocks import cut_block, own_span
from clonegate.java.comparing.comparison import Compared, compared
from clonegate.java.comparing.pairing import side_by_side, weight_of
from clonegate.java.comparing.replaceable import Kind, kind_of, parts_in_step
from clonegate.java.comparing.sides import Side
from clonegate.java.facts.values import on_one_line
from clonegate.java.phrases import Phrase
from clonegate.java.syntax import member_of, parts_of, text_of
from clonegate.records.methods import Method, Span

_LEAST_LIKENESS = 0.4  # of two statements, to be taken for one that was edited
_STATEMENT_LISTS = ("block", "constructor_body")


class Difference(NamedTuple):
    kind: Kind
    here: str  # "" for a statement that only the other side has
    there: str
    line: int = 0  # of `here`, or else of `there`; 0 if it stands nowhere in particular
    inner: tuple[str, ...] = ()  # the locals that it reads and the shared code declares, by their names here


class Contrast(NamedTuple):
    differences: tuple[Difference, ...]  # in source order, each once
    names: dict[str, str]  # for each local there, the one in its place here
    shared: float  # the share of the two bodies that is outside all differences but values
    shared_words: frozenset[str]  # the tokens that stand here outside all differences


class _Found(NamedTuple):
    kind: Kind
    here: Node | None
    there: Node | None


class _Stretch(NamedTuple):
    kind: Kind
    here: tuple[Node, ...]
    there: tuple[Node, ...]


def contrast(first: Method, second: Method, spans: tuple[Span, Span]) -> Contrast:
    comparison = compared(first, second, spans)
    one, other = _Body(comparison.one, spans[0]), _Body(comparison.other, spans[1])
    walk = _Walk(comparison, one, other)
    found = _joined(_outermost(walk.differences()))
    words = [(one.words_of(*each.here), other.words_of(*each.there)) for each in found]
    shared = set(one.words).difference(*(own for own, _ in words))
    inner = {one.side.keys[word]: word.text for word in shared if one.declares(word.variable)}
    differences: dict[tuple[str, ...], Difference] = {}
    apart = 0
    for (kind, here, there), (own, others) in zip(found, words, strict=True):
        keys = one.side.keys_of(own), other.side.keys_of(others)
        apart += len(own + others) * (kind in ("expression", "statement"))
        if not (own and others) and (other if own else one).holds(keys[0] or keys[1]):
            kind = "order"
        texts = [on_one_line("\n".join(map(text_of, nodes))) for nodes in (here, there)]
        reads = tuple(dict.fromkeys(inner[key] for key in keys[0] + keys[1] if key in inner))
        line = next((word.line for word in own + others), 0)
        differences.setdefault((kind, *texts), Difference(kind, texts[0], texts[1], line, reads))
    share = 1 - apart / max(len(one.words) + len(other.words), 1)
    return Contrast(tuple(differences.values()), walk.names, share, frozenset(word.text for word in shared))


class _Body:
    """The syntax of a method's body or of a block, with the words of each node."""

    def __init__(self, side: Side, span: Span) -> None:
        method, analysis = side.method, analysed(side.method)
        is_whole = span == own_span(method)
        code = method.code if is_whole else cut_block(method, span).code
        member = member_of(code)
        self.side, self._source, self._start_byte = side, code.encode(errors="replace"), member.start_byte
        self._shift = len(method.modifiers) + (0 if is_whole else analysis.offsets[span.start] - 1)
        self._offsets = [word.offset for word in side.words]
        self._own_tokens = range(max(span.start, analysis.body.start), span.end)
        self.node = member.nodes[0].child_by_field_name("body") or member.nodes[0]
        self.words = self.words_of(self.node)

    def words_of(self, *nodes: Node) -> Phrase:
        """From the first to the last."""
        if not nodes:
            return ()
        return tuple(self.side.words[self._position(nodes[0].start_byte) : self._position(nodes[-1].end_byte)])

    def keys_of(self, node: Node) -> tuple[str, ...]:
        return self.side.keys_of(self.words_of(node))

    def declares(self, variable: int | None) -> bool:
        return variable is not None and variable in self._own_tokens

    def holds(self, keys: tuple[str, ...]) -> bool:
        return "\0".join(("", *keys, "")) in "\0".join(("", *self.side.keys_of(self.words), ""))

    def _position(self, byte: int) -> int:
        before = self._source[: max(byte - self._start_byte, 0)]
        return bisect_left(self._offsets, self._shift + len(before.decode(errors="replace")))


class _Walk:
    def __init__(self, comparison: Compared, one: _Body, other: _Body) -> None:
        self._counterparts, self._one, self._other = comparison.counterparts, one, other
        used = {word.text for word in other.words}
        self.names = {theirs: own for own, theirs in comparison.names.items() if theirs in used}

    def differences(self) -> Iterator[_Found]:
        """A part that cannot be replaced alone is blamed on the expression or statement around it."""
        bodies = _Found("statement", self._one.node, self._other.node)
        pending = [(bodies, bodies)]
        while pending:
            pair, around = pending.pop()
            _, here, there = pair
            if here is None or there is None:
                yield pair
            elif self._one.keys_of(here) != self._other.keys_of(there):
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
        parts = parts_in_step(here, there)
        return None if parts is None else [_Found("statement", *pair) for pair in parts]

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
            _Found("statement", None if at is None else own[at], None if other_at is None else others[other_at])
            for at, other_at in side_by_side(alike, len(own), len(others))
        ]


def _outermost(found: Iterator[_Found]) -> list[_Found]:
    def holds(outer: _Found, inner: _Found) -> bool:
        node, around = (inner.here, outer.here) if inner.here else (inner.there, outer.there)
        return bool(node and around and around.start_byte <= node.start_byte and node.end_byte <= around.end_byte)

    kept: list[_Found] = []
    for each in found:
        if not (kept and holds(kept[-1], each)):
            while kept and holds(each, kept[-1]):
                kept.pop()
            kept.append(each)
    return kept


def _joined(found: list[_Found]) -> list[_Stretch]:
    """Statements that differ and follow each other are one step."""

    def follows(node: Node | None, earlier: tuple[Node, ...]) -> bool:
        before = node.prev_sibling if node else None
        while before and before.is_extra:
            before = before.prev_sibling
        return bool(earlier) and before == earlier[-1]

    stretches: list[_Stretch] = []
    for kind, here, there in found:
        own, others = (here,) if here else (), (there,) if there else ()
        last = stretches[-1] if stretches and kind == stretches[-1].kind == "statement" else None
        sides = ((here, last.here), (there, last.there)) if last else ()
        joins = [follows(node, earlier) for node, earlier in sides if node and earlier]
        if last and joins and all(joins):
            stretches[-1] = _Stretch(kind, last.here + own, last.there + others)
        else:
            stretches.append(_Stretch(kind, own, others))
    return stretches
