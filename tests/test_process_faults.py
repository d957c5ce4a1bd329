"""Signals, closed streams, and the ways in which other systems start processes and encode text."""

import json
import multiprocessing
import os
import stat
import subprocess
import sys

import pytest
from samples import EDITED_WRAP, OVERDUE, REWRITTEN_OVERDUE, WRAP
from workspace import CLONEGATE, assert_refused, path_of

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or devices")

# clonegate with batches so small that every pool starts. Under spawn, a worker runs this file as `__mp_main__`.
DRIVER = """
import multiprocessing, os, signal, sys
{preparation}
if __name__ == "__main__":
    from clonegate import cli, parallel
    from clonegate.detect import neighbourhoods
    from clonegate.index import store

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    multiprocessing.set_start_method({method!r})
    parallel.cores = lambda: 2
    store.BATCH_BYTES = store.FEW_BATCHES = 1
    neighbourhoods.PAIRS_IN_A_BATCH = neighbourhoods.FEWEST_FOR_FORKS = neighbourhoods.FEWEST_FOR_WORKERS = 1
    sys.exit(cli.main())
"""


def run_with_workers(repo, *arguments, method="spawn", preparation=""):
    driver = repo.root.with_name("driver.py")
    driver.write_text(DRIVER.format(method=method, preparation=preparation))
    command = [sys.executable, driver, *arguments]
    # Reading to the end of the pipes also shows that no worker outlives the run.
    return subprocess.run(command, cwd=repo.root, capture_output=True, text=True, start_new_session=True, timeout=300)


@pytest.mark.parametrize("method", sorted(set(multiprocessing.get_all_start_methods()) - {"fork"}))
def test_workers_that_inherit_nothing(project, method):
    project.commit(Loans=OVERDUE)
    project.stage(Copy=EDITED_WRAP, Late=REWRITTEN_OVERDUE)
    done = run_with_workers(project, "check", "--format", "json", method=method)
    assert done.returncode == 1 and json.loads(done.stdout) == project.json("check"), done.stderr


@posix
def test_ctrl_c_while_workers_start(project):
    once = 'if multiprocessing.current_process().name == "SpawnProcess-1": os.killpg(0, signal.SIGINT)'
    done = run_with_workers(project, "index", preparation=once)
    assert done.returncode == 130 and "Traceback" not in done.stderr, done.stderr


@posix
def test_workers_end_with_a_killed_parent(project):
    killing = "import subprocess; main = os.getpid(); run = subprocess.run\n"
    killing += (
        "subprocess.run = lambda *a, **k: run(*a, **k) if os.getpid() == main else (os.kill(main, 9), signal.pause())"
    )
    assert run_with_workers(project, "index", method="fork", preparation=killing).returncode == -9


@posix
def test_a_worker_that_dies(project):
    done = run_with_workers(project, "index", preparation='if __name__ != "__main__": os.kill(os.getpid(), 9)')
    assert done.returncode == 2 and "a worker process died" in done.stderr and "Traceback" not in done.stderr


def test_a_system_without_semaphores_does_the_work_in_one_process(project):
    project.stage(Copy=WRAP)
    done = run_with_workers(project, "check", preparation='sys.modules["multiprocessing.synchronize"] = None')
    assert done.returncode == 1 and "`Copy.wrap`" in done.stdout, done.stderr


@posix
@pytest.mark.parametrize("stderr_too", [False, True])
def test_a_closed_pipe(project, stderr_too):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        stderr = pipe if stderr_too else subprocess.PIPE
        done = subprocess.run([*CLONEGATE, "check"], cwd=project.root, stdout=pipe, stderr=stderr, text=True)
    assert done.returncode == 2 and (stderr_too or done.stderr.count("\n") == 1)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_stdout_on_a_full_disk(project):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*CLONEGATE, "check"], cwd=project.root, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr


@posix
@pytest.mark.parametrize("stream", [1, 2])
def test_a_stream_that_was_never_open(project, stream):
    project.stage(Copy=WRAP)
    assert project.run("check", preexec_fn=lambda: os.close(stream)).returncode == 1


@posix
def test_a_report_replaces_the_old_one_whole_or_not_at_all(project, tmp_path):
    import resource

    (tmp_path / "reports").mkdir()
    report = tmp_path / "reports/check.json"
    report.write_text("the old report")
    report.chmod(0o600)
    arguments = ("check", "--format", "json", "--output", report)
    done = project.run(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    assert_refused(done, "cannot write", "check.json")
    assert report.read_text() == "the old report" and list(report.parent.iterdir()) == [report]
    project.run(*arguments)
    assert json.loads(report.read_text())["passed"] and stat.S_IMODE(report.stat().st_mode) == 0o600


@posix
def test_a_report_is_written_through_links_and_devices(project, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    reports = ("--report", f"json={tmp_path / 'link'}", "--report", f"markdown={os.devnull}")
    assert "Checked nothing" in project.run("check", "--output", "/dev/stdout", *reports).stdout
    assert (tmp_path / "link").is_symlink() and json.loads((tmp_path / "target").read_text())["passed"]


@pytest.mark.parametrize("code_page", ["cp1252", "cp932"])
def test_a_legacy_code_page(project, tmp_path, code_page):
    name = "größe折り返す"
    project.stage(**{name: WRAP.replace("wrap", name)})
    command = [*CLONEGATE, "check", f"--report=json={tmp_path}/report.json", f"--report=markdown={tmp_path}/report.md"]
    done = subprocess.run(
        command, cwd=project.root, capture_output=True, env={**os.environ, "PYTHONIOENCODING": code_page}
    )
    assert done.returncode == 1 and name.encode(code_page, "backslashreplace") in done.stdout
    assert json.loads((tmp_path / "report.json").read_text("ascii"))["findings"][0]["method"]["path"] == path_of(name)
    assert name in (tmp_path / "report.md").read_text("utf-8")


def test_running_out_of_memory(project):
    exhausting = "import numpy; numpy.concatenate = lambda *a, **k: bytearray(1 << 60)"
    assert_refused(run_with_workers(project, "index", preparation=exhausting), "not enough memory")


@pytest.mark.parametrize("room", [0, 1, 4])
def test_a_limit_on_threads_leaves_the_work_to_one_core(project, room):
    limiting = f"""
import threading
start = threading.Thread.start
def limited(thread):
    if threading.active_count() > {room}:
        raise RuntimeError("can't start new thread")
    start(thread)
threading.Thread.start = limited
"""
    project.stage(Copy=EDITED_WRAP)
    done = run_with_workers(project, "check", "--format", "json", preparation=limiting)
    assert (done.stderr, json.loads(done.stdout)) == ("", project.json("check"))


@posix
@pytest.mark.parametrize("limit", range(8, 26, 3))
def test_a_limit_on_open_files_gives_the_verdict_or_is_named(project, limit):
    project.stage(Copy=EDITED_WRAP)
    limiting = f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({limit}, {limit}))"
    done = run_with_workers(project, "check", "--format", "json", preparation=limiting)
    if done.returncode == 2 and limit < 20:
        assert_refused(done, "ulimit -n")
    else:
        assert (done.stderr, json.loads(done.stdout)) == ("", project.json("check"))


def test_a_staged_mode_is_not_called_nothing(project):
    project.git("update-index", "--chmod=+x", path_of("Text"))
    assert project.json("check")["nothing_checked"] == "no Java file was added or edited"


@pytest.mark.parametrize("path", [path_of("Text"), "src"])
def test_a_damaged_git_object_is_never_a_pass(project, path):
    project.stage(Text=WRAP + EDITED_WRAP)
    name = project.git("rev-parse", f"HEAD:{path}").stdout.strip()
    stored = project.root / ".git/objects" / name[:2] / name[2:]
    stored.chmod(0o644)
    stored.write_bytes(stored.read_bytes()[:-20])
    assert_refused(project.run("check"), "git")
