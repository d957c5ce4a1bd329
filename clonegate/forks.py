"""Work of a few hundredths of a second, shared among the cores. A pool of workers would take longer to start."""

import mmap
import os
import pickle
import selectors
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import takewhile
from typing import BinaryIO, TypeVar

from clonegate.git_process import end_conversations
from clonegate.parallel import cores, map_batches

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_PROCESSES = 4

_is_sharing = False


def shared_out(work: Callable[[Item], Result], items: Sequence[Item], least_each: int = 1) -> list[Result]:
    """`work` on each item, in order. It must have no effect but its result, which must be picklable.

    Forks of this process start at their own places in the list, and go on until every item is taken. What a fork
    fails to deliver is done here, so an error is raised as if there had been no fork.
    """
    processes = min(cores(), MOST_PROCESSES, len(items) // least_each)
    if processes < 2 or not _can_fork():
        return list(map(work, items))
    leader = os.getpid()
    with mmap.mmap(-1, len(items)) as taken, ExitStack() as forks:

        def results_from(start: int) -> dict[int, Result]:
            results = {}
            for at in (*range(start, len(items)), *reversed(range(start))):
                # A race only does an item twice. The fork of a killed process takes no more.
                if not taken[at] and leader in (os.getpid(), os.getppid()):
                    taken[at] = 1
                    results[at] = work(items[at])
            return results

        forks.enter_context(_sharing())
        pipes = []
        with suppress(OSError):  # too little memory, or too many processes
            for number in range(1, processes):
                start = len(items) * number // (processes - 1) - 1
                pipes.append(forks.enter_context(_fork(partial(results_from, start))))
        results = results_from(0)
        for pipe in pipes:
            with suppress(EOFError, pickle.UnpicklingError):
                results |= pickle.load(pipe)
    return [results[at] if at in results else work(item) for at, item in enumerate(items)]


def in_batches(
    work: Callable[[Item], Result], batches: Sequence[Item], description: str, *, are_few: bool
) -> Iterable[Result]:
    """Results in order, from forks or else from the pool, which is slower to start but serves every system."""
    return shared_out(work, batches) if are_few else map_batches(work, batches, description)


def aside(work: Callable[[], Result], steps: Sequence[Callable[[], object]]) -> Result:
    """`work` in a fork, as in `shared_out`, while this process takes as many of the steps as there is time for.

    They may only fill caches, since none is taken where there is no fork.
    """
    if steps and _can_fork():
        with suppress(OSError, EOFError, pickle.UnpicklingError), _fork(work) as pipe, selectors.PollSelector() as done:
            done.register(pipe, selectors.EVENT_READ)
            for step in takewhile(lambda _: not done.select(0), steps):
                step()
            result: Result = pickle.load(pipe)
            return result
    return work()


def _can_fork() -> bool:
    """Elsewhere the system's own libraries do not survive a fork, and anywhere another thread may hold a lock."""
    return sys.platform == "linux" and threading.active_count() == 1 and cores() > 1 and not _is_sharing


@contextmanager
def _sharing() -> Iterator[None]:
    """While the cores are all in use, work within the work starts no further forks."""
    global _is_sharing
    _is_sharing = True
    try:
        yield
    finally:
        _is_sharing = False


@contextmanager
def _fork(work: Callable[[], object]) -> Iterator[BinaryIO]:
    """The pipe through which its result comes."""
    reading, writing = os.pipe()
    with open(reading, "rb") as answer:
        with open(writing, "wb") as outlet:
            if not (child := os.fork()):
                try:
                    answer.close()  # or it would wait for ever to write to a parent that was killed
                    result = work()
                    end_conversations()
                    pickle.dump(result, outlet)
                    outlet.flush()
                finally:
                    os._exit(0)
        try:
            yield answer
        finally:
            with suppress(OSError):  # under a parent that ignores SIGCHLD, it is gone already
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
