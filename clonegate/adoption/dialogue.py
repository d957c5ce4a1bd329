"""What `init` says and asks."""

import sys
from pathlib import Path

from clonegate.errors import ClonegateError
from clonegate.report.output import emit, wants_colour
from clonegate.report.styled import as_text, plain
from clonegate.report.wording import printable

_ANSWERS = ("", "y", "yes", "n", "no")


class Dialogue:
    def __init__(self, root: Path, takes_defaults: bool) -> None:
        self._root, self.takes_defaults = root, takes_defaults
        self._has_spoken = False

    def heading(self, text: str) -> None:
        gap = "\n" if self._has_spoken else ""
        emit(gap + as_text([plain(text, "bold")], wants_colour(None)), None)
        self._has_spoken = True
        sys.stdout.flush()

    def say(self, *lines: str) -> None:
        emit(as_text((plain(f"  {line}") for line in lines), colour=False), None)
        sys.stdout.flush()

    def name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix() if path.is_relative_to(self._root) else str(path)

    def confirm(self, question: str, default: bool) -> bool:
        if self.takes_defaults:
            return default
        while (answer := self.ask(f"{question} [{'Y/n' if default else 'y/N'}]").lower()) not in _ANSWERS:
            self.say("Answer y or n.")
        return answer.startswith("y") if answer else default

    def ask(self, question: str) -> str:
        if self.takes_defaults:
            return ""
        print(f"  {printable(question)} ", end="", flush=True)
        answer = sys.stdin.readline() if sys.stdin else ""
        if not (answer and sys.stdin.isatty()):  # a terminal has shown the line's end itself
            print(printable(answer.strip()))
        if not answer:
            raise ClonegateError("there is no answer to read", "Add `--yes` to take every default")
        return answer.strip()
