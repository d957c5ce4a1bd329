"""A progress bar on stderr that appears only once work has proved slow."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE_SECONDS = 0.5


def track(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    started = time.monotonic()
    remaining = iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and time.monotonic() - started > PATIENCE_SECONDS:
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
