"""`fix` on whole programs, from a stopped commit to one that passes and prints what it did before.

In `fixes/*.case`, `=== old PATH` files are committed and `=== new PATH` files are staged. `expect: safe` marks a trap,
where the obvious patch is wrong: it may be left, or patched correctly.
"""

import re
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

from in_process import report_of
from programs import behaviours, modules_in, needs_javac
from workspace import Repo

from clonegate.cli import main

CASES = sorted(Path(__file__).with_name("fixes").glob("*.case"))


def sources_in(repo):
    return {file.relative_to(repo.root).as_posix(): file.read_bytes() for file in repo.root.rglob("*.java")}


def staged(case, root):
    head, *parts = re.split(r"^=== (old|new) (\S+)\n", case.read_text(), flags=re.MULTILINE)
    header = dict(re.findall(r"^(\w+): *(.*\S)", head, re.MULTILINE))
    repo = Repo.create(root)
    for stage, finish in (("old", repo.commit), ("new", repo.stage)):
        for kind, path, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if kind == stage:
                repo.write(path, text.replace("\n", "\r\n") if "crlf" in header else text)
        finish()
    return header, repo


@needs_javac
def test_each_stopped_commit_passes_after_its_fix_and_prints_what_it_did(tmp_path):
    programs = {}
    for case in CASES:
        header, repo = staged(case, tmp_path / case.stem)
        before, report = sources_in(repo), report_of(repo, "check")
        with chdir(repo.root), redirect_stdout(StringIO()):
            code = main(["fix"])
        repo.stage()
        after = sources_in(repo)
        assert any(finding["advice"]["fixable"] for finding in report["findings"]) == (after != before), case.stem
        if header["expect"] == "fixed":
            assert not report["passed"] and after != before, case.stem
        if after != before:
            assert code == 0 and report_of(repo, "check")["passed"], case.stem
            modules = modules_in(header.get("modules", "."))
            programs |= {(case.stem, "before"): (before, modules), (case.stem, "after"): (after, modules)}
    printed = behaviours(tmp_path / "programs", programs)
    for name, _ in programs:
        assert isinstance(printed[name, "before"], str) and printed[name, "before"], name
        assert printed[name, "after"] == printed[name, "before"], name
