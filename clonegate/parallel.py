"""Batches of work on all cores, and waits that other work can fill."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from clonegate.errors import ClonegateError
from clonegate.progress import track

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Batch = TypeVar("Batch")
Result = TypeVar("Result")
MOST_WORKERS, MOST_THREADS = 16, 4
FILES_A_WORKER, PROCESSES_A_WORKER = 10, 3  # with its threads and its git

_work: Callable[[Any], Any]


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, MOST_WORKERS)


def batches_of(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[at : at + size] for at in range(0, len(items), size)]


@contextmanager
def meanwhile(*preparations: Callable[[], object]) -> Iterator[None]:
    """Runs the preparations while the block runs. That saves time where one of the two mostly waits for git.

    They may only fill caches. So if one fails nothing is lost: whoever needs its result meets the error again.
    """

    def attempt() -> None:
        with suppress(Exception):
            for prepare in preparations:
                prepare()

    thread = threading.Thread(target=attempt, daemon=True)
    with ExitStack() as running:
        with suppress(RuntimeError):  # at the limit on processes
            thread.start()
            running.callback(thread.join)
        yield


def in_threads(work: Callable[[Batch], Result], batches: Sequence[Batch]) -> Iterator[Result]:
    """Results in order. For work in numpy, scipy or git, which frees the interpreter's lock."""
    from concurrent.futures import ThreadPoolExecutor

    threads = min(cores(), MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        yield from (pool.map if _has_room_for(threads) else map)(work, batches)


def map_batches(work: Callable[[Batch], Result], batches: Sequence[Batch], description: str) -> Iterator[Result]:
    """Results in order. `work` must be picklable; it is sent to each worker once. One batch starts no process."""
    pool = _pool(work, min(cores(), len(batches)))
    if pool is None:
        yield from track(map(work, batches), len(batches), description)
        return
    from concurrent.futures.process import BrokenProcessPool

    try:
        with _interrupts_held():
            results = pool.map(_run_batch, batches)
        yield from track(results, len(batches), description)
    except BrokenProcessPool as error:
        raise ClonegateError(f"a worker process died while {description}", "Free some memory and run again") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _pool(work: Callable[[Any], Any], workers: int) -> "Executor | None":
    if workers <= 1 or not _has_room_for(workers):
        return None
    from concurrent.futures.process import ProcessPoolExecutor

    try:
        return ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,))
    except (NotImplementedError, OSError):  # sandboxes without /dev/shm have no semaphores
        return None


def _has_room_for(workers: int) -> bool:
    """Under the limits on processes and open files. A pool that meets one halfway hangs, so they are tried first."""
    released = threading.Event()
    with ExitStack() as held, suppress(OSError, RuntimeError):
        for _ in range((workers + 1) * FILES_A_WORKER):
            held.enter_context(open(os.devnull, "rb", buffering=0))
        for _ in range((workers + 1) * PROCESSES_A_WORKER):
            (thread := threading.Thread(target=released.wait)).start()
            held.callback(thread.join)
            held.callback(released.set)
        return True
    return False


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A spawned worker imports for a while before it can ignore Ctrl-C, so it inherits the signal blocked."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent alone answers Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Workers of a killed parent would otherwise wait for ever, holding git's pipes open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_batch(batch: Any) -> Any:
    return _work(batch)
