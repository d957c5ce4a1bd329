"""A throwaway repository for a benchmark to change."""

import json
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from measure import CLONEGATE, Run, measure

RETURN = b"return "
GIT_SETTINGS = {"user.name": "benchmark", "user.email": "benchmark@example.com", "gc.auto": "0"}


@dataclass(frozen=True)
class Scratch:
    root: Path

    @property
    def cache(self) -> Path:
        return self.root / ".git" / "clonegate"

    def git(self, *arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=self.root, stdout=subprocess.PIPE, check=True)
        return os.fsdecode(done.stdout)

    def stage(self) -> None:
        self.git("add", "--all", "--force")

    def commit(self) -> None:
        self.stage()
        self.git("commit", "--quiet", "--no-verify", "--allow-empty", "--message", "benchmark")

    def java_files(self) -> list[Path]:
        files = (self.root / path for path in self.git("ls-files", "-z", "*.java").split("\0")[:-1])
        return [file for file in files if not file.is_symlink()]

    def description(self) -> str:
        files = self.java_files()
        lines = sum(file.read_bytes().count(b"\n") for file in files)
        return f"{len(files):,} Java files, {lines:,} lines"

    def editable_files(self) -> list[Path]:
        """Those that `edit` can change."""
        return [file for file in self.java_files() if _returns(file.read_bytes().split(b"\n"))]

    def clonegate(self, *arguments: str) -> Run:
        return measure([*CLONEGATE, *arguments], self.root)

    def check(self, *arguments: str) -> Run:
        """A check that must have had code to look at."""
        run = self.clonegate("check", "--format", "json", *arguments)
        if reason := json.loads(run.stdout)["nothing_checked"]:
            raise SystemExit(f"the timed check had nothing to do: {reason}")
        return run

    def cold(self, *arguments: str) -> Run:
        self.drop_cache()
        return self.clonegate(*arguments)

    def drop_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def cache_megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.cache.rglob("*") if file.is_file()) / (1 << 20)


@contextmanager
def scratch_repository(source: Path | None = None) -> Iterator[Scratch]:
    """A clone of `source`, which is only read, or an empty repository."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "PRE_COMMIT"))]:
        del os.environ[name]  # inside a hook, these would point git at the real repository
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each run from a checkout would compile clonegate again
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    with tempfile.TemporaryDirectory(prefix="clonegate-benchmark-") as folder:
        scratch = Scratch(Path(folder, "repository"))
        scratch.root.mkdir()
        scratch.git(*(("clone", "--quiet", str(source.resolve()), ".") if source else ("init", "--quiet")))
        for key, value in GIT_SETTINGS.items():
            scratch.git("config", key, value)
        yield scratch


def edit(files: Sequence[Path], chance: random.Random) -> None:
    """Puts a new call into one `return` statement of each file."""
    for file in files:
        lines = file.read_bytes().split(b"\n")
        at = chance.choice(_returns(lines))
        lines[at] = lines[at].replace(RETURN, b"return audit(%d) ? null : " % chance.getrandbits(30), 1)
        file.write_bytes(b"\n".join(lines))


def sample(files: Sequence[Path], count: int, chance: random.Random) -> list[Path]:
    if count > len(files):
        raise SystemExit(f"this needs {count:,} suitable files and the repository has {len(files):,}; lower the count")
    return chance.sample(files, count)


def _returns(lines: list[bytes]) -> list[int]:
    return [at for at, line in enumerate(lines) if line.lstrip().startswith(RETURN)]
