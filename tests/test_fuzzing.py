"""Seeded mutations of everything that clonegate reads. Each is understood or refused with a ClonegateError."""

import random
from collections import Counter

import numpy as np
import pytest
from samples import EDITED_WRAP, RETRY, WRAP
from workspace import java_class

from clonegate import arrayfile, git
from clonegate.config import RULES, parse_settings
from clonegate.detect.classify import classify
from clonegate.errors import ClonegateError
from clonegate.index.segment import Rows, blob_keys
from clonegate.java.methods import parse_file, parse_snippet
from clonegate.java.source import decode
from clonegate.model.bundle import DEFAULT_MODEL, ForeignModelError, model_from
from clonegate.policy.decision_files import parse_decision, write_decision
from clonegate.policy.rules import read_decisions
from clonegate.records.policy import Anchor, Clause, Decision, StoredBlock
from clonegate.scope import matcher
from clonegate.snapshot.disk import Folder

SPLINTERS = (
    *(bytes([byte]) for byte in b"\0\xff\r\n\t \"'[]{}\\*!#:=-09"),
    b"\\ud800",
    b"/*",
    b"9" * 5000,
    b"[" * 2000,
)
SETTINGS = b"""max-new = 2
mode = "warn"
types = ["T1", "T3"]
threshold = 0.5
exclude = ["vendor/", "**/gen[0-9]/*", "!keep"]
encoding = "latin-1"
apart = [["jre/", "android/"]]
[[budget]]
paths = ["billing/"]
max-total = 3
"""
VALUES = (
    *("-1", "1", "1e400", "nan", "true", '""', '"\\u0000"', "[]", "[[]]", "[1]", "[{}]", "{}", "{a = 1}", "2030-01-01"),
    *('["["]', '["!"]', '["\\\\"]', '["[z-a]"]', '[["a", "!"]]', "[{paths = 1}]", "9" * 40),
    *('"hex"', '"rot13"', '"idna"', '"punycode"', '"unicode_escape"', '"raw_unicode_escape"', '"undefined"', '"utf-7"'),
)


def mutations(content, count):
    chance = random.Random(0)
    for _ in range(count):
        mutated = content
        for _ in range(chance.randint(1, 3)):
            at, other = (chance.randrange(len(content)) for _ in range(2))
            piece = chance.choice([b"", chance.randbytes(1), chance.choice(SPLINTERS), content[other : other + 12]])
            mutated = mutated[:at] + piece + mutated[at + chance.choice([0, 1, 1, 8, len(content)]) :]
        yield mutated


def assert_read_or_refused(read, inputs, refusals=ClonegateError):
    outcomes = Counter()
    for given in inputs:
        try:
            read(given)
            outcomes["read"] += 1
        except refusals:
            outcomes["refused"] += 1
        except Exception as error:
            error.add_note(f"input: {given!r:.600}")
            raise
    assert len(outcomes) == 2, outcomes


def test_settings():
    def use(content):
        settings = parse_settings(content)
        for patterns in (settings.exclude, *settings.apart, *(budget.paths for budget in settings.budgets)):
            matcher(patterns)("src/A.java")
        parse_file("A.java", b'class A { void a() { b("\xff\\x\\ud800+2AA-"); } }', settings.encoding)

    typed = [f"{key} = {value}".encode() for key in RULES for value in VALUES]
    assert_read_or_refused(use, [*typed, *mutations(SETTINGS, 2000)])


def test_decisions(tmp_path):
    anchor = Anchor(*["abcd"] * 4, 1, StoredBlock(2, 30, "abcd"))
    decision = Decision("1a", "für später", False, "2030-01-01", (Clause(anchor, (anchor,)),), frozenset({"a"}))
    write_decision(tmp_path, decision)
    [file] = tmp_path.rglob("*.txt")
    content = file.read_bytes()
    for saved in (content.replace(b"\n", b"\r\n"), content.replace(b"\n", b"\r"), b"\xef\xbb\xbf" + content):
        assert parse_decision("1a.txt", saved) == decision

    def survives_rewriting(mutated):
        parsed = parse_decision("1a.txt", mutated)
        write_decision(tmp_path, parsed)
        assert [stored.reason for stored in read_decisions(Folder(tmp_path))] == [parsed.reason]

    assert_read_or_refused(survives_rewriting, mutations(content, 3000))


def test_array_headers(tmp_path):
    """With the checksums made right again, since they would catch every mutation."""
    arrayfile.write(tmp_path / "file", arrayfile.ArrayFile({"a": 1}, {"one": np.arange(9), "two": np.ones((2, 3))}))
    content = (tmp_path / "file").read_bytes()
    start = arrayfile.PREAMBLE.size
    end = start + arrayfile.PREAMBLE.unpack_from(content)[1]

    def parse(header):
        preamble = arrayfile.PREAMBLE.pack(arrayfile.MAGIC, len(header), arrayfile.zlib.crc32(header), 0)
        arrayfile.parse(preamble + header + content[end:], verify=False)

    assert_read_or_refused(parse, mutations(content[start:end], 3000), arrayfile.DamagedFileError)


def test_models():
    facts, arrays = arrayfile.read(DEFAULT_MODEL)
    pairs = [(parse_snippet(WRAP), parse_snippet(other)) for other in (EDITED_WRAP, RETRY)]
    changes = {
        "empty": lambda array: array[:0],
        "shorter": lambda array: array[:-1],
        "reversed": lambda array: array[::-1],
        "deeper": lambda array: array[..., None],
        "flat": lambda array: array.ravel(),
        "no columns": lambda array: array[:, None][:, :0],
        "bytes": lambda array: np.ones(array.shape, np.int8),
        "flags": lambda array: array.astype(bool),
        "negative": lambda array: np.full(array.shape, -7, np.int32),
        "huge": lambda array: np.full(array.shape, 1 << 40),
        "not a number": lambda array: np.full(array.shape, np.nan, np.float32),
    }

    def use(case):
        name, change = case
        if name in arrays:
            content = arrayfile.ArrayFile(facts, arrays | {name: changes[change](arrays[name])})
        else:
            content = arrayfile.ArrayFile(facts | {name: change}, arrays)
        assert all(0 <= rating.score <= 1 for rating in classify(model_from(content), pairs))

    cases = [(name, change) for name in arrays for change in changes]
    cases += [(name, value) for name in facts for value in (None, -1, float("nan"), "", [], {})]
    assert_read_or_refused(use, cases, (arrayfile.DamagedFileError, ForeignModelError))


@pytest.mark.parametrize("question", ["changes", "files", "blob_sizes", "read_blobs", "with_attribute"])
def test_gits_output(project, monkeypatch, question):
    project.write(".gitattributes", "*.java marked\n")
    project.stage(Text=RETRY, Copy=WRAP)
    repository = git.Repository.discover(project.root)
    files = repository.files("HEAD")
    ask = {
        "changes": lambda: blob_keys([b for change in repository.changes("HEAD", git.STAGED) for b in change[1:] if b]),
        "files": lambda: blob_keys(list(repository.files("HEAD").values())),
        "blob_sizes": lambda: repository.blob_sizes(list(files.values())),
        "read_blobs": lambda: repository.read_blobs(list(files.values())),
        "with_attribute": lambda: repository.with_attribute("marked", files, git.STAGED),
    }[question]
    answers, call = [], git.call
    monkeypatch.setattr(git, "call", lambda *arguments: answers.append(call(*arguments)) or answers[-1])
    ask()
    [answer] = answers
    monkeypatch.setattr(git, "call", lambda *arguments: answer)

    def read(output):
        answer.stdout = output
        ask()

    assert_read_or_refused(read, mutations(answer.stdout, 500))


def test_java_of_any_shape_is_indexed_with_lines_that_exist():
    for content in mutations(java_class("Text", WRAP, RETRY).encode(), 300):
        parsed = parse_file("Text.java", content, "utf-8")
        Rows.of(["0" * 40], [parsed])
        lines = decode(content, "utf-8").count("\n") + 1
        assert all(1 <= method.start_line <= method.end_line <= lines for method in parsed.methods), content
