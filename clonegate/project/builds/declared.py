"""What a build says about its modules, whichever tool it is written for."""

from typing import NamedTuple, Protocol

MAIN, TEST = "main", "test"


class Dependency(NamedTuple):
    """On a module of the same repository."""

    folder: str
    users: tuple[str, ...]  # the source sets that are compiled against it
    exported: bool  # so are the modules that depend on this one
    used: str = MAIN  # its source set
    certain: bool = True  # false under a condition, or in a configuration whose meaning is not known
    hidden: frozenset[str] = frozenset()  # folders of modules that do not come along with it
    filtered: bool = False  # some that would come along may not
    released: bool = False  # it names another version than that of the sources


class Build(NamedTuple):
    name: str
    dependencies: tuple[Dependency, ...] = ()
    complete: bool = True  # false if what could not be read may add more


class BuildTool(Protocol):
    def is_module(self, folder: str) -> bool: ...
    def name_of(self, folder: str) -> str: ...
    def build_of(self, folder: str) -> Build: ...
