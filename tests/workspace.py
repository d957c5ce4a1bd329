"""A real git repository, and clonegate run in it through its command line."""

import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CLONEGATE = [sys.executable, "-m", "clonegate"]


def path_of(name):
    return f"src/main/java/app/{name}.java"


def java_class(name, *members):
    return f"package app;\n\nclass {name} {{\n{''.join(members)}}}\n"


def assert_refused(done, *words):
    """Bad input is exit 2 and one line that names the cause."""
    assert done.returncode == 2, done.stdout + done.stderr
    assert done.stderr.startswith("clonegate: error: ") and done.stderr.count("\n") == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def run_clonegate(folder, *arguments, **options):
    command = [*CLONEGATE, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done


@dataclass
class Repo:
    root: Path

    @classmethod
    def create(cls, root, *init_options):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "--quiet", "--initial-branch=main", *init_options)
        return repo

    def git(self, *arguments, check=True):
        command = ["git", "-c", "gc.auto=0", "-c", "protocol.file.allow=always", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8", errors="replace")
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def stage(self, **classes):
        """Gives each named class these members, or deletes it for None, and stages everything."""
        for name, members in classes.items():
            if members is None:
                (self.root / path_of(name)).unlink()
            else:
                self.write(path_of(name), java_class(name, members))
        self.git("add", "--all")

    def commit(self, message="change", **classes):
        self.stage(**classes)
        self.git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", message)

    def clone(self, root, *options):
        self.git("clone", "--quiet", *options, self.root.as_uri(), root)
        return Repo(root)

    def install_hook(self, name="pre-commit", command=CLONEGATE):
        """As a plain git hook."""
        hook = self.root / self.git("rev-parse", "--git-path", f"hooks/{name}").stdout.strip()
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\nexec {shlex.join(map(str, command))} check\n", newline="\n")
        hook.chmod(0o755)

    def is_stopped(self, *arguments):
        """Runs a git command, and says whether a hook stopped it for a clone. Any other failure is an error."""
        done = self.git(*arguments, check=False)
        said = done.stdout + done.stderr
        assert bool(done.returncode) == ("error[new-clone]" in said or "error[copied-class]" in said), said
        return bool(done.returncode)

    def run(self, *arguments, **options):
        return run_clonegate(self.root, *arguments, **options)

    def json(self, *arguments):
        done = self.run(*arguments, "--format", "json")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    def found(self, *arguments):
        """The names of the methods that `check` reports."""
        return [finding["method"]["name"] for finding in self.json("check", *arguments)["findings"]]
