"""Whether retraining pays: half of the wrong findings are disputed, and the others should go while true ones stay.

    python benchmarks/retraining.py CLONES [PROJECT...] [--seed N] [--unlabelled FILE]

CLONES holds a clone of each project below, on none of which the default model was trained. A long run of its commits is
checked as one change. A finding without a label in labels/findings.csv is left out, and written to FILE to be labelled.
"""

import csv
import json
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from measure import print_table
from scratch import Scratch, scratch_repository

LABELS = Path(__file__).parent / "labels" / "findings.csv"
CHANGES = {  # base and head
    "genie": ("90ca5c35df25e2a2bea3dc7d9b9418dfac4e69aa", "923ea15f963849b3594e1403c4a47ea8c80ac151"),
    "shenyu": ("5a17ca2a2985eb69e12827e0702774e1d17e07fd", "eb6f1c5ba0002ea71e6c41dee5806b5c31f2c98d"),
    "azkaban": ("43340dc51c38a896012a878367ae5f1a2a872b8d", "6db750049f6fdf7842e18b8d533a3b736429bdf4"),
}
LEVELS = ("stopping", "shown")
Finding = dict[str, Any]
Outcome = tuple[str, bool, bool]  # a level, whether the finding is true, and whether it has left that level


def place(method: dict[str, Any]) -> str:
    return f"{method['path']}:{method['start_line']}"


def findings_in(repository: Scratch, *options: str) -> dict[str, Finding]:
    """By method. The note that can stand beside a stopping finding is left out."""
    findings = json.loads(repository.check(*options).stdout)["findings"]
    return {place(finding["method"]): finding for finding in sorted(findings, key=lambda each: each["counted"])}


def label_of(finding: Finding, labels: dict[tuple[str, str], str]) -> str | None:
    """That of its first labelled match."""
    pairs = ((place(finding["method"]), place(match)) for match in finding["matches"])
    return next((label for pair in pairs if (label := labels.get(pair) or labels.get(pair[::-1]))), None)


def trial(repository: Scratch, project: str, seed: int, unlabelled: list[Finding]) -> Iterator[Outcome]:
    base, head = CHANGES[project]
    repository.git("update-ref", "--no-deref", "HEAD", head)
    repository.git("read-tree", head)
    (repository.root / ".clonegate.toml").write_text('tests = "skip"\n')
    rows = csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines())
    labels = {(row["method"], row["match"]): row["label"] for row in rows if row["project"] == project}
    change = ("--base", base, "--head", head)
    before = findings_in(repository, *change)
    judged = {method: label == "clone" for method, each in before.items() if (label := label_of(each, labels))}
    unlabelled += [{"project": project, **each} for method, each in before.items() if method not in judged]
    wrong = sorted(method for method, is_true in judged.items() if not is_true)
    disputed = Random(seed).sample(wrong, len(wrong) // 2)
    ids = (before[method]["id"] for method in disputed)
    repository.clonegate("accept", *ids, *change, "--not-a-clone", "--reason", "labelled as no clone")
    training = json.loads(repository.clonegate("train", "--commits=1", "--format=json").stdout)
    after = findings_in(repository, *change, *["--model=.clonegate/team.model"] * training["promoted"])
    new = [finding for method, finding in after.items() if method not in before]
    print(
        f"{project}: {len(before)} findings, {len(disputed)} disputed, {len(new)} new; {training['reason']}", flush=True
    )
    for method in judged.keys() - disputed:
        yield "shown", judged[method], method not in after
        if before[method]["counted"]:
            yield "stopping", judged[method], not (method in after and after[method]["counted"])


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path)
    parser.add_argument("projects", nargs="*", default=list(CHANGES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unlabelled", type=Path)
    arguments = parser.parse_args()
    counts: Counter[Outcome] = Counter()
    unlabelled: list[Finding] = []
    for project in arguments.projects:
        with scratch_repository() as repository:
            objects = Scratch(arguments.clones / project).git(
                "rev-parse", "--path-format=absolute", "--git-path", "objects"
            )
            (repository.root / ".git/objects/info/alternates").write_text(objects)
            counts.update(trial(repository, project, arguments.seed, unlabelled))

    def gone(level: str, is_true: bool) -> str:
        left, stayed = counts[level, is_true, True], counts[level, is_true, False]
        return f"{left} of {left + stayed} ({left / max(left + stayed, 1):.1%})"

    rows = ((level, gone(level, False), gone(level, True)) for level in LEVELS)
    print_table(("Findings", "Other wrong ones that go", "True ones that go"), rows)
    print(f"{len(unlabelled)} findings have no label")
    if arguments.unlabelled:
        arguments.unlabelled.write_text("".join(json.dumps(finding) + "\n" for finding in unlabelled))


if __name__ == "__main__":
    main()
