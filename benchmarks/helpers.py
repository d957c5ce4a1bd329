"""How many new helpers that existed already are shown, on real commits of the training applications.

    python benchmarks/helpers.py CLONES [PROJECT...]

CLONES holds a clone of each application of training-data/applications.json. labels/README.md describes the labels.
"""

import csv
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from measure import print_table

from clonegate.gate.change import Change
from clonegate.gate.history import History
from clonegate.git import Repository
from clonegate.records.methods import Method
from clonegate.workspace import Workspace

LABELS = Path(__file__).parent / "labels" / "helpers.csv"
Label = dict[str, str]


def is_at(method: Method, path: str, line: str) -> bool:
    return method.path == path and method.start_line <= int(line) <= method.end_line


def outcome(labels: list[Label], shown: list[tuple[Method, Method]]) -> tuple[str, bool]:
    """Of one helper. One that existed must be shown beside a method that holds its logic."""
    best = max(labels, key=lambda label: label["sure"])
    others = [other for one, other in shown if is_at(one, best["path"], best["line"])]
    if best["form"] == "none":
        return f"none, {'sure' if best['sure'] == '1' else 'unsure'}", bool(others)
    is_found = any(is_at(other, label["match_path"], label["match_line"]) for other in others for label in labels)
    return f"{best['form']}, sure" if best["sure"] == "1" else "any, unsure", is_found


def outcomes(clone: Path, labels: list[Label]) -> Iterator[tuple[str, bool]]:
    repository = Repository.discover(clone)
    workspace = Workspace(repository, {"tests": "skip"})
    by_commit: dict[str, dict[tuple[str, str], list[Label]]] = defaultdict(lambda: defaultdict(list))
    for label in labels:
        by_commit[label["commit"]][label["path"], label["line"]].append(label)
    for commit, helpers in by_commit.items():
        change = Change.between(repository, [repository.commit(f"{commit}^")], repository.commit(commit))
        paths = frozenset(label[key] for own in helpers.values() for label in own for key in ("path", "match_path"))
        findings = workspace.check(change._replace(focus=paths)).findings
        shown = [(finding.method, match.method) for finding in findings for match in finding.matches]
        shown += [(other, one) for one, other in shown]
        history = History.of(change, workspace.indexer)
        # The labellers saw no other method that the commit added.
        with_old = [(one, other) for one, other in shown if not history.heritage(other).is_new]
        yield from (outcome(own, with_old if own[0]["form"] == "none" else shown) for own in helpers.values())


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", type=Path)
    parser.add_argument("projects", nargs="*")
    arguments = parser.parse_args()
    labels = list(csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines()))
    counts: Counter[tuple[str, bool]] = Counter()
    for project in arguments.projects or dict.fromkeys(label["project"] for label in labels):
        counts.update(outcomes(arguments.clones / project, [label for label in labels if label["project"] == project]))
    forms = sorted({form for form, _ in counts})
    rows = ((form, counts[form, True] + counts[form, False], counts[form, True]) for form in forms)
    print_table(("Existed as", "Helpers", "Shown"), rows)


if __name__ == "__main__":
    main()
