"""What the helper that advice asks for must take, so that it compiles and behaves as the two copies did."""

import pytest
from projects import java, method_named, project_of
from test_advice import advice_for, holder, modules

from clonegate.detect.explain import explain
from clonegate.model.bundle import default_model
from clonegate.records.clones import Match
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
        (("audit(row);", "1"), ("", "1"), "a lambda of `row` for `audit(row);` (only line 2 here)"),
        (("int n = row.n(); audit(n);", "1"), ("", "1"), "a lambda of `row` for `int n = row.n(); audit(n);`"),
        (("if (row.gone()) continue;", "1"), ("", "1"), "a boolean that turns on `if (row.gone()) continue;`"),
        (("", "shop.getRate()"), ("", "1"), "a parameter for `shop.getRate()` (`1` there)"),
        (("", "shop.nextRate()"), ("", "1"), "a lambda for `shop.nextRate()`"),
        (("shop.sell();", "shop.getRate()"), ("shop.sell();", "1"), "a lambda for `shop.getRate()`"),
        (("use(shop.getRate());", "1"), ("use(2);", "1"), "a lambda for `shop.getRate()`"),
        (
            ("", "B.of().a(1).b(2).late(true).c(3).build()"),
            ("", "B.of().a(1).b(2).c(3).build()"),
            "a lambda of the chain so far for `.late(true)` (only line 3 here)",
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
        ("", "a type parameter for `Cat` (`Dog` there)"),
        ("PET first = all.get(0); use(first.age);", "with a lambda for `age`"),
        ("all.forEach(pet -> pet.setName(null));", "for `Cat` (`Dog` there) with a lambda for `setName`"),
        (
            "all.forEach(pet -> pet.setName(pet.getAge() + pet.getSize()));",
            "give `Cat` and `Dog` a common interface with `setName`, `getAge` and `getSize`; then extract",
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
    return class_advice(project, copies).text


def test_a_class_that_is_its_original_is_deleted():
    def same(name, package):
        return holder(name, "public", package=package, more="int WEIGHT; int g() { return WEIGHT++; }")

    assert advice_for_class(modules(web=same("New", "w"), batch=same("Old", "b")), "f", "g") == (
        "delete this class, and use `Old` in module batch, once it is public and in module core (on which both depend)"
    )


def test_advice_for_a_class_stays_short_however_many_values_differ():
    def dao(name):
        queries = (f'int q{n}() {{ return db.run("{name} {n}", "{name} sort {n}").size(); }}' for n in range(30))
        return holder(name, more="Db db;" + "\n".join(queries))

    advice = advice_for_class(java(dao("New"), dao("Old")), *(f"q{n}" for n in range(30)))
    assert "with the field `db`" in advice and "the 60 values that differ" in advice and len(advice) < 250
