"""A method's code as short runs of tokens, by which it is recognised wherever it goes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from clonegate.java.analysis import analysed
from clonegate.java.batch import batch_of, gram_hashes
from clonegate.java.roles import Role
from clonegate.records.methods import Method

# Two views, so that renaming every call still leaves most runs, while unrelated code shares few.
NAMED_RUN, SHAPE_RUN = 3, 6


Runs = Counter[int]


def runs_of(methods: Sequence[Method]) -> list[Runs]:
    batch = batch_of([analysed(method) for method in methods])
    named, shape = gram_hashes(batch.named, NAMED_RUN).tolist(), gram_hashes(batch.shape, SHAPE_RUN).tolist()
    return [
        Counter(named[start : max(start, end - NAMED_RUN + 1)] + shape[start : max(start, end - SHAPE_RUN + 1)])
        for start, end in pairwise(batch.offsets.tolist())
    ]


def cancel_shared(one: Runs, other: Runs) -> None:
    """Takes what both hold out of each, several times faster than a counter's own `&` and `-=`."""
    for run in one.keys() & other.keys():
        shared = min(one[run], other[run])
        for runs in (one, other):
            if runs[run] == shared:
                runs.pop(run)
            else:
                runs[run] -= shared


def phrases_of(method: Method) -> set[tuple[str, ...]]:
    """The runs of its body with only locals masked. They tell near twins apart, which `runs_of` does not."""
    analysis = analysed(method)
    body = (at for at in analysis.significant if at >= analysis.body.start)
    tokens = ["" if analysis.scoped_roles[at] is Role.LOCAL else analysis.tokens[at] for at in body]
    return set(zip(*(tokens[step:] for step in range(NAMED_RUN)), strict=False))
