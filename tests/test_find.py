"""`clonegate find`."""

import pytest
from in_process import report_of, without_cache
from samples import RETRY, WRAP
from workspace import assert_refused, java_class, path_of

from clonegate.java.javadoc import first_sentence, is_deprecated_in
from clonegate.java.methods import parse_text

SQUEEZE = """
    /**
     * Collapses each run of {@code whitespace} into <b>one</b> blank. Tabs count too.
     * @param text never null
     */
    public static String squeeze(String text) { return text.replaceAll("\\\\s+", " "); }
"""
PURGE = """
    /** @deprecated */
    private static void removeDirectory(File dir) { for (File child : dir.listFiles()) child.delete(); }
"""


@pytest.fixture
def library(project):
    project.write("src/test/java/app/TextTest.java", java_class("TextTest", WRAP.replace(" wrap", " wrapTextAtWidth")))
    project.write(path_of("Tidy"), java_class("Tidy", SQUEEZE, PURGE).replace("class", "public class"))
    project.commit(Retry=RETRY)
    return project


def names(repo, *arguments):
    return [result["name"] for result in report_of(repo, "find", *arguments)["results"]]


def test_names_javadoc_code_and_synonyms_each_lead_to_a_method(library):
    assert names(library, "luhn")[0] == "Cards.passesLuhn"
    assert names(library, "collapse whitespace runs")[0] == "Tidy.squeeze"
    assert names(library, "sleep after a timeout and attempt it again")[0] == "Retry.withRetries"
    assert names(library, "erase", "folders")[0] == "Tidy.removeDirectory"
    assert names(library, "zebra xylophone") == []


def test_production_code_comes_first_and_each_result_says_what_it_is(library):
    assert names(library, "wrap text at a width")[0] == "Text.wrap"
    assert "TextTest.wrapTextAtWidth(String,int) (test code)" in library.run("find", "wrap text at a width").stdout
    shown = library.run("find", "squeeze", "--top", "1").stdout
    assert shown == f"Tidy.squeeze(String)\n  Collapses each run of whitespace into one blank.\n  {path_of('Tidy')}:9\n"
    assert report_of(library, "find", "remove directory")["results"][0]["deprecated"]


def test_it_says_what_a_file_can_call_even_before_the_file_exists(library):
    def reach(words, caller):
        return report_of(library, "find", words, "--from", caller)["results"][0]["reachable"]

    assert reach("remove directory", path_of("Tidy")) and reach("remove directory", path_of("Cards")) is False
    assert reach("luhn", path_of("Unwritten")) and reach("luhn", "src/main/java/other/Unwritten.java") is False
    assert reach("squeeze", "src/main/java/other/Unwritten.java")


def test_uncommitted_work_is_searched_and_a_cold_cache_agrees(library):
    names(library, "text")
    (library.root / path_of("Tidy")).unlink()
    library.write(path_of("Neat"), java_class("Neat", SQUEEZE).replace("\n", "\r\n"))
    warm = report_of(library, "find", "collapse whitespace in text")
    assert warm["results"][0]["name"] == "Neat.squeeze" and "Tidy" not in str(warm)
    with without_cache(library):
        assert report_of(library, "find", "collapse whitespace in text") == warm


def test_bad_queries_are_refused(repo):
    assert names(repo, "anything") == []
    assert_refused(repo.run("find", "?!"), "no word")
    assert_refused(repo.run("find", "wrap", "--top", "0"), "1 to 100")
    assert_refused(repo.run("find", "wrap", "--from", "../Other.java"), "outside the repository")


@pytest.mark.parametrize(
    ("above", "sentence"),
    [
        ("/** Joins, e.g. paths like a/*. More. */", "Joins, e.g. paths like a/*."),
        (
            "/** Like {@link #other(int)} for {@code List<T>} &amp; sets\n * <p>More */",
            "Like other(int) for List<T> & sets",
        ),
        ("/** @return the size */", "Returns the size"),
        ("/// Counts\n  /// things. More.\n", "Counts things."),
        ("/** Of the field. */ int n; /* no Javadoc */", ""),
        ("/** Of the field. */ int n;", ""),
        ("/** {@inheritDoc} */", ""),
        ("/**/", ""),
    ],
)
def test_the_first_sentence_is_plain_text(above, sentence):
    parsed = parse_text("A.java", f"class A {{\n  {above}\n  @Override void run() {{ go(); }}\n}}")
    assert first_sentence(parsed.source, parsed.methods[-1].start_byte) == sentence


def test_a_method_is_deprecated_with_its_class_and_not_with_its_neighbour():
    old, new = (
        '@Deprecated(since = "2")\nclass Old { void a() {} }',
        "class New { @Deprecated void b() {} void c() {} }",
    )
    parsed = parse_text("A.java", f"{old}\n{new}")
    assert [is_deprecated_in(parsed.source, method) for method in parsed.methods] == [True, True, False]


def test_a_method_without_javadoc_shows_that_of_the_method_which_it_overrides(project):
    declared = "/** Of one key. */ void evict(K key);\n/** Of an age. */ void evict(long age, int most);"
    project.write(path_of("Store"), f"package app;\ninterface Store<K> {{\n{declared}\n}}")
    project.write(path_of("Base"), "package app;\nabstract class Base implements Store<String> {}")
    headers = ("String key", "long age, int most", "int[] ages, int most")
    members = "\n".join(f"/** {{@inheritDoc}} */ public void evict({header}) {{ map.clear(); }}" for header in headers)
    project.write(path_of("Memory"), f"package app;\nclass Memory extends Base {{\n{members}\n}}")
    results = sorted(report_of(project, "find", "evict")["results"], key=lambda result: result["start_line"])
    assert [result["summary"] for result in results] == ["Of one key.", "Of an age.", ""]
