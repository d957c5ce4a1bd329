"""What the helper that advice asks for must take, so that it compiles and behaves as the two copies did."""

import pytest
from projects import java, method_named, pom, project_of
from test_advice import advice_for, holder, modules

from clonegate.detect.explain import explain
from clonegate.java.analysis import analysed
from clonegate.model.bundle import default_model
from clonegate.records.clones import Match
from clonegate.records.methods import Span
from clonegate.refactor.class_advice import class_advice

LOOP = "for (Row row : rows) {{ {}\n total.add(row.price().times(row.count()).rounded(2)); seen.put(row.id(), row); }}"
SUM = "Total total = new Total(rows.size()); " + LOOP + " return total.close({});"
TYPES = "package a; class Cat { String name; int age, size; }", "package a; class Dog { String name; int age, size; }"


def between(new, old, *more, head="Object {}(List<Row> rows, Shop shop)", members=""):
    methods = f"{head.format('f')} {{\n{new} }}\n{head.format('g')} {{\n{old} }}"
    return advice_for(java(f"package a; class A {{ {members} {methods} }}", *more), "A.f", "A.g")


@pytest.mark.parametrize(
    ("new", "old", "expected"),
    [
        (("audit(row);", "1"), ("", "1"), "a lambda of `row` for `audit(row);` (line 2 here, nothing there)"),
        (("int n = row.n(); audit(n);", "1"), ("", "1"), "a lambda of `row` for `int n = row.n(); audit(n);`"),
        (("if (row.gone()) continue;", "1"), ("", "1"), "a boolean that turns on `if (row.gone()) continue;`"),
        (("", "shop.getRate()"), ("", "1"), "a parameter for `shop.getRate()` (`1` there)"),
        (("", "shop.nextRate()"), ("", "1"), "a lambda for `shop.nextRate()`"),
        (("shop.sell();", "shop.getRate()"), ("shop.sell();", "1"), "a lambda for `shop.getRate()`"),
        (("use(shop.getRate());", "1"), ("use(2);", "1"), "a lambda for `shop.getRate()`"),
        (
            ("", "B.of().a(1).b(2).late(true).c(3).build()"),
            ("", "B.of().a(1).b(2).c(3).build()"),
            "a lambda of the chain so far for `.late(true)` (line 3 here, nothing there)",
        ),
    ],
)
def test_what_differs_is_passed_in_a_way_that_keeps_its_meaning(new, old, expected):
    assert expected in between(SUM.format(*new), SUM.format(*old))


def test_a_step_at_the_edge_stays_behind():
    advice = between("shop.open();\n" + SUM.format("", 1), SUM.format("", 1))
    assert advice == (
        "extract: extract lines 3-4 here and 6-7 there into a private helper of `A`; "
        "give it `rows`; return its result from both"
    )


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ("", "for `Cat.class` (`Dog.class` there), and a type parameter (`Cat` here, `Dog` there)"),
        ("PET first = all.get(0); use(first.age);", "with a lambda for its `age`"),
        ("all.forEach(pet -> pet.setName(null));", "(`Cat` here, `Dog` there) with a lambda for its `setName`"),
        (
            "all.forEach(pet -> pet.setName(pet.getAge() + pet.getSize()));",
            "give `Cat` and `Dog` a common interface with `setName`, `getAge` and `getSize`, to stand for both; then",
        ),
    ],
)
def test_what_is_called_on_a_type_that_differs_is_named(calls, expected):
    body = "List<{0}> all = Json.list(shop.text(), {0}.class); if (all.isEmpty()) {{ return null; }} {1} return all;"
    assert expected in between(*(body.format(pet, calls.replace("PET", pet)) for pet in ("Cat", "Dog")), *TYPES)


def test_a_later_local_of_the_same_name_is_no_result():
    loop = LOOP.format("Row first = row.first(); note(first);")
    new = f"if (shop.open()) {{ Total total = new Total(); {loop} }} else {{ Total total = shop.sum(); use(total); }}"
    advice = between(new, f"synchronized (this) {{ Total total = new Total(); {loop} }}", head="void {}(Shop shop)")
    assert advice.startswith("extract: extract lines") and "return" not in advice


def test_two_caches_that_start_empty_are_not_made_one():
    body = "{ return CACHE.computeIfAbsent(text.trim(), key -> key.length() * 7); }"
    cache = "static final Map<String, Integer> CACHE = new HashMap<>();"
    advice = advice_for(java(*(holder(name, body=body, more=cache) for name in ("New", "Old"))))
    assert advice.startswith("extract: ") and advice.endswith("give it the field `CACHE`")


def test_super_is_never_called_from_another_class():
    body = "{ return super.size(text.trim()) * 7 + text.length(); }"
    classes = (holder(name, "public", body, extends=f"extends {name}Base") for name in ("New", "Old"))
    assert advice_for(java(*classes)).endswith("give it `super.size` as a lambda")


def differs(files):
    project = project_of(files)
    sides = method_named(project, "New.f"), method_named(project, "Old.f")
    return explain(default_model().lexicon, *sides, None, project).differs


def test_what_a_class_applies_to_its_methods_is_a_difference_and_bars_a_call():
    old = holder("Old", "public").replace("public class", "@Service @Transactional(readOnly = true) public class")
    files = java(holder("New", "public", more="static final int WEIGHT = 3; Old helper;"), old)
    assert differs(files).startswith("the match's class has `@Transactional(readOnly=true)`; otherwise nothing")
    assert advice_for(files).startswith("extract: ")


def test_an_added_argument_does_not_shift_the_locals_after_it():
    body = "{{ Map to = open(); Item item = next(); one({0}to, item); two({0}to, item); three({0}to, item); }}"
    said = differs(java(holder("New", body=body.format("text, ")), holder("Old", body=body.format(""))))
    assert said.startswith("`one(text, to, item);` here is `one(to, item);` there") and "variable" not in said


def advice_for_class(files, *names):
    project = project_of(files)
    copies = [(method_named(project, f"New.{n}"), Match(method_named(project, f"Old.{n}"), "T2", 1)) for n in names]
    return class_advice(project, copies, {}).advice.text


def test_a_class_that_is_its_original_is_deleted():
    def same(name, package):
        return holder(name, "public", package=package, more="int WEIGHT; int g() { return WEIGHT++; }")

    assert advice_for_class(modules(web=same("New", "w"), batch=same("Old", "b")), "f", "g") == (
        "delete this class, and use `Old` in module batch in its place, "
        "once it is public and in module core (on which both depend)"
    )


def test_advice_for_a_class_stays_short_however_many_values_differ():
    def dao(name):
        queries = (f'int q{n}() {{ return db.run("{name} {n}", "{name} sort {n}").size(); }}' for n in range(30))
        return holder(name, more="Db db;" + "\n".join(queries))

    advice = advice_for_class(java(dao("New"), dao("Old")), *(f"q{n}" for n in range(30)))
    assert "move the field `db` there" in advice and "the values in which their text differs" in advice
    assert len(advice) < 300


def test_logging_that_differs_is_kept_on_both_sides():
    advice = between(SUM.format("log.debug(row);", 1), SUM.format("log.info(row);", 1))
    assert "a lambda for each log call that differs (line 2 here, line 5 there)" in advice


def test_statements_too_long_to_quote_go_by_their_lines_on_both_sides():
    new = "while (audit.isOpen(row.owner(), row.ledger())) {\n audit.note(row.ledger(), 1); }"
    advice = between(SUM.format(new, 1), SUM.format("synchronized (shop) {\n shop.hold(); }", 1))
    assert "a lambda of `row` for lines 2-3 (lines 6-7 there)" in advice


def test_the_links_of_two_builders_are_not_shared():
    advice = between(*(SUM.format("", f"{name}.builder().day(4).build()") for name in ("Start", "Stop")))
    assert "a lambda for `Start.builder().day(4).build()` (`Stop.builder().day(4).build()` there)" in advice


def test_no_interface_is_asked_of_getters_that_give_other_types():
    body = "List<{0}> all = Json.list(shop.text(), {0}.class); all.forEach(p -> p.setName(p.getAge() + p.getSize()));"
    dog = "package a; class Dog { String name, age; int size; }"
    assert "common interface" not in between(body.format("Cat"), body.format("Dog"), TYPES[0], dog)


def test_a_merge_names_every_line_and_input_that_differs():
    def method(name, more, step):
        steps = "".join(f"rows.add(shop.row({n}));\n{step.format(n)}\n" for n in range(12))
        return f"void {name}(List<Row> rows, Shop shop{more}) {{\n{steps}}}\n"

    methods = method("f", "", "shop.open{}();") + method("g", ", long timeout", "shop.wait{}(timeout);")
    advice = advice_for(java(f"package a; class A {{ {methods} }}"), "A.f", "A.g")
    assert advice.startswith("merge: ") and "more" not in advice
    assert "23 and 25 here" in advice and "49 and 51 there" in advice and "`timeout` (only there)" in advice


def test_code_is_not_moved_away_from_the_types_that_its_lambdas_are_given():
    def dao(name, package):
        body = "{ return run(q -> q.bind(text.trim()).bind(text.length()).count()); }"
        members = (
            "int run(Work work) { return work.on(new Query()); } interface Work { int on(Query q); } class Query {}"
        )
        return holder(name, "public", body, package, members)

    advice = advice_for(modules(web=dao("New", "w"), batch=dao("Old", "b")))
    assert advice.startswith(
        "merge: merge by hand: the code depends on types that differ (`New.Query` here, `Old.Query`"
    )


def test_a_destination_sees_the_types_of_a_blocks_inputs():
    def user(name, package, first):
        steps = "card.open(1, 2); card.pay(3, 4); card.close(5, 6);"
        body = f"{{ island.Card card = find(text); {first} {steps} return {first.count(';')}; }}"
        return holder(name, "public", body, package).replace("find(text)", f"{name}Cards.of{name}(text)")

    card = "package island; public class Card { }"
    files = modules(web=user("New", "w", "a(); b();"), batch=user("Old", "b", "while (c()) { d(); }"), island=card)
    files |= {f"{name}/pom.xml": pom(name, "core", "island") for name in ("web", "batch")}
    assert "module island (on which both depend)" in advice_for(files)


def test_an_overload_of_the_methods_own_name_is_a_difference():
    def store(name):
        overload = f"static int f(int n) {{ return {name}Db.get(n); }}"
        return holder(name, body="{ return f(text.length()); } " + overload)

    assert "overloads of `f`" in differs(java(store("New"), store("Old")))


def test_blocks_that_return_other_types_leave_the_return_behind():
    methods = (
        f"{result} {name}(List<Row> rows) {{ {first}\n{SUM.format('', 1)} }}"
        for result, name, first in (("Sum", "f", "open();"), ("Bill", "g", ""))
    )
    advice = advice_for(java(f"package a; class A {{ {' '.join(methods)} }}"), "A.f", "A.g")
    assert "return its result" not in advice


def test_a_rethrow_stays_in_its_catch():
    caught = "catch (Exception e) {{\n shop.undo(rows, 1); shop.note(rows.size(), e); shop.close(rows);\n throw e; }}"
    advice = between(
        "try { return shop.a(rows.x().y().z(), 1, 2); } " + caught.format(),
        "try { while (b()) { c(); } } " + caught.format(),
    )
    assert "line 3 here and 7 there" in advice


def test_what_the_match_has_just_outside_its_block_is_not_said_to_be_missing():
    loop = LOOP.format("")
    methods = f"void f() {{ a(); shop.lock(); {loop} }} void g() {{ shop.lock(); b(); {loop} }}"
    project = project_of(java(f"package a; class A {{ {methods} }}"))
    new, old = method_named(project, "A.f"), method_named(project, "A.g")
    starts = analysed(new).tokens.index("shop"), analysed(old).tokens.index("for")
    spans = tuple(Span(start, each.token_count - 1) for start, each in zip(starts, (new, old), strict=True))
    said = explain(default_model().lexicon, new, old, spans).differs
    assert "shop.lock()" in said and "only" not in said
