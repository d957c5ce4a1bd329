"""Java as people save it, beyond line ends and byte order marks, and Java at the edge of what exists."""

import pytest
from in_process import report_of
from samples import RETRY, WRAP
from workspace import java_class, path_of

SOURCE = java_class("Copy", WRAP)
# In Shift-JIS the second byte of 表 is a backslash, and that of 本 a brace.
JAPANESE = SOURCE.replace("app;", "app; // 日本語").replace('" +"', '"表"').replace("width", "本数")
SAVED = {
    "tabs and form feeds": (SOURCE.replace("    ", "\t").replace("{\n", "{\f\n").encode(), "utf-8"),
    "Unicode identifiers": (SOURCE.replace("line", "строка").replace("word", "𐐷語").encode(), "utf-8"),
    "Shift-JIS": (JAPANESE.encode("shift_jis"), "shift_jis"),
    "Latin-1 identifiers read as UTF-8": (SOURCE.replace("width", "größe").encode("latin-1"), "utf-8"),
    "Unicode line separators in a comment": (SOURCE.replace("app;", "app; // a\u2028b\x85c").encode(), "utf-8"),
}


@pytest.mark.parametrize(("content", "encoding"), SAVED.values(), ids=SAVED)
def test_a_copy_is_found_on_its_own_lines(project, content, encoding):
    project.write(path_of("Copy"), content)
    project.stage()
    report = report_of(project, "check", "--encoding", encoding)
    [finding] = report["findings"]
    assert (finding["method"]["start_line"], finding["method"]["end_line"], report["skipped"]) == (5, 20, [])


@pytest.mark.parametrize(
    "content",
    [
        JAPANESE.encode("shift_jis"),
        java_class("Copy", f"<<<<<<< HEAD\n{RETRY}=======\n{WRAP}>>>>>>> topic\n"),
        SOURCE[:-40],
    ],
    ids=["Shift-JIS read as UTF-8", "conflict markers", "cut short"],
)
def test_a_file_that_does_not_parse_is_named(project, content):
    project.write(path_of("Copy"), content)
    project.stage()
    assert [skipped["path"] for skipped in report_of(project, "check")["skipped"]] == [path_of("Copy")]


def test_an_unchanged_utf16_file_is_named_in_a_notice(project):
    project.write(path_of("Wide"), SOURCE.encode("utf-16"))
    project.commit()
    project.stage(Retry=RETRY)
    [notice] = report_of(project, "check")["notices"]
    assert path_of("Wide") in notice and "`encoding`" in notice


@pytest.mark.parametrize(
    "members",
    [
        f"int run(int depth) {{ {'if (depth > 0) { depth = step(depth); ' * 2000}{'}' * 2000} return depth; }}",
        f"void run() {{ {'start(new Job() { public void run() { ' * 400}done();{'} });' * 400} }}",
        "".join(f"class Inner{number} {{ {WRAP} }}" for number in range(30)),
    ],
    ids=["deep blocks", "deep classes", "many copies"],
)
def test_extreme_code_gets_a_short_report(repo, members):
    repo.stage(One=members, Other=members)
    done = repo.run("check")
    assert done.returncode in (0, 1) and len(done.stdout) < 30_000
    assert "changed methods against" in done.stdout and "skipped:" not in done.stdout
