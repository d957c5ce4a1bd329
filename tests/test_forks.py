"""Sharing work among forks changes nothing but the time. Each case has its own process, with no other thread."""

import json
import os
import subprocess
import sys

import pytest
from samples import CHECKSUM, RETRY, WRAP, renamed
from test_pasted_blocks import BLOCK, HANDLER, IMPORTER, holding

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
PREAMBLE = """
import os, time
from clonegate import forks
forks.cores = lambda: 3
leader = os.getpid()
def until_a_fork_has_worked(act):
    reading, writing = os.pipe()
    def work(item):
        if os.getpid() != leader:
            os.write(writing, b"x")
            return act(item)
        if item == 0:
            os.read(reading, 1)
        return item
    return work
"""


def printed_by(code):
    done = subprocess.run([sys.executable, "-c", PREAMBLE + code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_results_of_forks_come_in_order():
    results = eval(printed_by("print(forks.shared_out(until_a_fork_has_worked(lambda n: -n), range(50)))"))
    assert list(map(abs, results)) == list(range(50)) and min(results) < 0


@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), 9)", "1 / 0", "lambda: 'cannot be pickled'"])
def test_what_a_fork_fails_to_deliver_is_done_by_the_leader(mishap):
    code = f"print(forks.shared_out(until_a_fork_has_worked(lambda n: {mishap}), range(9)))"
    assert printed_by(code) == str(list(range(9)))


def test_an_error_is_raised_once_and_leaves_no_process():
    code = """
try:
    forks.shared_out(lambda n: 1 / (8 - n), range(9))
except ZeroDivisionError:
    try:
        os.wait()
    except ChildProcessError:
        print("raised, and alone")
"""
    assert printed_by(code) == "raised, and alone"


def test_steps_are_taken_here_until_the_work_aside_is_done():
    code = """
reading, writing = os.pipe()
taken = []
def first():
    os.write(writing, b"x")
    os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
    taken.append("first")
print(forks.aside(lambda: os.read(reading, 1) and os.getpid() != leader, [first, lambda: taken.append("late")]), taken)
"""
    assert printed_by(code) == "True ['first']"


@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), 9)", "1 / 0", "lambda: 'cannot be pickled'"])
def test_work_aside_outlives_a_failed_fork(mishap):
    code = f"print(forks.aside(lambda: 'done' if os.getpid() == leader else {mishap}, [int]))"
    assert printed_by(code) == "done"


def test_a_head_start_gives_way_to_a_block_that_is_found_later(project):
    """The whole match alone is advised on first. The finding must still name both."""
    project.commit(Importer=holding(IMPORTER, BLOCK))
    project.stage(Handler=holding(HANDLER, BLOCK), Again=holding(HANDLER, BLOCK), Copy=WRAP)
    one_core = {min(os.sched_getaffinity(0))}
    alone = project.run("check", "--format", "json", preexec_fn=lambda: os.sched_setaffinity(0, one_core)).stdout
    assert max(len(finding["matches"]) for finding in json.loads(alone)["findings"]) == 2
    assert project.run("check", "--format", "json").stdout == alone


def test_a_check_says_the_same_on_one_core_as_on_all(project):
    copies = {f"Copy{n}": renamed(code, passesLuhn=f"check{n}") for n, code in enumerate([CHECKSUM, WRAP, RETRY] * 2)}
    project.stage(**copies)
    one_core = {min(os.sched_getaffinity(0))}
    for form in ("json", "sarif"):
        alone = project.run("check", "--format", form, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
        assert alone.returncode == 1 and "Copy5" in alone.stdout
        assert project.run("check", "--format", form).stdout == alone.stdout


def test_a_check_leaves_no_process_for_others_to_collect(project):
    """The caller adopts every orphan, as the first process of a container does."""
    project.stage(**{f"Copy{n}": code for n, code in enumerate([CHECKSUM, WRAP, RETRY] * 2)})
    check = "from clonegate.cli import run_and_exit; run_and_exit()"
    code = f"""
import ctypes, subprocess, sys
PR_SET_CHILD_SUBREAPER = 36
assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
done = subprocess.run([sys.executable, "-c", {check!r}, "check"], cwd={str(project.root)!r}, capture_output=True)
try:
    print("left", os.wait())
except ChildProcessError:
    print(done.returncode)
"""
    assert printed_by(code) == "1"
