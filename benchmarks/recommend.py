"""Measures `clonegate recommend` on random classes of some folders of Java sources, which are searched as one pool.

half    how often a class comes first, given half of its methods with their locals renamed
types   the mean number of each type among the top 10 for a whole class (RioCC's Table 4)
speed   the time that the command takes for a whole class, once the pool is indexed
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from clonegate.java.analysis import analysed
from clonegate.java.roles import Role
from clonegate.java.spelling import spelled
from clonegate.java.tokens import lex
from clonegate.model.bundle import default_model
from clonegate.policy.rules import read_settings
from clonegate.recommend.pool import Pool, open_pool
from clonegate.recommend.query import class_name, query_of
from clonegate.recommend.ranking import recommend
from clonegate.records.methods import Method
from clonegate.records.recommend import Likeness, Recommendation, shown_path
from clonegate.snapshot.sources import Sources

TOP = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("half", "types", "speed"))
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--classes", type=int, default=200, help="default 200")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pool = open_pool(None, [Sources.at([f]) for f in arguments.folders], lambda files: read_settings(files, {}), None)
    chance = Random(arguments.seed)
    files = sample(pool, arguments.classes, chance)
    print(f"{len(files)} of {pool.searched.sum():,} classes, in {len(pool.searched):,} files")
    if arguments.measure == "half":
        half(pool, files, chance)
    elif arguments.measure == "types":
        types(pool, files)
    else:
        speed(pool, files, arguments.folders)


def sample(pool: Pool, count: int, chance: Random) -> list[int]:
    """Classes with two methods or more, since one has no half."""
    files = pool.searched.nonzero()[0].tolist()
    chance.shuffle(files)
    eligible = (file for file in files if len(outer_methods(pool, file)) >= 2)
    return [file for _, file in zip(range(count), eligible, strict=False)]


def outer_methods(pool: Pool, file: int) -> list[Method]:
    outer: list[Method] = []
    for method in pool.methods_in(file):
        if not (outer and outer[-1].overlaps(method)):
            outer.append(method)
    return outer


def with_locals_renamed(method: Method) -> str:
    tokens = lex(method.code)
    roles = analysed(method).scoped_roles
    names: dict[str, str] = {}
    return spelled(
        [
            names.setdefault(token, f"v{len(names)}") if role is Role.LOCAL else token
            for token, role in zip(tokens, roles, strict=True)
        ]
    )


def half(pool: Pool, files: list[int], chance: Random) -> None:
    model = default_model()
    outcomes: dict[str, Counter[str]] = {"kept": Counter(), "hidden": Counter()}
    for file in files:
        methods, place = outer_methods(pool, file), pool.place_of(file)
        members = "\n".join(map(with_locals_renamed, chance.sample(methods, len(methods) // 2)))
        for naming, name in (("kept", class_name(place[1], methods)), ("hidden", "Query")):
            query = query_of("Query.java", f"class {name} {{\n{members}\n}}".encode(), "utf-8")
            outcome = outcome_of(recommend(query, pool, model, TOP), place)
            outcomes[naming][outcome] += 1
            if outcome != "first":
                print(f"  {outcome}, name {naming}: {place[1]}, {len(methods) // 2} of {len(methods)} methods")
    for naming, counts in outcomes.items():
        print(f"class name {naming}: {counts['first'] / len(files):.1%} first; {dict(counts)}")


def outcome_of(found: list[Recommendation], place: tuple[str | None, str]) -> str:
    own = next((each for each in found if (each.pool, each.path) == place), None)
    if own is None:
        return f"not in the top {TOP}"
    return "first" if own is found[0] else "tied with the first" if own.score == found[0].score else "behind"


def types(pool: Pool, files: list[int]) -> None:
    model = default_model()
    counts: Counter[Likeness] = Counter()
    for file in files:
        path = Path(shown_path(*pool.place_of(file)))
        pool.searched[file] = False
        counts.update(
            each.type for each in recommend(query_of(path.name, path.read_bytes(), "utf-8"), pool, model, TOP)
        )
        pool.searched[file] = True
    print(", ".join(f"{likeness.name} {counts[likeness] / len(files):.2f}" for likeness in Likeness))


def speed(pool: Pool, files: list[int], folders: list[Path]) -> None:
    pools = [f"--pool={folder.resolve()}" for folder in folders]
    walls, cpus = [], []
    for file in files:
        path = Path(shown_path(*pool.place_of(file))).resolve()
        started, before = time.perf_counter(), os.times()
        command = [sys.executable, "-m", "clonegate", "recommend", str(path), *pools]
        subprocess.run(command, cwd=folders[0], stdout=subprocess.DEVNULL, check=True)
        walls.append(time.perf_counter() - started)
        cpus.append(sum(os.times()[2:4]) - sum(before[2:4]))  # of child processes
        print(f"  {walls[-1]:.2f} s, CPU {cpus[-1]:.2f} s: {path.name}, {pool.method_counts[file]} methods")
    for name, seconds in (("wall", walls), ("CPU", cpus)):
        print(f"{name}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
