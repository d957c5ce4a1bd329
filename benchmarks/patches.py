"""Two measures of `fix`: whether its patches compile, and a sample of them for a reader to judge.

    python benchmarks/patches.py compile SOURCES [--module NAME] [--tests FOLDER]
    python benchmarks/patches.py sample FOLDER REPOSITORY... [--count 50] [--seed 1] [--commits N]

`compile` applies the patches of all the groups of a scan to a copy of a project, and compiles the result.
SOURCES holds the packages; with --module, those of
a module of the JDK. Files that do not compile to begin with, for want of a library, are left out of the copy. --tests
names JUnit 5 tests, which are run before and after the patches, with the jars in JUNIT_JARS (default: Debian's).

`sample` writes patches of production code into FOLDER, drawn at random and from the repositories in turn. They are
those that `scan` offers at HEAD or, with --commits, those of the findings that stop the last N commits, two a commit
at most.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple
from xml.etree import ElementTree

from clonegate.config import Settings
from clonegate.gate.change import Change
from clonegate.git import Repository
from clonegate.project.project import Project
from clonegate.publishing.choice import choose_model
from clonegate.records.patches import Declined, Naming, Patch
from clonegate.records.scan import Group
from clonegate.refactor.patches.groups import patchable_sets
from clonegate.refactor.patches.planner import plan
from clonegate.refactor.patches.trial import Trial
from clonegate.refactor.patches.writing import write_all
from clonegate.scan.survey import Survey
from clonegate.snapshot.disk import Folder
from clonegate.snapshot.sources import Sources
from clonegate.snapshot.stored import Stored
from clonegate.workspace import Workspace

JARS = "junit-jupiter-* junit-platform-* opentest4j* apiguardian* picocli univocity* hamcrest commons-io"
SLOW_TESTS = r".*(\.concurrent\.|StopWatch|ThreadUtils|Performance|FastDateParser|FastDateFormatTest|DurationFormat).*"


class Outcome(NamedTuple):
    patches: list[Patch]
    declined: list[Declined]  # one for each group that got no patch


def failing_files(sources: Path, classes: Path, options: Sequence[str]) -> dict[str, str]:
    """Each with javac's first error in it."""
    listing = classes.with_suffix(".txt")
    listing.write_text("\n".join(str(file) for file in sources.rglob("*.java") if file.name != "module-info.java"))
    general = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -nowarn -proc:none -encoding utf-8 -Xmaxerrs 5000".split()
    done = subprocess.run(["javac", *general, *options, "-d", classes, f"@{listing}"], capture_output=True, text=True)
    errors = re.findall(r"^(\S+\.java):(\d+: error.*)", done.stderr, re.MULTILINE)
    if done.returncode and not errors:
        raise SystemExit(done.stderr)
    return dict(reversed(errors))


def leave_out_what_fails(sources: Path, classes: Path, options: Sequence[str]) -> int:
    count = 0
    while failing := failing_files(sources, classes, options):
        count += len(failing)
        for path in failing:
            Path(path).unlink()
    return count


def groups_of(folder: Path) -> Sequence[Group]:
    sources, settings = Sources(folder, (".",), None), Settings(tests="fail")
    return Survey(sources, settings, choose_model(sources.files, None)[0]).scan().groups


def patch_all(folder: Path, groups: Sequence[Group]) -> Outcome:
    """As `fix GROUP` would."""
    trial = Trial(Folder(folder), "utf-8", lambda path: None)
    scanned, outcome = trial.project, Outcome([], [])
    for group in groups:
        results = [trial.attempt(members, Naming()) for members in patchable_sets(scanned, group)]
        outcome.patches.extend(patches := [result for result in results if isinstance(result, Patch)])
        outcome.declined.extend(result for result in results[:1] if not patches and isinstance(result, Declined))
    write_all(folder, trial.changes())
    return outcome


def test_results(tests: Path, classes: Path, jars: str, reports: Path) -> dict[str, str]:
    launcher = ["java", "-XX:+UseSerialGC", "-cp", os.pathsep.join([str(tests), str(classes), jars])]
    opened = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.lang", "java.lang.reflect", "java.util")]
    options = ["--scan-classpath", tests, "-N", SLOW_TESTS, "--details=none", "--reports-dir", reports]
    subprocess.run([*launcher, *opened, "org.junit.platform.console.ConsoleLauncher", *options], capture_output=True)
    cases = ElementTree.parse(reports / "TEST-junit-jupiter.xml").iter("testcase")
    outcomes = ((case, {child.tag for child in case} & {"failure", "error", "skipped"}) for case in cases)
    return {f"{case.get('classname')}.{case.get('name')}": min(tags, default="passed") for case, tags in outcomes}


def compare_tests(tests: Path, work: Path) -> bool:
    folder = Path(os.environ.get("JUNIT_JARS", "/usr/share/java"))
    jars = os.pathsep.join(str(jar) for name in JARS.split() for jar in folder.glob(f"{name}.jar"))
    shutil.copytree(tests, work / "tests")
    left_out = leave_out_what_fails(
        work / "tests", work / "test-classes", ["-cp", f"{work / 'before'}{os.pathsep}{jars}"]
    )
    before, after = (
        test_results(work / "test-classes", work / when, jars, work / f"{when}-tests") for when in ("before", "after")
    )
    changed = sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name))
    print(f"tests, less {left_out} files that do not compile: {dict(Counter(before.values()))} before,")
    print(f"{dict(Counter(after.values()))} after; {len(changed)} changed", *changed, sep="\n  ")
    return not changed


def report(groups: int, outcome: Outcome, failing: dict[str, str]) -> None:
    for condition, count in Counter(str(each.condition) for each in outcome.declined).most_common():
        print(f"{count:5} declined: {condition}")
    print(*(f"{path}:{error}\n" for path, error in failing.items()), sep="", end="")
    print(f"{groups} groups, {groups - len(outcome.declined)} of them patched")
    print(f"{len(outcome.patches)} patches: {dict(Counter(patch.action for patch in outcome.patches))}")
    print(f"{len(failing)} files fail to compile")


def compile_all(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name).resolve()
        copy = shutil.copytree(arguments.sources, work / "project/src/main/java")
        options = ["--patch-module", f"{arguments.module}={copy}"] if arguments.module else []
        left_out = leave_out_what_fails(copy, work / "before", options)
        groups = groups_of(work / "project")
        outcome = patch_all(work / "project", groups)
        failing = failing_files(copy, work / "after", options)
        print(f"{left_out} files left out")
        report(len(groups), outcome, failing)
        raise SystemExit(bool(failing) or bool(arguments.tests and not compare_tests(arguments.tests, work)))


def offered_by_scan(repository: Repository, chance: Random) -> Iterator[tuple[str, Patch]]:
    """Each with its commit. The working tree must be that of HEAD."""
    sources, head = Sources(repository.root, (".",), repository), repository.commit("HEAD")
    survey = Survey(sources, Settings(tests="skip"), choose_model(sources.files, None)[0])
    groups, project = (
        sorted(survey.every_group(), key=lambda group: group.id),
        Project(Stored(repository, head), "utf-8"),
    )
    for group in chance.sample(groups, len(groups)):
        if isinstance(patch := plan(project, patchable_sets(project, group)[0]), Patch):
            yield head, patch


def offered_by_check(repository: Repository, chance: Random, count: int) -> Iterator[tuple[str, Patch]]:
    listing = ["git", "log", "--first-parent", "--format=%H", f"-{count}", "--min-parents=1", "--", "*.java"]
    commits = subprocess.run(listing, cwd=repository.root, capture_output=True, text=True, check=True).stdout.split()
    workspace = Workspace(repository, {"tests": "skip"})
    for commit in chance.sample(commits, len(commits)):
        findings = workspace.check(Change.since(repository, f"{commit}^", commit)).findings
        offered = [finding for finding in findings if finding.counted and finding.offer]
        patches = (finding.patch() for finding in chance.sample(offered, min(len(offered), 2)))
        yield from ((commit, patch) for patch in patches if isinstance(patch, Patch))


def in_turn(sources: dict[Path, Iterator[tuple[str, Patch]]]) -> Iterator[tuple[Path, str, Patch]]:
    while sources:
        for root, patches in list(sources.items()):
            if found := next(patches, None):
                yield root, *found
            else:
                del sources[root]


def sample(arguments: argparse.Namespace) -> None:
    arguments.folder.mkdir(parents=True)
    sources = {}
    for folder in arguments.repositories:
        repository, chance = Repository.discover(folder), Random(arguments.seed)
        sources[repository.root] = (
            offered_by_check(repository, chance, arguments.commits)
            if arguments.commits
            else offered_by_scan(repository, chance)
        )
    number = 0
    for number, (root, commit, patch) in enumerate(islice(in_turn(sources), arguments.count), 1):
        heading = f"repository: {root}\ncommit: {commit}\nsummary: {patch.summary}\n\n"
        (arguments.folder / f"{number:02}.diff").write_bytes(heading.encode() + patch.diff)
    print(f"{number} patches in {arguments.folder}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    compiling, sampling = commands.add_parser("compile"), commands.add_parser("sample")
    compiling.set_defaults(run=compile_all)
    compiling.add_argument("sources", type=Path)
    compiling.add_argument("--module")
    compiling.add_argument("--tests", type=Path)
    sampling.set_defaults(run=sample)
    sampling.add_argument("folder", type=Path)
    sampling.add_argument("repositories", type=Path, nargs="+")
    for name, default in (("--count", 50), ("--seed", 1), ("--commits", 0)):
        sampling.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
