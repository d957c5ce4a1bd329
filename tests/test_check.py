"""What `check` prints, and how settings steer it."""

import json
import os

import pytest
from samples import CHECKSUM, EDITED_WRAP, RENAMED_WRAP, RETRY, WRAP
from workspace import assert_refused, java_class, path_of


def test_a_finding_shows_both_methods_the_difference_and_the_way_out(project):
    project.stage(Copy=EDITED_WRAP)
    done = project.run("check")
    assert (done.returncode, done.stderr) == (1, "")
    for part in (
        "error[new-clone]: `Copy.fold` looks like a clone of `Text.wrap`",
        f"--> {path_of('Copy')}:5",
        f"::: {path_of('Text')}:5",
        "~     Objects.requireNonNull(prose);",
        "= differs: ",
        "= help: ",
        "// clonegate: ignore <reason>",
        "Over budget: 1 new clone, 0 allowed.",
    ):
        assert part in done.stdout


def test_a_clean_run_prints_one_line(project):
    project.stage(Retry=RETRY)
    done = project.run("check")
    assert done.returncode == 0
    assert done.stdout.startswith("No new clones. Checked 1 changed method against 3.")
    assert done.stdout.count("\n") == 1


def test_json_goes_to_the_output_file(project, tmp_path):
    project.stage(Copy=RENAMED_WRAP)
    done = project.run("check", "--format", "json", "--output", tmp_path / "report.json")
    assert (done.returncode, done.stdout) == (1, "")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["schema"], report["passed"], report["skipped"]) == (1, False, [])
    [finding] = report["findings"]
    [match] = finding["matches"]
    lines = {"start_line": 5, "end_line": 20}
    assert finding["method"].items() >= {"path": path_of("Copy"), "name": "Copy.fold", **lines}.items()
    assert match.items() >= {"path": path_of("Text"), "name": "Text.wrap", "type": "T2", **lines}.items()
    assert report["threshold"] <= finding["score"] == match["score"] <= 1


def test_an_output_that_cannot_be_written(project):
    assert_refused(project.run("check", "--output", "src"), "--output")


def test_a_terminal_that_is_not_utf8(project):
    project.stage(Copy=WRAP.replace("wrap", "折り返す"))
    done = project.run("check", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1 and "Copy.\\u6298" in done.stdout


@pytest.mark.parametrize(
    ("settings", "code", "said"),
    [
        ("max-new = 1", 0, "warning[new-clone]"),
        ('mode = "warn"', 0, "Over budget"),
        ('types = ["T1", "T4"]', 0, "No new clones"),
        ("min-tokens = 500", 0, "No new clones"),
        ('exclude = ["Copy.java"]', 0, "the settings leave out"),
        ('exclude = ["Text.*"]', 0, "No new clones"),
        ('exclude = ["*.java", "!Copy.java", "!Text.java"]', 1, "Over budget"),
        ("\ufeff# Saved on Windows\r\nthreshold = 0.25\r\n", 1, "`threshold` to 0.25"),
    ],
)
def test_settings(project, settings, code, said):
    project.write(".clonegate.toml", settings)
    project.stage(Copy=RENAMED_WRAP)
    done = project.run("check")
    assert done.returncode == code and said in done.stdout, done.stdout


def test_flags_override_the_file(project):
    project.write(".clonegate.toml", "max-new = 5")
    project.stage(Copy=WRAP)
    assert project.run("check", "--max-new", "0").returncode == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("max_new = 1", "Write `max-new`"),
        ("max-new = -1", "max-new"),
        ("max-new = true", "max-new"),
        ('mode = "off"', "mode"),
        ('types = ["T5"]', "types"),
        ("threshold = 80", "threshold"),
        ('exclude = "vendor"', "exclude"),
        ('encoding = "klingon"', "encoding"),
        ('model = "absent.model"', "absent.model"),
        ("max-new =", "not valid TOML"),
    ],
)
def test_bad_settings(project, settings, cause):
    project.write(".clonegate.toml", settings)
    project.stage(Copy=WRAP)
    assert_refused(project.run("check"), cause)


def test_test_code_warns_and_is_compared_only_with_test_code(project):
    project.write("src/test/java/OneTest.java", java_class("OneTest", RETRY))
    project.commit()
    project.write("src/test/java/TwoTest.java", java_class("TwoTest", RETRY, WRAP))
    project.stage(Retry=RETRY)
    report = project.json("check")
    assert report["passed"]
    assert [(f["method"]["name"], f["counted"]) for f in report["findings"]] == [("TwoTest.withRetries", False)]
    assert project.run("check", "--tests", "fail").returncode == 1
    assert project.found("--tests", "skip") == []


def test_an_ignored_clone_passes_and_is_counted(project):
    project.stage(Copy="\n    // clonegate: ignore the two will diverge" + WRAP)
    assert [finding["reason"] for finding in project.json("check")["ignored"]] == ["the two will diverge"]
    done = project.run("check")
    assert done.returncode == 0 and "1 ignored" in done.stdout


def test_a_marker_on_the_original_does_not_excuse_further_copies(project):
    project.commit(Text="\n    // clonegate: ignore kept apart" + WRAP)
    project.stage(Copy=WRAP)
    assert project.found() == ["Copy.wrap"]


def test_a_marker_on_either_of_two_new_copies_is_enough(project):
    project.stage(A="\n    // clonegate: ignore kept apart" + RETRY, B=RETRY)
    assert project.found() == []


def test_generated_code_is_skipped_and_named(project):
    project.write(".gitattributes", "gen/** linguist-generated\n")
    project.write("gen/Listed.java", java_class("Listed", WRAP))
    project.write("Annotated.java", f'@javax.annotation.Generated("tool") class Annotated {{{WRAP}}}')
    project.write("Headed.java", "// Code generated by a tool. DO NOT EDIT.\n" + java_class("Headed", WRAP))
    project.stage()
    skipped = [{"path": p, "reason": "generated code"} for p in ("Annotated.java", "Headed.java", "gen/Listed.java")]
    staged = project.json("check")
    project.commit()
    for report in (staged, project.json("check", "--base", "HEAD~")):
        assert (report["findings"], report["skipped"]) == ([], skipped)


def test_a_file_with_syntax_errors_is_checked_and_named(project):
    project.stage(Broken=WRAP + "void broken() { int x = ;")
    done = project.run("check")
    assert done.returncode == 1
    assert "`Broken.wrap`" in done.stdout and "Broken.java: has syntax errors" in done.stdout


def test_large_files_and_lfs_pointers_are_skipped_and_named(project):
    project.write("Stored.java", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
    project.write("Large.java", java_class("Large", WRAP, " " * (2 << 20)))
    project.stage()
    done = project.run("check")
    assert done.returncode == 0
    assert "Large.java: larger than 2 MB" in done.stdout and "Stored.java: stored in Git LFS" in done.stdout


def test_files_as_people_save_them(project):
    source = java_class("Copy", WRAP).replace("app;", "app; // Größe")
    saved = {
        "bom": source.encode("utf-8-sig"),
        "crlf": source.replace("\n", "\r\n"),
        "cr": source.replace("\n", "\r"),
        "latin": source.encode("latin-1"),
        "escaped": source.replace("{", "\\u007b").replace("line", "l\\uu0069ne"),
        "ended": source + "\x1a",
    }
    for name, content in saved.items():
        project.write(f"{name}.java", content)
    project.stage()
    report = project.json("check")
    assert report["skipped"] == []
    assert [(f["type"], f["method"]["start_line"]) for f in report["findings"]] == [("T1", 5)] * len(saved)


def test_utf16_needs_the_encoding_setting(repo):
    for name in ("A", "B"):
        repo.write(f"{name}.java", java_class(name, CHECKSUM).encode("utf-16"))
    repo.stage()
    assert_refused(repo.run("check"), "A.java", "`encoding`", "`exclude`")
    assert repo.found("--encoding", "utf-16") == ["B.passesLuhn"]
