"""Kills `clonegate index` at random moments, and compares the next check with one from a cold cache.

python benchmarks/kills.py REPOSITORY [--kills N] [--seed N]
"""

import argparse
import multiprocessing
import os
import random
import signal
import sys
import time
from collections import Counter
from importlib import import_module
from pathlib import Path

from measure import machine
from scratch import Scratch, scratch_repository

from clonegate.cli import main as clonegate

MOST_TOUCHED_FILES = 6
COLD_EVERY = 40  # rounds; a cold index runs worker processes and writes a large, sealed file


def start(scratch: Scratch, *arguments: str) -> multiprocessing.process.BaseProcess:
    """Forked with everything imported, so that no kill is spent on Python's start."""

    def run() -> None:
        os.chdir(scratch.root)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(clonegate(arguments))

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def report(scratch: Scratch) -> str:
    output = scratch.root.with_name("report.json")
    output.unlink(missing_ok=True)
    process = start(scratch, "check", "--format", "json", "--output", str(output))
    process.join()
    if process.exitcode != 1:
        raise SystemExit(f"check exited {process.exitcode} on a copied file")
    return output.read_text()


def touch(scratch: Scratch, files: list[Path], chance: random.Random) -> None:
    """Commits new blobs that hold the same methods, so that the report must stay the same."""
    touched = chance.sample(files, chance.randint(1, MOST_TOUCHED_FILES))
    for file in touched:
        file.write_bytes(file.read_bytes() + b"\n// %d" % chance.getrandbits(60))
    scratch.git("commit", "--quiet", "--no-verify", "--message", "touch", "--", *map(str, touched))


def kill_rounds(scratch: Scratch, wanted: int, chance: random.Random) -> Counter[str]:
    files = scratch.java_files()
    copied = sorted(files, key=lambda file: file.stat().st_size)[len(files) * 3 // 4]
    copied.with_name("Copied.java").write_bytes(copied.read_bytes())
    scratch.stage()
    started = time.perf_counter()
    expected = report(scratch)
    cold_seconds = time.perf_counter() - started
    warm_seconds = cold_seconds / 20
    counts: Counter[str] = Counter()
    while counts["kills"] < wanted:
        counts["rounds"] += 1
        touch(scratch, files, chance)
        if is_cold := counts["rounds"] % COLD_EVERY == 0:
            scratch.drop_cache()
        before = set(scratch.cache.rglob("*.*"))
        process = start(scratch, "index")
        process.join(chance.uniform(0, cold_seconds if is_cold else warm_seconds))
        process.kill()
        process.join()
        is_killed = process.exitcode == -signal.SIGKILL
        if process.exitcode and not is_killed:
            raise SystemExit(f"index exited {process.exitcode} in round {counts['rounds']}")
        warm_seconds *= 1.03 if is_killed else 0.9  # settles where about a fifth of the updates outrun the kill
        written = set(scratch.cache.rglob("*.*")) - before
        counts["kills"] += is_killed
        counts["kills of a cold index"] += is_killed and is_cold
        counts["kills after the first write began"] += is_killed and bool(written)
        counts["kills that left a partial file"] += any(file.suffix == ".partial" for file in written)
        counts["wrong reports"] += report(scratch) != expected
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path, help="a small Java repository; it is cloned, and never changed")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for module in ("commands.check", "commands.index", "gate.verdict"):
        import_module(f"clonegate.{module}")
    print(machine(), flush=True)
    with scratch_repository(arguments.repository) as scratch:
        counts = kill_rounds(scratch, arguments.kills, random.Random(arguments.seed))
    print("\n".join(f"{name}: {count}" for name, count in counts.items()))
    raise SystemExit(bool(counts["wrong reports"]))


if __name__ == "__main__":
    main()
