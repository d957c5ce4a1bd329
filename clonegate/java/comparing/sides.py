"""The two sides of a pair, with keys that are equal where their words mean the same."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from clonegate.java.analysis import analysed
from clonegate.java.phrases import Phrase, Phrases, Word, argument_count, calls_in, has_receiver, phrases_of
from clonegate.records.methods import Method, Span

OWN_NAME = "$method"


class Side(NamedTuple):
    method: Method
    phrases: Phrases
    words: list[Word]  # of the code, in order
    keys: dict[Word, str]
    title: str  # what a sentence calls it

    def keys_of(self, phrase: Phrase) -> tuple[str, ...]:
        return tuple(map(self.keys.__getitem__, phrase))

    @property
    def outside(self) -> list[str]:
        """The tokens of its method's body that stand before and after it, if it is a block."""
        analysis = analysed(self.method)
        if not self.words:
            return []
        return [
            *analysis.tokens[analysis.body.start : self.words[0].token],
            *analysis.tokens[self.words[-1].token + 1 :],
        ]

    def calls(self, with_recursion: bool = False) -> list[str]:
        """Each name once, in order."""
        called = (self.words[at] for at in calls_in(self.words))
        return list(dict.fromkeys(word.text for word in called if with_recursion or self.keys[word] != OWN_NAME))


def sides_of(first: Method, second: Method, spans: tuple[Span, Span]) -> tuple[Side, Side]:
    one, other = (
        _side(first, spans[0], "this one", "this block"),
        _side(second, spans[1], "the match", "the match's block"),
    )
    recursions = _recursions(one), _recursions(other)
    for side, calls in zip((one, other), recursions, strict=True):
        names = [side.phrases.name, *(calls if all(recursions) and first.name != second.name else ())]
        side.keys.update((word, OWN_NAME) for word in names if word)
    own, others = ({word.text for word in side.words if word.variable is not None} for side in (one, other))
    # By position alone, an added argument shifts every local after it. By name alone, swapped names would differ.
    best = _keys(one, other, _partners(one, other, set()))
    if best[0] != best[1] and own & others:
        best = max(
            best, _keys(one, other, _partners(one, other, own & others)), key=lambda both: LCSseq.similarity(*both)
        )
    for side, keys in zip((one, other), best, strict=True):
        side.keys.update(zip(side.words, keys, strict=True))
    return one, other


def _keys(one: Side, other: Side, partners: dict[int, int]) -> tuple[list[str], list[str]]:
    numbers: dict[int | None, int] = {partner: variable for variable, partner in partners.items()}
    own = [one.keys[word] if word.variable is None else f"$local {word.variable}" for word in one.words]
    others = [
        other.keys[word] if word.variable is None else f"$local {numbers.get(word.variable, ~word.variable)}"
        for word in other.words
    ]
    return own, others


def _side(method: Method, span: Span, title: str, block_title: str) -> Side:
    phrases = phrases_of(method, span)
    keys = {
        word: f"$text {word.spacing}{word.text}"
        if word.spacing is not None
        else word.text
        if word.variable is None
        else "$local"
        for word in chain(*phrases.modifiers, *phrases.code)
    }
    is_block = span.start > 0 or span.end < method.token_count
    return Side(method, phrases, list(chain(*phrases.code)), keys, block_title if is_block else title)


def _recursions(side: Side) -> list[Word]:
    """A call of the method's name on a receiver, or with other arguments, is a call of some other method."""
    name, words = side.phrases.name, side.words
    if name is None or sum(word.text == name.text for word in words) == 1:
        return []
    parameters = argument_count(words, words.index(name))
    namesakes = (at for at in calls_in(words) if words[at].text == name.text and not has_receiver(words, at))
    return [words[at] for at in namesakes if argument_count(words, at) == parameters]


def _partners(one: Side, other: Side, kept: set[str]) -> dict[int, int]:
    """Each local with the other side's that most often stands in its place. One to one, so that a swap shows.

    Those with a `kept` name line up only with their namesakes.
    """
    keys, other_keys = ([w.text if w.text in kept else side.keys[w] for w in side.words] for side in (one, other))
    votes: dict[tuple[int, int], int] = defaultdict(int)
    for start, other_start, size in LCSseq.editops(keys, other_keys).as_matching_blocks():
        run, other_run = one.words[start : start + size], other.words[other_start : other_start + size]
        for word, other_word in zip(run, other_run, strict=True):
            if word.variable is not None and other_word.variable is not None:
                votes[word.variable, other_word.variable] += 3 if word.text == other_word.text else 2
    names, other_names = ({w.text: w.variable for w in side.words if w.variable is not None} for side in (one, other))
    namesakes = [(variable, other_names[name]) for name, variable in names.items() if name in other_names]
    partners: dict[int, int] = {}
    taken = set()
    for variable, partner in (*sorted(votes, key=votes.__getitem__, reverse=True), *namesakes):
        if variable not in partners and partner not in taken:
            partners[variable] = partner
            taken.add(partner)
    return partners


def holds_run(items: Sequence[str], run: Sequence[str]) -> bool:
    return "\0".join(("", *run, "")) in "\0".join(("", *items, ""))
