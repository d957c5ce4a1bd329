"""A local bare remote, and the checkouts and events that GitHub would make of it."""

import json
import os
from dataclasses import dataclass

from workspace import Repo

NO_COMMIT = "0" * 40


@dataclass
class Hosted:
    author: Repo  # a developer's clone
    remote: Repo

    @classmethod
    def of(cls, author):
        remote = Repo.create(author.root.with_name("remote.git"), "--bare")
        remote.git("config", "uploadpack.allowFilter", "true")
        author.git("remote", "add", "origin", remote.root.as_uri())
        author.git("push", "--quiet", "origin", "main")
        return cls(author, remote)

    def id(self, ref):
        return self.author.git("rev-parse", ref).stdout.strip()

    def push(self, branch):
        """Pushes HEAD, and returns the event."""
        before = self.remote.git("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}", check=False).stdout.strip()
        forced = before and self.author.git("merge-base", "--is-ancestor", before, "HEAD", check=False).returncode
        self.author.git("push", "--quiet", "--force", "origin", f"HEAD:refs/heads/{branch}")
        return {
            "ref": f"refs/heads/{branch}",
            "before": before or NO_COMMIT,
            "after": self.id("HEAD"),
            "created": not before,
            "deleted": False,
            "forced": bool(forced),
            "repository": {"default_branch": "main"},
        }

    def pull_request(self, branch, number=1):
        """As from a fork: the remote gets the commit and its trial merge, but no branch. Returns the event."""
        self.author.git("switch", "--quiet", "--detach", "main")
        self.author.git("merge", "--quiet", "--no-ff", "--no-edit", branch)
        refs = ("main", f"+{branch}:refs/pull/{number}/head", f"+HEAD:refs/pull/{number}/merge")
        self.author.git("push", "--quiet", "origin", *refs)
        self.author.git("switch", "--quiet", "main")
        sides = {"base": {"ref": "main", "sha": self.id("main")}, "head": {"ref": branch, "sha": self.id(branch)}}
        return {"number": number, "pull_request": {"number": number, **sides}, "repository": {"default_branch": "main"}}

    def checkout(self, ref, *options):
        """One commit and no other branch, like actions/checkout, unless the options say otherwise."""
        job = Repo.create(self.remote.root.with_name(f"job-{os.urandom(4).hex()}"))
        job.git("remote", "add", "origin", self.remote.root.as_uri())
        job.git("fetch", "--quiet", "--no-tags", *(options or ["--depth=1"]), "origin", ref)
        job.git("switch", "--quiet", "--detach", "FETCH_HEAD")
        return job


def run_on_event(job, name, payload, *arguments):
    event = job.root.with_suffix(".json")
    event.write_text(json.dumps(payload))
    environment = {**os.environ, "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(event)}
    return job.run("check", "--ci", *arguments, env=environment)
