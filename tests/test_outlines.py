"""A large index parses files without their bodies. It must hold what a check, which parses them whole, would store."""

from random import Random

import pytest
from samples import CHECKSUM, RETRY, WRAP
from test_java_methods import JAVA_8, NEWER_JAVA
from workspace import java_class

from clonegate.java.methods import parse_batch, parse_file
from clonegate.java.outlines import outline_of

WORK = "total += weigh(parcel, 1) * rate(zone);"
HAZARDS = {
    "anonymous class": f"void a() {{ if (on) {{ {WORK} }} run(new Job(1,\n 2) {{ void b() {{ {WORK} }} }}); }}",
    "anonymous class after a lambda": f"Job job = new Job(() -> {{ go(); }}) {{ void b() {{ {WORK} }} }};",
    "local class": f"void a() {{ class Local {{ void b() {{ {WORK} }} }} }}",
    "record": f"record Point(int x) {{ int b() {{ {WORK} }} }}",
    "enum constant": f"enum Kind {{ A(1) {{ void b() {{ {WORK} }} }} }}",
    "table of lambdas": f"Job[] jobs = {{ () -> {{ {WORK * 3} }}, () -> {{ {WORK * 3} }} }};",
    "lambda in a switch": f"Job job = switch (kind) {{ default -> () -> {{ {WORK} }}; }};",
    "braces in text": f"void a() {{ say(\"}} ) {{\", '}}'); /* }} */ {WORK} // }}\n }} void b() {{ {WORK} }}",
    "marker": f"void a() {{ // CPD-OFF\n {WORK} \n// CPD-ON\n {WORK} }}",
    "deep": f"void a() {{ {'if (on) { ' * 12}{WORK}{' }' * 12} }}",
    "open parenthesis": f"void a() {{ go({WORK} }} void b() {{ {WORK} }}",
}


def stored(content, *, keep_trees):
    [file] = parse_batch([content], "utf-8", keep_trees=keep_trees)
    return file._replace(analyses=[])


@pytest.mark.parametrize("members", [*HAZARDS.values(), *NEWER_JAVA.values()], ids=[*HAZARDS, *NEWER_JAVA])
def test_an_outline_loses_no_member(members):
    content = f"package app;\nimport java.util.*;\nclass Outer {{\n{members}\n{WRAP}}}".encode()
    assert stored(content, keep_trees=False) == parse_file("", content, "utf-8")._replace(analyses=[])


def test_an_outline_holds_no_statement():
    assert "statement" not in str(outline_of(java_class("Text", WRAP, RETRY).encode()))


@pytest.mark.parametrize("text", [JAVA_8, java_class("Text", WRAP, RETRY, CHECKSUM)], ids=["declarations", "bodies"])
def test_a_broken_file_is_stored_alike_however_it_came(text):
    chance = Random(0)
    for _ in range(300):
        at = chance.randrange(len(text))
        splinter = chance.choice(["", "{", "}", ")", '"', "/*", " class ", " new ", " else ", ";", "->", "é"])
        content = (text[:at] + splinter + text[at + chance.choice([0, 1, 9]) :]).encode()
        assert stored(content, keep_trees=False) == stored(content, keep_trees=True)
