"""Finding methods in Java 8 to 25, and the markers and paths that set code aside."""

import random

import javalang
import pytest
from samples import CHECKSUM, OVERDUE, RETRY, REWRITTEN_OVERDUE, WRAP
from workspace import java_class

from clonegate.java.methods import parse_file
from clonegate.java.source import FileState
from clonegate.java.tokens import lex, offsets_in
from clonegate.scope import is_test

JAVA_8 = """package app;

public abstract class Outer<T extends Comparable<T>> extends Base implements Runnable {
    static { load("void notAMethod() {}"); }
    /* void norThis() {} */
    Outer(int size, String... names) { super(size); }
    abstract void bodiless();
    @Override
    @SuppressWarnings({"a", "b"})
    public <R> Map<T, List<R>> generic(@Named("x,y") final Map<T, List<R>> in, int[] a, int b[]) { return in; }
    void outer() {
        new Thread() {
            public void run() { char brace = '}'; }
        }.start();
        class Local { int local(java.util.Date when) { return 1; } }
    }
    enum Sign {
        PLUS { int apply(int x) { return x; } };
        Sign() {}
        int apply(int x) { return -x; }
    }
    interface Shape {
        double area();
        default double twice() { return 2 * area(); }
        static Shape unit() { return () -> 1; }
    }
    @interface Marker { int value() default 1; }
}
"""


def parsed(source):
    return parse_file("A.java", source.encode(), "utf-8")


def test_signatures_of_nested_local_and_anonymous_classes():
    assert [method.signature for method in parsed(JAVA_8).methods] == [
        "Outer.<static>()",
        "Outer.Outer(int,String...)",
        "Outer.generic(Map,int[],int[])",
        "Outer.outer()",
        "Outer.new Thread.run()",
        "Outer.Local.local(Date)",
        "Outer.Sign.PLUS.apply(int)",
        "Outer.Sign.Sign()",
        "Outer.Sign.apply(int)",
        "Outer.Shape.twice()",
        "Outer.Shape.unit()",
    ]


@pytest.mark.parametrize(
    "source", [JAVA_8, java_class("A", WRAP, CHECKSUM, RETRY, OVERDUE, REWRITTEN_OVERDUE)], ids=["shapes", "logic"]
)
def test_methods_and_tokens_agree_with_javalang(source):
    declarations = (javalang.tree.MethodDeclaration, javalang.tree.ConstructorDeclaration)
    expected = [
        (node.name, node.position.line, len(node.parameters))
        for _, node in javalang.parse.parse(source)
        if isinstance(node, declarations) and node.body is not None
    ]
    methods = [method for method in parsed(source).methods if method.kind != "initializer"]
    found = [(m.name, m.code_line, len(m.parameters.split(",")) if m.parameters else 0) for m in methods]
    assert sorted(found) == sorted(expected)
    assert lex(source) == [token.value for token in javalang.tokenizer.tokenize(source)]


NEWER_JAVA = {
    "9 module": ("module app { requires java.sql; }", []),
    "9 private interface method": ("interface A { private void f() { try (in) { g(); } } }", ["A.f"]),
    "11 var": ("class A { void f() { var add = g((var x, var y) -> x + y); } }", ["A.f"]),
    "14 switch": ("class A { int f() { return switch (d) { case 1, 2 -> 0; default -> { yield 1; } }; } }", ["A.f"]),
    "15 text block": (
        'class A { String f() { return """\n } void g() { " \\""" \n"""; } void h() {} }',
        ["A.f", "A.h"],
    ),
    "16 record": ("record A(int x) { A { check(x); } int f() { return x; } }", ["A.A", "A.f"]),
    "17 sealed": ("sealed class A permits B { void f() {} } non-sealed class B extends A { B() {} }", ["A.f", "B.B"]),
    "21 patterns": (
        "class A { int f(Object o) { return switch (o) { case P(int x) when x > 0 -> x; case null -> 0; }; } }",
        ["A.f"],
    ),
    "22 unnamed": ("class A { void f() { try { g(_ -> 1); } catch (Exception _) {} } }", ["A.f"]),
    "25 compact source": ("String name() { return null; }\nvoid main() { IO.println(name()); }", ["name", "main"]),
}
AHEAD_OF_THE_GRAMMAR = {
    "25 prologue": ("class A { A(int x) { check(x); super(x); } void f() {} }", ["A.A", "A.f"]),
    "21 final pattern": ("class A { int f() { return switch (o) { case final String s -> 1; }; } }", ["A.f"]),
    "22 two patterns": ("class A { int f() { return switch (o) { case B _, C _ -> 1; }; } }", ["A.f"]),
    "8 annotated varargs": ("class A { int f(Object @Maybe ... all) { return 1; } void g() {} }", ["A.f", "A.g"]),
    "25 module import": ("import module java.base;\nclass A { void f() {} }", ["A.f"]),
    "21 qualified record pattern": (
        "class A { void f() { if (o instanceof B.P(int x)) g(); } A() {} }",
        ["A.f", "A.A"],
    ),
}


@pytest.mark.parametrize("feature", NEWER_JAVA | AHEAD_OF_THE_GRAMMAR)
def test_newer_java(feature):
    source, names = (NEWER_JAVA | AHEAD_OF_THE_GRAMMAR)[feature]
    file = parsed(source)
    assert [method.qualified_name for method in file.methods] == names
    assert file.state == FileState.PARSED


@pytest.mark.parametrize(
    "members",
    ["void f() { if (a) { b(); } void g() { c(); }", "void f() { a(); } } void g() { c(); }", "void f(int a { b(); }"],
)
def test_errors_that_cost_code_are_owned_up_to(members):
    assert parsed(f"class A {{ {members} }}").state == FileState.PARTLY_PARSED


def test_deep_and_long_code():
    source = f"class A {{ int f() {{ return {'(' * 3000}1{')' * 3000}; }} int g() {{ return 1{' + 1' * 5000}; }} }}"
    assert [method.name for method in parsed(source).methods] == ["f", "g"]


def test_nuls_in_a_literal_are_not_taken_for_utf16():
    assert parsed(f'class A {{ void f() {{ fuzz("{chr(0) * 500}"); }} }}').state == FileState.PARSED


MARKED = [
    ("class A {\n// clonegate: ignore why\n@Override void f() {}\nvoid g() {}\n}", {"f": "why"}),
    ("class A {\n@Override\n// clonegate: ignore why\nvoid f() {}\nvoid g() {}\n}", {"f": "why"}),
    ("class A {\n/** Docs.\n * clonegate: ignore why\n */\nvoid f() {}\nvoid g() {}\n}", {"f": "why"}),
    ("class A {\n/* clonegate: ignore why */ void f() {}\nvoid g() {}\n}", {"f": "why"}),
    ("class A {\nvoid f() {} // clonegate: ignore why\nvoid g() {}\n}", {"f": "why"}),
    ("class A {\nvoid f() {\n// clonegate: ignore\nx(); }\nvoid g() {}\n}", {"f": ""}),
    ("// clonegate: ignore why\nclass A { void f() {} } class B { void g() {} }", {"f": "why"}),
    ("class A { // clonegate: ignore why\nvoid f() {}\nvoid g() {}\n}", {"f": "why", "g": "why"}),
    ("class A {\n{\n// clonegate: ignore why\nx(); }\nvoid g() {}\n}", {"<init>": "why"}),
    ("enum A {\n// clonegate: ignore why\nX { void f() {} },\nY { void g() {} }\n}", {"f": "why"}),
    ("interface A {\ndefault void f() {}\n// clonegate: ignore why\n}", {}),
    ('class A { void f() { say("// clonegate: ignore why"); } }', {}),
    ("class A {\n// clonegate: ignored nothing\nvoid f() {}\n}", {}),
    ('class A { @SuppressWarnings("Duplicates") void f() {} void g() {} }', {"f": '@SuppressWarnings("Duplicates")'}),
    ("// clonegate: ignore why\npackage a;\nclass A { void f() {} } class B { B() {} }", {"f": "why", "B": "why"}),
    ("package a; // clonegate: ignore why\nimport b.C;\nclass A { void f() {} }", {"f": "why"}),
    ("class A {\n// CPD-OFF why\nvoid f() {}\n/* CPD-ON */\nvoid g() {}\n}", {"f": "CPD-OFF: why"}),
    ("class A {\nvoid f() {}\n// tell cpd to stop - CPD-OFF\nvoid g() {}\n}", {"g": "CPD-OFF"}),
    ("class A { /* jscpd:ignore-start */ void f() {} /* jscpd:ignore-end */ A() {} }", {"f": "jscpd:ignore-start"}),
    ("class A { /* jscpd:ignore-start */ void f() {} }", {}),
    ("class A {\n// clonegate: ignore-start why\nA() {}\n// clonegate: ignore-end\nvoid g() {}\n}", {"A": "why"}),
    ('class A { void f() { say("CPD-OFF"); } void g() {} }', {}),
    ("class A {\n//noinspection unchecked,Duplicates\nvoid f() {}\nA() {}\n}", {"f": "noinspection Duplicates"}),
    ("/** @noinspection DuplicatedCode*/ class A { A() {} }", {"A": "noinspection DuplicatedCode"}),
    ("class A {\n//noinspection unchecked\nvoid f() {}\n}", {}),
    (
        'class A { @SuppressWarnings({"x", "java:S4144"}) // why\nA() {} }',
        {"A": '@SuppressWarnings("java:S4144"): why'},
    ),
    ('class A { @SuppressWarnings("java:S1192") A() {} }', {}),
    ('class A { @Named("Duplicates") void f() {} }', {}),
    (
        'class A { @SuppressWarnings("CPD-START") void f() {} void g() {} @SuppressWarnings("CPD-END") void h() {} }',
        dict.fromkeys("fg", '@SuppressWarnings("CPD-START")'),
    ),
]


@pytest.mark.parametrize(("source", "reasons"), MARKED)
def test_what_a_marker_silences(source, reasons):
    assert {m.name: m.suppression for m in parsed(source).methods if m.suppression is not None} == reasons


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("src/test/java/org/acme", True),
        ("core/src/integrationTest/java", True),
        ("app/src/testFixtures/java", True),
        ("src/it/basic/src/main/java", True),
        ("test/org/acme", True),
        ("guava-tests/test/com/acme", True),
        ("java/core/src/test/java/org/acme", True),
        ("java/core/src/main/java/org/acme/test", False),
        ("src/main/java/org/acme/test", False),
        ("src/java/org/acme/tests", False),
        ("contest/src/main/java", False),
        ("src/latest", False),
        ("ab-test/src/main/java/org/acme", False),
        ("ab-test/src/test/java/org/acme", True),
        ("src/it/java/it/acme", True),
        ("src/it/acme/billing", False),
        ("app/src/androidTestDebug/java/shop", True),
        ("app/src/freeUnitTestRelease/java/shop", True),
        ("lib/src/itest/java/shop", True),
        ("lib/src/test21/java/shop", True),
        ("lib/src/integration-test/java/shop", True),
        ("lib/src/smoke_tests/shop", True),
        ("src/tests/shop", True),
        ("src/core/test/com/acme", True),
        ("src/testimonials/java/shop", False),
        ("src/attestation/shop", False),
        ("src/de/shop/tests", False),
        ("lab/src/exams/test/grading", False),
        ("nl/lab/tests", False),
        ("app/src/debug/java/shop/tests", False),
    ],
)
def test_which_folders_hold_tests(folder, expected):
    assert is_test(f"{folder}/A.java") == expected


def test_a_source_set_may_be_any_kind_of_test():
    sets = ("ftest", "systest", "loadtests", "e2e", "integration", "latest", "contest", "abtest", "main")
    assert tuple(name for name in sets if is_test(f"app/src/{name}/java/shop/A.java")) == sets[:5]


TOKENS = """name $x _1 größe int 0 1_000L 0xFF 0x1.8p-3 1e+9 .5f 'a' '\\'' '"' "" "a//b" "\\"/*" "\\\\" ( ) { } [ ]
    ; , . ... @ :: -> = == != <= >= < > << <<= ++ -- && || + - * / % ^ ! ~ ? : += /=""".split()
GAPS = [" ", "\n", "\t\f", " /* ' \" // */ ", " /**/ ", ' // " /*\n']


def test_the_lexer_finds_the_same_tokens_in_any_layout():
    chance = random.Random(2)
    for _ in range(300):
        tokens = chance.choices([*TOKENS, '"""\n a "b" \\""" c\n"""'], k=chance.randrange(30))
        code = "".join(chance.choice(GAPS) + token for token in tokens) + chance.choice(["", *GAPS])
        assert lex(code) == tokens
        assert all(code.startswith(token, at) for token, at in zip(tokens, offsets_in(code, tokens), strict=True))


def test_damaged_sources_give_methods_that_lie_where_they_say():
    chance = random.Random(3)
    for _ in range(300):
        start = chance.randrange(len(JAVA_8))
        source = JAVA_8[:start] + chance.choice([*TOKENS, '"', "/*"]) + JAVA_8[start + chance.randrange(20) :]
        lines = source.split("\n")
        for method in parsed(source).methods:
            assert method.text in "\n".join(lines[method.start_line - 1 : method.end_line])
