"""Benchmarks for clonegate. See README.md in the folder above."""

import argparse
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from accuracy import femp, find, review, rewrites  # noqa: E402
from fixes import fixes  # noqa: E402
from history import commits, wild  # noqa: E402
from scenarios import scenarios  # noqa: E402
from speed import scan, speed  # noqa: E402
from tools import PEERS  # noqa: E402

TEST_PROJECTS = ["maven", "netty", "pdfbox"]
BENCHMARKS = {
    "scenarios": (scenarios, []),
    "review": (review, TEST_PROJECTS),
    "rewrites": (rewrites, TEST_PROJECTS),
    "femp": (femp, ["pdfbox"]),
    "wild": (wild, []),
    "fixes": (fixes, []),
    "find": (find, TEST_PROJECTS),
    "speed": (speed, ["spring"]),
    "commits": (commits, []),
    "scan": (scan, ["spring"]),
}


def holds(requirement: str, figures: dict[str, float]) -> bool:
    if ">=" in requirement:
        name, bound = requirement.split(">=")
        return figures[name] >= float(bound)
    name, bound = requirement.split("<=")
    return figures[name] <= float(bound)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("--tool", choices=["clonegate", *PEERS], default="clonegate")
    parser.add_argument("--projects", nargs="+", help="names in corpus/, or jdk; for wild and commits, in data/wild")
    parser.add_argument("--data", type=Path, default=Path(__file__).resolve().parent.parent)
    parser.add_argument("--require", nargs="+", default=[], metavar="FIGURE>=N", help="exit 1 unless each holds")
    arguments = parser.parse_args()
    benchmark, projects = BENCHMARKS[arguments.benchmark]
    figures = benchmark(arguments.tool, arguments.data, arguments.projects or projects)
    print(" ".join(f"{name}={value:.3g}" for name, value in figures.items()))
    return 0 if all(holds(requirement, figures) for requirement in arguments.require) else 1


if __name__ == "__main__":
    sys.exit(main())
