"""Advice names a home only where the code could live, names all that must come along, and says nothing false."""

from projects import java, method_named, pom, project_of
from test_advice import advice_for, holder, modules
from test_advice_on_helpers import LOOP, SUM, between, differs

from clonegate.detect.explain import explain
from clonegate.java.analysis import analysed
from clonegate.model.bundle import default_model
from clonegate.records.clones import Match
from clonegate.records.methods import Span
from clonegate.refactor.advice import advise

RUN = "{ return run(q -> q.bind(text.trim()).bind(text.length()).count()); }"


def stores(query, dependencies, homes=("web", "batch"), extra=""):
    """`New` in web and `Old` in batch each run a `Query` of their own, which stands in one of `homes`."""
    files = {"pom.xml": pom("top", parent="")}
    for name, below in dependencies.items():
        files[f"{name}/pom.xml"] = pom(name, *below.split())
        files |= java(f"package {name}; public class {name.title()} {{ }}", root=f"{name}/src/main/java")
    for name, module, home in zip(("New", "Old"), ("web", "batch"), homes, strict=True):
        run = "int run(Work work) { return work.on(new Query()); }"
        source = holder(name, "public", RUN, module, run).replace("public class", f"import {home}.*; public class")
        files |= java(source, root=f"{module}/src/main/java")
        types = [f"public class Query {{ {query} }}", "public interface Work { int on(Query q); }", extra]
        files |= java(*(f"package {home}; {each}" for each in types if each), root=f"{home}/src/main/java")
    return files


LAYERS = {"common": "", "core": "common", "web": "core", "batch": "core"}


def test_a_moved_type_goes_where_what_it_names_is_seen():
    assert "in module common " in advice_for(stores("", LAYERS))
    assert "in module core " in advice_for(stores("core.Core failure;", LAYERS))


def test_a_moved_type_brings_the_types_of_its_side_and_names_its_libraries():
    advice = advice_for(stores("Rows rows; org.acme.sql.Link link;", LAYERS, extra="public class Rows { }"))
    assert (
        "the two versions of `Query`, `Work` and `Rows`, in module common" in advice
        and "adding `org.acme.sql`" in advice
    )


def test_no_place_is_named_for_types_that_other_modules_hold():
    layers = {"base": "", "common": "", "pg": "base", "my": "base", "web": "common pg", "batch": "common my"}
    assert "merge the two" not in advice_for(stores("", layers, ("pg", "my")))


def test_a_type_that_is_bound_to_its_side_is_not_moved():
    files = stores("", LAYERS) | java("package web; public class Query { Web web; }", root="web/src/main/java")
    advice = advice_for(files)
    assert "merge the two" not in advice and "each side's own `Query` and `Work`" in advice and "keep both" in advice


def apart(make):
    return advice_for(modules(web=make("New", "w"), batch=make("Old", "b")))


def test_a_logger_and_the_constants_behind_a_constant_are_named():
    body = "{ log.info(text); return text.trim().length() * WEIGHT + text.indexOf(7); }"
    more = "static final int UNIT = 2, BASE = UNIT + 1, WEIGHT = BASE * 3, OTHER = 9;"
    advice = apart(lambda name, package: holder(name, body=body, package=package, more=more))
    assert advice.endswith("give it the field `log`; move the constants `WEIGHT`, `BASE` and `UNIT` with it")


def test_the_library_of_a_result_is_named():
    def source(name, package):
        text = holder(name, body="{ return row -> row.get(text.trim(), text.length() * 7); }", package=package)
        return text.replace("int f", "Mapper f").replace("public class", "import org.acme.sql.Mapper; public class")

    assert "adding `org.acme.sql`" in apart(source)


def test_an_input_that_both_have_is_not_said_to_be_one_sides():
    steps = ("".join(f"rows.add(shop.row({n}));\nshop.{verb}{n}();\n" for n in range(12)) for verb in ("open", "wait"))
    advice = between(*steps, head="void {}(List<Row> rows, Shop shop, String unused)")
    assert advice.startswith("merge: ") and "(only" not in advice


def test_many_values_go_by_their_lines_on_both_sides():
    body = "use(rows.size(), {0}1, {0}2);\n" + SUM.replace("{}", "@", 1).replace("{}", "{0}4")
    bodies = (body.replace("@", "\nrow.add({0}3); seen.add(row);\n").format(digit) for digit in "12")
    assert "each value that differs (lines 2, 4 and 6 here, lines 8, 10 and 12 there)" in between(*bodies)


def test_a_package_before_a_type_is_no_difference_if_it_is_the_same_type():
    def source(name, imported, written):
        text = holder(name, body=f"{{ try {{ return read(text); }} catch (Oops | {written} e) {{ return 0; }} }}")
        return text.replace("public class", f"import {imported}; public class")

    old = source("Old", "java.util.List", "java.io.IOException")
    said = differs(java(source("New", "java.io.IOException", "IOException"), old))
    assert said == "nothing but whether types are written with their packages"
    assert "`java.io.IOException` there" in differs(java(source("New", "org.acme.IOException", "IOException"), old))


def test_helpers_that_name_their_own_class_differ_only_if_what_they_call_does():
    def source(name, factor):
        more = f"static int g(String s) {{ return run(s, {name}::h); }} static int h(int n) {{ return n * {factor}; }}"
        return holder(name, body="{ return g(text.trim()); }", more=more)

    assert differs(java(source("New", 2), source("Old", 2))) == "nothing but layout and comments"
    assert "its own `g`, which uses another `h` there" in differs(java(source("New", 2), source("Old", 3)))


def test_what_the_match_has_after_its_block_is_said_to_be_there():
    loop = LOOP.format("")
    methods = f"void f() {{ {loop} shop.lock(); a(); }} void g() {{ {loop} shop.lock(); }}"
    project = project_of(java(f"package a; class A {{ {methods} }}"))
    new, old = method_named(project, "A.f"), method_named(project, "A.g")
    ends = (analysed(new).tokens, "a"), (analysed(old).tokens, "shop")
    spans = tuple(Span(tokens.index("for"), tokens.index(end)) for tokens, end in ends)
    said = explain(default_model().lexicon, new, old, spans).differs
    assert said.startswith("`shop.lock();` is inside this block and outside the match's block")


def patch_summary(files, new, old):
    project = project_of(files)
    advice = advise(project, method_named(project, new), [Match(method_named(project, old), "T2", 1)]).advice
    assert advice.fixable
    return advice.text


def test_deleting_copies_of_two_names_changes_the_calls():
    def source(name, method):
        text = holder(name, "private", more=f'int use() {{ return {method}("x"); }}', extends="extends Base")
        return text.replace("int f(", f"int {method}(").replace("WEIGHT", "weight")

    files = java(
        source("New", "weigh"), source("Old", "score"), "package a; public abstract class Base {\n    int weight;\n}\n"
    )
    assert patch_summary(files, "New.weigh", "Old.score").endswith("change the calls of `weigh` to `score`")


def test_a_patch_with_a_lambda_names_its_plain_arguments_too():
    def method(name, test, factor):
        return f"""
    static int {name}(java.util.List<String> rows) {{
        int sum = 0;
        for (String row : rows) {{
            if ({test}) {{
                sum += row.length() * {factor};
            }}
            sum += row.hashCode() % 5 + row.indexOf("a") + row.lastIndexOf("b");
            sum -= Math.max(row.trim().length(), rows.size());
        }}
        return Math.abs(sum);
    }}
"""

    methods = method("f", "row.isEmpty()", 7) + method("g", 'row.startsWith("x")', 9)
    files = java(f"package a;\n\nclass A {{\n    Runnable idle = () -> {{ }};\n{methods}}}\n")
    assert patch_summary(files, "A.f", "A.g").endswith(
        '(there `9`) and a lambda for `row.isEmpty()` (there `row.startsWith("x")`)'
    )
