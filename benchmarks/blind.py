"""Draws stopping findings from real commits, to be labelled by someone who sees only the code.

    python benchmarks/blind.py OUT CLONE... [--commits N] [--findings N]
    python benchmarks/blind.py OUT --labels FILE...

The first form replays each clone's recent commits and writes OUT/blind-NN.txt, with OUT/blind.jsonl as the key. The
second reads lines of `ID,LABEL,SURE` by the rubric in training-data/README.md, and prints the share of clones.
"""

import json
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from clonegate.git import Repository
from clonegate.java.source import decode
from clonegate.records.methods import Lines, Method
from clonegate.records.verdict import Finding
from clonegate.replay import recent_commits, replay
from clonegate.workspace import Workspace

MOST_A_COMMIT = 3
BATCH_CHARACTERS = 80_000


class Stop(NamedTuple):
    repository: Repository
    commit: str
    finding: Finding


def stopping(clone: Path, commits: int, chance: Random) -> Iterator[Stop]:
    repository = Repository.discover(clone.resolve())
    history = recent_commits(repository, commits)
    workspace, stopped = Workspace(repository, {"tests": "skip"}), 0
    for commit in history:  # one at a time, since a verdict holds on to its index
        [replayed] = replay(workspace, [commit])
        if replayed.error:
            print(f"{clone.name}: {commit.id} was not checked: {replayed.error}")
        counted = [finding for finding in replayed.verdict.findings if finding.counted] if replayed.verdict else []
        stopped += bool(counted)
        for finding in chance.sample(counted, min(len(counted), MOST_A_COMMIT)):
            yield Stop(repository, commit.id, finding._replace(details=None))
    model = workspace.model_and_notices[0].id
    print(f"{clone.name}: {model} stops {stopped} of {len(history)} commits up to {history[-1].id}", flush=True)


def code_of(stop: Stop, method: Method, block: Lines | None) -> str:
    """A block is shown alone, unless it is all of its method."""
    whole = Lines(method.start_line, method.end_line)
    lines = block if block and block.end - block.start + 4 < whole.end - whole.start else whole
    content = stop.repository.file_at(stop.commit, method.path) or b""
    code = "\n".join(decode(content, "utf-8").split("\n")[lines.start - 1 : lines.end])
    place = f"{method.path.partition('/src/')[0].rpartition('/')[2]}/{Path(method.path).name}"
    return f"{place}{'' if lines is whole else f' (a block of {method.qualified_name})'}\n{textwrap.dedent(code)}"


def key_of(stop: Stop) -> str:
    finding = stop.finding
    sides = [f"{method.path}:{method.start_line}" for method in (finding.method, finding.best.method)]
    return json.dumps(
        {"clone": stop.repository.root.name, "commit": stop.commit, "score": finding.best.score, "sides": sides}
    )


def draw(folder: Path, clones: list[Path], commits: int, most: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chance = Random(0)
    pool = [stop for clone in clones for stop in stopping(clone, commits, chance)]
    drawn = chance.sample(pool, min(len(pool), most))
    batches = [""]
    for number, stop in enumerate(drawn, 1):
        match, block = stop.finding.best.method, stop.finding.best.block
        new, old = (
            code_of(stop, stop.finding.method, block and block.lines),
            code_of(stop, match, block and block.match_lines),
        )
        text = f"### {number}\nA {new}\nB {old}\n\n"
        batches += [""] * (len(batches[-1]) + len(text) > BATCH_CHARACTERS)
        batches[-1] += text
    for number, batch in enumerate(batches, 1):
        (folder / f"blind-{number:02}.txt").write_text(batch, encoding="utf-8")
    (folder / "blind.jsonl").write_text("".join(key_of(stop) + "\n" for stop in drawn))
    print(f"{len(drawn)} of {len(pool)} findings, in {len(batches)} files")


def tally(folder: Path, files: list[Path]) -> None:
    rows = [line.split(",") for file in files for line in file.read_text().split()]
    count = len((folder / "blind.jsonl").read_text().splitlines())
    if sorted(int(number) for number, *_ in rows) != list(range(1, count + 1)):
        raise SystemExit(f"each of the {count} findings needs exactly one label")
    for name, chosen in (("all labels", rows), ("sure labels", [row for row in rows if row[2] == "1"])):
        clones = sum(label == "clone" for _, label, _ in chosen)
        print(f"{name}: {clones} of {len(chosen)} are clones ({clones / max(len(chosen), 1):.1%})")


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("clones", type=Path, nargs="*")
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--findings", type=int, default=120)
    parser.add_argument("--labels", type=Path, nargs="+")
    arguments = parser.parse_args()
    if arguments.labels:
        tally(arguments.folder, arguments.labels)
    else:
        draw(arguments.folder, arguments.clones, arguments.commits, arguments.findings)


if __name__ == "__main__":
    main()
