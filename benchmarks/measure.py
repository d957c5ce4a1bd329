"""Time and memory of a whole process, and tables of them. Needs Linux or macOS."""

import os
import platform
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import IO, NamedTuple

CLONEGATE = (sys.executable, "-m", "clonegate")
RSS_UNITS_IN_A_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10
COST_COLUMNS = ("seconds", "CPU seconds", "MB")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the process and its children
    megabytes: float  # the peak of the largest of them
    code: int
    stdout: str
    stderr: str

    @property
    def costs(self) -> list[str]:
        return [f"{self.seconds:.3f}", f"{self.cpu_seconds:.3f}", f"{self.megabytes:.0f}"]


def measure(
    command: Sequence[str],
    folder: Path,
    codes: Collection[int] | None = (0, 1),
    limits: Iterable[tuple[int, int]] = (),
    stdin: IO[bytes] | None = None,
) -> Run:
    """An exit code outside `codes` stops the benchmark, since the time of a failure means nothing."""

    def restrict() -> None:
        for kind, limit in limits:
            resource.setrlimit(kind, (limit, limit))

    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdin=stdin, stdout=stdout, stderr=stderr, preexec_fn=restrict if limits else None
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        printed = [stream.read().decode(errors="replace") for stream in (stdout, stderr)]
    if codes is not None and (process.returncode not in codes or "Traceback" in printed[1]):
        raise SystemExit(f"{shlex.join(command)} exited {process.returncode}: {printed[1][-600:]}")
    megabytes = usage.ru_maxrss / RSS_UNITS_IN_A_MEGABYTE
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, process.returncode, *printed)


def typical(runs: Sequence[Run]) -> Run:
    """The median times, with the highest peak."""
    return runs[-1]._replace(
        seconds=median(run.seconds for run in runs),
        cpu_seconds=median(run.cpu_seconds for run in runs),
        megabytes=max(run.megabytes for run in runs),
    )


def ratio(run: Run, other: Run) -> str:
    return f"{run.seconds / other.seconds:.2f} ({run.cpu_seconds / other.cpu_seconds:.2f} by CPU time)"


def machine() -> str:
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return f"{system}, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}"


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is known."""
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
