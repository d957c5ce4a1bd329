"""What a process must do to run for days, where a command runs for a moment."""

import gc
import multiprocessing
import sys
from functools import lru_cache

from clonegate.project.files import remember_only

FILES_REMEMBERED = 200  # the advice on one finding can read a hundred
LARGEST_CACHE_OF_FILES = 256  # entries; a cache is this small because each entry is large
_CACHE = type(lru_cache(int))


def prepare_to_serve() -> None:
    # A forked worker would inherit the lock of the thread that waits on stdin, and hang.
    multiprocessing.set_start_method("spawn", force=True)


def forget_files() -> None:
    """After each check. Every keystroke leaves a version of the whole file, with its syntax tree, in these caches."""
    _empty_caches(up_to=LARGEST_CACHE_OF_FILES)
    gc.collect(1)  # a file's facts point at each other; the young generations take a moment, a full pass does not


def forget() -> None:
    """Now and then. The larger caches hold words and methods, most of which the next keystroke needs again."""
    _empty_caches(up_to=sys.maxsize)
    remember_only(FILES_REMEMBERED)
    gc.collect()


def _empty_caches(up_to: int) -> None:
    """A cache of one entry cannot pile up versions, and one without a limit holds nothing that is typed."""
    for name, module in list(sys.modules.items()):
        if name.startswith("clonegate."):
            for value in vars(module).values():
                if isinstance(value, _CACHE) and 1 < (value.cache_parameters()["maxsize"] or 0) <= up_to:
                    value.cache_clear()
