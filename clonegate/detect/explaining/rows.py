"""Paired phrases as rows of lines, with what differs marked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Postfix, Prefix

from clonegate.java.comparing.pairing import Pairing, side_by_side, weight_of
from clonegate.java.phrases import Phrase, Word
from clonegate.records.clones import AlignedLine, Marks
from clonegate.records.methods import Span

LONGEST_MARKED_WHOLE = 40  # of a longer literal, only the part that differs is marked

Mark = tuple[int, int, int]  # a line, and where in it the mark starts and ends


def rows_of(pairings: Sequence[Pairing]) -> tuple[AlignedLine, ...]:
    """Every line that holds code, in order."""
    lines = sorted({word.line for pairing in pairings for word in pairing.own})
    other_lines = sorted({word.line for pairing in pairings for word in pairing.other})
    marks, other_marks = _marks_by_line(pairings)
    positions, other_positions = ({line: at for at, line in enumerate(side)} for side in (lines, other_lines))
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for word, other_word in (pair for pairing in pairings for pair in pairing.equal_words()):
        weights[positions[word.line], other_positions[other_word.line]] += weight_of(word)
    pairs = [
        (None if at is None else lines[at], None if other_at is None else other_lines[other_at])
        for at, other_at in side_by_side(weights, len(lines), len(other_lines))
    ]
    rows = []
    for line, other_line in pairs:
        own, others = marks.get(line or 0, ()), other_marks.get(other_line or 0, ())
        rows.append(AlignedLine(line, other_line, not (own or others), own, others))
    return tuple(rows)


def differing_part(text: str, other: str) -> Span:
    """Of `text`, without what both begin and end with."""
    start = Prefix.similarity(text, other)
    return Span(start, len(text) - Postfix.similarity(text[start:], other[start:]))


def _marks_by_line(pairings: Sequence[Pairing]) -> Iterator[dict[int, Marks]]:
    for turned in (False, True):
        by_line: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for pairing in pairings:
            own, other = (pairing.other, pairing.own) if turned else (pairing.own, pairing.other)
            for hunk in pairing.hunks if own else ():
                span, other_span = hunk[::-1] if turned else hunk
                for line, start, end in _marks(own, span, other[other_span.start : other_span.end]):
                    by_line[line].append((start, end))
        yield {line: _joined(marks) for line, marks in by_line.items()}


def _marks(phrase: Phrase, span: Span, counterpart: Sequence[Word]) -> Iterator[Mark]:
    """Where only the other side has words, the mark is empty: it tells where they would stand."""
    if not span.size:
        word = phrase[max(span.start - 1, 0)]
        column = word.column + len(word.text) * bool(span.start)
        yield word.line, column, column
    for word in phrase[span.start : span.end]:
        part = Span(0, len(word.text))
        if span.size == len(counterpart) == 1 and len(word.text) > LONGEST_MARKED_WHOLE:
            part = differing_part(word.text, counterpart[0].text)
        yield word.line, word.column + part.start, word.column + part.end


def _joined(marks: list[tuple[int, int]]) -> Marks:
    joined: list[tuple[int, int]] = []
    for start, end in sorted(marks):
        if joined and start <= joined[-1][1] + 1:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return tuple(joined)
