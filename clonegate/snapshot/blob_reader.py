"""One git process for many blobs, each of which is known only once the last has been read."""

import os
import re
from contextlib import suppress
from pathlib import Path
from threading import Lock

from clonegate.git_process import converse


class BlobReader:
    """Its git ends with it, so that a server holds no pack open between checks."""

    def __init__(self, root: Path) -> None:
        self._git, self._starter, self._lock = converse(self, root, ["cat-file", "--batch"]), os.getpid(), Lock()

    @property
    def is_ours(self) -> bool:
        """A forked process must not share its parent's pipes."""
        return self._starter == os.getpid()

    def read(self, blob: str) -> bytes | None:
        """None if git lacks it or has died. The caller then asks in a way that can say why."""
        requests, answers = self._git.stdin, self._git.stdout
        assert requests and answers
        with self._lock, suppress(OSError):
            os.write(requests.fileno(), f"{blob}\n".encode())
            if header := re.fullmatch(rb"%b blob (\d{1,10})\n" % blob.encode(), answers.readline(200)):
                content = answers.read(int(header[1]) + 1)
                return content[:-1] if len(content) > int(header[1]) else None
        return None
