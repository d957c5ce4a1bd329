"""The one expected failure: bad usage, input or setup."""

import errno


class ClonegateError(Exception):
    """Ends the run with exit code 2. It states the problem and what to do about it."""

    def __init__(self, problem: str, next_step: str) -> None:
        super().__init__(problem, next_step)
        self.problem = problem
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.problem}. {self.next_step}."


def next_step_after(error: OSError) -> str:
    if error.errno in (errno.EMFILE, errno.ENFILE, errno.EAGAIN):
        return "Raise the limit on open files or processes (`ulimit -n`, `ulimit -u`)"
    return "Check the path, its permissions and the free disk space"
