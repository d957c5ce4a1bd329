"""Most of a small check is starting up, so what it imports and how often it starts git are pinned."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from samples import CHECKSUM, OVERDUE, RENAMED_WRAP, RETRY, REWRITTEN_OVERDUE, WRAP
from test_levels import scoring_everything
from workspace import CLONEGATE, path_of

EDITED_CHECKSUM = CHECKSUM.replace("        return ", "        audit();\n        return ")
# With whatever these import themselves, which depends on their versions.
ALLOWED_IMPORTS = """
import numpy, rapidfuzz.distance, tree_sitter, tree_sitter_java
import argparse, bisect, dataclasses, gc, hashlib, heapq, json, mmap, pathlib, random, runpy, shutil, struct
import pickle, subprocess, textwrap, zlib
argparse.ArgumentParser().parse_args([])
"""
NOT_FOR_A_CLEAN_CHECK = ("project", "refactor", "java.facts", "java.comparing", "detect.explain", "scan", "ci")


def imported_by(repo, *arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines() if line.startswith("import time:")}


def imported_by_check(repo):
    return imported_by(repo, *CLONEGATE[1:], "check")


def git_commands(repo, *arguments):
    """Sorted, since some run side by side."""
    trace = repo.root / ".git/trace"
    done = repo.run("check", *arguments, env=os.environ | {"GIT_TRACE": str(trace)})
    assert done.returncode in (0, 1), done.stderr
    lines = trace.read_text().splitlines()
    return sorted(line.partition("built-in: git ")[2].split()[0] for line in lines if "built-in: git " in line)


@pytest.fixture
def indexed(project):
    """The listing is one commit behind, as it is in daily use."""
    project.run("index")
    project.write("README.md", "Hello")
    project.commit()
    return project


def test_a_clean_check_imports_only_what_it_needs(project):
    project.stage(Retry=RETRY, Cards=EDITED_CHECKSUM)
    imported = imported_by_check(project)
    own = {name for name in imported if name.partition(".")[0] == "clonegate"}
    assert imported - own - imported_by(project, "-c", ALLOWED_IMPORTS) == set()
    assert "clonegate.gate.verdict" in own
    assert own & {f"clonegate.{name}" for name in NOT_FOR_A_CLEAN_CHECK} == set()


def test_a_note_costs_the_text_report_no_advice(repo):
    repo.commit(Old=OVERDUE)
    repo.stage(New=REWRITTEN_OVERDUE)
    check = ("check", *scoring_everything(repo, 0.6))
    assert "note[possible-clone]" in repo.run(*check).stdout
    assert "clonegate.project" not in imported_by(repo, *CLONEGATE[1:], *check)
    assert repo.json(*check)["findings"][0]["advice"]["text"]


def test_no_module_of_a_check_calls_what_imports_masked_arrays(project):
    """numpy does so only for some inputs, so the sources are read. `ragged` has stand-ins."""
    project.stage(Copy=WRAP)
    own = [name for name in imported_by_check(project) if name.startswith("clonegate.")]
    sources = {name: Path(find_spec(name).origin).read_text("utf-8") for name in own}
    assert "clonegate.index.search" in sources
    assert [name for name, source in sources.items() if re.search(r"np\.(isin|unique|\w+1d)\(", source)] == []


def test_a_finding_loads_no_heavy_package(project):
    project.stage(Copy=WRAP)
    imported = imported_by_check(project)
    assert "numpy" in imported and not imported & {"scipy", "sklearn", "gensim", "rich", "git", "multiprocessing"}


def test_a_commit_without_java_loads_neither_numpy_nor_the_parser(project):
    project.write("README.md", "Hello")
    project.stage()
    imported = imported_by_check(project)
    assert "clonegate" in imported and not imported & {"numpy", "tree_sitter", "dataclasses"}


@pytest.mark.parametrize("added", [{}, {"Retry": RETRY}])
def test_a_staged_check_starts_git_six_times(indexed, added):
    indexed.stage(Cards=EDITED_CHECKSUM, **added)
    assert git_commands(indexed) == ["cat-file", "cat-file", "diff-index", "diff-tree", "rev-parse", "rev-parse"]


def test_a_finding_reads_the_changed_files_no_second_time(indexed):
    indexed.commit(Copy=RENAMED_WRAP)
    (indexed.root / path_of("Copy")).unlink()
    assert git_commands(indexed, "--base", "HEAD^") == [
        *("cat-file", "cat-file", "cat-file", "diff-tree", "diff-tree", "ls-tree", "ls-tree"),
        *("merge-base", "rev-parse", "rev-parse"),
    ]
