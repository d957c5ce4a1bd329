"""The cache folder: segments of parsed blobs, added to and merged without locks.

A file appears whole or not at all and never changes, and what it holds follows from blob ids alone. So the worst
that a race, a crash or damage can do is to make a blob be parsed again.
"""

import codecs
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from clonegate import arrayfile
from clonegate.files import PARTIAL_SUFFIX
from clonegate.forks import in_batches
from clonegate.index import compaction
from clonegate.index.segment import Rows, Segment, blob_keys
from clonegate.java.methods import ParsedFile, parse_batch
from clonegate.java.source import MAX_FILE_BYTES, FileState
from clonegate.parallel import MOST_THREADS, batches_of, cores, in_threads
from clonegate.ragged import Array
from clonegate.snapshot.blobs import Blobs

FORMAT = 12  # raise it whenever parsing, terms or the stored arrays change
BATCH_BYTES, FEW_BATCHES = 1 << 20, 4
FEWEST_FOR_THREADS = 2000  # blobs
ABANDONED_AFTER_SECONDS = 600
# Not at once: the hook and the command on PATH may be two versions, which would each rebuild on every run.
UNUSED_AFTER_SECONDS = 7 * 24 * 3600


class Store:
    def __init__(self, folder: Path, encoding: str) -> None:
        self.folder = folder / f"v{FORMAT}-{codecs.lookup(encoding).name}"
        self.encoding = encoding
        self.write_failure: str | None = None
        self.segments: dict[str, Segment] = {}  # by file name, oldest first
        self.drafts: list[Segment] = []  # of text that was never saved, and so is never written
        with suppress(OSError):
            for name in sorted(os.listdir(self.folder)):
                if name.endswith(".segment") and (content := self.read(name)):
                    self.segments[name] = Segment(content.arrays)

    def read(self, name: str) -> arrayfile.ArrayFile | None:
        try:
            content = arrayfile.read(self.folder / name, trust_seal=True)
            if content.facts.pop("file", None) != name:
                raise arrayfile.DamagedFileError("another file was written over it")
            return content
        except arrayfile.DamagedFileError:
            self.remove(name)
        except OSError:
            pass  # never written, or merged away by another process
        return None

    def write(self, name: str, content: arrayfile.ArrayFile) -> bool:
        """A cache that cannot be written costs time, never the verdict."""
        try:
            arrayfile.write(self.folder / name, content._replace(facts=content.facts | {"file": name}), seal=True)
        except OSError as error:
            self.write_failure = error.strerror or str(error)
            return False
        return True

    def notices(self) -> list[str]:
        if not self.write_failure:
            return []
        return [f"the index could not be saved in {self.folder} ({self.write_failure}); runs stay slow"]

    def remove(self, name: str) -> None:
        with suppress(OSError):  # Windows cannot remove a file that is mapped; a later merge will
            (self.folder / name).unlink()

    def locate(self, keys: Array) -> tuple[list[Segment], Array, Array]:
        """The segments, and for each blob its segment (-1 for none) and its slot there."""
        segments = sorted([*self.segments.values(), *self.drafts], key=lambda segment: -segment.weight)
        homes, slots = np.full(len(keys), -1), np.zeros(len(keys), np.int64)
        pending = keys.argsort()  # in order, they are found several times faster
        for number, segment in enumerate(segments):
            if not len(pending):
                break
            found = segment.slots_of(keys[pending])
            homes[pending[found >= 0]], slots[pending[found >= 0]] = number, found[found >= 0]
            pending = pending[found < 0]
        return segments, homes, slots

    def ensure(self, source: Blobs, keys: Array, blob_at: Callable[[int], str]) -> None:
        """Parses the blobs that are not here yet. Those that the source lacks stay absent."""
        missing = list(dict.fromkeys(map(blob_at, np.flatnonzero(self.locate(keys)[1] < 0).tolist())))
        for parts in _filling_segments(self._parsed(source, [blob for blob in missing if blob not in source.unsaved])):
            self._remove_abandoned()
            self._add(parts)
        if parts := list(self._parsed(source, [blob for blob in missing if blob in source.unsaved])):
            self.drafts.append(Segment.of(parts))

    def ensure_blobs(self, source: Blobs, blobs: Sequence[str]) -> None:
        self.ensure(source, blob_keys(blobs), blobs.__getitem__)

    def _parsed(self, source: Blobs, blobs: list[str]) -> Iterator[Rows]:
        sizes = _sizes_of(source, blobs)
        present = [blob for blob in blobs if blob in sizes]
        batches = _batches([blob for blob in present if sizes[blob] <= MAX_FILE_BYTES], sizes)
        work = partial(_parse_batch, source, self.encoding, keep_trees=len(batches) == 1)
        are_few = 1 < len(batches) <= FEW_BATCHES
        yield from in_batches(work, batches, f"indexing {len(present):,} files", are_few=are_few)
        if too_large := [blob for blob in present if sizes[blob] > MAX_FILE_BYTES]:
            yield Rows.of(too_large, [ParsedFile(FileState.TOO_LARGE, [], [])] * len(too_large))

    def compact(self, live_keys: Array) -> None:
        """Once there are many small segments: forgets old blobs if there are too many, and merges."""
        if self.drafts or len(_small(self.segments.values())) <= compaction.MOST_SEGMENTS:
            return
        segments, homes, slots = self.locate(live_keys)
        live = {segment: np.zeros(segment.blob_count, bool) for segment in self.segments.values()}
        for number, segment in enumerate(segments):
            live[segment][slots[homes == number]] = True
        for segment, kept in compaction.thinned(live):
            self._replace([segment], [segment.subset(kept)])
        if run := compaction.smallest_run(_small(self.segments.values())):
            oldest_first = [segment for segment in self.segments.values() if segment in run]
            self._replace(oldest_first, [Rows(segment.arrays) for segment in oldest_first])

    def _replace(self, old: list[Segment], parts: list[Rows]) -> None:
        """What is kept takes the age of the last segment that it came from."""
        names = [name for name, segment in self.segments.items() if segment in old]
        is_saved = not any(len(part.arrays["keys"]) for part in parts) or self._add(parts, names[-1].partition("-")[0])
        self.segments = dict(sorted(entry for entry in self.segments.items() if entry[0] not in names))
        for name in names if is_saved else ():
            self.remove(name)

    def _add(self, parts: list[Rows], made_at: str = "") -> bool:
        name = f"{made_at or f'{time.time_ns():020}'}-{os.urandom(4).hex()}.segment"
        segment = Segment.of(parts)
        parts.clear()
        is_saved = self.write(name, arrayfile.ArrayFile({}, segment.arrays))
        # Mapped again, a large segment takes memory only where it is read.
        mapped = self.read(name) if is_saved and not _small([segment]) else None
        self.segments[name] = Segment(mapped.arrays) if mapped else segment
        return is_saved

    def _remove_abandoned(self) -> None:
        """What killed processes left, and the caches of other formats and encodings that nobody adds to."""
        with suppress(OSError):
            for name in os.listdir(self.folder):
                if name.endswith(PARTIAL_SUFFIX) and _age(self.folder / name) > ABANDONED_AFTER_SECONDS:
                    self.remove(name)
        with suppress(OSError):
            for other in self.folder.parent.iterdir():
                if other != self.folder and re.match(r"v\d+-", other.name) and _age(other) > UNUSED_AFTER_SECONDS:
                    shutil.rmtree(other, ignore_errors=True)


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def _small(segments: Iterable[Segment]) -> list[Segment]:
    return [segment for segment in segments if 2 * segment.weight < compaction.FULL_WEIGHT]


def _filling_segments(parts: Iterable[Rows]) -> Iterator[list[Rows]]:
    group: list[Rows] = []
    for part in parts:
        group.append(part)
        if sum(member.weight for member in group) >= compaction.FULL_WEIGHT:
            yield group
            group = []
    if group:
        yield group


def _sizes_of(source: Blobs, blobs: list[str]) -> dict[str, int]:
    """git opens a file for each loose object, which takes seconds for a large tree."""
    if len(blobs) < FEWEST_FOR_THREADS:
        return source.sizes(blobs)
    parts = in_threads(source.sizes, batches_of(blobs, len(blobs) // min(cores(), MOST_THREADS) + 1))
    return {blob: size for part in parts for blob, size in part.items()}


def _batches(blobs: list[str], sizes: dict[str, int]) -> list[list[str]]:
    batches: list[list[str]] = []
    filled = BATCH_BYTES
    for blob in blobs:
        if filled >= BATCH_BYTES:
            batches.append([])
            filled = 0
        batches[-1].append(blob)
        filled += sizes[blob]
    return batches


def _parse_batch(source: Blobs, encoding: str, blobs: list[str], *, keep_trees: bool) -> Rows:
    return Rows.of(blobs, parse_batch(source.read(blobs), encoding, keep_trees=keep_trees))
