"""The change that a CI job should judge, from a named base or from GitHub's event."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import reduce
from pathlib import Path
from typing import Any

from clonegate.ci.remote import Remote, is_commit_id
from clonegate.errors import ClonegateError
from clonegate.gate.change import Change
from clonegate.git import Repository

_NAME_IT = "Name what to compare with: the action's `base` input, or `--base`"


@dataclass(frozen=True)
class Range:
    head: str
    parents: list[str]  # none: all of `head` is new
    target: str | None  # the commit whose settings are "the base's"
    name: str | None  # of the base, as a developer's clone knows it
    shown: str | None = None  # the pull request's own commit, where `head` is GitHub's trial merge of it

    @property
    def is_empty(self) -> bool:
        return self.parents == [self.head]

    def change(self, remote: Remote) -> Change:
        remote.fetch_files_not_checked_out(self.head)
        if self.target:
            remote.fetch_rules(self.target)
        for parent in self.parents:
            remote.fetch_replaced_files(parent, self.head)
        return Change.between(remote.repository, self.parents, self.head)._replace(base=self.name)

    def shown_line(self, remote: Remote, path: str, line: int) -> int:
        """GitHub draws annotations on the pull request's commit, where the base's later edits shift no line."""
        with suppress(ClonegateError):  # an annotation a few lines off is better than none
            if self.shown:
                remote.fetch_replaced_files(remote.obtain(self.shown), self.head)
                versions = (remote.repository.file_at(commit, path) or b"" for commit in (self.head, self.shown))
                checked, shown = (content.splitlines() for content in versions)
                for start, shown_start, size in SequenceMatcher(None, checked, shown).get_matching_blocks():
                    if start < line <= start + size:
                        return line - start + shown_start
        return line


@dataclass(frozen=True)
class Event:
    name: str
    payload: Any

    def field(self, path: str) -> Any:
        return reduce(lambda at, key: at.get(key) if isinstance(at, dict) else None, path.split("."), self.payload)

    def text(self, path: str) -> str:
        if isinstance(value := self.field(path), str) and value and "\0" not in value:
            return value
        raise ClonegateError(f"the {self.name} event has no `{path}`", _NAME_IT)


def named_range(remote: Remote, base: str, head: str, environment: Mapping[str, str]) -> Range:
    """A base that already holds the commit, as `main` does on a push to main, gives way to the event's own."""
    event = environment.get("GITHUB_EVENT_NAME") if head == "HEAD" else None
    commit = remote.repository.commit(head)
    if event == "pull_request_target":
        commit = _proposed_commit(remote, _read_event(environment), commit)
    found = _since(remote, remote.resolve(base), commit, base)
    if not found.is_empty:
        return found
    if event in _FINDERS:
        return event_range(remote, environment)
    raise ClonegateError(
        f"`{head}` is already part of `{base}`, so nothing would be checked",
        "Check out the change, or name an earlier commit as the base, such as `HEAD~1`",
    )


def event_range(remote: Remote, environment: Mapping[str, str]) -> Range:
    event = _read_event(environment)
    if event.name not in _FINDERS:
        raise ClonegateError(f"a {event.name} event has no base", f"Run on {', '.join(_FINDERS)}. Or: {_NAME_IT}")
    return _FINDERS[event.name](remote, event, remote.repository.commit("HEAD"))


def _read_event(environment: Mapping[str, str]) -> Event:
    name, path = environment.get("GITHUB_EVENT_NAME"), environment.get("GITHUB_EVENT_PATH")
    if not (name and path):
        raise ClonegateError("outside GitHub Actions, `--ci` cannot tell the base", "Add `--base`")
    try:
        return Event(name, json.loads(Path(path).read_bytes()))
    except (OSError, ValueError) as error:
        raise ClonegateError(f"cannot read the event in {path}: {error}", _NAME_IT) from None


def _pull_request(remote: Remote, event: Event, head: str) -> Range:
    branch, proposed = event.text("pull_request.base.ref"), event.text("pull_request.head.sha")
    parents = _parents(remote.repository, head)
    if parents[1:] == [proposed]:  # the default checkout; the event's `base.sha` can be older than this parent
        base = remote.obtain(parents[0])
        return Range(head, [base], base, f"origin/{branch}", proposed)
    found = _since(remote, remote.branch(branch), head, f"origin/{branch}")
    if found.is_empty:
        raise ClonegateError(
            f"commit {head[:10]} is already part of `{branch}`, so nothing of the pull request would be checked",
            "Run on open pull requests only, and leave out the checkout's `ref`",
        )
    return found


def _pull_request_target(remote: Remote, event: Event, head: str) -> Range:
    return _pull_request(remote, event, _proposed_commit(remote, event, head))


def _proposed_commit(remote: Remote, event: Event, head: str) -> str:
    """This event checks out the default branch. The pull request is then read from git, and never put on disk."""
    proposed = event.text("pull_request.head.sha")
    return head if _parents(remote.repository, head)[1:] == [proposed] else remote.obtain(proposed)


def _merge_group(remote: Remote, event: Event, head: str) -> Range:
    _require_checked_out(event.text("merge_group.head_sha"), head, remote.repository)
    base = remote.obtain(event.text("merge_group.base_sha"))
    return Range(head, [base], base, "origin/" + event.text("merge_group.base_ref").removeprefix("refs/heads/"))


def _push(remote: Remote, event: Event, head: str) -> Range:
    if event.field("deleted"):
        return Range(head, [head], head, None)
    _require_checked_out(_pushed_commit(remote, event), head, remote.repository)
    default, before = event.text("repository.default_branch"), event.text("before")
    if event.text("ref") == f"refs/heads/{default}":
        return _push_to_default(remote, before, head)
    if is_commit_id(before) and not event.field("forced"):
        with suppress(ClonegateError):  # a later force push may have taken `before` away
            if remote.merge_bases(remote.obtain(before), head) == [before]:
                # Clones that a merge brings from the default branch were judged there.
                merges = remote.repository.run("rev-list", "--merges", f"{before}..{head}")
                others = remote.merge_bases(remote.branch(default), head) if merges else []
                return Range(head, [before, *others], before, before)
    tip = remote.branch(default)
    return Range(head, remote.merge_bases(tip, head), tip, f"origin/{default}")


def _pushed_commit(remote: Remote, event: Event) -> str:
    """An annotated tag's `after` is the tag object, which actions/checkout before 6.0.2 does not fetch."""
    after, ref = event.text("after"), event.text("ref")
    if not ref.startswith("refs/tags/") or remote.repository.find_commit(after):
        return after
    return event.text("head_commit.id") if event.field("head_commit.id") else remote.tip(ref) or after


def _push_to_default(remote: Remote, before: str, head: str) -> Range:
    if not is_commit_id(before):  # the repository's first push
        return Range(head, [], None, None)
    try:
        remote.obtain(before)
    except ClonegateError as error:
        raise ClonegateError(
            f"the commit before this push is gone or out of reach: {error.problem}", _NAME_IT
        ) from None
    return Range(head, remote.merge_bases(before, head) or [before], before, before)


_FINDERS = {
    "pull_request": _pull_request,
    "pull_request_target": _pull_request_target,
    "merge_group": _merge_group,
    "push": _push,
}


def _since(remote: Remote, base: str, head: str, name: str) -> Range:
    if merge_bases := remote.merge_bases(base, head):
        return Range(head, merge_bases, base, name)
    raise ClonegateError(f"`{name}` and the checked-out commit share no history", _NAME_IT)


def _require_checked_out(expected: str, head: str, repository: Repository) -> None:
    if repository.find_commit(expected) != head:  # a tag's `after` is the tag object
        raise ClonegateError(
            f"the event is about commit {expected}, but {head} is checked out",
            f"Leave out the checkout's `ref`. Or: {_NAME_IT}",
        )


def _parents(repository: Repository, commit: str) -> list[str]:
    """From the commit's own text, which names them even where a shallow clone hides them."""
    header = repository.run("cat-file", "commit", commit).partition(b"\n\n")[0]
    return [line.split()[1].decode() for line in header.split(b"\n") if line.startswith(b"parent ")]
