"""The conditions that a patch must meet, each named by the way in which it fails."""

from enum import StrEnum

from clonegate.records.patches import Declined


class Failed(StrEnum):
    FILE = "a file cannot be rewritten"
    KIND = "the code cannot be moved"
    LOGIC = "the code differs in more than values"
    TYPES = "the code works on different types"
    TOO_MANY_VALUES = "the code differs in too many values"
    VALUE = "a differing value cannot be passed"
    CALLS = "the code calls different methods"
    INSTANCE = "the code needs its own object or class"
    REACH = "there is no place that both can reach"
    LIBRARY = "the shared module may lack a library"
    NAME = "a name would mean something else"
    TAKEN = "the helper's name is taken"
    EXCEPTIONS = "the checked exceptions differ"
    START_UP = "a class would be initialized at another time"
    WORTH = "a helper would not make the code better"
    OBJECT = "the classes have no superclass that could hold it"
    TARGET = "the original cannot be called in its place"


class Refusal(Exception):
    """Ends one way of patching. The planner then tries the next, and reports one refusal if none works."""

    def __init__(self, condition: str, reason: str) -> None:
        super().__init__(condition, reason)
        self.declined = Declined(str(condition), reason)
        self.offset: int | None = None  # of the first site's atom, if one atom is the cause
