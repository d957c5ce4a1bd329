"""The Java files of a plain folder, each with a stamp that changes when the file does. No file is opened."""

import os
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from clonegate.errors import ClonegateError
from clonegate.git import encode_path
from clonegate.scope import is_java

# File clocks are coarse, up to two seconds on FAT: a file this fresh could change again and keep its times.
SETTLES_IN_NANOSECONDS = 2_000_000_000
UNSETTLED = 0


def java_files(root: Path, named: str) -> Iterator[tuple[str, int]]:
    """Paths from `root` and stamps, at or below `named`, without hidden folders and symbolic links."""
    now = time.time_ns()
    try:
        for path, status in _walk(root, named):
            if stat.S_ISREG(status.st_mode):
                facts = (
                    crc32(encode_path(path)),
                    status.st_ino,
                    status.st_size,
                    status.st_mtime_ns,
                    status.st_ctime_ns,
                )
                is_fresh = abs(now - status.st_mtime_ns) < SETTLES_IN_NANOSECONDS
                yield path, UNSETTLED if is_fresh else hash(facts)  # of whole numbers, so the same in every process
    except OSError as error:
        problem = f"cannot read {error.filename}: {error.strerror}"
        raise ClonegateError(problem, "Allow reading, or name other paths") from None


def _walk(root: Path, named: str) -> Iterator[tuple[str, os.stat_result]]:
    # Strings, since a Path for each of 100,000 files would cost more than asking the system about them.
    if not (root / named).is_dir():
        yield from [(named, (root / named).lstat())] if is_java(named) else []
        return
    pending = ["" if named == "." else f"{named}/"]
    while pending:
        folder = pending.pop()
        with os.scandir(os.path.join(root, folder)) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    if not entry.name.startswith("."):
                        pending.append(f"{folder}{entry.name}/")
                elif is_java(entry.name):
                    yield folder + entry.name, entry.stat(follow_symlinks=False)
