"""A server outlives its errors, so each becomes a sentence."""

from clonegate.errors import ClonegateError, next_step_after


def explained(error: Exception) -> str:
    """A bug's traceback goes to stderr, which clients keep in a log."""
    if isinstance(error, ClonegateError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}. {next_step_after(error)}."
    import traceback

    traceback.print_exception(error)
    return f"{error!r}. This is a bug; please report it with the traceback in the log."
