"""The words that say what a method is for, in their order: of its name, its class, its header and its Javadoc."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from clonegate.index.terms import FAMILY_SHIFT
from clonegate.java.batch import word_hashes
from clonegate.java.javadoc import description_words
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
            fields += (
                word_hashes("new" if is_constructor else method.name),
                word_hashes(method.owner),
                word_hashes(method.parameters.replace("[]", " array ").replace("...", " array "))
                + (b"" if is_constructor else word_hashes(analysis.return_type.replace("[]", " array "))),
                b"".join(map(word_hashes, description_words(file.source, method.start_byte))),
            )
    words = _unpacked(fields)
    kinds = (words.owners() % Field.CODE).astype(np.uint32)
    return Ragged(words.offsets[:: Field.CODE].copy(), words.values | kinds << np.uint32(FAMILY_SHIFT))


def folder_words(methods: Sequence[Method]) -> Ragged:
    return _unpacked([b"".join(map(word_hashes, method.path.split("/")[:-1])) for method in methods])


def _unpacked(hashes: list[bytes]) -> Ragged:
    packed = Ragged.of_bytes(hashes)
    return Ragged(packed.offsets // 4, packed.values.view("<u4") & WORD_BITS)
