"""Which phrase of one side answers to which of the other, and which of their words differ."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Levenshtein

from clonegate.java.comparing.sides import Side
from clonegate.java.phrases import Phrase, Word
from clonegate.java.roles import PUNCTUATION
from clonegate.records.methods import Span

LEAST_ANCHOR_WORDS = 4  # a shorter phrase, such as a brace, stands in too many places to anchor others
CLOSER_BY = 0.2  # in the share of their words that two phrases have in common
MOST_WEIGHED = 20_000  # pairs of items between two anchors; beyond it, likeness is not weighed

Keys = tuple[str, ...]
Positions = list[tuple[int, int]]
_Chain = tuple[float, "tuple[tuple[int, int], _Chain] | None"]  # its weight, its last pair and the rest


class Hunk(NamedTuple):
    """Positions among a pairing's words that differ. One side may be empty."""

    own: Span
    other: Span


class Pairing(NamedTuple):
    """Two phrases that are alike, or one that has no counterpart."""

    own: Phrase
    other: Phrase
    hunks: tuple[Hunk, ...]

    def equal_words(self) -> Iterable[tuple[Word, Word]]:
        if not self.hunks:
            return zip(self.own, self.other, strict=True)
        words: list[tuple[Word, Word]] = []
        at = other_at = 0
        for hunk in self.hunks:
            words += zip(self.own[at : hunk.own.start], self.other[other_at : hunk.other.start], strict=True)
            at, other_at = hunk.own.end, hunk.other.end
        return [*words, *zip(self.own[at:], self.other[other_at:], strict=True)]


def paired_code(one: Side, other: Side) -> list[Pairing]:
    own, others = one.phrases.code, other.phrases.code
    keys, other_keys = list(map(one.keys_of, own)), list(map(other.keys_of, others))
    if keys == other_keys:
        return [Pairing(*both, ()) for both in zip(own, others, strict=True)]
    counts = Counter(keys + other_keys)
    is_small = len(keys) * len(other_keys) <= MOST_WEIGHED
    # A phrase that recurs may be equal by chance, and would part two that were edited.
    equal = ((at, other_at) for at, other_at in _equal_items(keys, other_keys) if not is_small or counts[keys[at]] == 2)
    anchors = [pair for pair in equal if len(keys[pair[0]]) >= LEAST_ANCHOR_WORDS]
    pairs = _without_moved(_filled(anchors, keys, other_keys), keys, other_keys)
    return [
        Pairing(own[at], others[other_at], ())
        if at is not None and other_at is not None and keys[at] == other_keys[other_at]
        else pairing_of(() if at is None else own[at], () if other_at is None else others[other_at], one, other)
        for at, other_at in _interleaved(pairs, len(own), len(others))
    ]


def paired_modifiers(one: Side, other: Side) -> list[Pairing]:
    """Their order means nothing. An annotation answers to its equal, or else to one of its name."""
    own, others = list(one.phrases.modifiers), list(other.phrases.modifiers)
    pairings = []
    for length in (None, 2):
        for phrase in list(own):
            alike = (each for each in others if other.keys_of(each)[:length] == one.keys_of(phrase)[:length])
            if partner := next(alike, None):
                pairings.append(pairing_of(phrase, partner, one, other))
                own.remove(phrase)
                others.remove(partner)
    alone = [*((phrase, ()) for phrase in own), *(((), phrase) for phrase in others)]
    return pairings + [pairing_of(*pair, one, other) for pair in alone]


def side_by_side(
    weights: Mapping[tuple[int, int], float], count: int, other_count: int
) -> Iterator[tuple[int | None, int | None]]:
    """Lines or statements, by the words that they share. Unlike ones pair up where equally many stand in a gap."""
    pairs: Positions = []
    at = other_at = 0
    for end, other_end in (*_heaviest_chain(weights), (count, other_count)):
        if end - at == other_end - other_at:
            pairs += zip(range(at, end), range(other_at, other_end), strict=True)
        pairs.append((end, other_end))
        at, other_at = end + 1, other_end + 1
    return _interleaved(pairs[:-1], count, other_count)


def weight_of(word: Word) -> int:
    return 1 if word.text in PUNCTUATION else 3


def _interleaved(pairs: Positions, count: int, other_count: int) -> Iterator[tuple[int | None, int | None]]:
    """The pairs, and between them each position that is in none."""
    at = other_at = 0
    for start, other_start in (*pairs, (count, other_count)):
        yield from ((alone, None) for alone in range(at, start))
        yield from ((None, alone) for alone in range(other_at, other_start))
        if start < count:
            yield start, other_start
        at, other_at = start + 1, other_start + 1


def _heaviest_chain(weights: Mapping[tuple[int, int], float]) -> Positions:
    """The pairs that rise on both sides and weigh the most together."""
    # For each position of the second side that has been reached, the best chain that ends before it.
    best: list[_Chain] = [(0.0, None)]
    for pair in sorted(weights, key=lambda pair: (pair[0], -pair[1])):
        best += best[-1:] * (pair[1] + 2 - len(best))
        chain: _Chain = (best[pair[1]][0] + weights[pair], (pair, best[pair[1]]))
        for later in range(pair[1] + 1, len(best)):
            if best[later][0] >= chain[0]:
                break
            best[later] = chain
    pairs, link = [], best[-1][1]
    while link:
        pairs.append(link[0])
        link = link[1][1]
    return pairs[::-1]


def _equal_items(keys: Sequence[Keys], other_keys: Sequence[Keys]) -> Positions:
    runs = LCSseq.editops(keys, other_keys).as_matching_blocks()
    return [(start + step, other_start + step) for start, other_start, size in runs for step in range(size)]


def _filled(anchors: Positions, keys: list[Keys], other_keys: list[Keys]) -> Positions:
    pairs = []
    at = other_at = 0
    for end, other_end in (*anchors, (len(keys), len(other_keys))):
        between = _alike_items(keys[at:end], other_keys[other_at:other_end])
        pairs += [(at + step, other_at + other_step) for step, other_step in between] + [(end, other_end)]
        at, other_at = end + 1, other_end + 1
    return pairs[:-1]


def _without_moved(pairs: Positions, keys: list[Keys], other_keys: list[Keys]) -> Positions:
    """A statement was not edited into its neighbour if the other side has it, or one much more like it, elsewhere."""
    equal = {pair for pair in pairs if keys[pair[0]] == other_keys[pair[1]]}
    own = set(filter(is_movable, Counter(keys) - Counter(keys[at] for at, _ in equal)))
    others = set(filter(is_movable, Counter(other_keys) - Counter(other_keys[at] for _, at in equal)))
    if len(pairs) * len(own | others) > MOST_WEIGHED:
        return pairs

    def has_a_closer(phrase: Keys, partner: Keys, rivals: set[Keys]) -> bool:
        least = min(Indel.normalized_similarity(phrase, partner) + CLOSER_BY, 1)
        return is_movable(phrase) and any(Indel.normalized_similarity(phrase, rival) >= least for rival in rivals)

    return [
        (a, b)
        for a, b in pairs
        if (a, b) in equal
        or not (has_a_closer(keys[a], other_keys[b], others) or has_a_closer(other_keys[b], keys[a], own))
    ]


def is_movable(keys: Keys) -> bool:
    return len(keys) > LEAST_ANCHOR_WORDS and keys[-1] == ";"


def _alike_items(keys: list[Keys], other_keys: list[Keys]) -> Positions:
    if not (keys and other_keys):
        return []
    if len(keys) * len(other_keys) > MOST_WEIGHED:
        return [(at, at) for at in range(len(keys))] if len(keys) == len(other_keys) else _equal_items(keys, other_keys)
    others = [(phrase, _telling(phrase)) for phrase in other_keys]
    weights: dict[tuple[int, int], float] = {}
    for at, phrase in enumerate(keys):
        weigh = partial(_likeness, phrase, _telling(phrase))
        weights |= {(at, other_at): weight for other_at, each in enumerate(others) if (weight := weigh(*each))}
    return _heaviest_chain(weights)


def _telling(keys: Keys) -> Keys:
    return tuple(key for key in keys if key not in PUNCTUATION)


def _likeness(keys: Keys, telling: Keys, other_keys: Keys, other_telling: Keys) -> float:
    """Zero for phrases that are too unlike to be shown as one that was edited."""
    shared, shared_telling = LCSseq.similarity(keys, other_keys), LCSseq.similarity(telling, other_telling)
    share = 2 * shared / (len(keys) + len(other_keys))
    is_alike = share >= 0.7 or (share >= 0.45 and shared_telling)
    return share * (shared + 2 * shared_telling) if is_alike else 0


def pairing_of(own: Phrase, others: Phrase, one: Side, other: Side) -> Pairing:
    hunks: list[Hunk] = []
    for edit in Levenshtein.opcodes(one.keys_of(own), other.keys_of(others)):
        if edit.tag != "equal":
            start, other_start = edit.src_start, edit.dest_start
            if hunks and (hunks[-1].own.end, hunks[-1].other.end) == (start, other_start):
                start, other_start = (span.start for span in hunks.pop())
            hunks.append(Hunk(Span(start, edit.src_end), Span(other_start, edit.dest_end)))
    return Pairing(own, others, tuple(hunks))
