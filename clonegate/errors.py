"""The one expected failure: bad usage, input or setup."""

AFTER_A_FILE_ERROR = "Check the path, its permissions and the free disk space"


class ClonegateError(Exception):
    """Ends the run with exit code 2. It states the problem and what to do about it."""

    def __init__(self, problem: str, next_step: str) -> None:
        super().__init__(problem, next_step)
        self.problem = problem
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.problem}. {self.next_step}."
