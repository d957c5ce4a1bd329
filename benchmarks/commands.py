"""Each clonegate command's time and memory on a repository, beside one scan by jscpd and one by PMD CPD.

python benchmarks/commands.py REPOSITORY [--runs N] [--skip NAME...]
"""

import argparse
import json
import random
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from measure import CLONEGATE, COST_COLUMNS, Run, machine, measure, print_table, typical
from scratch import Scratch, edit, sample, scratch_repository

# Each peer's arguments, and the exit codes with which it ends a whole scan. Both look for 50 tokens in a row.
PEERS = {
    "jscpd": (["--format", "java", "--mode", "weak", "--silent", "--similarity", "."], (0,)),
    "pmd": (["cpd", "--language", "java", "--minimum-tokens", "50", "--no-fail-on-error", "--dir", "."], (0, 4)),
}
SKIPPABLE = (*PEERS, "scan", "recommend", "replay", "train")
EDITED_FILES = 2
NEW_CLASS = """class Added{0} {{
    int longestRun{0}(int[] values) {{
        int best = 0, run = 0;
        for (int value : values) {{
            run = value == {0} ? run + 1 : 0;
            best = Math.max(best, run);
        }}
        return best;
    }}
}}
"""


def peer_runs(scratch: Scratch, names: list[str]) -> dict[str, Run]:
    runs = {}
    for name in names:
        arguments, codes = PEERS[name]
        # Through a shell, since conda-forge's `pmd` is a script with no `#!` line.
        run = measure(["sh", "-c", shlex.join([name, *arguments])], scratch.root, None)
        if run.code in codes:
            runs[name] = run._replace(stdout="")
        else:
            print(f"{name} exited {run.code} after {run.seconds:.0f} s at {run.megabytes:.0f} MB: {run.stderr[-300:]}")
    return runs


def commit_checks(scratch: Scratch, count: int) -> Iterator[Run]:
    """Each commit edits two files and adds a method. The first is new to the repository; the others are clones."""
    chance, files = random.Random(0), scratch.editable_files()
    for number in range(count):
        edit(sample(files, EDITED_FILES, chance), chance)
        (scratch.root / f"Added{number}.java").write_text(NEW_CLASS.format(number))
        scratch.stage()
        yield scratch.check()
        scratch.commit()


def editing_runs(scratch: Scratch, count: int) -> Iterator[tuple[str, Run]]:
    """With one more copy on disk, as while somebody writes it."""
    file, event = scratch.root / "Added.java", scratch.root.with_name("event.json")
    file.write_text(NEW_CLASS.format(count).replace(f"Added{count}", "Added"))
    written = {"tool_name": "Write", "tool_input": {"file_path": str(file)}}

    def hook(session: int) -> Run:
        """A session is told of a finding only once."""
        common = {"session_id": str(session), "cwd": str(scratch.root), "hook_event_name": "PostToolUse"}
        event.write_text(json.dumps(common | written))
        with event.open("rb") as stdin:
            return measure([*CLONEGATE, "hook", "claude"], scratch.root, stdin=stdin)

    yield "`hook`, after a copy was written", typical(list(map(hook, range(count))))
    for command in ("check --worktree", "fix --diff"):
        yield f"`{command}`, the same", typical([scratch.clonegate(*command.split()) for _ in range(count)])
    file.unlink()


def command_runs(scratch: Scratch, count: int, skipped: list[str]) -> Iterator[tuple[str, Run]]:
    def repeated(*arguments: str) -> Run:
        return typical([scratch.clonegate(*arguments) for _ in range(count)])

    if "scan" not in skipped:
        yield "`scan`, cold", scratch.cold("scan")
        yield "`scan`, warm", scratch.clonegate("scan")
        yield "`scan --format html`, after those", scratch.clonegate("scan", "--format", "html")
    yield "`index`, cold", scratch.cold("index")
    yield "`index`, warm", repeated("index")
    yield "`check`, 2 files edited and a method added", typical(list(commit_checks(scratch, count)))
    yield f"`check --base`, {count} such commits", scratch.check("--base", f"HEAD~{count}")
    yield "`check`, nothing staged", repeated("check")
    yield from editing_runs(scratch, count)
    yield "`suppressions`", repeated("suppressions")
    yield "`find`", repeated("find", "resolve the placeholders in a text against system properties")
    yield "`compare`", repeated("compare", "Added0.java:2", f"Added{count - 1}.java:2")
    if "replay" not in skipped:
        yield f"`replay`, {count} commits", scratch.clonegate("replay", "--commits", str(count))
    if "recommend" not in skipped:
        files = sorted(scratch.editable_files(), key=lambda file: file.stat().st_size)
        yield "`recommend`, a file of median size", scratch.clonegate("recommend", str(files[len(files) // 2]))
    if "train" not in skipped:
        yield "`train`", scratch.clonegate("train", "--save", str(scratch.root.with_name("trained.model")))


def row(name: str, run: Run, peers: dict[str, Run]) -> list[str]:
    shares = (
        share for peer in peers.values() for share in (run.seconds / peer.seconds, run.megabytes / peer.megabytes)
    )
    return [name, *run.costs, *(f"{share:.3g}" for share in shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path, help="it is cloned, and never changed")
    parser.add_argument("--runs", type=int, default=9, help="quick commands give the median of so many (default: 9)")
    parser.add_argument("--skip", nargs="+", default=[], choices=SKIPPABLE, help="train needs the train extra")
    arguments = parser.parse_args()
    if arguments.runs < 2:
        parser.error("--runs must be 2 or more")
    wanted = [name for name in PEERS if name not in arguments.skip]
    if missing := [name for name in wanted if not shutil.which(name)]:
        parser.error(f"put {' and '.join(missing)} on PATH, or give `--skip {' '.join(missing)}`")
    with scratch_repository(arguments.repository) as scratch:
        print(scratch.description(), machine(), sep="\n", flush=True)
        peers = peer_runs(scratch, wanted)
        columns = [f"{cost} / {name}" for name in peers for cost in ("time", "memory")]

        def rows() -> Iterator[list[str]]:
            for source in (peers.items(), command_runs(scratch, arguments.runs, arguments.skip)):
                yield from (row(name, run, peers) for name, run in source)

        print_table(["command", *COST_COLUMNS, *columns], rows())


if __name__ == "__main__":
    main()
