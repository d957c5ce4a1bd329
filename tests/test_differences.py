"""What is said to differ does, and "nothing" is said only when nothing does."""

import random
import re

import pytest
from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP
from workspace import java_class, path_of, run_clonegate

from clonegate.detect.explain import explain
from clonegate.java.methods import parse_snippet
from clonegate.java.tokens import lex
from clonegate.model.bundle import default_model
from clonegate.report.excerpts import clipped, marked, source_lines


def explained(one, other):
    first, second = parse_snippet(one), parse_snippet(other)
    return explain(default_model().lexicon, first, second), source_lines(first), source_lines(second)


def differs(one, other):
    return explained(one, other)[0].differs


def marked_texts(one, other):
    """For each row that differs, what is marked on each side."""
    explanation, *sources = explained(one, other)

    def texts(source, number, marks):
        return number and [text for text, is_marked in marked(source[number], marks) if is_marked]

    return [
        (texts(sources[0], row.first, row.first_marks), texts(sources[1], row.second, row.second_marks))
        for row in explanation.alignment
        if not row.same
    ]


def method(*statements, head="void run(long a, long b)"):
    return "".join((head, " {\n", *(f"    {statement}\n" for statement in statements), "}"))


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [
        ("pay(a - b);", "pay(b - a);", "`a - b` here is `b - a` there (line 2)"),
        ("use(a); use(b); end(a);", "use(a); use(b); end(b);", "`a` here is `b` there (line 2)"),
        ("long x = 1, y = 2; f(x, 0, x);", "long p = 1, q = 2; f(p, 0, q);", "`x` here is `q` there (line 2)"),
        ("this.a = 1;", "a = 1;", "`this.a` here is `a` there (line 2)"),
        ("{ int n = 1; } f(n);", "{ int m = 1; } f(m);", "`n` here is `m` there (line 2)"),
        ("if (a < b) f();", "if (a <= b) f();", "`if (a < b)` here is `if (a <= b)` there (line 2)"),
        ("a.use(org.one.Item.X);", "a.use(org.Item.X);", "`org.one.Item.X` here is `org.Item.X` there (line 2)"),
        ("java.util.List c = f();", "List c = f();", "`java.util.List` here is `List` there (line 2)"),
        ("for (int i : c) { f(i); } g(i);", "for (int j : c) { f(j); } g(j);", "`i` here is `j` there (line 2)"),
        ("c.each(x -> f(x)); g(x);", "c.each(y -> f(y)); g(y);", "`x` here is `y` there (line 2)"),
        ("f(n);", "int n; f(n);", "only the match has `int n;`; `n` is a field here and a local there (line 2)"),
        ("save(a);", "save(a, true);", "`save(a);` here is `save(a, true);` there (line 2)"),
        ("f(1); g(1); h(1);", "f(2); g(2); h(2);", "`1` here is `2` there (3 times from line 2)"),
        ("open(); commit();", "open();", "only this one has `commit();` (line 2)"),
        ("open();", "open(); commit();", "only the match has `commit();`"),
        ("if (ok) { f(a); } g(b);", "if (ok) { f(a); g(b); }", "braces stand in other places"),
        (
            "for (int i : c) f(i); for (int i : d) g(i);",
            "for (int i : c) f(i); for (int j : d) g(j);",
            "nothing but the names of locals",
        ),
        (
            "c.each(x -> f(x)); d.each((x, y) -> g(y));",
            "c.each(p -> f(p)); d.each((k, v) -> g(v));",
            "nothing but the names of locals",
        ),
        ("final long c = this.d;", "long c = d;", "nothing but `final` and `this.`"),
        ("f(a, /* why */ b);", "f(\n a,\n b);", "nothing but layout and comments"),
    ],
)
def test_a_small_difference_is_quoted(one, other, said):
    assert differs(method(one), method(other)) == said


def test_a_statement_that_both_have_is_not_said_to_be_missing():
    said = differs(method("lock(a);", "x.write(a, b);"), method("x.write(a, b);", "lock(a);"))
    assert said == "`x.write(a, b);` stands elsewhere there (line 3)"


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [
        ("@DELETE", "@GET", "`@DELETE` here is `@GET` there"),
        ('@A @Roles("admin")', '@Roles("guest") @A', '`@Roles("admin")` here is `@Roles("guest")` there'),
        ("@org.x.Transactional public", "public", "only this one has `@org.x.Transactional`"),
        ("public", "public synchronized", "only the match is `synchronized`"),
        ("private static", "public", "this one is `private static` and the match `public`"),
    ],
)
def test_annotations_and_modifiers_differ(one, other, said):
    body = method("f(a);")
    assert differs(f"{one} {body}", f"{other} {body}") == f"{said}; otherwise nothing but layout and comments"


def test_the_line_of_a_text_block_is_marked_whatever_its_indentation():
    one = method('String s = """', "  SELECT id", "  WHERE gone = false", '  """;')
    other = method('String s = """', "      SELECT id", "      WHERE gone = true", '      """;')
    assert differs(one, other) == "`false` here is `true` there (line 4)"
    assert marked_texts(one, other) == [(["false"], ["true"])]
    for respaced in (
        one.replace("SELECT ", "SELECT  "),
        one.replace("id\n", "id\n\n"),
        one.replace(" WHERE", "  WHERE"),
    ):
        assert "white space of a text block" in differs(one, respaced)


def test_a_methods_own_name_is_a_call_like_any_other_unless_it_recurses():
    def pair(body):
        return (method(body.replace("NAME", name), head=f"void {name}(int n)") for name in ("save", "store"))

    assert differs(*pair("NAME(n - 1);")) == "nothing but the method's name"
    assert differs(*pair("dao.NAME(n);")) == "`save` here is `store` there (line 2)"
    assert differs(*pair("NAME(n, 1);")) == "`save` here is `store` there (line 2)"
    assert differs(*pair("dao.save(n);")) == "nothing but the method's name"


def test_a_list_says_when_it_stops_and_keeps_the_calls_that_act():
    shared = [f"total += weigh{n}(a, b);" for n in range(9)]
    grown = [line for n, statement in enumerate(shared) for line in (statement, f"x.getPart{n}();")]
    said = differs(method(*grown, "tx.commit();"), method(*shared))
    assert re.fullmatch(r"10 of 21 lines .*only this one calls `commit`, .* and 5 more", said)


def test_changed_lines_are_paired_by_likeness():
    one = method("check(a);", "long sum = price.times(a).plus(tax);", "done();")
    other = method("long sum = price.times(a).minus(tax);", "done();")
    assert marked_texts(one, other) == [(["check(a);"], None), (["plus"], ["minus"])]


def test_a_long_line_is_never_cut_before_its_difference():
    one, other = (method(f'String key = "{"k" * 300}{end}{"z" * 300}";') for end in ("PROD", "TEST"))
    explanation, source, _ = explained(one, other)
    assert "PROD" in explanation.differs and "TEST" in explanation.differs and len(explanation.differs) < 170
    for width in (30, 60, 140):
        line = clipped(source[2], width, explanation.alignment[1].first_marks)
        assert "PROD" in line and len(line) <= max(width, 40)


def test_no_edit_of_one_token_goes_untold():
    generator = random.Random(13)
    for _ in range(300):
        code = generator.choice([WRAP, CHECKSUM, RETRY]).strip()
        tokens = lex(code)
        names = [at for at in range(tokens.index("{"), len(tokens)) if re.fullmatch(r"[\w\"].*", tokens[at])]
        at, source = generator.sample(names, 2)
        if tokens[at] == tokens[source] or "final" in (tokens[at], tokens[source]) or tokens.count(tokens[at]) == 1:
            continue
        edited = " ".join([*tokens[:at], tokens[source], *tokens[at + 1 :]]).replace(";", ";\n")
        if not parse_snippet(edited):
            continue
        explanation, *sources = explained(code, edited)
        assert "nothing" not in explanation.differs, edited
        assert not all(row.same for row in explanation.alignment)
        for side, source_of_side in enumerate(sources):
            numbers = [row[side] for row in explanation.alignment if row[side]]
            assert numbers == [number for number, line in source_of_side.items() if line.strip()]


def finding_between(repo, original, copy):
    repo.commit(Text=original)
    repo.stage(Copy=copy)
    [finding] = repo.json("check")["findings"]
    return finding


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [
        ("static final int GAP = 2;", "static final int GAP = 1;", "`GAP` is `2` here and `1` there"),
        ("static final int N = 2, GAP = N;", "static final int N = 1, GAP = N;", "`GAP` is `2` here and `1` there"),
        ("static int GAP = 2;", "static int GAP = 1;", "`GAP` starts as `2` here and `1` there"),
        ("static long GAP;", "static int GAP;", "`GAP` has the type `long` here and `int` there"),
        (
            "static final int GAP = 1;",
            "static final int GAP = 1;",
            "nothing but the names of the method and its locals",
        ),
    ],
)
def test_a_constant_of_the_same_name_can_differ(repo, one, other, said):
    copy, original = (code.replace("+ 1 >", "+ GAP >") for code in (RENAMED_WRAP, WRAP))
    assert finding_between(repo, other + original, one + copy)["differs"] == said


def test_compare_knows_constants_outside_a_repository(tmp_path):
    for name, gap in (("A", 1), ("B", 2)):
        members = f"static final int GAP = {gap};" + WRAP.replace("+ 1 >", "+ GAP >")
        (tmp_path / f"{name}.java").write_text(java_class(name, members))
    (tmp_path / "elsewhere").mkdir()
    done = run_clonegate(tmp_path / "elsewhere", "compare", "../A.java:6", "../B.java:6")
    assert "differs: `GAP` is `1` here and `2` there\n" in done.stdout


def test_a_helper_or_a_type_of_the_same_name_can_differ(repo):
    code = WRAP.replace("+ 1 >", "+ gap(new Date()) >")
    for name, package, gap in (("Text", "util", 1), ("Copy", "sql", 2)):
        source = java_class(name, code, f"static int gap(Object o) {{ return {gap}; }}")
        repo.commit()
        repo.write(path_of(name), source.replace("\n\n", f"\nimport java.{package}.Date;\n", 1))
        repo.stage()
    assert repo.json("check")["findings"][0]["differs"] == (
        "`Date` is `java.sql.Date` here and `java.util.Date` there; each calls its own `gap`, and those differ"
    )


@pytest.mark.parametrize(
    ("one", "other", "said"),
    [
        ("@NonNull Row r = f();", "@Nullable Row r = f();", "`@NonNull` here is `@Nullable` there (line 2)"),
        ("Bag<Cat> c = f();", "Box<Dog> c = f();", "`Bag<Cat>` here is `Box<Dog>` there (line 2)"),
    ],
)
def test_annotations_and_types_are_quoted_whole(one, other, said):
    assert differs(method(one), method(other)) == said
