"""What `recommend` answers: all that its reports see."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from clonegate.records.methods import Method, Skipped


class Likeness(IntEnum):
    """RioCC's four types, the most alike first."""

    NT1 = 0  # T1 and T2
    NT2 = 1  # strong T3
    NT3 = 2  # weaker T3, and T4
    NT4 = 3  # no clone


class MethodMatch(NamedTuple):
    method: Method  # of the query
    match: Method
    type: Likeness
    similarity: float  # of the tokens, without punctuation and with variables and literals masked


@dataclass(frozen=True)
class Recommendation:
    pool: str | None  # the folder that `path` starts from; None for the user's own project
    path: str
    name: str
    type: Likeness
    score: float
    search_score: float  # from 0 to 1 within the shortlist
    matches: tuple[MethodMatch, ...]  # in the query's order
    further: tuple[Method, ...]  # the methods that match none of the query's


@dataclass(frozen=True)
class Query:
    path: str
    name: str
    methods: tuple[Method, ...]
    is_whole: bool  # false if it has syntax errors


@dataclass(frozen=True)
class Answer:
    query: Query
    recommendations: tuple[Recommendation, ...]
    searched_classes: int
    skipped: tuple[Skipped, ...]
    notices: tuple[str, ...]
    model: str


def shown_path(label: str | None, path: str) -> str:
    return path if label is None else Path(label, path).as_posix()
