"""What exactly differs between two methods: the evidence that a likeness is forced by Java."""

from functools import lru_cache
from itertools import permutations, product
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from clonegate.features.profile import Profile
from clonegate.java.duties import Duty
from clonegate.java.roles import PRIMITIVES
from clonegate.java.words import words_of

# What a shared helper would have to be given in the place of a hunk.
HUNK_KINDS = ("value", "text", "type", "accessor", "call", "insertion")
SHORTEST_RUN, LONG_RUN, LONGEST_SWAP = 3, 8, 8  # tokens
_STYLE = Duty.PUNCTUATION + Duty.DOT
_KINDS_BY_DUTY = {
    "call": {Duty.CALL, Duty.OWN_CALL},
    "accessor": {Duty.GETTER, Duty.SETTER},
    "type": {Duty.TYPE, Duty.PRIMITIVE},
    "text": {Duty.TEXT},
}
_PRIMITIVE_WORDS = PRIMITIVES | {"integer", "character", "bool", "ints", "longs", "doubles", "floats", "bytes", "chars"}
_OPPOSITES = """min/max minimum/maximum first/last read/write reader/writer get/set get/put add/remove add/subtract
    start/end start/stop begin/end left/right lower/upper low/high lower/higher floor/ceiling head/tail next/previous
    next/prev before/after pre/post in/out input/output encode/decode encoder/decoder open/close push/pop up/down
    top/bottom row/column row/col rows/columns x/y width/height horizontal/vertical true/false key/value keys/values
    from/to source/target src/dest lock/unlock enable/disable include/exclude includes/excludes prefix/suffix
    starts/ends leading/trailing increment/decrement plus/minus and/or any/all inbound/outbound request/response
    send/receive register/unregister serialize/deserialize serializer/deserializer ascending/descending old/new
    commit/rollback successor/predecessor successors/predecessors header/footer getter/setter local/remote
    with/without set/clear union/intersection greater/less show/hide undo/redo inner/outer forward/backward
    </> <=/>= </>= <=/> +/- ++/-- +=/-= &&/|| ==/!= &/|"""
OPPOSITES = frozenset(order for pair in _OPPOSITES.split() for order in permutations(pair.split("/")))


class Differences(NamedTuple):
    """Of the bodies of two methods, aligned with locals masked."""

    runs: list[int]  # the length of each stretch that they share
    kept: str  # the duties of the tokens in those runs that are too long to be chance
    changed: str  # the duties of the tokens that differ, on both sides
    hunks: list[str]  # each distinct difference, by one of HUNK_KINDS
    swaps: list[tuple[str, str]]  # each token that stands in the place of another


def differences_of(first: Profile, second: Profile) -> Differences:
    text, other_text = first.sequence("body"), second.sequence("body")
    tokens, other_tokens = first.tokens[first.body_start :], second.tokens[second.body_start :]
    duties, other_duties = first.duties[first.body_start :], second.duties[second.body_start :]
    runs, kept, changed, hunks = [], [], [], {}
    swaps: list[tuple[str, str]] = []
    at = other_at = 0
    for start, other_start, size in LCSseq.editops(text, other_text).as_matching_blocks():
        old, new = duties[at:start], other_duties[other_at:other_start]
        if (old + new).strip(_STYLE):
            changed.append(old + new)
            hunks[text[at:start], other_text[other_at:other_start]] = _hunk_kind(old, new)
            if len(old) == len(new) <= 2:
                swaps += zip(tokens[at:start], other_tokens[other_at:other_start], strict=True)
        runs.append(size)
        if size >= SHORTEST_RUN:
            kept.append(duties[start : start + size])
        at, other_at = start + size, other_start + size
    return Differences(runs, "".join(kept), "".join(changed), list(hunks.values()), swaps)


@lru_cache(maxsize=1 << 14)
def _hunk_kind(old: str, new: str) -> str:
    if not (old and new) or max(len(old), len(new)) > LONGEST_SWAP:
        return "insertion"
    return next((kind for kind, duties in _KINDS_BY_DUTY.items() if not duties.isdisjoint(old + new)), "value")


@lru_cache(maxsize=1 << 16)
def own_words(one: str, other: str) -> tuple[set[str], set[str]]:
    """The words of each that the other lacks. Treat them as read-only."""
    words, other_words = set(words_of(one) or [one]), set(words_of(other) or [other])
    return words - other_words, other_words - words


@lru_cache(maxsize=1 << 16)
def swaps_primitives(one: str, other: str) -> bool:
    """As `int` and `long`, or `readInt` and `readLong`."""
    return all(words & _PRIMITIVE_WORDS for words in own_words(one, other))


@lru_cache(maxsize=1 << 16)
def are_opposites(one: str, other: str) -> bool:
    """As `<` and `>`, or `peekFirst` and `peekLast`."""
    words, other_words = own_words(one, other)
    if not (words and other_words):
        return bool((words | other_words) & {"last", "not", "reverse", "un"})
    return not OPPOSITES.isdisjoint(product(words, other_words))
