"""The words that say what a method is for, in their order: of its name, its class, its header and its Javadoc."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from clonegate.index.terms import FAMILY_SHIFT
from clonegate.java.batch import word_hashes
from clonegate.java.javadoc import description_above, without_markup
from clonegate.java.methods import ParsedFile
from clonegate.ragged import Ragged
from clonegate.records.methods import Method

WORD_BITS = np.uint32((1 << FAMILY_SHIFT) - 1)  # a word is the same in a label as in a term


class Field(IntEnum):
    """The top bits of a label."""

    NAME = 0
    OWNER = 1
    HEADER = 2  # the types of the parameters and of the result
    JAVADOC = 3
    # These two are never stored as labels: the terms hold the one, and a blob has no folder.
    CODE = 4
    FOLDER = 5


def labels_of(files: Sequence[ParsedFile]) -> Ragged:
    fields: list[bytes] = []
    for file in files:
        for method, analysis in zip(file.methods, file.analyses, strict=True):
            is_constructor = method.kind == "constructor"
            description = description_above(file.source, method.start_byte).replace(b" * ", b" ")
            fields += (
                word_hashes("new" if is_constructor else method.name),
                word_hashes(method.owner),
                _type_hashes(method.parameters) + _type_hashes("" if is_constructor else analysis.return_type),
                b"".join(map(_prose_hashes, description.split())),
            )
    words = _unpacked(fields)
    kinds = np.repeat(np.arange(words.size, dtype=np.uint32) % int(Field.CODE), words.lengths())
    return Ragged(words.offsets[:: Field.CODE].copy(), words.values | kinds << np.uint32(FAMILY_SHIFT))


def folder_words(methods: Sequence[Method]) -> Ragged:
    return _unpacked([b"".join(map(word_hashes, method.path.split("/")[:-1])) for method in methods])


@lru_cache(maxsize=1 << 16)
def _type_hashes(types: str) -> bytes:
    return word_hashes(types.replace("[]", " array ").replace("...", " array "))


@lru_cache(maxsize=1 << 17)
def _prose_hashes(piece: bytes) -> bytes:
    return word_hashes(without_markup(piece))


def _unpacked(hashes: list[bytes]) -> Ragged:
    packed = Ragged.of_bytes(hashes)
    return Ragged(packed.offsets // 4, packed.values.view("<u4") & WORD_BITS)
