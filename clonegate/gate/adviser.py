"""Advice on demand. A check that prints none neither imports the model of the project nor lists the tree."""

from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from clonegate.detect.clone import Clone
from clonegate.features.lexicon import Lexicon
from clonegate.forks import shared_out
from clonegate.parallel import meanwhile
from clonegate.records.advice import Hints
from clonegate.records.parts import Part
from clonegate.records.patches import Declined, Patch
from clonegate.records.verdict import Details
from clonegate.snapshot.base import Snapshot

if TYPE_CHECKING:
    from clonegate.project.project import Project

CASES_A_PROCESS = 2


class Case(NamedTuple):
    """All that the details of one finding rest on, apart from the project."""

    clones: tuple[Clone, ...]  # strongest first
    hints: Hints | None  # None past the limit of one check

    @property
    def is_note(self) -> bool:
        return not self.clones[0].sure


class Adviser:
    def __init__(self, files: Snapshot, encoding: str, lexicon: Lexicon) -> None:
        self._files, self._encoding, self._lexicon = files, encoding, lexicon
        self._known: dict[Case, Details] = {}
        self._patches: dict[tuple[Part, ...], Patch | Declined] = {}

    @cached_property
    def project(self) -> "Project":
        with meanwhile(self._files.files):
            import_module("clonegate.gate.details")
        from clonegate.project.project import Project

        return Project(self._files, self._encoding)

    def details(self, case: Case, along_with: Iterable[Case] = ()) -> Details:
        """The others will soon be asked for, and are worked out side by side with it."""
        if case not in self._known:
            cases = [each for each in dict.fromkeys([*along_with, case]) if each not in self._known]
            project = self.project  # before any fork, so that they share it
            from clonegate.gate.details import details_of

            found = shared_out(lambda each: details_of(*each, project, self._lexicon), cases, CASES_A_PROCESS)
            self._known |= zip(cases, found, strict=True)
        return self._known[case]

    def prepare(self, case: Case) -> None:
        """For a finding that may yet change. So an error must wait until its details are really asked for."""
        try:
            self.details(case)
        except Exception:
            vars(self).pop("project", None)  # it may hold half an answer

    def plan(self, members: tuple[Part, ...]) -> Patch | Declined:
        from clonegate.refactor.patches.planner import plan

        if members not in self._patches:
            self._patches[members] = plan(self.project, members)
        return self._patches[members]
