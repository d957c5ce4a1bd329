import pytest
from projects import java, method_named, project_of

from clonegate.java.facts.uses import Call, uses_of
from clonegate.project.reach import reachable

SHOP = java(
    """package shop; import java.util.*; import shop.util.Text; import static shop.util.Text.trim;
    import static shop.util.Limits.*; import org.acme.Widget;
    public class Cart<T> extends Base implements java.io.Serializable {
        private static final int TWICE = MOST * 2;
        int count, sizes[];
        <U> void add(String name, int... more) { Runnable r = new Runnable() { public void run() { count++; } }; }
        /** @deprecated use add */
        public static void old() { }
        class Line { void total() { } }
    }""",
    """package shop; public abstract class Base { protected long id; private int hidden; enum State { OPEN }
        protected void save() { } void save(int times) { } private void secret() { } Base() { } }""",
    """package shop.util; public final class Text { public static String trim(String s) { return s; }
        static void local() { } private static void mine() { } protected void guarded() { } }""",
    "package shop.util; public interface Limits { int BASE = 5; int MOST = Limits.BASE; int A = B; int B = A; }",
    "package shop.util; class Hidden { public static void help() { } }",
    "package web; public class Page extends org.acme.View { int own; void show() { } }",
    "package web; public class Special extends shop.Cart<String> { void show() { } }",
)


@pytest.fixture(scope="module")
def shop():
    return project_of(SHOP)


@pytest.mark.parametrize(
    ("written", "origin", "name"),
    [
        ("Base", "repository", "shop.Base"),
        ("State", "repository", "shop.Base.State"),
        ("Text[]", "repository", "shop.util.Text"),
        ("shop.util.Limits", "repository", "shop.util.Limits"),
        ("Line", "repository", "shop.Cart.Line"),
        ("Map.Entry<String, T>", "external", "java.util.Map.Entry"),
        ("String", "external", "java.lang.String"),
        ("Widget", "external", "org.acme.Widget"),
        ("int", "external", "int"),
        ("Nowhere", "unknown", ""),
    ],
)
def test_type_names(shop, written, origin, name):
    answer = shop.names.type(written, method_named(shop, "Cart.add").place)
    assert (answer.origin, answer.name) == (origin, name)


def test_type_variables_are_known_only_inside_their_declaration(shop):
    assert shop.names.type("U", method_named(shop, "Cart.add").place).origin == "variable"
    assert shop.names.type("U", method_named(shop, "Cart.old").place).origin == "unknown"


def test_fields_come_from_enclosing_types_ancestors_and_static_imports(shop):
    place = method_named(shop, "Cart.new Runnable.run").place
    found = {name: shop.names.field(name, place).name for name in ("count", "id", "hidden", "MOST", "State.OPEN")}
    assert found == {
        "count": "shop.Cart.count",
        "id": "shop.Base.id",
        "hidden": "",
        "MOST": "shop.util.Limits.MOST",
        "State.OPEN": "shop.Base.State.OPEN",
    }
    assert shop.names.field("sizes", place).target.type == "int[]"


def test_constants_are_filled_in_and_a_cycle_ends(shop):
    place = method_named(shop, "Cart.add").place
    assert shop.names.constant_value(shop.names.field("TWICE", place).target) == "5 * 2"
    assert shop.names.constant_value(shop.names.field("A", place).target) == "A"
    assert shop.names.constant_value(shop.names.field("count", place).target) is None


def test_methods(shop):
    place = method_named(shop, "Cart.add").place
    assert [len(method.parameters) for method in shop.names.methods("save", place).target] == [0, 1]
    assert shop.names.methods("trim", place).name == "shop.util.Text.trim"
    assert shop.names.methods("secret", place).origin == "unknown"
    assert shop.names.methods("old", place).target[0].deprecated
    assert shop.names.methods("add", place).target[0].takes(3)
    assert not shop.names.methods("show", method_named(shop, "Page.show").place).certain


def test_hierarchy(shop):
    base, cart, special = (
        shop.files.type_at(method_named(shop, n).place) for n in ("Base.save", "Cart.add", "Special.show")
    )
    assert shop.hierarchy.ancestors(special) == [cart, base]
    assert shop.hierarchy.subtypes(base) == [cart, special]
    assert shop.hierarchy.common_superclass(special, cart) is cart


def test_cyclic_and_endless_inheritance_ends():
    chain = [f"package p; class C{n} extends C{n + 1}.Inner {{ void f() {{ }} }}" for n in range(400)]
    project = project_of(
        java("package p; class A extends B { void f() { } }", "package p; class B extends A { }", *chain)
    )
    for name in ("A.f", "C0.f"):
        assert project.names.field("missing", method_named(project, name).place).origin == "unknown"


def test_only_the_files_in_hand_are_read():
    project = project_of(
        java(*(f"package p{n}; public class Far{n} {{ public static void f() {{ }} }}" for n in range(50)))
    )
    assert reachable(project, method_named(project, "Far1.f"), method_named(project, "Far2.f"))
    assert len(project.files.tree.read_paths) <= 2


@pytest.mark.parametrize(
    ("caller", "callee", "expected"),
    [
        ("Cart.add", "Text.trim", True),
        ("Cart.add", "Text.local", False),
        ("Cart.add", "Text.mine", False),
        ("Cart.add", "Text.guarded", False),
        ("Cart.add", "Hidden.help", False),
        ("Cart.add", "Base.secret", False),
        ("Cart.add", "Base.Base", False),
        ("Special.show", "Base.save", True),
        ("Page.show", "Base.save", False),
        ("Text.trim", "Text.mine", True),
        ("Cart.old", "Cart.new Runnable.run", False),
    ],
)
def test_reachable(shop, caller, callee, expected):
    assert reachable(shop, method_named(shop, caller), method_named(shop, callee)) is expected


def test_uses_leave_out_locals():
    uses = uses_of(
        "int f(List<Item> items) { for (Item i : items) { total += i.size * Limits.MOST; f(this); } g(x -> x); }"
    )
    assert uses.names == ("total", "Limits.MOST")
    assert uses.assigned == ("total",)
    assert uses.types == ("List", "Item")
    assert uses.calls == (Call("", "f", 1), Call("", "g", 1))
    assert uses.this
