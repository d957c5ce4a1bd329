"""What a stopped developer is told to do where `fix` has no patch, and which original is named."""

import subprocess
import sys

import pytest
from in_process import report_of
from projects import java, method_named, pom, project_of
from samples import CHECKSUM, EDITED_WRAP, RETRY, WRAP, renamed
from workspace import CLONEGATE

from clonegate.detect.blocks import shared_blocks
from clonegate.records.clones import Match
from clonegate.refactor.advice import advise
from clonegate.refactor.by_hand import advice_by_hand
from clonegate.refactor.class_advice import class_advice

TAIL = "print(lines, 1); for (int n = 0; n < width; n++) { rule(n, text.length() - n); } close(); done(text, width);"
BODY = "{ int sum = 0; for (char c : text.toCharArray()) { sum += c % 10 * WEIGHT; } return sum * 7; }"


def holder(name, modifiers="public static", body=BODY, package="a", more="static final int WEIGHT = 3;", extends=""):
    return f"package {package}; public class {name} {extends} {{ {more}\n {modifiers} int f(String text) {body} }}"


def advice_for(files, new="New.f", old="Old.f"):
    project = project_of(files)
    advice = advice_by_hand(project, method_named(project, new), Match(method_named(project, old), "T2", 1))
    return f"{advice.action}: {advice.text}"


def modules(**sources):
    """`web` and `batch` depend on `core`, and `island` on nothing."""
    files = {"pom.xml": pom("top", parent=""), "core/pom.xml": pom("core"), "island/pom.xml": pom("island")}
    files |= {f"{name}/pom.xml": pom(name, "core") for name in ("web", "batch")}
    for name, source in ({"core": "package c; public class Core { }"} | sources).items():
        files |= java(source, root=f"{name}/src/main/java")
    return files


NEW = holder("New", "private static")


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        (holder("Old"), "call: call `Old.f(text)` in place of this copy, and delete it"),
        (holder("Old", "private static"), "widen: make `Old.f` package-private, then call `Old.f(text)`"),
        (holder("Old", "private", package="b"), "widen: make `Old.f` public and static, then call `Old.f(text)`"),
        (holder("Old", package="b").replace("public class", "class"), "widen: make `Old` public, then call"),
        (holder("Old", body=BODY.replace("* 7", "* 12")), "a parameter for `7` (`12` there)"),
        (holder("Old", more="static final int WEIGHT = 4;"), "a parameter for `New.WEIGHT` (`Old.WEIGHT` there)"),
        (holder("Old", body=BODY.replace("WEIGHT", "3")), "call: "),
        (holder("Old", body=BODY.replace("c % 10", "Character.digit(c, 10)")), "a lambda of `c` for "),
        (holder("Old", "@Deprecated public static"), "widen: keep this one; in the deprecated `Old.f`, make `New.f`"),
        (holder("Old", "/** @deprecated */ public static", body=BODY.replace("7", "8")), "extract: "),
        (holder("Old", "public static synchronized"), "extract: "),
        (holder("Old", "public", more="int WEIGHT;"), "`New.WEIGHT` (`Old.WEIGHT` there)"),
    ],
)
def test_one_action(old, expected):
    assert expected in advice_for(java(NEW, old))


def test_arguments_come_in_the_order_of_the_match_and_a_value_can_be_one():
    old = "package a; public class Old { static int f(int by, int n, int most) { return Math.min(n * n / by, most); } }"
    new = "package a; class New { int f(int size, int parts) { return Math.min(size * size / parts, 80); } }"
    assert advice_for(java(old, new)) == "call: replace the body by a call to `Old.f(parts, size, 80)`"


def test_a_call_is_never_to_the_copy_itself():
    nested = holder("Old", more=f"static final int WEIGHT = 3; static class New {{ int f(String text) {BODY} }}")
    assert advice_for(java(nested), new="Old.New.f") == "call: replace the body by a call to `Old.f(text)`"


def test_an_instance_method_is_called_through_a_field_that_holds_one():
    new = holder("New", "public", more="static final int WEIGHT = 3; Old helper;")
    assert "`helper.f(text)`" in advice_for(java(new, holder("Old", "public")))
    assert advice_for(java(holder("New", "public"), holder("Old", "public"))).startswith("extract: ")


def test_swapped_operands_are_never_called():
    source = "package a; class {} {{ static int f(int amount, int fee) {{ check(amount, fee); return {}; }} }}"
    advice = advice_for(java(source.format("Old", "amount - fee"), source.format("New", "fee - amount")))
    assert advice.startswith("extract: ") and "for `fee` (`amount` there) and `amount` (`fee` there)" in advice


def test_a_moved_statement_is_not_said_to_be_missing():
    source = "package a; class {} {{ void f(Tx tx) {{ {} for (Row row : tx.rows()) {{ row.save(); }} {} }} }}"
    advice = advice_for(java(source.format("Old", "tx.flush();", ""), source.format("New", "", "tx.flush();")))
    assert "only" not in advice and advice.startswith("merge: ")


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ({"core": holder("Old", package="c")}, "and delete it: it is public, and web depends on core"),
        ({"batch": holder("Old", package="b")}, "in module core (on which both depend); move the constant `WEIGHT`"),
        ({"island": holder("Old", package="i")}, "a new module for web and island to depend on"),
    ],
)
def test_across_modules(sources, expected):
    assert expected in advice_for(modules(web=NEW, **sources))


def test_a_module_that_gets_code_is_told_its_library_from_a_sample_of_its_files():
    def using(source):
        return source.replace("public class", "import org.acme.math.Num; public class").replace(
            "sum * 7", "Num.of(sum)"
        )

    files = modules(web=using(NEW), batch=using(holder("Old", package="b")))
    files |= java(*(f"package c; class C{n} {{ }}" for n in range(500)), root="core/src/main/java")
    project = project_of(files)
    advice = advice_by_hand(
        project, method_named(project, "web:New.f"), Match(method_named(project, "batch:Old.f"), "T2", 1)
    )
    assert "core (on which both depend), adding `org.acme.math` to its dependencies if missing" in advice.text
    assert len(project.files.tree.read_paths) < 60


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{ return base + own + text.length(); }", "method of `Base`, which both extend; also give it the field `own`"),
        ("{ own += base; return text.length(); }", "of both that extends `Base`, in package `a`; move the field `own`"),
        ("{ own++; return super.f(text.trim()) + 1; }", "new superclass of both that extends `Base`"),
    ],
)
def test_pulling_up(body, expected):
    base = "package a; class Base { int base; int f(String text) { return 0; } }"
    advice = advice_for(
        java(base, *(holder(n, "", body, more="int own;", extends="extends Base") for n in ("Old", "New")))
    )
    assert advice.startswith("pull-up: ") and expected in advice


def test_a_helper_of_the_same_name_that_differs_is_no_reason_to_call():
    def rounding(name, how):
        return holder(
            name, body="{ return round(text.length() / 3.0); }", more=f"static int round(double d) {{ {how} }}"
        )

    new = rounding("New", "return (int) d;")
    assert advice_for(java(new, rounding("Old", "return (int) d;"))).startswith("call: ")
    assert "`round` as a lambda" in advice_for(java(new, rounding("Old", "return (int) (d + 0.5);")))


def test_a_pasted_body_is_replaced_by_a_call():
    body = WRAP[WRAP.index("{") + 1 : WRAP.index("return")]
    host = f"void f(String text, int width) {{ start(text);\n open(width); {body} {TAIL} }}"
    project = project_of(java(f"package a; class Old {{ {WRAP} }}", f"package a; class New {{ {host} }}"))
    method, match = method_named(project, "New.f"), method_named(project, "Old.wrap")
    advice = advice_by_hand(project, method, Match(match, "T1", 1, shared_blocks(method, match)[0]))
    assert advice.text == "replace lines 3-15 by a call to `Old.wrap(text, width)`, which gives `lines`"


def test_what_two_unlike_methods_share_is_extracted():
    body = WRAP[WRAP.index("{") + 1 : WRAP.index("return")]
    source = "package a; class Old {{ void f(String text, int width) {{ int n = 0; {0} n = lines.size(); }}\n"
    source += (
        " List<String> g(String text, int width) {{ {0} if (lines.isEmpty()) {{ return null; }} return lines; }} }}"
    )
    advice = advice_for(java(source.format(body)), new="Old.g")
    assert advice.endswith("into a private helper of `Old`; give it `text` and `width`; return `lines`")


def test_a_copied_class_gets_a_superclass_that_takes_what_differs():
    def dao(name, table):
        more = f'static final String SQL = "select * from {table}"; int count() {{ return query(SQL).size(); }}'
        return holder(name, "", "{ return query(SQL + text).get(0); }", more=more, extends="extends Base")

    project = project_of(
        java("package a; class Base { List query(String s) { return null; } }", dao("Old", "a"), dao("New", "b"))
    )
    pairs = [
        (method_named(project, f"New.{name}"), Match(method_named(project, f"Old.{name}"), "T1", 1))
        for name in ("f", "count")
    ]
    assert class_advice(project, pairs, {}).advice.text == (
        "pull the bodies of the copied methods up into protected methods of `Base`, which both extend, "
        "and call them from both; where they need it, pass in each class's own `SQL`"
    )


def test_a_helper_in_reach_comes_before_a_nearer_copy_and_that_before_a_farther_one():
    files = modules(core=holder("Helper", package="c"), batch=holder("Far", package="b"), web=NEW)
    project = project_of(files | java(holder("Near", "private static"), root="web/src/main/java"))
    matches = [Match(method_named(project, f"{name}.f"), "T1", 1) for name in ("Far", "Near", "Helper")]
    found = advise(project, method_named(project, "New.f"), matches).matches
    assert [(match.method.owner, match.reachable, match.module) for match in found] == [
        ("Helper", True, "core"),
        ("Near", False, ""),
        ("Far", False, "batch"),
    ]


def test_the_source_in_the_same_folder_is_found_among_many_copies(repo):
    def write(folder, name):
        repo.write(f"src/main/java/{folder}/{name}.java", f"package {folder};\nclass {name} {{{CHECKSUM}}}\n")

    for number in range(40):
        write(f"a{number}", "Cards")
    write("z", "Source")
    repo.commit()
    write("z", "Copy")
    repo.stage()
    (finding,) = report_of(repo, "check")["findings"]
    assert finding["matches"][0]["path"] == "src/main/java/z/Source.java"
    assert (finding["matches"][0]["reachable"], finding["advice"]["action"]) == (True, "call")


def test_a_call_is_not_advised_for_an_edited_copy(project):
    project.stage(Copy=EDITED_WRAP)
    (finding,) = report_of(project, "check")["findings"]
    assert finding["advice"]["action"] in ("extract", "merge")


def test_a_check_without_findings_loads_nothing_for_advice(project):
    def advice_modules():
        command = [sys.executable, "-X", "importtime", *CLONEGATE[1:], "check"]
        imports = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
        return [name for name in ("project", "refactor", "java.facts") if f"clonegate.{name}" in imports]

    project.stage(Retry=RETRY)
    assert advice_modules() == []
    project.stage(Copy=renamed(WRAP, wrap="fold"))
    assert advice_modules() == ["project", "refactor", "java.facts"]
