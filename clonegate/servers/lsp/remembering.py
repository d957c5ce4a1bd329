"""A repository that asks git nothing twice. Starting git would be a third of what a keystroke costs."""

from collections.abc import Mapping
from typing import Any

from clonegate.git import Repository

MOST_ANSWERS = 64
LONGEST_ANSWER = 1 << 19


class Remembering(Repository):
    """It is right only until HEAD, the stage or the disk moves, so its owner must then call `forget`."""

    def __init__(self, *_: object) -> None:
        self._answers: dict[object, bytes | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Repository, tuple(self)  # for worker processes

    def forget(self) -> None:
        self._answers.clear()

    def run(
        self, *arguments: str, stdin: bytes = b"", environment: Mapping[str, str] | None = None, online: bool = False
    ) -> bytes:
        question = arguments, stdin, tuple((environment or {}).items())
        if (known := self._answers.get(question)) is not None:
            return known
        self._keep(question, answer := super().run(*arguments, stdin=stdin, environment=environment, online=online))
        return answer

    def attempt(self, *arguments: str, stdin: bytes = b"") -> bytes | None:
        if (question := (arguments, stdin)) in self._answers:
            return self._answers[question]
        self._keep(question, answer := super().attempt(*arguments, stdin=stdin))
        return answer

    def _keep(self, question: object, answer: bytes | None) -> None:
        if len(self._answers) >= MOST_ANSWERS:
            self.forget()
        if len(answer or b"") <= LONGEST_ANSWER:
            self._answers[question] = answer
