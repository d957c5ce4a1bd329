"""The syntax of a method's body or of a block, with the compared words of each node."""

from bisect import bisect_left

from tree_sitter import Node

from clonegate.java.analysis import analysed
from clonegate.java.blocks import cut_block, own_span
from clonegate.java.comparing.sides import Side, holds_run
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
        self._is_ascii = code.isascii()
        self._shift = 0 if is_whole else analysis.offsets[span.start] - 1
        self._offsets = [analysis.offsets[word.token] for word in side.words]
        self._tokens, self._keys = analysis.tokens, side.keys_of(tuple(side.words))
        variables = [(at, variable) for at, variable in enumerate(variables_of(analysis)) if variable is not None]
        self._last_uses = {variable: at for at, variable in variables}
        self._own_tokens = range(max(span.start, analysis.body.start), span.end)
        self._assigned = {each for at, each in variables if at in self._own_tokens and is_assigned(self._tokens, at)}
        self.node = member.nodes[0].child_by_field_name("body") or member.nodes[0]
        self.words = self.words_of(self.node)

    def words_of(self, *nodes: Node) -> Phrase:
        """From the first to the last."""
        if not nodes:
            return ()
        return tuple(self.side.words[self._position(nodes[0].start_byte) : self._position(nodes[-1].end_byte)])

    def keys_of(self, node: Node) -> tuple[str, ...]:
        return self._keys[self._position(node.start_byte) : self._position(node.end_byte)]

    def sets(self, word: Word) -> bool:
        """Whether it is a local that gets its value within this code."""
        return word.variable is not None and (word.variable in self._own_tokens or word.variable in self._assigned)

    def left_behind(self, words: Phrase) -> dict[str, str]:
        """The names, by key, of the locals that they declare and later code uses."""
        declared = (word for word in words if word.variable == word.token)
        return {self.side.keys[word]: word.text for word in declared if self._last_uses[word.token] > words[-1].token}

    def assigns_outside(self, words: Phrase) -> bool:
        """To a local that they do not declare."""
        outer = (word for word in words if word.variable is not None and word.variable < words[0].token)
        return any(is_assigned(self._tokens, word.token) for word in outer)

    def holds(self, keys: tuple[str, ...]) -> bool:
        return holds_run(self.keys_of(self.node), keys)

    def _position(self, byte: int) -> int:
        size = max(byte - self._start_byte, 0)
        characters = size if self._is_ascii else len(self._source[:size].decode(errors="replace"))
        return bisect_left(self._offsets, self._shift + characters)
