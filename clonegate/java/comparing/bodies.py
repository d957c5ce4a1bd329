"""The syntax of a method's body or of a block, with the compared words of each node."""

from bisect import bisect_left
from typing import Literal

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.blocks import cut_block, own_span
from clonegate.java.comparing.sides import Side
from clonegate.java.phrases import Phrase, Word
from clonegate.java.syntax import member_of
from clonegate.java.variables import is_assigned, variables_of
from clonegate.records.methods import Span


class Body:
    def __init__(self, side: Side, span: Span) -> None:
        method, analysis = side.method, analysed(side.method)
        is_whole = span == own_span(method)
        code = method.code if is_whole else cut_block(method, span).code
        member = member_of(code)
        self.side, self._source, self._start_byte = side, code.encode(errors="replace"), member.start_byte
        self._shift = 0 if is_whole else analysis.offsets[span.start] - 1
        self._offsets = [analysis.offsets[word.token] for word in side.words]
        self._tokens, self._variables = analysis.tokens, variables_of(analysis)
        self._own_tokens = range(max(span.start, analysis.body.start), span.end)
        self._assigned = {self._variables[at] for at in self._own_tokens if is_assigned(self._tokens, at)}
        self.node = member.nodes[0].child_by_field_name("body") or member.nodes[0]
        self.words = self.words_of(self.node)

    def words_of(self, *nodes: Node) -> Phrase:
        """From the first to the last."""
        if not nodes:
            return ()
        return tuple(self.side.words[self._position(nodes[0].start_byte) : self._position(nodes[-1].end_byte)])

    def keys_of(self, node: Node) -> tuple[str, ...]:
        return self.side.keys_of(self.words_of(node))

    def sets(self, word: Word) -> bool:
        """Whether it is a local that gets its value within this code."""
        return word.variable is not None and (word.variable in self._own_tokens or word.variable in self._assigned)

    def binding(self, words: Phrase) -> Literal["", "declares", "assigns"]:
        inside = range(words[0].token, words[-1].token + 1) if words else range(0)
        if any(variable is not None and variable in inside for variable in self._variables[inside.stop :]):
            return "declares"
        outer = (word for word in words if word.variable is not None and word.variable not in inside)
        return "assigns" if any(is_assigned(self._tokens, word.token) for word in outer) else ""

    def holds(self, keys: tuple[str, ...]) -> bool:
        return "\0".join(("", *keys, "")) in "\0".join(("", *self.side.keys_of(self.words), ""))

    def _position(self, byte: int) -> int:
        before = self._source[: max(byte - self._start_byte, 0)]
        return bisect_left(self._offsets, self._shift + len(before.decode(errors="replace")))
