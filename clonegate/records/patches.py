"""A change to the sources that removes a clone, or the reason why there is none."""

from typing import Literal, NamedTuple

from clonegate.records.parts import Part

PatchAction = Literal["call", "widen", "extract", "pull-up", "move"]


class Edit(NamedTuple):
    """Replaces the old text from one position up to, but not including, another.

    Lines and columns count from 1, and columns in UTF-16 code units, as both SARIF and editors do.
    """

    start_line: int
    start_column: int
    end_line: int
    end_column: int
    text: str  # with the file's own line ends


class FileChange(NamedTuple):
    path: str
    old: bytes | None  # None for a file that the patch creates
    new: bytes
    edits: tuple[Edit, ...]  # in order, apart from each other, all placed in the old text
    diff: bytes  # as `git apply` takes it, in the file's own encoding


class Patch(NamedTuple):
    action: PatchAction
    summary: str  # what it does, as an order with no capital and no full stop: "call `Cards.isValid`, and delete ..."
    files: tuple[FileChange, ...]
    flaws: tuple[str, ...] = ()  # what a reviewer may want changed, each as a clause: "the name `addAll` is a guess"

    @property
    def diff(self) -> bytes:
        return b"".join(file.diff for file in self.files)


class Declined(NamedTuple):
    condition: str  # a few fixed words, the same for every clone that fails this way
    reason: str  # the same about this clone, as a clause with no capital and no full stop


class Offer(NamedTuple):
    """A clone that `fix` can remove.

    The patch is made on request, since that searches the whole repository for subclasses and for uses by name.
    What the search finds can change how the clone is removed and, rarely, rule it out.
    """

    action: PatchAction
    summary: str
    members: tuple[Part, ...]  # the copies that it takes, the new one first


class Naming(NamedTuple):
    """What the user wants a new helper and its class to be called. Either may be left open."""

    owner: str = ""
    method: str = ""


class Attempt(NamedTuple):
    """What `fix` did about one finding, pair or group."""

    id: str
    subject: str  # such as "`Checkout.validCard`"
    result: Patch | Declined
