"""Batches of work on all cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from clonegate.errors import ClonegateError
from clonegate.progress import track

Batch = TypeVar("Batch")
Result = TypeVar("Result")
MOST_WORKERS = 16

_work: Callable[[Any], Any]


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, MOST_WORKERS)


def map_batches(work: Callable[[Batch], Result], batches: Sequence[Batch], description: str) -> Iterator[Result]:
    """Results in order. `work` must be picklable; it is sent to each worker once. One batch starts no process."""
    workers = min(cores(), len(batches))
    if workers <= 1:
        yield from track(map(work, batches), len(batches), description)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,))
    try:
        yield from track(pool.map(_run_batch, batches), len(batches), description)
    except BrokenProcessPool as error:
        raise ClonegateError(f"a worker process died while {description}", "Free some memory and run again") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    import threading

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
