"""The pairs on which the forest has no say."""

from clonegate.features.profile import MOST_TOKENS, Profile
from clonegate.java.analysis import analysed
from clonegate.java.idioms import BRANCH, ELEMENT, LENGTH, LOOP, OBJECT_BOILERPLATE
from clonegate.java.roles import Role
from clonegate.records.methods import Method

# Of labelled exact copies with this much work, five in six are clones. Less is a guarded call or an assignment.
REAL_WORK = 4
_WORK = dict.fromkeys([ELEMENT, LENGTH, "instanceof", *"+ - * / % << >> & | ^ ~ < &&".split()], 1)
_WORK |= dict.fromkeys([BRANCH, LOOP, "catch"], 2)


def is_plain_copy(first: Profile, second: Profile) -> bool:
    """The same method but for its name and its locals' names, with real logic in it."""
    one, other = first.method, second.method
    if first.sequence("renamed") != second.sequence("renamed") or "block" in (one.kind, other.kind):
        return False
    if len(first.tokens) == MOST_TOKENS and one.digest != other.digest:  # the rest was not looked at
        return False
    is_boilerplate = one.name in OBJECT_BOILERPLATE or other.name in OBJECT_BOILERPLATE
    return not is_boilerplate and _uses_of_locals(first) == _uses_of_locals(second) and work_in(one) >= REAL_WORK


def work_in(method: Method) -> int:
    """A decision counts two, and a call or a calculation one. Reading, assigning and testing for null are nothing."""
    steps = analysed(method).logic.steps
    comparisons = max(steps.count("==") - steps.count("null"), 0)
    return comparisons + sum(_WORK.get(step, step.startswith("c:")) for step in steps)


def _uses_of_locals(profile: Profile) -> list[int]:
    """Each numbered by its first use, so that `a - b` and `b - a` differ."""
    numbers: dict[str, int] = {}
    names = (token for token, role in zip(profile.tokens, profile.roles, strict=True) if role == Role.LOCAL)
    return [numbers.setdefault(name, len(numbers)) for name in names]
