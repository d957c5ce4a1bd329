"""Applies the patches that `fix` has for the groups and pairs of a scan to a copy of a project, and compiles it.

    python benchmarks/patches.py SOURCES [--module NAME] [--tests FOLDER] [--patches FOLDER]

SOURCES holds the packages; with --module, those of a module of the JDK. Files that do not compile to begin with, for
want of a library, are left out of the copy. --tests names JUnit 5 tests, which are run as they stand before and after
the patches, with the jars in JUNIT_JARS (default: Debian's). --patches keeps each patch, for reading.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from clonegate.config import Settings
from clonegate.publishing.choice import choose_model
from clonegate.records.patches import Declined, Patch
from clonegate.records.scan import Group
from clonegate.refactor.patches.groups import patchable_sets
from clonegate.refactor.patches.trial import Trial
from clonegate.refactor.patches.writing import write_all
from clonegate.scan.survey import Survey
from clonegate.snapshot.disk import Folder
from clonegate.snapshot.sources import Sources

JARS = "junit-jupiter-* junit-platform-* opentest4j* apiguardian* picocli univocity* hamcrest commons-io"
SLOW_TESTS = r".*(\.concurrent\.|StopWatch|ThreadUtils|Performance|FastDateParser|FastDateFormatTest|DurationFormat).*"


class Outcome(NamedTuple):
    of_groups: list[Patch]
    of_pairs: list[Patch]
    declined: list[Declined]  # one for each group that got no patch of either kind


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
    """As `fix GROUP` would, and then as `fix PAIR` would for the first pair of each group that is left."""
    trial = Trial(Folder(folder), "utf-8", lambda path: None)
    scanned, outcome, left = trial.project, Outcome([], [], []), []
    for group in groups:
        results = [trial.attempt(members, urgent=False) for members in patchable_sets(scanned, group)]
        outcome.of_groups.extend(patches := [result for result in results if isinstance(result, Patch)])
        left += [] if patches else [group.copies[0].link]
    for link in left:
        result = trial.attempt([link.part, link.match], urgent=True)
        (outcome.of_pairs if isinstance(result, Patch) else outcome.declined).append(result)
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


def keep(outcome: Outcome, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for kind, patches in (("group", outcome.of_groups), ("pair", outcome.of_pairs)):
        for number, patch in enumerate(patches, 1):
            (folder / f"{kind}-{number:03}.diff").write_bytes(f"{patch.summary}\n\n".encode() + patch.diff)


def report(groups: int, outcome: Outcome, failing: dict[str, str]) -> None:
    for condition, count in Counter(str(each.condition) for each in outcome.declined).most_common():
        print(f"{count:5} declined: {condition}")
    print(*(f"{path}:{error}\n" for path, error in failing.items()), sep="", end="")
    print(f"{groups} groups, {groups - len(outcome.declined)} of them patched")
    for kind, patches in (("groups", outcome.of_groups), ("pairs", outcome.of_pairs)):
        print(f"{len(patches)} patches of {kind}: {dict(Counter(patch.action for patch in patches))}")
    print(f"{len(failing)} files fail to compile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--module")
    parser.add_argument("--tests", type=Path)
    parser.add_argument("--patches", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name).resolve()
        copy = shutil.copytree(arguments.sources, work / "project/src/main/java")
        options = ["--patch-module", f"{arguments.module}={copy}"] if arguments.module else []
        left_out = leave_out_what_fails(copy, work / "before", options)
        groups = groups_of(work / "project")
        outcome = patch_all(work / "project", groups)
        failing = failing_files(copy, work / "after", options)
        if arguments.patches:
            keep(outcome, arguments.patches)
        print(f"{left_out} files left out")
        report(len(groups), outcome, failing)
        raise SystemExit(bool(failing) or bool(arguments.tests and not compare_tests(arguments.tests, work)))


if __name__ == "__main__":
    main()
