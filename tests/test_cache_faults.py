"""Kills, damage, races and disks that refuse: none of them changes a verdict."""

import itertools
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
from in_process import cache_files, cache_of, report_of
from samples import EDITED_WRAP, RETRY, WRAP
from workspace import CLONEGATE, Repo

from clonegate import arrayfile
from clonegate.index import compaction

FILE_EVENTS = ("open", "os.rename", "os.remove", "os.utime", "os.mkdir")


@pytest.fixture
def sealing(monkeypatch):
    """Even small cache files are mapped and sealed, as those of a large repository are."""
    monkeypatch.setattr(arrayfile, "ALWAYS_VERIFIED_BYTES", 100)


def is_killed_at(repo, step):
    """Runs `index` in a child that is killed after this many operations on cache files."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, -signal.SIGKILL)
        return bool(code)
    steps = itertools.count()

    def watch(event, arguments):
        if event in FILE_EVENTS and str(arguments[0]).startswith(str(cache_of(repo))) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.addaudithook(watch)
        report_of(repo, "index")
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_every_step_of_an_update_and_compaction(project, sealing, monkeypatch, tmp_path):
    monkeypatch.setattr(compaction, "MOST_SEGMENTS", 2)
    report_of(project, "index")
    project.commit(Retry=RETRY)
    report_of(project, "index")
    project.stage(Copy=EDITED_WRAP)
    shutil.copytree(cache_of(project), tmp_path / "before")
    expected = report_of(project, "check")
    assert expected["findings"] and len(cache_files(project, "*.segment")) < 3
    left_partial = 0
    for step in itertools.count():
        shutil.rmtree(cache_of(project))
        shutil.copytree(tmp_path / "before", cache_of(project))
        if not is_killed_at(project, step):
            break
        left_partial += bool(cache_files(project, "*.partial"))
        assert report_of(project, "check") == expected
    assert left_partial >= 2  # the new segment and the merged one


@pytest.mark.parametrize("damage", ["cut short", "cut short and sealed again", "overwritten", "swapped", "a folder"])
def test_damage_to_sealed_files(project, sealing, damage):
    project.stage(Copy=EDITED_WRAP)
    expected = [report_of(project, command) for command in ("check", "scan")]
    contents = {path: path.read_bytes() for path in cache_files(project)}
    assert len(contents) == 4 and all(path.stat().st_mtime == arrayfile.SEALED_AT for path in contents)
    for number, (path, content) in enumerate(contents.items()):
        half, other = len(content) // 2, list(contents.values())[number - 1]
        path.write_bytes({"overwritten": content[:-64] + b"\x7f" * 64, "swapped": other}.get(damage, content[:half]))
        if damage == "cut short and sealed again":
            os.utime(path, (arrayfile.SEALED_AT, arrayfile.SEALED_AT))
        if damage == "a folder" and path.suffix == ".segment":
            path.unlink()
            path.mkdir()
    damaged = {path: path.read_bytes() for path in contents if path.is_file()}
    assert [report_of(project, command) for command in ("check", "scan")] == expected
    assert not any(path.exists() and path.read_bytes() == content for path, content in damaged.items())


def test_leftovers_are_removed_once_they_are_old(project):
    report_of(project, "index")
    current = cache_files(project)[0].parent
    old = [current / "a.segment.1.partial", cache_of(project) / "v0-utf-8"]
    kept = [current / "b.segment.2.partial", cache_of(project) / "v1-utf-8", cache_of(project) / "models"]
    for path in old + kept:
        path.touch() if path.suffix else path.mkdir()
    for path in [*old, kept[-1]]:
        os.utime(path, (0, 0))
    project.stage(Retry=RETRY)
    report_of(project, "check")
    assert [path for path in old + kept if path.exists()] == kept


def test_eight_checks_at_once_from_four_worktrees(project, tmp_path):
    for number in range(compaction.MOST_SEGMENTS):  # so that each racer finds a compaction due
        project.commit(Counter=f"int count = {number};")
        report_of(project, "index")
    worktrees = [Repo(tmp_path / f"tree{number}") for number in range(4)]
    for number, worktree in enumerate(worktrees):
        project.git("worktree", "add", "--detach", worktree.root, f"HEAD~{number}")
        worktree.stage(**{f"Copy{number}": WRAP})
    command = [*CLONEGATE, "check", "--format", "json"]
    racers = [subprocess.Popen(command, cwd=tree.root, stdout=subprocess.PIPE) for tree in worktrees * 2]
    reports = [json.loads(racer.communicate()[0]) for racer in racers]
    assert [report["findings"][0]["method"]["name"] for report in reports[:4]] == [f"Copy{n}.wrap" for n in range(4)]
    assert reports == [report_of(worktree, "check") for worktree in worktrees] * 2


def run_after_mounting(repo, mounting, *arguments):
    """The mounts are private to the one process, and end with it."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*private, mounting], cwd=repo.root).returncode:
        pytest.skip("needs a mount namespace")
    script = f"{mounting} && exec {shlex.join([*CLONEGATE, *arguments])}"
    return subprocess.run([*private, script], cwd=repo.root, capture_output=True, text=True)


REFUSING = {
    "No space left on device": "mount -t tmpfs -o size=4k full .git/clonegate && seq 99 > .git/clonegate/filler",
    "Read-only file system": "mount --bind .git .git && mount -o remount,bind,ro .git",
}


@pytest.mark.parametrize("cause", REFUSING)
def test_a_disk_that_refuses_the_cache(project, monkeypatch, cause):
    monkeypatch.setenv("LC_ALL", "C")
    cache_of(project).mkdir()
    project.write(".gitattributes", "gen/** linguist-generated\n")  # for which git needs a scratch index
    project.commit()
    project.stage(Copy=WRAP)
    checked = run_after_mounting(project, REFUSING[cause], "check")
    assert checked.returncode == 1 and "`Copy.wrap`" in checked.stdout and cause in checked.stdout
    indexed = run_after_mounting(project, REFUSING[cause], "index")
    assert indexed.returncode == 2 and cause in indexed.stderr
