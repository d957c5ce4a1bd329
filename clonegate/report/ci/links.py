"""Paths as URLs."""

from urllib.parse import quote


def uri_of(path: str) -> str:
    return quote(path, errors="surrogateescape")
