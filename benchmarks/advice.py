"""Draws findings from real commits, for a reader to judge their advice with the repository at hand.

    python benchmarks/advice.py OUT CLONE... [--commits FILE] [--findings N] [--seed N] [--clonegate PROGRAM]
    python benchmarks/advice.py OUT --verdicts FILE...

The first form checks commits in a random order until it has enough errors, warnings and copied classes, and writes them
to OUT/cases-NN.txt. FILE lists the commits, as JSON lines with `project` and `commit`, gzipped or not; without it, they
are each clone's latest. The second form counts lines of `NUMBER,FOLLOWABLE,DIFFERENCES_TRUE,REASON`, by the rubric in
docs/guide/advice.md.
"""

import gzip
import json
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

MOST_A_COMMIT, MOST_UNCOUNTED_A_COMMIT = 3, 1
LATEST_COMMITS = 400
CASES_A_FILE = 10
Json = dict[str, Any]


def git(clone: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=clone, capture_output=True, check=True).stdout.decode(
        errors="replace"
    )


def commits_of(clones: list[Path], listing: Path | None) -> list[tuple[Path, str]]:
    if listing is None:
        latest = ("rev-list", "--no-merges", f"--max-count={LATEST_COMMITS}", "HEAD", "--", "*.java")
        return [(clone, commit) for clone in clones for commit in git(clone, *latest).split()]
    content = gzip.decompress(listing.read_bytes()) if listing.suffix == ".gz" else listing.read_bytes()
    listed = sorted({(row["project"], row["commit"]) for row in map(json.loads, content.splitlines())})
    return [(clone, commit) for project, commit in listed for clone in clones if clone.name == project]


def cases_in(clone: Path, commit: str, program: list[str], chance: Random) -> list[Json]:
    command = [*program, "check", "--base", f"{commit}^", "--head", commit, "--format", "json"]
    report = json.loads(subprocess.run(command, cwd=clone, stdout=subprocess.PIPE).stdout or '{"findings": []}')
    findings = {each["id"]: each for each in report["findings"] if each.get("exemption") != "doubtful"}
    told = [each | {"members": [each]} for each in findings.values()]
    for each in report.get("copied_classes", []):
        members = [findings[member] for member in each["findings"]]
        told.append(each | {"members": members, "counted": members[0]["counted"]})
    chance.shuffle(told)
    uncounted = [each for each in told if not each["counted"]][:MOST_UNCOUNTED_A_COMMIT]
    drawn = [*(each for each in told if each["counted"]), *uncounted][:MOST_A_COMMIT]
    return [each | {"clone": str(clone.resolve()), "commit": commit} for each in drawn]


def shown(case: Json) -> Iterator[str]:
    yield f"repository {case['clone']}, commit {case['commit']}"
    yield f"differs: {case['differs']}\nhelp: {case['advice']['text']}"
    original = case["original"]["path"] if "original" in case else None
    if original:
        yield f"A copied class: {case['class']['name']} repeats {case['original']['name']}, in these methods."
    for member in case["members"]:
        match = next(each for each in member["matches"] if original in (None, each["path"]))
        for title, side, method in (("HERE", "method", member["method"]), ("THERE", "match", match)):
            block = match.get("block", {}).get(side)
            extent = f", of which the block is lines {block['start_line']}-{block['end_line']}" if block else ""
            yield f"--- {title}: {method['name']} in {method['path']}{extent}"
            lines = git(Path(case["clone"]), "show", f"{case['commit']}:{method['path']}").split("\n")
            numbers = range(method["start_line"], method["end_line"] + 1)
            yield from (f"{number} {text}" for number in numbers if (text := lines[number - 1].strip()))


def draw(options: Namespace) -> None:
    chance, folder = Random(options.seed), options.folder
    commits = commits_of(options.clones, options.commits)
    chance.shuffle(commits)
    program = [options.clonegate] if options.clonegate else [sys.executable, "-m", "clonegate"]
    found = (case for clone, commit in commits for case in cases_in(clone, commit, program, chance))
    cases = list(islice(found, options.findings))
    folder.mkdir(parents=True, exist_ok=True)
    texts = [f"### {number}\n" + "\n".join(shown(case)) + "\n\n" for number, case in enumerate(cases, 1)]
    for start in range(0, len(texts), CASES_A_FILE):
        text = "".join(texts[start : start + CASES_A_FILE])
        (folder / f"cases-{start // CASES_A_FILE + 1:02}.txt").write_text(text, encoding="utf-8")
    (folder / "cases.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    print(f"{len(cases)} findings from {len({case['commit'] for case in cases})} commits")


def tally(folder: Path, files: list[Path]) -> None:
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
    rows = sorted(
        (int(row[0]), *row[1:3])
        for file in files
        for row in (line.split(",") for line in file.read_text().splitlines() if line)
    )
    if [row[0] for row in rows] != list(range(1, len(cases) + 1)):
        raise SystemExit(f"each of the {len(cases)} findings needs exactly one verdict")
    total, followable = Counter[str](), Counter[str]()
    for case, (_, verdict, _) in zip(cases, rows, strict=True):
        advice = case["advice"]
        kind = "patch" if advice["fixable"] else advice["action"] + ", or keep both" * ("keep both" in advice["text"])
        total.update((kind, "all"))
        followable.update((kind, "all") if verdict == "1" else ())
    for kind, count in total.most_common():
        print(f"{kind}: {followable[kind]} of {count} followable")
    print(f"false differences: {sum(row[2] != '1' for row in rows)}")


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("clones", type=Path, nargs="*")
    parser.add_argument("--commits", type=Path)
    parser.add_argument("--findings", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--clonegate", help="another version to run")
    parser.add_argument("--verdicts", type=Path, nargs="+")
    options = parser.parse_args()
    if options.verdicts:
        tally(options.folder, options.verdicts)
    else:
        draw(options)


if __name__ == "__main__":
    main()
