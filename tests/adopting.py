"""`init` as a user runs it, and what a repository looks like before and after."""

import os
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO

from samples import RENAMED_WRAP, RETRY

from clonegate.cli import main


def run_init(repo, *arguments):
    """In the test's process, since starting one costs more than the work. Hooks and the trial commit are real."""
    with chdir(repo.root), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as errors:
        code = main(["init", *arguments])
    return subprocess.CompletedProcess(arguments, code, out.getvalue(), errors.getvalue())


def init(repo, *arguments):
    done = run_init(repo, "--yes", "--commits=0", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_of(folder):
    """With git's own files, but not the cache."""
    return {
        path.relative_to(folder).as_posix(): (
            os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes(),
            path.lstat().st_mode,
        )
        for path in folder.rglob("*")
        if "/.git/clonegate/" not in f"{path.as_posix()}/"
    }


def write_script(repo, path, text):
    repo.write(path, text)
    (repo.root / path).chmod(0o755)


def commit_with_short_path(repo):
    command = ["git", "commit", "--message", "change"]
    environment = os.environ | ({"PATH": os.defpath} if os.name == "posix" else {})
    return subprocess.run(command, cwd=repo.root, env=environment, capture_output=True, encoding="utf-8")


def assert_gated(repo):
    """A copy is really stopped, other code is committed, and no tracked file names a place on this machine."""
    repo.stage(Copy=RENAMED_WRAP)
    stopped = commit_with_short_path(repo)
    assert stopped.returncode and (stopped.stdout + stopped.stderr).count("error[new-clone]") == 1, stopped
    repo.stage(Copy=RETRY)
    passed = commit_with_short_path(repo)
    assert passed.returncode == 0, passed
    places = ("bin/clonegate", "bin/python", str(repo.root))
    assert not repo.git("grep", "--fixed-strings", *(f"-e{place}" for place in places), check=False).stdout
