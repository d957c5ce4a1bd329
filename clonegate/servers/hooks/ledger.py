"""What the hooks of one worktree have said already. Hooks run side by side, so each entry is a file of its own."""

import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from clonegate.errors import ClonegateError
from clonegate.git import Repository


class Ledger:
    def __init__(self, repository: Repository) -> None:
        self._folder = repository.git_dir / "clonegate-said"  # apart from the cache, which anyone may delete

    def first_to_say(self, listener: str, subjects: Iterable[str]) -> list[str]:
        """Those that the listener has not heard of; from now on it has.

        Of two hooks that ask about the same subjects at once, one gets them all, since they take them in one order.
        """
        try:
            self._folder.mkdir(exist_ok=True)
            files = {each: self._folder / f"{_digest(each)}-{_digest(listener)}" for each in sorted(set(subjects))}
            unheard = [subject for subject, file in files.items() if not file.exists()]
            for subject in unheard:
                files[subject].touch(exist_ok=subject != unheard[0])
        except FileExistsError:
            return []
        except OSError as error:
            raise ClonegateError(f"cannot write in {self._folder}: {error.strerror}", "Allow writing there") from None
        return unheard

    def keep_only(self, subjects: Iterable[str]) -> None:
        """What has gone is forgotten, so that it is told again if it comes back."""
        current = set(map(_digest, subjects))
        with suppress(OSError):
            for name in os.listdir(self._folder):
                if name.partition("-")[0] not in current:
                    (self._folder / name).unlink(missing_ok=True)


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]
