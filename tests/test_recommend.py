import json
import subprocess
import sys
from random import Random

import pytest
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, RETRY, REWRITTEN_OVERDUE, TINY, WRAP, renamed
from workspace import Repo, assert_refused, java_class, path_of, run_clonegate

from clonegate.config import Settings
from clonegate.model.bundle import default_model
from clonegate.recommend import shortlist
from clonegate.recommend.pool import open_pool
from clonegate.recommend.query import query_of
from clonegate.recommend.ranking import recommend
from clonegate.snapshot.sources import Sources

TYPE_SCORES = {"NT1": 0.875, "NT2": 0.625, "NT3": 0.375, "NT4": 0.125}
EQUALS = """
    @Override
    public boolean equals(Object other) {
        if (this == other) return true;
        if (!(other instanceof Point)) return false;
        Point that = (Point) other;
        return x == that.x && y == that.y;
    }
"""


@pytest.fixture(autouse=True)
def user_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def answer(folder, source, *options):
    done = run_clonegate(folder, "recommend", "-", "--format", "json", *options, input=source)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def ranked(folder, members, *options):
    return answer(folder, java_class("Draft", members), *options)["recommendations"]


def names(recommendations):
    return [found["name"] for found in recommendations]


def folder_of(root, **classes):
    root.mkdir(parents=True, exist_ok=True)
    for name, members in classes.items():
        (root / f"{name}.java").write_text(java_class(name, members))
    return root


def searched_in_process(folder, members, top):
    pool = open_pool(None, [Sources.at([folder])], lambda root: Settings(), None)
    return recommend(query_of("Draft.java", java_class("Draft", members).encode(), "utf-8"), pool, default_model(), top)


def test_classes_rank_by_type_and_then_by_search_score(repo):
    repo.commit(
        Copy=WRAP + OVERDUE,
        Renamed=RENAMED_WRAP + renamed(OVERDUE, loans="lent"),
        Edited=EDITED_WRAP,
        Rewritten=REWRITTEN_OVERDUE,
        Cards=CHECKSUM,
    )
    found = ranked(repo.root, WRAP + OVERDUE)
    assert names(found) == ["Copy", "Renamed", "Edited", "Rewritten", "Cards"]
    assert [each["type"] for each in found] == ["NT1", "NT1", "NT2", "NT3", "NT4"]
    assert found[0]["path"] == path_of("Copy")
    assert (found[0]["score"], found[-1]["score"]) == (1, 0.125)
    for each in found:
        assert each["score"] == pytest.approx(0.125 * each["search_score"] + TYPE_SCORES[each["type"]], abs=1e-5)
    assert ranked(repo.root, WRAP + OVERDUE, "--top", 2) == found[:2]


def test_the_most_frequent_type_is_the_type_of_the_class(repo):
    repo.commit(One=WRAP, Two=WRAP + RETRY)
    found = ranked(repo.root, WRAP + RETRY + CHECKSUM)
    assert [(each["name"], each["type"], len(each["matches"])) for each in found] == [
        ("Two", "NT1", 2),
        ("One", "NT4", 1),
    ]


def test_a_result_names_its_matches_and_its_further_methods(repo):
    repo.commit(Text=WRAP + CHECKSUM + RETRY)
    [found] = ranked(repo.root, RENAMED_WRAP)
    [pair] = found["matches"]
    assert (pair["method"]["name"], pair["match"]["name"], pair["type"]) == ("Draft.fold", "Text.wrap", "NT1")
    assert [method["name"] for method in found["further_methods"]] == ["Text.passesLuhn", "Text.withRetries"]
    assert repo.run("recommend", input=java_class("Draft", RENAMED_WRAP)).stdout == (
        "1. Text: NT1 (identical or renamed), score 1.000\n"
        "   src/main/java/app/Text.java\n"
        "   matches 1 of your 1 method\n"
        "     NT1  fold:5 ~ wrap:5\n"
        "   also offers passesLuhn, withRetries\n"
        "\n"
        "Compared 1 method with 1 class.\n"
    )


def test_small_and_forced_methods_match(project):
    project.commit(Point=TINY + EQUALS)
    members = renamed(TINY, size="length", count="used") + renamed(EQUALS, Point="Cell", x="row", y="column")
    best = ranked(project.root, members)[0]
    assert (best["name"], best["type"]) == ("Point", "NT1")
    assert [pair["match"]["name"] for pair in best["matches"]] == ["Point.size", "Point.equals"]


def test_ties_go_to_the_namesake_and_then_to_the_smaller_class(repo):
    repo.commit(Big=WRAP + RETRY, Draft=WRAP + RETRY + CHECKSUM, Small=WRAP)
    assert names(ranked(repo.root, WRAP)) == ["Draft", "Small", "Big"]


def test_uncommitted_files_are_searched_and_a_file_never_finds_itself(project):
    project.write(path_of("Draft"), java_class("Draft", RETRY))
    project.write(path_of("Jobs"), java_class("Jobs", RETRY))
    done = run_clonegate(project.root / "src/main", "recommend", "java/app/Draft.java", "--format", "json")
    found = names(json.loads(done.stdout)["recommendations"])
    assert found[0] == "Jobs" and "Draft" not in found


def test_the_repository_around_the_file_is_searched_from_outside(project, tmp_path):
    project.write(path_of("Draft"), java_class("Draft", WRAP))
    elsewhere = folder_of(tmp_path / "elsewhere")
    assert run_clonegate(elsewhere, "recommend", project.root / path_of("Draft")).stdout.startswith("1. Text: NT1")


@pytest.mark.parametrize(
    "source",
    [WRAP, f"class Draft {{{WRAP}", f"class Draft {{{WRAP} void next(String", f"class Draft {{{WRAP} /* to do"],
    ids=["no class", "open class", "open header", "open comment"],
)
def test_a_half_written_class_is_read(project, source):
    best = answer(project.root, source)["recommendations"][0]
    assert (best["name"], best["type"]) == ("Text", "NT1")


def test_a_method_that_breaks_off_is_compared_as_far_as_it_goes(project):
    report = answer(project.root, "class Draft {" + WRAP[: WRAP.index("append(word") + 9])
    assert report["query"]["whole"] is False
    assert [(found["name"], found["type"]) for found in report["recommendations"][:1]] == [("Text", "NT2")]


def test_a_class_cut_anywhere_keeps_the_methods_that_it_has_begun():
    members = [WRAP, REWRITTEN_OVERDUE, RETRY, "\nvoid later() { run(() -> { first(); second(); }); }\n", CHECKSUM]
    source = java_class("Draft", *members)
    bodies = [source.index(member) + member.index("{") for member in members]
    for end in range(bodies[0] + 1, len(source), 3):
        query = query_of("Draft.java", source[:end].encode(), "utf-8")
        assert len(query.methods) == sum(body < end for body in bodies), source[:end]


@pytest.mark.parametrize(
    "body", ["int y = x;", "if (x > 0) {\n        log(x,", "for (int i = 0; i < x;", 'String s = "abc\n    }', "list."]
)
def test_an_unfinished_method_does_not_swallow_those_below_it(body):
    def places(finished):
        source = java_class("Draft", RETRY, f"    void next(int x) {{\n        {finished}\n", WRAP, CHECKSUM)
        methods = query_of("Draft.java", source.encode(), "utf-8").methods
        return [(method.qualified_name, method.start_line) for method in methods], methods[-2].digest

    assert places(body) == places("}" + "\n" * body.count("\n"))


def test_a_constructor_needs_no_class_around_it():
    query = query_of("Point.java", b"Point(int x) { this.x = x; }\nint x() { return x; }", "utf-8")
    assert [method.qualified_name for method in query.methods] == ["Point", "x"]


def test_a_file_with_a_bom_and_crlf_gives_the_same_answer(project, tmp_path):
    source = java_class("Draft", EDITED_WRAP)
    (tmp_path / "Draft.java").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    found = project.json("recommend", tmp_path / "Draft.java")["recommendations"]
    for pair in (pair for each in found for pair in each["matches"]):
        pair["method"]["path"] = "standard input"
    assert found == answer(project.root, source)["recommendations"]


def test_pools_are_searched_beside_the_repository_and_each_file_once(project, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit(Folding=RENAMED_WRAP)
    plain = folder_of(tmp_path / "plain", Edited=EDITED_WRAP)
    inner = folder_of(plain / "inner", Jobs=RETRY)
    pools = [f"--pool={folder}" for folder in (other.root, plain, inner, plain, "src")]
    report = answer(project.root, WRAP, *pools)
    assert report["searched_classes"] == 5
    assert [(found["pool"], found["path"]) for found in report["recommendations"][:3]] == [
        (None, path_of("Text")),
        (other.root.as_posix(), path_of("Folding")),
        (plain.as_posix(), "Edited.java"),
    ]
    assert (plain / "Edited.java").as_posix() in project.run("recommend", *pools, input=WRAP).stdout


def test_a_folder_of_another_repository_is_searched_alone(project, tmp_path):
    project.write("src/main/java/application/Near.java", java_class("Near", WRAP))
    outside = folder_of(tmp_path / "outside", Stray=WRAP)
    assert names(ranked(outside, WRAP, "--pool", project.root / "src/main/java/app")) == ["Text", "Cards"]


def test_a_pool_is_read_under_its_own_settings(project, tmp_path):
    pool = folder_of(tmp_path / "pool", Jobs=RETRY, Vendored=RETRY)
    (pool / ".clonegate.toml").write_text('exclude = ["Vendored.java"]')
    (pool / "Wide.java").write_text(java_class("Wide", RETRY), "utf-16")
    report = answer(project.root, RETRY, "--pool", pool)
    assert [found["name"] for found in report["recommendations"] if found["pool"]] == ["Jobs"]
    assert [skipped["path"] for skipped in report["skipped"]] == [(pool / "Wide.java").as_posix()]


def test_the_top_few_are_those_that_classifying_every_class_gives(tmp_path):
    chance = Random(0)
    members = [WRAP, RENAMED_WRAP, EDITED_WRAP, CHECKSUM, RETRY, OVERDUE, REWRITTEN_OVERDUE, TINY, EQUALS]
    classes = {f"C{number}": "".join(chance.sample(members, chance.randint(1, 4))) for number in range(40)}
    folder = folder_of(tmp_path / "pool", **classes)
    for _ in range(12):
        query = "".join(chance.sample(members, chance.randint(1, 6)))
        everything = searched_in_process(folder, query, len(classes))
        assert [found.score for found in everything] == sorted((found.score for found in everything), reverse=True)
        for top in (1, 5):
            assert searched_in_process(folder, query, top) == everything[:top]


def test_the_search_score_is_normalised_within_the_shortlist(tmp_path, monkeypatch):
    monkeypatch.setattr(shortlist, "SHORTLIST", 2)
    folder = folder_of(tmp_path / "pool", Copy=WRAP, Edited=EDITED_WRAP, Cards=CHECKSUM)
    found = searched_in_process(folder, WRAP, 10)
    assert [(each.name, each.search_score) for each in found] == [("Copy", 1), ("Edited", 0)]


def test_it_needs_no_extra(project):
    code = "import sys; from clonegate.cli import main; main(['recommend']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=project.root, input=WRAP, capture_output=True, text=True)
    assert done.stdout.startswith("1. Text")
    assert not {"sklearn", "gensim", "scipy"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("arguments", "source", "words"),
    [
        (["-"], "", ["no method"]),
        (["-"], "interface Shape { double area(); }", ["no method"]),
        (["-"], "Dear reader, (this is {not Java", ["no method"]),
        (["Missing.java"], "", ["Missing.java"]),
        (["src"], "", ["cannot read src"]),
        (["-", "--pool", "nowhere"], WRAP, ["pool nowhere does not exist"]),
        (["-", "--pool", path_of("Text")], WRAP, ["not a folder"]),
        (["-", "--top", "0"], WRAP, ["--top"]),
        (["-", "--exclude", "*"], WRAP, ["no other Java class", "--pool"]),
        (["-", "--encoding", "utf-16"], WRAP, ["encoding"]),
    ],
)
def test_bad_input_is_refused(project, arguments, source, words):
    assert_refused(project.run("recommend", *arguments, input=source), *words)


def test_a_pool_without_java_is_named(project, tmp_path):
    empty = folder_of(tmp_path / "empty")
    assert f"notice: {empty.as_posix()} has no other" in project.run("recommend", "--pool", empty, input=WRAP).stdout


def test_a_class_that_shares_nothing_gets_an_empty_answer(repo):
    repo.commit(Bare="Bare(int[] values) throws Oops { }")
    assert ranked(repo.root, "long zero() { return 0L; }") == []
