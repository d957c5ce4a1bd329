"""A progress bar on stderr that appears only once work has proved slow."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[int, int, str], None]  # how many are done, of how many, and of what
PATIENCE_SECONDS = 0.5
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def told_to(listener: Listener | None) -> Iterator[None]:
    """In place of the bar, for an editor that draws its own."""
    before = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(before)


def track(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    started = time.monotonic()
    remaining = iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if listener := _listener.get():
            listener(done, total, description)
        elif done < total and time.monotonic() - started > PATIENCE_SECONDS:
            yield from _draw(remaining, done, total, description)


def _draw(items: Iterator[Item], done: int, total: int, description: str) -> Iterator[Item]:
    if not sys.stderr.isatty():
        print(f"clonegate: {description}...", file=sys.stderr, flush=True)
        yield from items
        return
    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread: worker processes may be forked while the bar is up.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total, completed=done)
        for item in items:
            bar.update(task, advance=1, refresh=True)
            yield item
