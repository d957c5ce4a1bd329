"""What exactly differs between two methods: the evidence that a likeness is forced by Java."""

from functools import lru_cache
from itertools import permutations, product, starmap
from typing import NamedTuple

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


class Differences(NamedTuple):
    """Of the tokens of two methods, aligned with locals masked."""

    hunks: int
    insertions: int  # hunks with nothing on one side
    longest_hunk: int
    longest_run: int
    in_long_runs: int  # tokens
    shared_structure: int
    changed_structure: int
    changed: bytes  # the role of each token that differs
    parameters: list[str]  # each distinct hunk is what a shared helper would be given, by one of PARAMETER_KINDS
    swapped_tokens: int
    primitive_tokens: int
    mirrored_tokens: int


def differences_of(first: Profile, second: Profile) -> Differences:
    text, other_text = first.sequence("renamed"), second.sequence("renamed")
    changed_tokens: list[str] = []
    changed_roles, runs, hunks = [], [], []
    swaps: list[tuple[str, str]] = []
    parameters = {}
    at = other_at = insertions = 0
    for start, other_start, size in LCSseq.editops(text, other_text).as_matching_blocks():
        if start > at or other_start > other_at:
            old, new = first.tokens[at:start], second.tokens[other_at:other_start]
            tokens, roles = old + new, first.roles[at:start] + second.roles[other_at:other_start]
            changed_tokens += tokens
            changed_roles.append(roles)
            hunks.append(max(start - at, other_start - other_at))
            insertions += not (old and new)
            if not _STYLE.issuperset(tokens):
                hunk = text[at:start], other_text[other_at:other_start]
                parameters[hunk] = _parameter_kind(roles) if old and new else "insertion"
            if len(old) == len(new) <= 2:
                swaps += zip(old, new, strict=True)
        runs.append(size)
        at, other_at = start + size, other_start + size
    changed_structure = sum(map(CONTROL_WORDS.__contains__, changed_tokens))
    return Differences(
        hunks=len(hunks),
        insertions=insertions,
        longest_hunk=max(hunks, default=0),
        longest_run=max(runs),
        in_long_runs=sum([size for size in runs if size >= LONG_RUN]),
        shared_structure=first.control_words + second.control_words - changed_structure,
        changed_structure=changed_structure,
        changed=b"".join(changed_roles),
        parameters=list(parameters.values()),
        swapped_tokens=2 * len(swaps),
        primitive_tokens=2 * sum(starmap(swaps_primitives, swaps)),
        mirrored_tokens=2 * sum(starmap(are_opposites, swaps)),
    )


@lru_cache(maxsize=1 << 14)
def _parameter_kind(roles: bytes) -> str:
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
