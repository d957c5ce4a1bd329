"""The forest's view of a pair. Every feature compares the two methods, and none depends on their order."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from rapidfuzz.distance import Indel, LCSseq

from clonegate.features.differences import PARAMETER_KINDS, are_opposites, differences_of, swaps_primitives
from clonegate.features.lexicon import Embedded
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
UNDEFINED = -1.0  # a share of nothing, as when neither method has a constant


def feature_rows(pairs: Sequence[tuple[Embedded, Embedded]]) -> Array:
    """Half precision: that is how examples are shipped, and it hides rounding that differs between machines."""
    rows = np.array([_row(*pair) for pair in pairs], np.float32).reshape(len(pairs), len(FEATURE_NAMES))
    return np.minimum(rows, np.finfo(np.float16).max).astype(np.float16)


def _row(one: Embedded, other: Embedded) -> list[float]:
    if (one.profile.method.digest, one.profile.method.place) > (
        other.profile.method.digest,
        other.profile.method.place,
    ):
        one, other = other, one  # alignment breaks ties by side
    first, second = one.profile, other.profile
    least, most = list(map(min, first.sizes, second.sizes)), list(map(max, first.sizes, second.sizes))
    return [
        *_sequences(first, second),
        *_bags(one, other),
        *_differences(first, second),
        *_dependence(first, second),
        *_context(first, second),
        *(one.means * other.means).sum(axis=1).tolist(),
        *least,
        *most,
        *((small + 1) / (large + 1) for small, large in zip(least[:5], most, strict=False)),
    ]


def _sequences(first: Profile, second: Profile) -> list[float]:
    row: list[float] = []
    for one, other in zip(first.sequences, second.sequences, strict=True):
        if one and other:
            shared = LCSseq.similarity(one, other)
            row += (2 * shared / (len(one) + len(other)), shared / min(len(one), len(other)), shared)
        else:
            row += (0 if one or other else UNDEFINED, UNDEFINED, 0)
    return row


def _bags(one: Embedded, other: Embedded) -> list[float]:
    row: list[float] = []
    for weights, others, total, other_total in zip(one.weights, other.weights, one.totals, other.totals, strict=True):
        if total and other_total:
            shared = sum(map(weights.__getitem__, weights.keys() & others.keys()))
            smaller = min(total, other_total)
            row += (shared / sqrt(total * other_total), shared / smaller, shared, smaller - shared)
        else:
            row += (0 if total or other_total else UNDEFINED, UNDEFINED, 0, 0)
    return row


def _differences(first: Profile, second: Profile) -> list[float]:
    found = differences_of(first, second)
    total = found.total
    per_change = 1 / total if total else 0
    shorter = min(len(first.tokens), len(second.tokens)) or 1
    local, call = (
        (first.roles.count(r) + second.roles.count(r) - found.changed[r]) / 2 for r in (Role.LOCAL, Role.CALL)
    )
    value, text, typed, called, inserted = map(list(found.parameters.values()).count, PARAMETER_KINDS)
    needed = value + typed + called
    return [
        *(found.hunks, found.insertions, found.longest_hunk, found.longest_run),
        found.longest_run / shorter,
        *(found.shared_structure, found.changed_structure, total, found.in_long_runs, found.in_long_runs / shorter),
        *(found.swapped_tokens * per_change, found.primitive_tokens * per_change, found.mirrored_tokens * per_change),
        *(found.mirrored_tokens, total - found.swapped_tokens, local, call),
        *(found.changed[role] * per_change for role in Role),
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
