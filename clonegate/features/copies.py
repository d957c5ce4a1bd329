"""The pairs that are clones for certain."""

from itertools import compress

from clonegate.features.profile import MOST_TOKENS, Profile
from clonegate.java.analysis import analysed
from clonegate.java.duties import Duty
from clonegate.java.idioms import BRANCH, ELEMENT, LENGTH, LOOP, OBJECT_BOILERPLATE
from clonegate.records.methods import Method

# Less work than the first is a guarded call or an assignment. Below the second it can still be one, as a wrapper with
# a catch is: of such labelled copies that the forest scores under THIN, one in thirteen is a clone.
SOME_WORK, REAL_WORK, THIN = 4, 8, 0.3
_WORK = dict.fromkeys([ELEMENT, LENGTH, "instanceof", *"+ - * / % << >> & | ^ ~ < &&".split()], 1)
_WORK |= dict.fromkeys([BRANCH, LOOP, "catch"], 2)


def is_plain_copy(first: Profile, second: Profile, score: float) -> bool:
    """The same method but for its name and its locals' names, with real logic in it. `score` is the forest's."""
    one, other = first.method, second.method
    if first.sequence("renamed") != second.sequence("renamed") or "block" in (one.kind, other.kind):
        return False
    if len(first.tokens) == MOST_TOKENS and one.digest != other.digest:  # the rest was not looked at
        return False
    is_boilerplate = one.name in OBJECT_BOILERPLATE or other.name in OBJECT_BOILERPLATE
    least = REAL_WORK if score < THIN else SOME_WORK
    return not is_boilerplate and _uses_of_locals(first) == _uses_of_locals(second) and work_in(one) >= least


def work_in(method: Method) -> int:
    """A decision counts two, and a call or a calculation one. Reading, assigning and testing for null are nothing."""
    steps = analysed(method).logic.steps
    comparisons = max(steps.count("==") - steps.count("null"), 0)
    return comparisons + sum(_WORK.get(step, step.startswith("c:")) for step in steps)


def _uses_of_locals(profile: Profile) -> list[int]:
    """Each numbered by its first use, so that `a - b` and `b - a` differ."""
    numbers: dict[str, int] = {}
    names = compress(profile.tokens, map(Duty.LOCAL.__eq__, profile.duties))
    return [numbers.setdefault(name, len(numbers)) for name in names]
