"""Named arrays and a JSON header in one file that can be mapped into memory. Nothing in it can run.

Layout: magic, header length, header checksum, body checksum, JSON header, then the arrays, each aligned.
"""

import json
import math
import mmap
import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from clonegate.files import replacing

MAGIC = b"clonegate arrays"
PREAMBLE = struct.Struct(f"<{len(MAGIC)}sIII")
ALIGNMENT = 64
# Linux caches a file in pieces as large as its writes, and maps a whole piece for each row that a check reads.
WRITE_BYTES = 1 << 16
NUMBER_KINDS = "buif"
# Checksumming a large cache file would cost what the repository costs. It is given this modification time
# once it is safely on disk; any later write moves the time, and then the whole file is verified.
SEALED_AT = 1_000_000_000
ALWAYS_VERIFIED_BYTES = 1 << 20


class DamagedFileError(ValueError):
    pass


class ArrayFile(NamedTuple):
    facts: dict[str, Any]
    arrays: dict[str, np.ndarray[Any, Any]]


def write(path: Path, content: ArrayFile, *, seal: bool = False) -> None:
    with replacing(path) as file:
        for piece in _pieces(content):
            file.writelines(piece[at : at + WRITE_BYTES] for at in range(0, len(piece), WRITE_BYTES))
        seal = seal and file.tell() > ALWAYS_VERIFIED_BYTES
        if seal:
            file.flush()
            os.fsync(file.fileno())
    if seal:
        _seal(path)


def read(path: Path, *, trust_seal: bool = False) -> ArrayFile:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size <= ALWAYS_VERIFIED_BYTES:
            return parse(file.read())
        sealed = trust_seal and status.st_mtime == SEALED_AT
        content = parse(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), verify=not sealed)
    if trust_seal and not sealed:
        _seal(path)
    return content


def parse(buffer: bytes | mmap.mmap, *, verify: bool = True) -> ArrayFile:
    if len(buffer) < PREAMBLE.size or buffer[: len(MAGIC)] != MAGIC:
        raise DamagedFileError("it is not a clonegate file")
    _, header_length, header_checksum, body_checksum = PREAMBLE.unpack_from(buffer)
    position = PREAMBLE.size + header_length
    header = buffer[PREAMBLE.size : position]
    if zlib.crc32(header) != header_checksum or (verify and zlib.crc32(memoryview(buffer)[position:]) != body_checksum):
        raise DamagedFileError("its checksum is wrong")
    try:
        described = json.loads(header)
        arrays = {}
        for name, (type_code, shape) in described["arrays"].items():
            dtype = np.dtype(type_code)
            if dtype.kind not in NUMBER_KINDS or min(shape) < 0:
                raise ValueError(f"{name} is not an array of numbers")
            position += -position % ALIGNMENT
            arrays[name] = np.frombuffer(buffer, dtype, math.prod(shape), position).reshape(shape)
            position += arrays[name].nbytes
        return ArrayFile(dict(described["facts"]), arrays)
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError, SyntaxError) as error:
        raise DamagedFileError(f"its header is wrong ({error})") from error


def checksum(arrays: Mapping[str, np.ndarray[Any, Any]]) -> int:
    total = 0
    for array in arrays.values():
        total = zlib.crc32(_raw(array), total)
    return total


def _pieces(content: ArrayFile) -> Iterator[bytes | memoryview]:
    layout = {name: [array.dtype.str, array.shape] for name, array in content.arrays.items()}
    header = json.dumps({"facts": content.facts, "arrays": layout}).encode()
    position = PREAMBLE.size + len(header)
    body: list[bytes | memoryview] = []
    for array in content.arrays.values():
        padding = bytes(-position % ALIGNMENT)
        body += [padding, _raw(array)]
        position += len(padding) + array.nbytes
    body_checksum = 0
    for piece in body:
        body_checksum = zlib.crc32(piece, body_checksum)
    yield PREAMBLE.pack(MAGIC, len(header), zlib.crc32(header), body_checksum)
    yield header
    yield from body


def _raw(array: np.ndarray[Any, Any]) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _seal(path: Path) -> None:
    with suppress(OSError):  # an unsealed file is only slower to open
        os.utime(path, (SEALED_AT, SEALED_AT))
