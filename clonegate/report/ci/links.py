"""Paths as URLs."""

from collections.abc import Mapping
from urllib.parse import quote


def uri_of(path: str) -> str:
    return quote(path, errors="surrogateescape")


def permalink_root(environment: Mapping[str, str], commit: str) -> str | None:
    """Where the CI system that runs this job shows the commit's files."""
    if (server := environment.get("GITHUB_SERVER_URL")) and (project := environment.get("GITHUB_REPOSITORY")):
        return quote(f"{server}/{project}/blob/{commit}", safe=":/")
    if project := environment.get("CI_PROJECT_URL"):
        return quote(f"{project}/-/blob/{commit}", safe=":/")
    return None
