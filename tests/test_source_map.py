"""Places in the decoded text lead back to the bytes of the file, however it was saved."""

from random import Random

import pytest

from clonegate.java.source import decode
from clonegate.java.source_map import SourceMap

FILLERS = [
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "/* café */",
    '"\\u00e9"',
    '"\\\\u0041"',
    "'\\u0000'",
    '"\0"',
    "// a \\u000a ",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16-le", "gb18030"])
@pytest.mark.parametrize("seed", range(5))
def test_each_word_is_found_where_it_was_saved(encoding, seed):
    chance = Random(seed)
    words = {f"w{n}é": chance.choice([f"w{n}é", f"\\u0077{n}é", f"w{n}\\uu00e9"]) for n in range(30)}
    text = "".join(f"{''.join(chance.choices(FILLERS, k=3))} {saved} " for saved in words.values())
    content, codec = text.encode(encoding), encoding.removesuffix("-sig")
    mapping = SourceMap(content, codec)
    assert mapping.source == decode(content, codec).encode()
    for word, saved in words.items():
        start = mapping.source.index(word.encode())
        first, end = map(mapping.original_offset, (start, start + len(word.encode())))
        assert content[first:end] == saved.encode(codec)


def test_a_stray_byte_shifts_nothing():
    content = b"/* caf\xe9 \xe2\x82 */\r\nint x;"
    mapping = SourceMap(content, "utf-8")
    assert content[mapping.original_offset(mapping.source.index(b"int")) :] == b"int x;"
