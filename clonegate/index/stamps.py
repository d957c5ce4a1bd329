"""The Java files of a plain folder, each with a stamp that changes when the file does. No file is opened."""

import time
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from clonegate.errors import ClonegateError
from clonegate.git import encode_path
from clonegate.snapshot.disk import files_below

# File clocks are coarse, up to two seconds on FAT: a file this fresh could change again and keep its times.
SETTLES_IN_NANOSECONDS = 2_000_000_000
UNSETTLED = 0


def java_files(root: Path, named: str) -> Iterator[tuple[str, int]]:
    """Paths from `root` and stamps, at or below `named`."""
    now = time.time_ns()
    try:
        for path, status in files_below(root, named, (".java",)):
            facts = crc32(encode_path(path)), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            is_fresh = abs(now - status.st_mtime_ns) < SETTLES_IN_NANOSECONDS
            yield path, UNSETTLED if is_fresh else hash(facts)  # of whole numbers, so the same in every process
    except OSError as error:
        problem = f"cannot read {error.filename}: {error.strerror}"
        raise ClonegateError(problem, "Allow reading, or name other paths") from None
