"""What a team has ruled: budgets, decisions and markers."""

from typing import Literal, NamedTuple

from clonegate.records.methods import Method


class Budget(NamedTuple):
    """A `[[budget]]` table."""

    paths: tuple[str, ...]
    max_new: int | None = None
    max_total: int | None = None


class StoredBlock(NamedTuple):
    """Where a block lay among its method's tokens, and what it looked like."""

    start: int
    size: int
    sketch: str


class Anchor(NamedTuple):
    """What a decision remembers of a method, to know it again without any history."""

    path: str
    signature: str
    names: str  # some of its identifiers, separated by spaces: they find it in the index once it has moved
    sketch: str  # of its code, in hexadecimal
    nth: int = 0  # how many methods with this signature stood above it in the file
    block: StoredBlock | None = None  # where the decision speaks only of that


class Clause(NamedTuple):
    method: Anchor | None  # with one, the clause covers its pair with each match; without, every pair of matches
    matches: tuple[Anchor, ...]

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        return (self.method, *self.matches) if self.method else self.matches


class Decision(NamedTuple):
    id: str
    reason: str
    not_a_clone: bool
    until: str | None  # the last day on which it holds, as YYYY-MM-DD
    clauses: tuple[Clause, ...]  # never empty; a copied class has some for each method
    bystanders: frozenset[str]  # keys of the lookalikes that stood elsewhere when it was made

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        return tuple(anchor for clause in self.clauses for anchor in clause.anchors)


class Suppression(NamedTuple):
    """A decision or a source marker, and how it stands today."""

    reason: str
    status: Literal["active", "expired", "stale"]
    methods: tuple[Method, ...]  # those that the tree still holds
    decision: Decision | None = None
