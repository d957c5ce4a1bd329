"""How clonegate's cost follows the size of a change, of a history and of a repository.

python benchmarks/scaling.py REPOSITORY CASE [--count N]
"""

import argparse
import json
import random
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from distinct import distinct_copy
from measure import CLONEGATE, COST_COLUMNS, Run, machine, measure, print_table, ratio, typical
from scratch import Scratch, edit, sample, scratch_repository

Rows = Iterator[tuple[str, Run, str]]  # what ran, its costs, and how they compare
FILES_A_COMMIT = 3
STRETCHES = 6
COMMITS_AFTER_DELETING = 60


def no_code(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """Commits with no Java change, and with only comments changed; the median of COUNT runs."""
    [file] = sample(scratch.editable_files(), 1, chance)
    for name, changed in (("no Java change", scratch.root / "notes.txt"), ("comments only", file)):
        with changed.open("ab") as opened:
            opened.write(b"\n// a remark\n")
        scratch.stage()
        imports = measure([sys.executable, "-X", "importtime", *CLONEGATE[1:], "check"], scratch.root).stderr
        turns = [(measure([sys.executable, "-c", ""], scratch.root), scratch.clonegate("check")) for _ in range(count)]
        bare, check = map(typical, zip(*turns, strict=True))
        numpy = "numpy imported" if "numpy" in imports else "no numpy"
        wall, cpu = (check.seconds - bare.seconds) * 1000, (check.cpu_seconds - bare.cpu_seconds) * 1000
        yield name, check, f"{wall:.0f} ms over bare Python ({cpu:.0f} by CPU time); {numpy}"
        scratch.commit()


def commits(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """COUNT commits in a row, each of three files."""
    files = scratch.editable_files()
    yield "cold index", scratch.cold("index"), f"cache {scratch.cache_megabytes():.1f} MB"
    runs, sizes, shown = [], [], 0
    for number in range(1, count + 1):
        edit(sample(files, FILES_A_COMMIT, chance), chance)
        scratch.stage()
        runs.append(scratch.check())
        sizes.append(scratch.cache_megabytes())
        scratch.commit()
        if number * STRETCHES % count < STRETCHES:
            cache = f"cache {min(sizes[shown:]):.1f} to {max(sizes[shown:]):.1f} MB"
            yield f"median of commits {shown + 1} to {number}", typical(runs[shown:]), cache
            shown = number
    for name, slowest in (("time", max(runs)), ("CPU time", max(runs, key=lambda run: run.cpu_seconds))):
        yield (
            f"slowest by {name}: commit {runs.index(slowest) + 1}",
            slowest,
            f"{ratio(slowest, typical(runs))} of the median",
        )


def switch(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """The first check after pulls of up to COUNT edited files, and after a switch back to the start."""
    files, start = scratch.editable_files(), scratch.git("rev-parse", "HEAD").strip()

    def check() -> Run:
        edit(files[:1], chance)
        scratch.stage()
        run = scratch.check()
        scratch.commit()
        return run

    yield "cold index", scratch.cold("index"), f"{len(scratch.java_files()):,} files"
    usual = typical([check() for _ in range(3)])
    yield "no pull", usual, ""
    for pulled in (max(count // 4, 1), max(count // 2, 1), count):
        edit(sample(files, pulled, chance), chance)
        scratch.commit()
        run = check()
        yield f"{pulled:,} files never seen", run, f"{(run.seconds - usual.seconds) / pulled * 1000:.1f} ms more a file"
    scratch.git("switch", "--quiet", "--detach", start)
    run = check()
    yield "back to files seen before", run, f"{ratio(run, usual)} of no pull"


def reformat(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """One commit that reformats or moves COUNT files."""
    files = sample(scratch.editable_files(), count, chance)
    cold = scratch.cold("index")
    yield "cold index", cold, f"{len(scratch.java_files()):,} files"
    for name, change in (("reindented", _reindent), ("reindented, one import added", _tidy), ("moved", _move)):
        for file in files:
            change(file)
        scratch.stage()
        run = scratch.clonegate("check", "--format", "json")
        yield f"{count:,} files {name}", run, f"{_findings(run)}; {ratio(run, cold)} of a cold index"
        scratch.git("reset", "--quiet", "--hard")


def add(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """One commit that adds COUNT of the repository's files, neighbours by path, to the rest."""
    files = scratch.java_files()
    added = sorted(sample(files[-count:], count, chance))
    with scratch_repository() as alone:
        for file in added:
            target = alone.root / file.relative_to(scratch.root)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.read_bytes())
            file.unlink()
        alone.commit()
        scan = alone.cold("scan")
    yield f"cold scan of {count:,} files alone", scan, ""
    scratch.commit()
    scratch.cold("index")
    scratch.git("checkout", "--quiet", "HEAD~1", "--", ".")
    run = scratch.check()
    yield f"check that adds them to {len(files) - count:,}", run, f"{_findings(run)}; {ratio(run, scan)} of the scan"


def size(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """A cold index, a check and a cold scan, at up to COUNT times the repository's size."""
    originals = _contents(scratch)
    edited = sample(scratch.editable_files(), FILES_A_COMMIT, chance)
    first: dict[str, Run] = {}
    for times in range(1, count + 1):
        if times > 1:
            _write_copy(scratch, originals, times)
        if times in (1, round(count**0.5), count):
            scratch.commit()
            runs = {"cold index": scratch.cold("index")}
            edit(edited, chance)
            scratch.stage()
            runs["check"] = typical([scratch.check() for _ in range(3)])
            runs["cold scan"] = scratch.cold("scan")
            for name, run in runs.items():
                base = first.setdefault(name, run)
                growth = f"time {ratio(run, base)}, memory {run.megabytes / base.megabytes:.2f}"
                # The share of methods in clone groups shows how distinct the copies are.
                totals = f". {run.stdout.splitlines()[-1]}" if name == "cold scan" else ""
                yield f"{name}, {times} times: {len(originals) * times:,} files", run, growth + totals


def compact(scratch: Scratch, count: int, chance: random.Random) -> Rows:
    """The checks that shrink the cache, at COUNT times the repository's size, after every fourth file is deleted."""
    originals = _contents(scratch)
    for times in range(2, count + 1):
        _write_copy(scratch, originals, times)
    scratch.commit()
    yield "cold index", scratch.cold("index"), f"cache {scratch.cache_megabytes():.0f} MB"
    for file in scratch.java_files()[::4]:
        file.unlink()
    scratch.commit()
    files = scratch.editable_files()
    for number in range(1, COMMITS_AFTER_DELETING + 1):
        edit(sample(files, FILES_A_COMMIT, chance), chance)
        scratch.stage()
        before, run, after = scratch.cache_megabytes(), scratch.check(), scratch.cache_megabytes()
        if number == 1 or after < before - 1:
            yield f"commit {number}", run, f"cache from {before:.0f} to {after:.0f} MB"
        scratch.commit()


def _contents(scratch: Scratch) -> dict[Path, bytes]:
    return {file.relative_to(scratch.root): file.read_bytes() for file in scratch.java_files()}


def _write_copy(scratch: Scratch, originals: dict[Path, bytes], number: int) -> None:
    for path, content in originals.items():
        target = scratch.root / f"copy{number}" / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(distinct_copy(content, number))


def _reindent(file: Path) -> None:
    """Lines of comments and text blocks stay, since a literal may span lines."""
    content = file.read_bytes()
    if b'"""' not in content:
        content = re.sub(rb"(?m)^[ \t]+", lambda indent: indent[0] * 2, content)
    file.write_bytes(content + b"\n")


def _tidy(file: Path) -> None:
    """Unlike layout alone, this cannot be passed without parsing."""
    _reindent(file)
    file.write_bytes(re.sub(rb"(?m)^package .*;", rb"\g<0> import java.util.Objects;", file.read_bytes(), count=1))


def _move(file: Path) -> None:
    """Into a subpackage, as an IDE would."""
    target = file.parent / "moved" / file.name
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(re.sub(rb"(?m)^(package .*);", rb"\1.moved;", file.read_bytes(), count=1))
    file.unlink()


def _findings(run: Run) -> str:
    return f"{len(json.loads(run.stdout)['findings']):,} findings"


CASES: dict[str, tuple[Callable[[Scratch, int, random.Random], Rows], int]] = {
    "no-code": (no_code, 15),
    "commits": (commits, 300),
    "switch": (switch, 500),
    "reformat": (reformat, 2000),
    "add": (add, 2000),
    "size": (size, 10),
    "compact": (compact, 10),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__.splitlines()[0],
        epilog="\n".join(f"{name:9} {case.__doc__} Default: {count}." for name, (case, count) in CASES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("repository", type=Path, help="it is cloned, and never changed")
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--count", type=int)
    arguments = parser.parse_args()
    case, usual_count = CASES[arguments.case]
    with scratch_repository(arguments.repository) as scratch:
        print(scratch.description(), machine(), sep="\n")
        rows = case(scratch, arguments.count or usual_count, random.Random(0))
        print_table(["run", *COST_COLUMNS, "comparison"], ([name, *run.costs, note] for name, run, note in rows))


if __name__ == "__main__":
    main()
