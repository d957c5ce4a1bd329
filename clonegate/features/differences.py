"""What exactly differs between two methods: the evidence that a likeness is forced by Java."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import permutations, product

from rapidfuzz.distance import LCSseq

from clonegate.features.profile import Profile
from clonegate.java.roles import CONTROL_WORDS, PRIMITIVES, PUNCTUATION, Role
from clonegate.java.words import words_of

PARAMETER_KINDS = ("value", "text", "type", "call", "insertion")
LONG_RUN = 8  # tokens
_STYLE = PUNCTUATION | {"this"}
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


@dataclass
class Differences:
    """Of the tokens of two methods, aligned with locals masked."""

    hunks: int = 0
    insertions: int = 0  # hunks with nothing on one side
    longest_hunk: int = 0
    longest_run: int = 0
    in_long_runs: int = 0  # tokens
    shared_structure: int = 0
    changed_structure: int = 0
    changed: Counter[Role] = field(default_factory=Counter)
    # Each distinct hunk is what a shared helper would have to be given, by one of PARAMETER_KINDS.
    parameters: dict[tuple[str, str], str] = field(default_factory=dict)
    swapped_tokens: int = 0
    primitive_tokens: int = 0
    mirrored_tokens: int = 0

    @property
    def total(self) -> int:
        return self.changed.total()


def differences_of(first: Profile, second: Profile) -> Differences:
    found = Differences()
    text, other_text = first.sequence("renamed"), second.sequence("renamed")
    at_first = at_second = 0
    for start_first, start_second, size in LCSseq.editops(text, other_text).as_matching_blocks():
        old, new = first.tokens[at_first:start_first], second.tokens[at_second:start_second]
        if old or new:
            roles = first.roles[at_first:start_first] + second.roles[at_second:start_second]
            found.hunks += 1
            found.insertions += not (old and new)
            found.longest_hunk = max(found.longest_hunk, len(old), len(new))
            found.changed.update(roles)
            found.changed_structure += sum(map(CONTROL_WORDS.__contains__, old + new))
            if not _STYLE.issuperset(old + new):
                hunk = text[at_first:start_first], other_text[at_second:start_second]
                found.parameters[hunk] = _parameter_kind(roles) if old and new else "insertion"
            for swap in zip(old, new, strict=True) if len(old) == len(new) <= 2 else ():
                found.swapped_tokens += 2
                found.primitive_tokens += 2 * swaps_primitives(*swap)
                found.mirrored_tokens += 2 * are_opposites(*swap)
        found.longest_run = max(found.longest_run, size)
        found.in_long_runs += size * (size >= LONG_RUN)
        at_first, at_second = start_first + size, start_second + size
    found.shared_structure = (
        sum(map(CONTROL_WORDS.__contains__, first.tokens + second.tokens)) - found.changed_structure
    )
    return found


def _parameter_kind(roles: list[Role]) -> str:
    if Role.CALL in roles:
        return "call"
    if Role.TYPE in roles or Role.PRIMITIVE in roles:
        return "type"
    return "text" if Role.STRING in roles else "value"


def _own_words(one: str, other: str) -> tuple[set[str], set[str]]:
    words, other_words = set(words_of(one) or [one]), set(words_of(other) or [other])
    return words - other_words, other_words - words


@lru_cache(maxsize=1 << 16)
def swaps_primitives(one: str, other: str) -> bool:
    """As `int` and `long`, or `readInt` and `readLong`."""
    return all(words & _PRIMITIVE_WORDS for words in _own_words(one, other))


@lru_cache(maxsize=1 << 16)
def are_opposites(one: str, other: str) -> bool:
    """As `<` and `>`, or `peekFirst` and `peekLast`."""
    words, other_words = _own_words(one, other)
    if not (words and other_words):
        return bool((words | other_words) & {"last", "not", "reverse", "un"})
    return not OPPOSITES.isdisjoint(product(words, other_words))
