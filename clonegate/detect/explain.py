"""Why two methods match, and what differs, in words and as aligned lines."""

from collections.abc import Iterable
from itertools import zip_longest

from rapidfuzz.distance import Indel, LCSseq

from clonegate.features.differences import Differences, differences_of
from clonegate.features.lexicon import Lexicon
from clonegate.features.profile import Profile, profile_of
from clonegate.java.analysis import analysed
from clonegate.java.blocks import own_span
from clonegate.java.roles import Role
from clonegate.records.clones import AlignedLine, Explanation
from clonegate.records.methods import Method

MOST_NAMES = 5
MOST_SWAPS = 3
LONGEST_NAME = 32


def explain(lexicon: Lexicon, first: Method, second: Method) -> Explanation:
    one, other = profile_of(first), profile_of(second)
    alignment = align_lines(first, second)
    return Explanation(_shared(lexicon, one, other), _differs(lexicon, one, other, alignment), alignment)


def align_lines(first: Method, second: Method) -> tuple[AlignedLine, ...]:
    """Every line that holds code, in order."""
    one, other = _line_keys(first), _line_keys(second)
    numbers, other_numbers = list(one), list(other)
    rows: list[AlignedLine] = []
    at = other_at = 0
    for start, other_start, size in LCSseq.editops(list(one.values()), list(other.values())).as_matching_blocks():
        rows += (
            AlignedLine(*pair, False) for pair in zip_longest(numbers[at:start], other_numbers[other_at:other_start])
        )
        at, other_at = start + size, other_start + size
        rows += (
            AlignedLine(*pair, True)
            for pair in zip(numbers[start:at], other_numbers[other_start:other_at], strict=True)
        )
    return tuple(rows)


def _line_keys(method: Method) -> dict[int, str]:
    analysis, own, first_line = analysed(method), own_span(method), method.code_line
    lines: dict[int, list[str]] = {}
    for at in analysis.significant:
        if own.start <= at < own.end:
            token = "$" if analysis.scoped_roles[at] is Role.LOCAL else analysis.tokens[at]
            lines.setdefault(first_line + analysis.lines[at], []).append(token)
    return {number: " ".join(tokens) for number, tokens in lines.items()}


def _rarest(lexicon: Lexicon, profile: Profile, bag: str, terms: Iterable[str]) -> list[str]:
    weights = lexicon.embed(profile).weighted(bag)
    return sorted(terms, key=lambda term: (-weights[term], term))[:MOST_NAMES]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(_shortened, names))


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 3] + "..."


def _shared(lexicon: Lexicon, one: Profile, other: Profile) -> str:
    steps, other_steps = one.sequence("steps"), other.sequence("steps")
    parts = [
        f"{LCSseq.similarity(steps, other_steps)} of {min(len(steps), len(other_steps))} steps run in the same order"
    ]
    for bag, verb in (("calls", "call"), ("constants", "use"), ("types", "use")):
        if len(parts) == 1 and (names := _rarest(lexicon, one, bag, one.bag(bag) & other.bag(bag))):
            parts.append(f"both {verb} {_listed(names)}")
    return "; ".join(parts)


def _differs(lexicon: Lexicon, one: Profile, other: Profile, alignment: tuple[AlignedLine, ...]) -> str:
    if one.method.digest == other.method.digest:
        return "nothing but layout and comments"
    found = differences_of(one, other)
    if not found.total:
        return "only the names of the method or its locals"
    if found.swapped_tokens == found.total:
        return _only_swaps(found, one, other)
    own = [row.same for row in alignment if row.first is not None]
    parts = [f"{own.count(False)} of {len(own)} lines"]
    if not own.count(False):
        parts = [f"the match has {sum(not row.same for row in alignment)} more lines"]
    if Indel.normalized_similarity(one.sequence("shape"), other.sequence("shape")) < 0.7:
        parts = ["written differently throughout"]
    for profile, rival, who in ((one, other, "this one"), (other, one, "the match")):
        if names := _rarest(lexicon, profile, "calls", profile.bag("calls") - rival.bag("calls"))[:MOST_SWAPS]:
            parts.append(f"only {who} calls {_listed(names)}")
    return "; ".join(parts)


def _only_swaps(found: Differences, one: Profile, other: Profile) -> str:
    names = (one.method.name, other.method.name)
    swaps = [f"{_shortened(new)} for {_shortened(old)}" for new, old in found.swaps if (new, old) != names]
    more = f" and {len(swaps) - MOST_SWAPS} more" if len(swaps) > MOST_SWAPS else ""
    roles = set(found.swaps.values())
    if found.primitive_tokens == found.total:
        kind = "primitive types"
    elif found.mirrored_tokens == found.total:
        kind = "mirror images"
    elif roles <= {Role.STRING, Role.CHARACTER, Role.NUMBER}:
        kind = "literals"
    elif roles == {Role.VARIABLE}:
        kind = "field names"
    else:
        kind = "single tokens" if Role.SYNTAX in roles else "names and literals"
    return f"only in {kind} ({', '.join(swaps[:MOST_SWAPS])}{more})"
