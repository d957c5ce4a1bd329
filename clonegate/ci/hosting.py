"""Where the sources can be read on the web."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from clonegate.git import Repository
from clonegate.records.scan import Hosted
from clonegate.snapshot.base import Snapshot

# Any user name and password are dropped, and so is the port of anything but the web.
_REMOTE = re.compile(
    r"(?:(?P<web>https?)://(?:[^/]*@)?(?P<site>[\w.-]+(?::\d+)?)/"
    r"|(?:ssh|git)://(?:[^/]*@)?(?P<server>[\w.-]+)(?::\d+)?/"
    r"|[\w.-]+@(?P<alias>[\w-]+\.[\w.-]+):/?)"
    r"(?P<project>[\w.~/-]+?)(?:\.git)?/?"
)
# By a word in the host's name: what stands before the commit, and how lines are named.
_HOSTS = {
    "github": ("blob", "#L{start}-L{end}"),
    "gitlab": ("-/blob", "#L{start}-{end}"),
    "bitbucket.org": ("src", "#lines-{start}:{end}"),
    "codeberg": ("src/commit", "#L{start}-L{end}"),
    "gitea": ("src/commit", "#L{start}-L{end}"),
}


def hosted(repository: Repository, files: Snapshot, environment: Mapping[str, str]) -> Hosted | None:
    """At the newest commit that the remote is known to have."""
    head = repository.find_commit("HEAD")
    if found := _in_ci(environment):
        commit = head
    else:
        found = _of_remote((repository.attempt("config", "remote.origin.url") or b"").decode(errors="replace").strip())
        commit = found and head and next(iter(repository.edges(head, "--remotes=origin")), None)
    if not (found and commit):
        return None
    changed = frozenset(change.path for change in files.changes_from(commit))
    return Hosted(_root(*found, commit), _HOSTS[found[1]][1], changed)


def permalink_root(environment: Mapping[str, str], commit: str) -> str | None:
    """Where the CI system that runs this job shows the commit's files."""
    found = _in_ci(environment)
    return found and _root(*found, commit)


def _root(project: str, host: str, commit: str) -> str:
    return quote(f"{project}/{_HOSTS[host][0]}/{commit}", safe=":/")


def _in_ci(environment: Mapping[str, str]) -> tuple[str, str] | None:
    if (server := environment.get("GITHUB_SERVER_URL")) and (project := environment.get("GITHUB_REPOSITORY")):
        return f"{server}/{project}", "github"
    return (project, "gitlab") if (project := environment.get("CI_PROJECT_URL")) else None


def _of_remote(url: str) -> tuple[str, str] | None:
    if not (found := _REMOTE.fullmatch(url)):
        return None
    host = found["site"] or found["server"] or found["alias"]
    kind = next((word for word in _HOSTS if word in host.lower()), None)
    return (f"{found['web'] or 'https'}://{host}/{found['project']}", kind) if kind else None
