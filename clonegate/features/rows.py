"""The forest's view of a pair. Every feature compares the two methods, and none depends on their order."""

from collections.abc import Sequence
from operator import and_

import numpy as np
from rapidfuzz.distance import Indel, LCSseq

from clonegate.features.differences import PARAMETER_KINDS, are_opposites, differences_of, swaps_primitives
from clonegate.features.lexicon import Lexicon, Weighed
from clonegate.features.profile import BAGS, SEQUENCES, SIZES, Profile
from clonegate.java.roles import Role
from clonegate.java.words import words_of
from clonegate.ragged import Array

FEATURES_VERSION = 2  # raise it when a feature changes its meaning but not its name

_DIFFERENCES = (
    *("hunks", "insertions", "longest_hunk", "longest_run", "longest_run_share", "shared_structure"),
    *(
        "changed_structure",
        "changed_tokens",
        "in_long_runs",
        "long_run_share",
        "swapped_share",
        "primitive_share",
        "mirrored_share",
    ),
    *("mirrored_tokens", "unexplained_tokens", "shared_locals", "shared_calls"),
    *(f"changed_{role.name.lower()}_share" for role in Role),
)
_PARAMETERS = (*PARAMETER_KINDS, "all", "tokens_for_each", "work_for_each")
_DEPENDENCE = (
    *(f"own_{bag}_{side}" for bag in ("fields", "types", "calls") for side in ("least", "most")),
    *("other_receivers", "other_receiver_share"),
)
_CONTEXT = (
    *("same_file", "same_class", "same_name", "shared_supertype", "calls_other"),
    *("mirrored_names", "primitive_names", "same_return", "same_parameters", "shared_parameters"),
    *("primitive_signatures", "name_likeness", "class_likeness", "primitive_classes"),
)
FEATURE_NAMES = (
    *(f"sequence.{name}.{measure}" for name in SEQUENCES for measure in ("both", "shorter", "shared")),
    *(f"bag.{name}.{measure}" for name in BAGS for measure in ("both", "smaller", "shared", "lacking")),
    *(f"difference.{name}" for name in _DIFFERENCES),
    *(f"parameters.{name}" for name in _PARAMETERS),
    *(f"dependence.{name}" for name in _DEPENDENCE),
    *(f"context.{name}" for name in _CONTEXT),
    *(f"embedding.{name}" for name in ("steps", "method_name")),
    *(f"size.{name}.least" for name in SIZES),
    *(f"size.{name}.most" for name in SIZES),
    *(f"size.{name}.ratio" for name in SIZES[:5]),
)
_ROLE_COUNT = len(Role)
UNDEFINED = -1.0  # a share of nothing, as when neither method has a constant


def feature_rows(lexicon: Lexicon, pairs: Sequence[tuple[Profile, Profile]]) -> Array:
    """Half precision: that is how examples are shipped, and it hides rounding that differs between machines."""
    if not pairs:
        return np.zeros((0, len(FEATURE_NAMES)), np.float16)
    # Alignment breaks ties by side, so the sides are put in a fixed order.
    pairs = [
        (b, a) if (a.method.digest, a.method.place) > (b.method.digest, b.method.place) else (a, b) for a, b in pairs
    ]
    batch = lexicon.weigh(list({id(profile): profile for pair in pairs for profile in pair}.values()))
    numbers = {id(profile): number for number, profile in enumerate(batch.profiles)}
    sides = np.array([[numbers[id(profile)] for profile in pair] for pair in pairs]).T
    sizes = np.array([profile.sizes for profile in batch.profiles], np.float64)[sides]
    least, most = sizes.min(axis=0), sizes.max(axis=0)
    columns = [
        np.array([_sequences(*pair) for pair in pairs]),
        _bags(batch, pairs, np.array(batch.totals, np.float64)[sides]),
        np.array([[*_differences(*pair), *_dependence(*pair), *_context(*pair)] for pair in pairs], np.float64),
        (batch.means[sides[0]] * batch.means[sides[1]]).sum(axis=2),
        *(least, most, (least[:, :5] + 1) / (most[:, :5] + 1)),
    ]
    return np.minimum(np.hstack(columns, dtype=np.float32), np.finfo(np.float16).max).astype(np.float16)


def _sequences(first: Profile, second: Profile) -> list[float]:
    row: list[float] = []
    for one, other in zip(first.sequences, second.sequences, strict=True):
        if one and other:
            shared = LCSseq.similarity(one, other)
            row += (2 * shared / (len(one) + len(other)), shared / min(len(one), len(other)), shared)
        else:
            row += (0 if one or other else UNDEFINED, UNDEFINED, 0)
    return row


def _bags(batch: Weighed, pairs: Sequence[tuple[Profile, Profile]], totals: Array) -> Array:
    """`totals` is shaped (2, pairs, bags)."""
    getters = [weights.__getitem__ for weights in batch.weights]
    shared = np.array([list(map(sum, map(map, getters, map(and_, a.bags, b.bags)))) for a, b in pairs], np.float64)
    smaller, larger = totals.min(axis=0), totals.max(axis=0)
    with np.errstate(invalid="ignore"):
        both = np.where(smaller > 0, shared / np.sqrt(smaller * larger), np.where(larger > 0, 0, UNDEFINED))
        of_smaller = np.where(smaller > 0, shared / smaller, UNDEFINED)
    return np.stack([both, of_smaller, shared, smaller - shared], axis=2).reshape(len(pairs), -1)


def _differences(first: Profile, second: Profile) -> list[float]:
    found = differences_of(first, second)
    total, changed = len(found.changed), list(map(found.changed.count, range(_ROLE_COUNT)))
    per_change = 1 / total if total else 0
    shorter = min(len(first.tokens), len(second.tokens)) or 1
    local, call = ((first.roles.count(r) + second.roles.count(r) - changed[r]) / 2 for r in (Role.LOCAL, Role.CALL))
    value, text, typed, called, inserted = map(found.parameters.count, PARAMETER_KINDS)
    needed = value + typed + called
    return [
        *(found.hunks, found.insertions, found.longest_hunk, found.longest_run),
        found.longest_run / shorter,
        *(found.shared_structure, found.changed_structure, total, found.in_long_runs, found.in_long_runs / shorter),
        *(found.swapped_tokens * per_change, found.primitive_tokens * per_change, found.mirrored_tokens * per_change),
        *(found.mirrored_tokens, total - found.swapped_tokens, local, call),
        *[count * per_change for count in changed],
        *(value, text, typed, called, inserted, needed),
        (len(first.tokens) + len(second.tokens) - total) / (needed + inserted + 1),
        (call + found.shared_structure / 2) / (needed + typed + called + 1),
    ]


def calls_other(first: Profile, second: Profile) -> bool:
    """By name alone, so namesakes count only within one class, where they are overloads."""
    one, other = first.method, second.method
    if one.name == other.name:
        namesake = SIZES.index("calls_namesake")
        return one.owner == other.owner and one.path == other.path and first.sizes[namesake] != second.sizes[namesake]
    return one.name in second.bag("calls") or other.name in first.bag("calls")


def _context(first: Profile, second: Profile) -> list[float]:
    one, other = first.method, second.method
    supertypes, other_supertypes = set(one.supertypes.split()), set(other.supertypes.split())
    parameters, other_parameters = ([] if m.kind == "block" else m.parameters.split(",") for m in (one, other))
    same_file = one.path == other.path
    return [
        *(same_file, same_file and one.owner == other.owner, one.name == other.name),
        bool(supertypes & other_supertypes),
        *(calls_other(first, second), are_opposites(one.name, other.name)),
        swaps_primitives(one.qualified_name, other.qualified_name),
        *(first.returns == second.returns, parameters == other_parameters),
        2 * LCSseq.similarity(parameters, other_parameters) / (len(parameters) + len(other_parameters) or 1),
        swaps_primitives(f"{first.returns} {parameters}", f"{second.returns} {other_parameters}"),
        Indel.normalized_similarity(words_of(one.name), words_of(other.name)),
        Indel.normalized_similarity(words_of(one.owner), words_of(other.owner)),
        swaps_primitives(one.owner, other.owner),
    ]


def _dependence(first: Profile, second: Profile) -> list[float]:
    """Whether the two work on the same things: fields, types, and the declared types of what they call."""
    row: list[float] = []
    for bag in ("fields", "types", "calls"):
        one, other = first.bag(bag), second.bag(bag)
        row += sorted((len(one - other), len(other - one)))
    called = first.bag("calls") & second.bag("calls")
    retyped = called - {call.rpartition(" ")[2] for call in first.bag("typed_calls") & second.bag("typed_calls")}
    return [*row, len(retyped), len(retyped) / len(called) if called else UNDEFINED]
