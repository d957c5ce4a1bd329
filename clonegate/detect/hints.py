"""Whether a helper's logic stands inside a larger method, where the forest sees too little to say so.

The forest weighs two pieces of code as equals, so it passes most short helpers, and those that are a part of a long
statement. This asks only how much of the helper is there. It is often wrong, and so makes only notes.
"""

from math import log1p
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from clonegate.detect.regions import Region
from clonegate.java.analysis import analysed
from clonegate.java.marks import Mark, Weight, marks_of
from clonegate.java.modifiers import is_private
from clonegate.java.words import words_of
from clonegate.records.methods import Method

LEAST_HELPER_TOKENS = 22


class Signs(NamedTuple):
    """The counts are logarithms."""

    fit: float
    steps_in_order: float
    lacking: float  # distinct calls, types and constants that only the helper has
    besides: float  # those that only the region has
    name: float  # the share of the words of the helper's name that are in the region, or in its method's name
    is_private: float


# A logistic regression on the helpers of benchmarks/labels/ and training-data/. Whole methods get no hint: among
# those it mistakes the siblings that the forest has rightly passed.
WEIGHTS = Signs(fit=4.93, steps_in_order=1.4, lacking=-0.76, besides=-0.43, name=1.77, is_private=0.91)
BAR = 7.78
HOPELESS = -1.25  # the forest is not asked about a hint this weak


def hint_of(helper: Method, host: Method, region: Region) -> float:
    """Log-odds above those of the weakest note."""
    if (helper.path, helper.qualified_name) == (host.path, host.qualified_name):  # overloads are alike by design
        return HOPELESS
    return float(np.dot(signs_of(helper, host, region), WEIGHTS)) - BAR


def signs_of(helper: Method, host: Method, region: Region) -> Signs:
    own = marks_of(analysed(helper))
    name = set(words_of(helper.name))
    words = {word for text in (host.name, *(mark.text for mark in region.marks)) for word in words_of(text)}
    return Signs(
        fit=region.fit,
        steps_in_order=log1p(LCSseq.similarity(_steps(own), _steps(region.marks))),
        lacking=log1p(_count_only_in(own, region.marks)),
        besides=log1p(_count_only_in(region.marks, own)),
        name=len(name & words) / max(len(name), 1),
        is_private=is_private(helper),
    )


def _steps(marks: list[Mark]) -> list[str]:
    return [mark.text for mark in marks if mark.weight >= Weight.STEP]


def _count_only_in(marks: list[Mark], others: list[Mark]) -> int:
    return len({mark.text for mark in marks if mark.weight is Weight.TELLING} - {mark.text for mark in others})
