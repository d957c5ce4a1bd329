"""Draws stopping findings from real commits, to be labelled by someone who sees only the code.

    python benchmarks/blind.py OUT CLONE... [--commits N] [--findings N]
    python benchmarks/blind.py OUT --labels FILE...

The first form replays each clone's recent commits and writes OUT/blind-NN.txt, with OUT/blind.jsonl as the key. The
second reads lines of `ID,LABEL,SURE` by the rubric in training-data/README.md, and prints the share of clones.
"""

import json
import subprocess
import sys
import textwrap
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from clonegate.git import Repository
from clonegate.java.source import decode

MOST_A_COMMIT = 3
BATCH_CHARACTERS = 80_000


def stopping(clone: Path, commits: int, chance: Random) -> Iterator[dict[str, Any]]:
    command = [sys.executable, "-m", "clonegate", "replay", f"--commits={commits}", "--tests=skip", "--format=json"]
    report = json.loads(subprocess.run(command, cwd=clone, stdout=subprocess.PIPE, check=True).stdout)
    print(clone.name, report["summary"], "up to", report["commits"][-1]["commit"])
    for commit in report["commits"]:
        counted = [finding for finding in commit.get("findings", ()) if finding["counted"]]
        for finding in chance.sample(counted, min(len(counted), MOST_A_COMMIT)):
            yield {"clone": str(clone.resolve()), "commit": commit["commit"], "model": commit["model"], **finding}


def code_of(finding: dict[str, Any], side: str) -> str:
    """A block is shown alone, unless it is all of its method."""
    match = finding["matches"][0]
    method = finding["method"] if side == "method" else match
    lines = match.get("block", {}).get(side, method)
    if lines["end_line"] - lines["start_line"] + 4 >= method["end_line"] - method["start_line"]:
        lines = method
    content = Repository.discover(Path(finding["clone"])).file_at(finding["commit"], method["path"]) or b""
    code = "\n".join(decode(content, "utf-8").split("\n")[lines["start_line"] - 1 : lines["end_line"]])
    place = f"{method['path'].partition('/src/')[0].rpartition('/')[2]}/{Path(method['path']).name}"
    return f"{place}{'' if lines is method else ' (a block of ' + method['name'] + ')'}\n{textwrap.dedent(code)}"


def draw(folder: Path, clones: list[Path], commits: int, most: int) -> None:
    chance = Random(0)
    pool = [finding for clone in clones for finding in stopping(clone, commits, chance)]
    drawn = chance.sample(pool, min(len(pool), most))
    batches = [""]
    for number, finding in enumerate(drawn, 1):
        text = f"### {number}\nA {code_of(finding, 'method')}\nB {code_of(finding, 'match')}\n\n"
        batches += [""] * (len(batches[-1]) + len(text) > BATCH_CHARACTERS)
        batches[-1] += text
    for number, batch in enumerate(batches, 1):
        (folder / f"blind-{number:02}.txt").write_text(batch, encoding="utf-8")
    (folder / "blind.jsonl").write_text("".join(json.dumps(finding) + "\n" for finding in drawn))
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
