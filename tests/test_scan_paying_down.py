"""The order of a scan, what it leaves out, and what it says about the past."""

import json
import random
import re
import shlex

import pytest
from in_process import report_of
from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP, renamed
from shop import query, shop_class, shop_path, total, write_shop
from test_pasted_blocks import BLOCK
from test_scan import HOST, OTHER_HOST
from workspace import assert_refused, java_class, path_of, run_clonegate

from clonegate.ci.hosting import _of_remote
from clonegate.java.methods import parse_snippet
from clonegate.records.parts import Part
from clonegate.scan.savings import Member, savings_of, values_of


def limit(count):
    return f'[[budget]]\npaths = ["*"]\nmax-total = {count}\n'


def names(group):
    return [member["name"] for member in group["members"]]


def changes(report):
    return {(c["change"], *sorted(method["name"] for method in c["methods"])) for c in report["base"]["changes"]}


def causes(report):
    return [(pair["method"]["name"], pair["match"]["name"]) for pair in report["budgets"][0]["cause"]["pairs"]]


def part(*statements):
    return Part(parse_snippet("void f(int a, int b) {\n" + "\n".join(statements) + "\n}"))


def saved(*parts, has_helper=False):
    return sum(len(saving.lines) for saving in savings_of([Member(each, 0, False) for each in parts], has_helper))


def test_the_helper_leads_values_are_tabled_and_the_advised_fix_works(repo):
    write_shop(repo)
    repo.commit()
    groups = {names(group)[0]: group for group in report_of(repo, "scan")["groups"]}
    totals, queries = groups["Prices.totalOf"], next(g for name, g in groups.items() if name.startswith("Orders."))
    assert totals["has_helper"] and not queries["has_helper"] and names(totals)[-1] == "Refund.refundable"
    [table] = queries["values"]
    assert sorted(table["rows"]) == [['"OPEN"', "50"], ['"RETURNED"', "20"], ['"SHIPPED"', "200"]]
    [table] = totals["values"]
    assert {names(totals)[at]: row for at, row in zip(table["members"], table["rows"], strict=True)} == {
        "Prices.totalOf": ["RoundingMode.HALF_UP"],
        "Cart.subtotal": ["RoundingMode.HALF_UP"],
        "Invoice.netTotal": ["RoundingMode.HALF_EVEN"],
    }
    text = repo.run("scan").stdout
    assert "the helper `Prices.totalOf` has 3 clones" in text and re.search(
        r'Orders\.findShippedOrders +"SHIPPED" +200', text
    )
    assert re.search(r"Cart\.subtotal.*\[fixable\]", text)
    assert repo.run(*shlex.split(re.search(rf"`clonegate (fix {queries['id']})`", text)[1])).returncode == 0
    assert not any("Orders." in str(group) for group in report_of(repo, "scan")["groups"])
    assert [group["fixable"] for group in report_of(repo, "scan", "--top", "1")["groups"]][1:] == [None]


def test_a_long_value_is_not_cut_before_its_difference(repo):
    repo.write(".clonegate.toml", "threshold = 0.5")
    repo.commit(**{name: query("find", f"{'a long shared start, ' * 4}then {name}", 1) for name in ("Old", "New")})
    assert re.search(r'Old\.find +\.\.\..*then Old"', repo.run("scan").stdout)


def test_remembered_advice_follows_a_file_that_holds_no_clone(repo):
    for name in ("orders.Cart", "orders.Quote"):
        repo.write(shop_path(name), shop_class(name, total("sum")).replace(" {", " extends Priced {", 1))
    repo.commit()

    def advice():
        return report_of(repo, "scan")["groups"][0]["pairs"][0]["advice"]["text"]

    before = advice()
    repo.write(shop_path("orders.Priced"), shop_class("orders.Priced"))
    assert advice() != before and "Priced" in advice()


def test_a_method_that_is_a_whole_block_leads_the_blocks(repo):
    helper = f"    static void load(Path file, List<String> rows) throws IOException {{\n{BLOCK}    }}\n"
    repo.commit(Aaa=HOST, Bbb=OTHER_HOST, Zzz=helper)
    [group] = report_of(repo, "scan")["groups"]
    assert (group["kind"], group["has_helper"], names(group)[0]) == ("block", True, "Zzz.load")


def test_a_method_that_goes_on_after_the_block_is_no_helper(repo):
    body = f"{BLOCK}        return publish(rows);\n"
    repo.commit(Aaa=HOST, Bbb=OTHER_HOST, Zzz=f"    static int load(Path file, List<String> rows) {{\n{body}    }}\n")
    [group] = report_of(repo, "scan")["groups"]
    assert "Zzz.load" in names(group) and not group["has_helper"]


def test_shared_lines_count_only_where_they_could_be_extracted():
    common = [f"step{n}(a);" for n in range(6)]
    scattered = [[line for n, shared in enumerate(common) for line in (shared, f"{own}{n}(b);")] for own in "xy"]
    assert saved(*(part(*lines) for lines in scattered)) == 0
    assert saved(*(part(*common, *(f"{own}{n}(b);" for n in range(6))) for own in "xy")) == 2
    assert saved(*(part(*(f'put("{own}{n}");' for n in range(12))) for own in "xyz")) == 3


def test_a_query_that_leaves_many_locals_behind_saves_nothing():
    def query_with(condition):
        start = ["Builder cb = session().builder();", "Query<Pet> q = cb.query();", "Root<Pet> root = q.from();"]
        return part(*start, condition, "q.distinct();", "return session().list(q);")

    assert saved(*(query_with(f"q.where(cb.is{n}(root));") for n in range(9))) == 0
    assert saved(*(query_with(f"q.where(is{n}(root));") for n in range(9))) == 8 * 3 - 3, "a lambda can take two"
    assert saved(*(query_with(f"q.where(cb.is(root, {n}));") for n in range(9))) == 8 * 5 - 3


def test_each_different_piece_pays_for_a_helper():
    first = [f"step{n}(a);" for n in range(12)]
    assert saved(part(*first), *(part(*first[:4], f"own{n}();") for n in range(3))) == 3 * 3 - 3
    assert saved(part(*first), *(part(*first[4 * n : 4 * n + 4], f"own{n}();") for n in range(3))) == 0
    assert saved(part(*first), part(*first, "own();"), has_helper=True) == 11


def test_a_copy_goes_whole_only_if_its_callers_can_do_without_it():
    def method(head, field="orders"):
        return Part(parse_snippet(f"{head}() {{\n" + f"{field}.step();\n" * 6 + "}"))

    assert saved(method("void one"), method("private void two")) == saved(method("void one"), method("void one")) == 7
    assert saved(method("void one"), method("public void two")) == 2
    assert saved(method("void one"), method("void one", "roles")) == 2


def test_a_renamed_local_is_no_value_but_a_field_or_a_swap_is():
    assert values_of([part("int c = a - b;", "use(c);"), part("int d = a - b;", "use(d);")]) == []
    assert values_of([part("use(a);"), part("use(this.size);")]) == [("a",), ("size",)]
    assert values_of([part("use(a - b);"), part("use(b - a);")]) == [("a", "b"), ("b", "a")]
    assert values_of([part("List<Pet> p = all(Pet.class);"), part("List<Vet> v = all(Vet.class);")]) == [
        ("Pet.class",),
        ("Vet.class",),
    ]


def test_no_copy_saves_more_than_it_has_or_a_line_that_differs():
    chance = random.Random(17)
    statements = [*(f"call{n}(a, {n});" for n in range(8)), "if (a > b) {\nstop();\n}", "own();"]
    for _ in range(200):
        one, other = chance.choices(statements[:-1], k=9), chance.choices(statements, k=9)
        copy = part(*other)
        lines = savings_of([Member(part(*one), 0, False), Member(copy, 0, False)], False)[1].lines
        source = copy.method.code.split("\n")
        assert len(set(lines)) == len(lines) < len(source) and all(source[line] != "own();" for line in lines)


def test_test_code_is_left_out_unless_it_is_asked_for_and_its_ids_still_work(project):
    project.write("src/test/java/T.java", java_class("T", RETRY) + java_class("U", RETRY))
    project.write("src/test/java/Broken.java", "class Broken {}".encode("utf-16"))
    project.commit(Copy=WRAP)
    report = report_of(project, "scan")
    assert (len(report["groups"]), report["totals"]["methods"], report["skipped"]) == (1, 3, [])
    assert "Left out: 2 test methods (`--tests warn` adds test code)" in project.run("scan").stdout
    asked = report_of(project, "scan", "--tests", "warn")
    assert [group["counted"] for group in asked["groups"]] == [True, False] and len(asked["skipped"]) == 1
    project.write(".clonegate.toml", 'tests = "fail"')
    assert [group["counted"] for group in report_of(project, "scan")["groups"]] == [True, True]
    project.write(".clonegate.toml", 'tests = "warn"')
    assert len(report_of(project, "scan")["groups"]) == 1
    assert project.run("accept", asked["groups"][1]["id"], "--reason", "fixtures").returncode == 0


def test_a_base_tells_what_appeared_grew_shrank_and_went_in_every_format(project, tmp_path):
    queries = [query(name, "OPEN", 1) for name in ("open", "late", "lost")]
    project.commit(Fold=RENAMED_WRAP, Luhn=CHECKSUM, Orders="".join(queries))
    project.git("branch", "start")
    project.commit(Again=renamed(WRAP, wrap="again"), Luhn=None, A=RETRY, B=RETRY, Orders="".join(queries[:2]))
    project.git("switch", "--quiet", "start")
    project.commit(Cart=total("sum"), Quote=total("sum"))  # the base moves on, and that is not this branch's doing
    project.git("switch", "--quiet", "main")
    formats = ("text", "html", "github", "sarif", "gitlab", "markdown")
    report = report_of(project, "scan", "--base", "start", *(f"--report={name}={tmp_path / name}" for name in formats))
    assert changes(report) == {
        ("appeared", "A.withRetries", "B.withRetries"),
        ("grew", "Again.again"),
        ("shrank", "Orders.lost"),
        ("went", "Cards.passesLuhn", "Luhn.passesLuhn"),
    }
    texts = {name: (tmp_path / name).read_text(encoding="utf-8") for name in formats}
    assert all("Luhn.passesLuhn" in texts[name] for name in ("text", "html", "github", "markdown"))
    assert all("New since start: `Again.again`" in texts[name] for name in ("github", "sarif", "gitlab"))
    assert "Since start, 1 group appeared, 1 grew, 1 shrank, 1 went" in texts["text"]
    assert_refused(project.run("scan", "--base", "nowhere"), "nowhere")


def test_moving_renaming_or_editing_a_clone_is_no_change(project):
    project.commit(Fold=RENAMED_WRAP, Luhn=CHECKSUM)
    project.git("mv", path_of("Fold"), "src/main/java/Fold.java")
    project.stage(
        Luhn=None, Digits=renamed(CHECKSUM, passesLuhn="isValid"), Text=WRAP.replace("StringBuilder line", "var line")
    )
    assert changes(report_of(project, "scan", "--base", "HEAD")) == set()


def test_a_broken_budget_names_its_cause_with_or_without_a_base(project):
    project.write(".clonegate.toml", limit(2))
    project.commit(Fold=RENAMED_WRAP)
    project.stage(Luhn=CHECKSUM)
    expected = [("Luhn.passesLuhn", "Cards.passesLuhn")]
    assert causes(report_of(project, "scan")) == expected
    for _ in range(3):
        project.commit()
    for options in ((), ("--base", "HEAD~3"), ("--base", "main")):
        assert causes(report_of(project, "scan", *options)) == expected
    text = project.run("scan").stdout
    assert "over by 2" in text and f"{path_of('Luhn')}:5  `Luhn.passesLuhn` looks like a clone of `Cards." in text

    project.stage(Luhn=None)
    project.commit()
    project.write(".clonegate.toml", limit(1))
    assert "the limit was lowered from 2; most of the cloned methods are in src/" in project.run("scan").stdout


@pytest.mark.parametrize("options", [(), ("--filter=blob:none",)])
def test_a_shallow_clone_in_ci_fetches_the_past_and_annotates_the_cause(project, tmp_path, options):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("config", "uploadpack.allowAnySHA1InWant", "true")
    project.write(".clonegate.toml", limit(2))
    project.commit(Fold=RENAMED_WRAP, Luhn=RETRY)
    project.commit(Luhn=CHECKSUM)
    clone = project.clone(tmp_path / "ci", "--depth=1", *options)
    assert "no earlier commit is at hand" in clone.run("scan").stdout
    done = clone.run("scan", "--ci", "--format", "github")
    errors = re.findall("^::error file=([^,]+)", done.stdout, re.MULTILINE)
    assert (done.returncode, errors) == (1, [".clonegate.toml", path_of("Luhn")])


def test_the_printed_accept_command_works_after_a_threshold_and_in_a_plain_folder(tmp_path):
    (tmp_path / "plain").mkdir()
    for name in "AB":
        (tmp_path / "plain" / f"{name}.java").write_text(java_class(name, WRAP))
    done = run_clonegate(tmp_path, "scan", "plain", "--threshold", "0.5", "--report", "json=found")
    [group] = json.loads((tmp_path / "found").read_text())["groups"]
    command, folder = re.search(r"run `clonegate (accept .*)` in (.*)", done.stdout).groups()
    assert "--threshold=0.5" in command and "fix" not in done.stdout
    assert run_clonegate(tmp_path / folder, *shlex.split(command.replace("ID", group["id"]))).returncode == 0


@pytest.mark.parametrize(
    ("remote", "page"),
    [
        ("git@github.com:acme/shop.git", "https://github.com/acme/shop"),
        ("ssh://git@gitlab.example.org:2222/a/b/shop.git", "https://gitlab.example.org/a/b/shop"),
        ("https://user:p@ss@github.com/acme/shop/", "https://github.com/acme/shop"),
        ("git@github-work:acme/shop.git", None),
        ("https://example.org/acme/shop.git", None),
        ("/srv/github/shop.git", None),
    ],
)
def test_a_remote_leads_to_its_web_page(remote, page):
    assert (_of_remote(remote) or [None])[0] == page
