"""`check` run inside the test's process, for tests that need dozens of runs or smaller thresholds."""

import json
import shutil
from contextlib import chdir, contextmanager, redirect_stdout
from io import StringIO

from clonegate.cli import main


def cache_of(repo):
    return repo.root / ".git/clonegate"


def cache_files(repo, pattern="*.*"):
    return sorted(cache_of(repo).glob(f"v*/{pattern}"))


def report_of(repo, *arguments):
    with chdir(repo.root), redirect_stdout(StringIO()) as printed:
        assert main([*arguments, "--format", "json"]) in (0, 1)
    return json.loads(printed.getvalue())


@contextmanager
def without_cache(repo):
    aside = cache_of(repo).with_name("aside")
    cache_of(repo).mkdir(exist_ok=True)
    cache_of(repo).rename(aside)
    yield
    shutil.rmtree(cache_of(repo), ignore_errors=True)
    aside.rename(cache_of(repo))
