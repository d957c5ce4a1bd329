"""What the parts of one `init` share."""

from dataclasses import dataclass

from clonegate.adoption.dialogue import Dialogue
from clonegate.adoption.journal import File, Journal, Step
from clonegate.config import Settings
from clonegate.git import Repository
from clonegate.policy.rules import read_settings
from clonegate.snapshot.disk import WorkingTree


@dataclass(frozen=True)
class Adoption:
    repository: Repository
    dialogue: Dialogue
    journal: Journal

    def settings(self) -> Settings:
        """As they stand now, with what this run has added."""
        return read_settings(WorkingTree(self.repository), {})

    def write(self, *steps: Step) -> None:
        for step in steps:
            verbs = {path: "Added to" if File.at(path) else "Wrote" for path in pending(step)}
            self.journal.apply(step)
            if len(verbs) > 1:
                kept, hook = map(self.dialogue.name, verbs)
                self.dialogue.say(f"Moved the hook that was there to {kept}. The new {hook} calls it.")
            else:
                self.dialogue.say(*(f"{verb} {self.dialogue.name(path)}." for path, verb in verbs.items()))

    def leave_alone(self, name: str, cause: Exception) -> None:
        self.dialogue.say(f"Left {name} alone: it {cause}.")


def pending(*steps: Step) -> Step:
    return {path: file for step in steps for path, file in step.items() if File.at(path) != file}
