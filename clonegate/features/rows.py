"""The forest's view of a pair. Every feature compares the two methods, and none depends on their order."""

from collections.abc import Sequence
from itertools import starmap
from operator import and_

import numpy as np
from rapidfuzz.distance import Indel, LCSseq

from clonegate.features.differences import (
    HUNK_KINDS,
    LONG_RUN,
    Differences,
    are_opposites,
    differences_of,
    own_words,
    swaps_primitives,
)
from clonegate.features.lexicon import Lexicon, Weighed
from clonegate.features.profile import ALIGNED, BAGS, SIZES, Profile
from clonegate.java.duties import Duty
from clonegate.java.roles import Role, role_of
from clonegate.java.words import words_of
from clonegate.ragged import Array
from clonegate.records.methods import Method

FEATURES_VERSION = 3  # raise it when a feature changes its meaning but not its name

_KEPT = (
    *(Duty.DECISION, Duty.LOOP, Duty.OPERATOR, Duty.GUARD, Duty.ASSIGNMENT, Duty.LOCAL, Duty.FIELD, Duty.TYPE),
    *(Duty.GETTER, Duty.SETTER, Duty.CALL, Duty.OWN_CALL),
)
_CHANGED = (Duty.PRIMITIVE, Duty.TYPE, Duty.CONSTANT, Duty.FIELD, Duty.TEXT, Duty.NUMBER, Duty.LOCAL, Duty.DECISION)
_DIFFERENCES = (
    *(f"kept.{duty.name.lower()}" for duty in _KEPT),
    *(f"kept.{name}" for name in ("work", "work_share", "longest_run", "longest_run_share", "long_runs_share")),
    *(f"changed.{duty.name.lower()}_share" for duty in _CHANGED),
    *(f"changed.{name}" for name in ("tokens", "swapped_share", "primitive_share", "mirrored_share", "mirrored")),
    *(f"hunks.{name}" for name in (*HUNK_KINDS, "cost", "work_less_cost", "work_for_cost", "tokens_for_cost")),
)
_THEME = ("substitutions", "in_class_names", "in_method_names", "text_likeness")
_DEPENDENCE = (
    *(f"own_{bag}_{side}" for bag in ("types", "calls") for side in ("least", "most")),
    *("other_receivers", "other_receiver_share"),
)
_CONTEXT = (
    *("same_file", "same_class", "same_name", "shared_supertype", "calls_other", "same_return", "same_parameters"),
    *("shared_parameters", "other_parameters", "mirrored_names", "primitive_names", "primitive_signatures"),
    *("name_likeness", "class_likeness", "same_verb", "same_class_suffix"),
)
FEATURE_NAMES = (
    *(f"sequence.{name}.{measure}" for name in ALIGNED for measure in ("both", "shorter", "shared")),
    *(f"bag.{name}.{measure}" for name in BAGS for measure in ("both", "smaller", "shared", "lacking")),
    *(f"statements.{name}" for name in ("shared", "tokens", "share")),
    *_DIFFERENCES,
    *(f"theme.{name}" for name in _THEME),
    *(f"dependence.{name}" for name in _DEPENDENCE),
    *(f"context.{name}" for name in _CONTEXT),
    *(f"embedding.{name}" for name in ("steps", "method_name")),
    *(f"size.{name}.least" for name in SIZES),
    *(f"size.{name}.most" for name in SIZES),
    *(f"size.{name}.ratio" for name in SIZES[:2]),
)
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
        np.array(list(starmap(_contrasts, pairs)), np.float64),
        (batch.means[sides[0]] * batch.means[sides[1]]).sum(axis=2),
        *(least, most, (least[:, :2] + 1) / (most[:, :2] + 1)),
    ]
    return np.minimum(np.hstack(columns, dtype=np.float32), np.finfo(np.float16).max).astype(np.float16)


def _sequences(first: Profile, second: Profile) -> list[float]:
    row: list[float] = []
    for one, other in zip(first.sequences[: len(ALIGNED)], second.sequences, strict=False):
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


def _contrasts(first: Profile, second: Profile) -> list[float]:
    found, shorter = differences_of(first, second), min(len(side.sequence("body")) for side in (first, second))
    statements = first.statements & second.statements
    in_statements = sum(map(len, statements))
    return [
        *(len(statements), in_statements, in_statements / shorter),
        *_differences(found, shorter),
        *_theme(found, first.method, second.method),
        *_dependence(first, second),
        *_context(first, second),
    ]


def _differences(found: Differences, shorter: int) -> list[float]:
    """What sharing the code would save, against what the helper would have to be given."""
    kept = list(map(found.kept.count, _KEPT))
    decisions, loops, operators, guards, *_, calls, own_calls = kept
    work = decisions + 2 * loops + (operators + guards) / 2 + calls + own_calls
    hunks = values, texts, types, accessors, called, insertions = list(map(found.hunks.count, HUNK_KINDS))
    cost = values + texts / 3 + 1.5 * types + 2 * (accessors + called) + insertions
    longest, per_change = max(found.runs), 1 / (len(found.changed) or 1)
    primitives, mirrored = (sum(starmap(test, found.swaps)) for test in (swaps_primitives, are_opposites))
    return [
        *kept,
        *(work, work / shorter, longest, longest / shorter),
        sum([size for size in found.runs if size >= LONG_RUN]) / shorter,
        *[found.changed.count(duty) * per_change for duty in _CHANGED],
        len(found.changed),
        *(2 * len(found.swaps) * per_change, 2 * primitives * per_change, 2 * mirrored * per_change, mirrored),
        *(*hunks, cost, work - cost, work / (cost + 1), len(found.kept) / (cost + 1)),
    ]


def _theme(found: Differences, one: Method, other: Method) -> list[float]:
    """Code for users and code for groups differ by one word throughout, which often names the classes too."""
    swaps = set(found.swaps)
    texts = {swap for swap in swaps if role_of(swap[0]) is role_of(swap[1]) is Role.STRING}
    substitutions = {frozenset().union(*own_words(*swap)) for swap in swaps - texts}
    words = frozenset().union(*substitutions)
    return [
        len(substitutions),
        sum(not words.isdisjoint(own) for own in own_words(one.owner, other.owner)),
        sum(not words.isdisjoint(own) for own in own_words(one.name, other.name)),
        min(starmap(Indel.normalized_similarity, texts), default=UNDEFINED),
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
    name, other_name, owner, other_owner = map(words_of, (one.name, other.name, one.owner, other.owner))
    return [
        *(same_file, same_file and one.owner == other.owner, one.name == other.name),
        *(bool(supertypes & other_supertypes), calls_other(first, second)),
        *(first.returns == second.returns, parameters == other_parameters),
        2 * LCSseq.similarity(parameters, other_parameters) / (len(parameters) + len(other_parameters) or 1),
        min(len({*parameters} - {*other_parameters}), len({*other_parameters} - {*parameters})),
        are_opposites(one.name, other.name),
        swaps_primitives(one.name, other.name) or swaps_primitives(one.owner, other.owner),
        swaps_primitives(first.returns, second.returns) or swaps_primitives(one.parameters, other.parameters),
        *(Indel.normalized_similarity(name, other_name), Indel.normalized_similarity(owner, other_owner)),
        *(name[:1] == other_name[:1], owner[-1:] == other_owner[-1:]),
    ]


def _dependence(first: Profile, second: Profile) -> list[float]:
    """Whether the two work on the same things: types, calls, and the declared types of what they call."""
    row: list[float] = []
    for bag in ("types", "calls"):
        one, other = first.bag(bag), second.bag(bag)
        row += sorted((len(one - other), len(other - one)))
    called = first.bag("calls") & second.bag("calls")
    retyped = called - {call.rpartition(" ")[2] for call in first.typed_calls & second.typed_calls}
    return [*row, len(retyped), len(retyped) / len(called) if called else UNDEFINED]
