"""A server outlives its errors, so each becomes a sentence."""

from clonegate.errors import AFTER_A_FILE_ERROR, ClonegateError


def explained(error: Exception) -> str:
    """A bug's traceback goes to stderr, which clients keep in a log."""
    if isinstance(error, ClonegateError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}. {AFTER_A_FILE_ERROR}."
    import traceback

    traceback.print_exception(error)
    return f"{error!r}. This is a bug; please report it with the traceback in the log."
