"""`fix` on whole programs, from a stopped commit to one that passes and prints what it did before.

In `fixes/*.case`, `=== old PATH` files are committed and `=== new PATH` files are staged. `expect: safe` marks a trap,
where the obvious patch is wrong: it may be left, or patched correctly.
"""

import re
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from clonegate.cli import main
from tests.in_process import report_of
from tests.programs import behaviours, modules_in, needs_javac
from tests.workspace import Repo

CASES = sorted(Path(__file__).with_name("fixes").glob("*.case"))
pytestmark = pytest.mark.xdist_group("fix examples")


def sources_in(repo):
    return {file.relative_to(repo.root).as_posix(): file.read_bytes() for file in repo.root.rglob("*.java")}


def fixed(case, root):
    head, *parts = re.split(r"^=== (old|new) (\S+)\n", case.read_text(), flags=re.MULTILINE)
    header = dict(re.findall(r"^(\w+): *(.*\S)", head, re.MULTILINE))
    repo = Repo.create(root)
    for stage, finish in (("old", repo.commit), ("new", repo.stage)):
        for kind, path, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if kind == stage:
                repo.write(path, text.replace("\n", "\r\n") if "crlf" in header else text)
        finish()
    before, report = sources_in(repo), report_of(repo, "check")
    with chdir(root), redirect_stdout(StringIO()):
        code = main(["fix"])
    repo.stage()
    return {"header": header, "before": before, "after": sources_in(repo), "report": report, "code": code, "repo": repo}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return {case.stem: fixed(case, tmp_path_factory.mktemp("case") / "repo") for case in CASES}


def test_a_stopped_commit_passes_after_the_fix(outcomes):
    for name, outcome in outcomes.items():
        if outcome["header"]["expect"] == "fixed":
            assert not outcome["report"]["passed"] and outcome["code"] == 0, name
            assert report_of(outcome["repo"], "check")["passed"], name


def test_a_finding_is_called_fixable_just_when_it_is_patched(outcomes):
    for name, outcome in outcomes.items():
        promised = any(finding["advice"]["fixable"] for finding in outcome["report"]["findings"])
        assert promised == (outcome["before"] != outcome["after"]), name


@needs_javac
def test_every_program_prints_what_it_did(outcomes, tmp_path):
    changed = {name: outcome for name, outcome in outcomes.items() if outcome["before"] != outcome["after"]}
    programs = {
        (name, when): (outcome[when], modules_in(outcome["header"].get("modules", ".")))
        for name, outcome in changed.items()
        for when in ("before", "after")
    }
    printed = behaviours(tmp_path, programs)
    for name in changed:
        assert isinstance(printed[name, "before"], str) and printed[name, "before"], name
        assert printed[name, "after"] == printed[name, "before"], name
