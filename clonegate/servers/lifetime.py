"""What a process must do to run for days, where a command runs for a moment."""

import gc
import multiprocessing
import sys

from clonegate.project.files import remember_only

FILES_REMEMBERED = 200  # the advice on one finding can read a hundred


def prepare_to_serve() -> None:
    # A forked worker would inherit the lock of the thread that waits on stdin, and hang.
    multiprocessing.set_start_method("spawn", force=True)


def forget() -> None:
    """Empties the caches that are sized for a whole scan. Each keystroke leaves a version of a method in them."""
    for name, module in list(sys.modules.items()):
        if name.startswith("clonegate."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.cache_parameters()["maxsize"] is not None:
                    value.cache_clear()
    remember_only(FILES_REMEMBERED)
    gc.collect()
