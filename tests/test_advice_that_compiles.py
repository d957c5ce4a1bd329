"""A helper is advised only with all that it takes to compile. Otherwise the advice says what is in the way."""

import pytest
from projects import java, method_named, pom, project_of
from test_advice import advice_for, holder, modules
from test_advice_on_helpers import LOOP, SUM, TYPES, between, differs

from clonegate.java.analysis import analysed
from clonegate.java.blocks import lines_of
from clonegate.records.clones import Block, Match
from clonegate.records.methods import Span
from clonegate.refactor.by_hand import advice_by_hand

WORK = "int sum = 0; for (char c : text.toCharArray()) { sum += c % 10 * 3; }"


def twice(body, more="", **options):
    return advice_for(java(*(holder(name, "public", body, more=more, **options) for name in ("New", "Old"))))


@pytest.mark.parametrize(
    ("caught", "expected"),
    [("IOException", "; let its lambda throw `IOException`"), ("IllegalStateException", "(`shop.poll()` there)")],
)
def test_a_lambda_may_throw_what_is_caught_around_it(caught, expected):
    body = "try {{ " + SUM.format("", "@").replace("{", "{{").replace("}", "}}").replace("@", "shop.{}()")
    body += f" }}}} catch ({caught} e) {{{{ return null; }}}}"
    assert between(body.format("read"), body.format("poll")).endswith(expected)


def test_an_exception_that_only_one_caller_allows_is_a_type_parameter():
    bodies = (SUM.format(f"row.{verb}();", 1) for verb in ("save", "note"))
    methods = "Object f(List<Row> rows) throws SQLException {{ {} }}\nObject g(List<Row> rows) {{ {} }}".format(*bodies)
    source = f"package a; class A {{ {methods} }}"
    assert "only one caller allows `SQLException`" in advice_for(java(source), "A.f", "A.g")


def test_statements_that_prepare_one_local_are_one_lambda():
    body = (
        "try {{\n{}\n" + LOOP.format("").replace("{", "{{").replace("}", "}}") + " }} finally {{ shop.close(1, 2); }}"
    )
    advice = between(
        body.format("Key key = shop.key(7);\nTotal total = shop.at(key);"), body.format("Total total = shop.at(1);")
    )
    assert "a lambda that returns `total` for lines 3-4 (line 9 there)" in advice


@pytest.mark.parametrize(
    "use",
    [
        "shop.store(pet);",  # each side may call an overload of its own
        "PET other = new PET(); other.age = pet.age;",
        "use(pet.owner().name());",
    ],
)
def test_no_type_parameter_stands_for_a_type_that_the_code_needs_as_itself(use):
    body = "PET pet = shop.first(rows); if (pet == null) { return null; } " + use + " return rows.get(rows.size() - 1);"
    assert "type parameter" not in between(*(body.replace("PET", pet) for pet in ("Cat", "Dog")), *TYPES)


def test_a_type_token_stays_with_its_caller():
    body = SUM.format("", "Json.read(shop.text(), new Token<List<PET>>() {})")
    advice = between(*(body.replace("PET", pet) for pet in ("Cat", "Dog")), *TYPES)
    assert "a lambda for `new Token<List<Cat>>() {}`" in advice and "type parameter" not in advice


def test_a_value_that_is_only_called_is_passed_as_those_calls():
    methods = (
        f"int {name}({pet} pet, String text) {{ {WORK} return sum + pet.getAge() * sum; }}"
        for name, pet in zip("fg", ("Cat", "Dog"), strict=True)
    )
    advice = advice_for(java(f"package a; class A {{ {' '.join(methods)} }}", *TYPES), "A.f", "A.g")
    assert advice.endswith("a lambda for `pet.getAge`, since the type differs (`Cat` here, `Dog` there)")


@pytest.mark.parametrize(
    ("helper", "expected"),
    [
        ("private int g(int n) { return n * 2; }", "move the method `g` with it"),
        ("int seen; private int g(int n) { return n * seen; }", "give it `g` as a lambda"),
        ("@Override public int g(int n) { return n * 2; }", "give it `g` as a lambda"),
    ],
)
def test_only_a_helper_without_state_or_heirs_moves(helper, expected):
    assert twice(f"{{ {WORK} return g(sum); }}", helper).endswith(expected)


def test_code_that_sets_its_fields_stays_unless_a_superclass_can_hold_them():
    body = "{ if (seen == null) { seen = new HashSet<>(); } seen.add(text.trim()); return seen.size(); }"
    assert "move the field `seen` there too" in twice(body, "Set<String> seen;")
    classes = (
        holder(name, "public", body, more="Set<String> seen;", extends=f"extends {name}Base") for name in ("New", "Old")
    )
    advice = advice_for(java(*classes))
    assert "the code depends on the field `seen`, which it sets in each class" in advice and "keep both" in advice


def test_inner_classes_share_a_helper_of_the_class_around_them():
    inner = (f"class {name} {{ int f(String text) {{ {WORK} return sum + base++; }} }}" for name in ("New", "Old"))
    advice = advice_for(java(f"package a; class A {{ int base; {' '.join(inner)} }}"), "A.New.f", "A.Old.f")
    assert advice == "extract: extract the body of both into a private helper of `A`"


def test_a_run_that_returns_values_early_is_no_helper():
    run = "for (Row row : rows) { if (row.isOpen(shop.day(), 3)) { return row.owner(); } shop.skip(row, rows.size()); }"
    advice = between(
        f"{run} a().b().c(); while (d()) {{ e(); }} return 1;", f"{run} try {{ x(); }} finally {{ y(); }} throw z;"
    )
    assert "tell the caller" not in advice


def test_a_new_module_is_told_the_libraries_of_static_imports():
    def source(name, package):
        text = holder(name, body=f"{{ checkText(text); {WORK} return sum; }}", package=package)
        return text.replace("public class", "import static org.acme.guard.Checks.checkText; public class")

    advice = advice_for(modules(web=source("New", "w"), island=source("Old", "i")))
    assert advice.endswith("which itself depends on `org.acme.guard`")


def test_constants_that_happen_to_be_equal_stay_apart_in_a_helper():
    bodies = (SUM.format("", name) for name in ("MOST_ROWS", "MOST_DAYS"))
    advice = between(
        *bodies, head="@Test Object {}(List<Row> rows)", members="static final int MOST_ROWS = 7, MOST_DAYS = 7;"
    )
    assert "a parameter for `MOST_ROWS` (`MOST_DAYS` there)" in advice


def test_a_new_helper_is_called_where_its_logic_stands_in_other_words():
    helper = "private static Mode f(Mode mode) { return mode == null ? Mode.ANY : mode; }"
    host = (
        "void g(Field field) { open(field);\nMode mode = field.mode() != null ? field.mode() : Mode.ANY;\nuse(mode); }"
    )
    project = project_of(java(f"package a; class A {{ {helper}\n{host} }}"))
    new, old = method_named(project, "A.f"), method_named(project, "A.g")
    spans = analysed(new).statements[0][0], Span(*analysed(old).statements[0][1])
    block = Block(lines_of(new, spans[0]), lines_of(old, spans[1]), *spans, whole_match=False, whole_method=True)
    advice = advice_by_hand(project, new, Match(old, "T4", 1, block)).text
    assert "If `f` gives the same results, call it in place of the like code in line 3 of `A.g`" in advice


def test_a_statement_that_moved_is_not_said_to_have_become_its_neighbour():
    def source(name, *steps):
        return holder(name, body=f"{{ {' '.join(f'row.set{step}(text.trim(), 1);' for step in steps)} {WORK} }}")

    said = differs(java(source("New", "A", "X", "Y", "B"), source("Old", "C", "X", "Y", "A")))
    assert "`row.setA(text.trim(), 1);` stands elsewhere there" in said and "`setA` here is" not in said


def test_helpers_that_read_the_same_differ_by_their_constants():
    def source(name, limit):
        more = f"static final int MOST = {limit}; static int g(int n) {{ return Math.min(n, MOST); }}"
        return holder(name, body="{ return g(text.trim().length()); }", more=more)

    assert "each calls its own `g`, which uses another `MOST` there" in differs(
        java(source("New", 1), source("Old", 2))
    )


def test_only_the_lambda_that_stands_in_the_try_may_throw():
    body = (
        "Object first = shop.ONE(rows);\ntry {\n" + SUM.format("", "shop.TWO(first)") + " } catch (IOException e) { }"
    )
    bodies = (body.replace("ONE", one).replace("TWO", two) for one, two in (("find", "read"), ("seek", "poll")))
    advice = between(*(f"if (shop.isOpen(rows.size(), 1)) {{ {each} }} return null;" for each in bodies))
    assert advice.endswith("; let the lambda for line 5 throw `IOException`")


def test_a_merge_passes_what_both_use_in_places_that_differ():
    loop = "for (int n = 0; n < 9; n++) { STEP }"
    steps = "if (exists(text)) { continue; }", "try { while (exists(text)) { return n; } } finally { db.close(); }"
    more = "Db db; private boolean exists(String text) { return db.has(text); }"
    classes = (
        holder(name, "public", f"{{ {loop.replace('STEP', step)} return 0; }}", more=more)
        for name, step in zip(("New", "Old"), steps, strict=True)
    )
    advice = advice_for(java(*classes))
    assert advice.startswith("merge: ") and "given `exists` as a lambda" in advice


def test_no_code_goes_to_a_module_of_which_a_side_uses_a_release():
    files = modules(web=holder("New", package="w"), batch=holder("Old", package="b"))
    files["web/pom.xml"] = pom("web", "core <version>0.9</version>")
    files |= java("package w; import c.Core; class User { Core core; }", root="web/src/main/java")
    assert "a new module for web and batch" in advice_for(files)


def test_a_line_that_recurs_does_not_part_two_that_were_edited():
    def source(name, *values):
        return holder(name, body=f"{{ {' '.join(f'out.write({value});' for value in values)} }}")

    new = source("New", "0x47", "0x10 | (first++ & 15)", "0", "text", "1", "2")
    said = differs(java(new, source("Old", "0x47", "0x40", "0", "0x10 | (second++ & 15)", "0", "text", "1", "2")))
    assert "`first` here is `second` there" in said


@pytest.mark.parametrize(
    ("more", "expected"),
    [("", "the field `listener`"), ("void set(Listener it) { listener = it; }", "a supplier of the field `listener`")],
)
def test_a_field_that_changes_is_read_when_the_lambda_runs(more, expected):
    body = f"{{ Clicks.on(text, click -> listener.hear(click)); {WORK} return sum; }}"
    assert twice(body, f"Listener listener; {more}").endswith(f"give it {expected}")


def test_an_overridden_method_is_called_through_super():
    old = holder("Old", "protected", f"{{ {WORK} return sum; }}")
    more = f"protected int f(String text) {{ return g(text) + 1; }} int g(String text) {{ {WORK} return sum; }}"
    new = f"package a; class New extends Old {{ {more} }}"
    assert advice_for(java(old, new), "New.g") == "call: replace the body by a call to `super.f(text)`"


def test_no_call_is_suggested_to_a_rewrite_that_takes_another_type():
    def source(name, home, body):
        return f"package a; import {home}.Rule; class {name} {{ static int f(Rule rule) {{ {body} }} }}"

    new = source("New", "model", "int sum = 0; for (Item each : rule.items()) { sum += each.size(); } return sum;")
    old = "return rule.items().stream().mapToInt(Item::size).sum();"
    assert "call it" in advice_for(java(new, source("Old", "model", old)))
    assert "call it" not in advice_for(java(new, source("Old", "dto", old)))


def test_a_nested_type_is_told_against_its_outer_type():
    bodies = (f"{{ {written} made = make(text, 1); return size(made); }}" for written in ("Event.Builder", "Event"))
    said = differs(java(*(holder(name, body=body) for name, body in zip(("New", "Old"), bodies, strict=True))))
    assert said.startswith("`Event.Builder` here is `Event` there")


def test_arguments_of_other_types_are_not_one_lambda():
    bodies = (SUM.format(f"out.put(row.id(), row.value().{name}());", 1) for name in ("asLong", "asDouble"))
    assert "asLong" not in between(*bodies)


def test_a_package_is_no_field():
    assert "java" not in twice(f"{{ open(java.net.URI.create(text)); {WORK} return sum; }}")


def test_a_call_to_another_class_says_whose_logger_it_uses():
    body = f"{{ LOG.warn(text); {WORK} return sum; }}"
    classes = (holder(n, body=body, more=f"static final Logger LOG = Logs.of({n}.class);") for n in ("New", "Old"))
    assert advice_for(java(*classes)).endswith("`Old.f(text)`; it then logs through the logger of `Old`")


def test_a_call_of_another_superclass_differs_and_stays_in_its_constructor():
    source = (
        "package a; class {0} extends {0}Base {{ {0}(String text, Object... all) {{ super(text.formatted(all)); }} }}"
    )
    files = java(source.format("New"), source.format("Old"))
    assert "the call of `super` must stay in each constructor" in advice_for(files, "New.New", "Old.Old")
    classes = (holder(n, "public", "{ return super.f(text) * 7; }", extends=f"extends {n}Base") for n in ("New", "Old"))
    assert differs(java(*classes)).startswith("`super` is `NewBase` here and `OldBase` there")


@pytest.mark.parametrize(
    ("other", "expected"), [(3, "move the constant `STEP` with it"), (4, "a parameter for `Keys.STEP` (")]
)
def test_constants_of_two_classes_of_one_name_need_no_type_parameter(other, expected):
    files = {}
    for name, package, value in (("New", "a", 3), ("Old", "b", other)):
        user = holder(name, "public", f"{{ {WORK} return sum * Keys.STEP; }}", package)
        files |= java(user, f"package {package}; class Keys {{ static final int STEP = {value}; }}")
    advice = advice_for(files)
    assert expected in advice and "type parameter" not in advice


def test_a_later_local_of_the_same_name_does_not_change_a_type():
    run = "{ Note note = shop.note(rows, 1); shop.send(note.text(), note.owner()); shop.file(note, rows.size()); }"
    later = "try { while (a()) { b(); } } catch (Oops e) { String note = e.text(); throw fail(note); }"
    assert "`String`" not in between(f"if (x()) {run} else {{ y().z(); }}", f"if (w()) {run} {later}")
