"""The GitHub workflow that runs the gate."""

import json
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from clonegate.adoption import journal
from clonegate.adoption.journal import Step
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.installation import origin

FILE = ".github/workflows/clonegate.yml"
_ACTION = re.compile(r"\w[\w.-]*/[\w./-]+@[\w./-]+", re.ASCII)
_ON_GITHUB = re.compile(r"github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
_WORKFLOW = """name: clonegate

on:
  pull_request:
  merge_group:
  push:
    branches: [{branch}] # also builds the index that pull requests start from

permissions:
  contents: read

jobs:
  clonegate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: clonegate
        uses: {action}
"""
_TOTAL_STEP = """      - name: Enforce max-total
        uses: {action}
        with:
          mode: scan
"""


def is_on_github(repository: Repository) -> bool:
    return (repository.root / ".github").is_dir() or bool(_github_name(repository))


def existing(repository: Repository) -> Path | None:
    """A workflow that runs clonegate already, or that stands where the new one would."""
    wanted = repository.root / FILE
    files = sorted(filter(Path.is_file, wanted.parent.glob("*.y*ml")))
    return next((file for file in files if file == wanted or b"clonegate" in file.read_bytes()), None)


def checked_action(text: str) -> str:
    if not _ACTION.fullmatch(text):
        raise ClonegateError(f"{text!r} names no action", "Write it as OWNER/clonegate@COMMIT")
    return text


def own_action() -> str | None:
    """This clonegate as an action, if it came from GitHub or from a checkout of a commit that is there."""
    url, commit = origin()
    if url and commit and (found := _ON_GITHUB.search(url)):
        return f"{found[1]}@{commit}"
    if url and url.startswith("file:") and (folder := Path(url2pathname(urlsplit(url).path)) / ".git").exists():
        with suppress(ClonegateError):
            checkout = Repository.discover(folder.parent)
            commit = checkout.commit(commit or "HEAD")
            name = _github_name(checkout)
            if name and checkout.run("for-each-ref", "--contains", commit, "refs/remotes/origin"):
                return f"{name}@{commit}"
    return None


def step(repository: Repository, action: str, enforces_total: bool) -> Step:
    journal.read_inside(repository.root, repository.root / FILE)
    text = (_WORKFLOW + _TOTAL_STEP * enforces_total).format(action=action, branch=json.dumps(_main_branch(repository)))
    return journal.rewritten(repository.root / FILE, text.encode())


def _github_name(repository: Repository) -> str | None:
    url = repository.attempt("config", "remote.origin.url") or b""
    return found[1] if (found := _ON_GITHUB.search(url.decode(errors="replace").strip())) else None


def _main_branch(repository: Repository) -> str:
    def target(ref: str) -> str:
        return (repository.attempt("symbolic-ref", "--quiet", "--short", ref) or b"").decode(errors="replace").strip()

    usual = (name for name in ("main", "master") if repository.find_commit(f"refs/heads/{name}"))
    return target("refs/remotes/origin/HEAD").removeprefix("origin/") or next(usual, target("HEAD") or "main")
