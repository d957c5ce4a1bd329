"""Which changes add a clone, and which only touch one."""

import pytest
from samples import (
    CHECKSUM,
    EDITED_WRAP,
    OVERDUE,
    RENAMED_WRAP,
    RETRY,
    REWRITTEN_OVERDUE,
    TINY,
    WRAP,
    renamed,
)
from workspace import java_class, path_of

CALLS_WRAP = "\n    static List<String> wrap(String text, int width) { return Lines.wrap(text, width); }\n"
OVERLOADED_WRAP = "\n    static List<String> fold(String prose, int columns) { return fold(prose, columns, ' '); }\n"
OVERLOADED_WRAP += RENAMED_WRAP.replace("int columns", "int columns, char gap").replace("' '", "gap")
EQUALS = """
    @Override
    public boolean equals(Object other) {
        if (this == other) return true;
        if (other == null || getClass() != other.getClass()) return false;
        Point that = (Point) other;
        return Objects.equals(left, that.left) && Objects.equals(top, that.top);
    }
"""


def inside_anonymous_class(name, members):
    return f"\n    Object {name}() {{\n        return new Helper() {{{members}        }};\n    }}\n"


def test_each_type_of_clone_is_stopped(repo):
    repo.commit(Text=WRAP, Cards=CHECKSUM, Retry=RETRY, Loans=OVERDUE)
    repo.stage(
        A="\n    /** Laid out anew. */" + CHECKSUM.replace("    ", "\t").replace(";\n", "; // note\n"),
        B=renamed(RETRY, withRetries="persist", task="job", pause="delay").replace("5000", "9000"),
        C=EDITED_WRAP,
        D=REWRITTEN_OVERDUE,
    )
    findings = repo.json("check")["findings"]
    assert [(finding["method"]["name"], finding["matches"][0]["name"]) for finding in findings] == [
        ("A.passesLuhn", "Cards.passesLuhn"),
        ("B.persist", "Retry.withRetries"),
        ("C.fold", "Text.wrap"),
        ("D.lateReaders", "Loans.overdueBorrowers"),
    ]
    assert [finding["type"] for finding in findings[:3]] == ["T1", "T2", "T3"]
    assert findings[3]["type"] in ("T3", "T4")


def test_unrelated_tiny_and_forced_methods_pass(repo):
    repo.commit(Text=WRAP + TINY, Point=EQUALS)
    repo.stage(Retry=RETRY + TINY, User=renamed(EQUALS, Point="User", left="login", top="email"))
    assert repo.found() == []


def test_copies_of_an_old_method_are_one_finding_each(project):
    project.stage(A=WRAP, B=WRAP, Z=WRAP)
    assert project.found() == ["A.wrap", "B.wrap", "Z.wrap"]


def test_of_new_copies_of_each_other_the_first_is_free(project):
    project.stage(A=RETRY, B=RETRY, C=RETRY)
    assert project.found() == ["B.withRetries", "C.withRetries"]


TOUCHES = {
    "edit one": {"Old": EDITED_WRAP},
    "edit both": {"Old": EDITED_WRAP, "Text": WRAP.replace("text.trim()", "text.strip()")},
    "make identical": {"Old": WRAP},
    "rename": {"Old": renamed(RENAMED_WRAP, fold="reflow", row="current")},
    "change the signature": {"Old": RENAMED_WRAP.replace("int columns", "long columns, Locale locale")},
    "move the file": {"Old": None, "New": RENAMED_WRAP},
    "move, rename and edit": {"Old": TINY, "Cards": CHECKSUM + renamed(EDITED_WRAP, fold="reflow")},
    "move into an overload": {"Old": OVERLOADED_WRAP},
    "move into a nested class": {"Old": f"static class Inner {{{RENAMED_WRAP}}}"},
    "extract one": {"Text": CALLS_WRAP, "Lines": WRAP},
    "merge both": {"Text": CALLS_WRAP, "Old": TINY, "Lines": WRAP},
}


@pytest.mark.parametrize("change", TOUCHES.values(), ids=TOUCHES)
def test_an_old_clone_can_be_worked_on(project, change):
    project.commit(Old=RENAMED_WRAP)
    project.stage(**change)
    assert project.found() == []


def test_a_deleted_method_is_no_match(project):
    project.stage(Text=None, Moved=EDITED_WRAP)
    assert project.found() == []


def test_a_moved_method_passes_its_history_to_one_method_only(project):
    project.stage(Text=None, A=WRAP, B=WRAP)
    assert len(project.found()) == 1


def test_a_stub_that_is_filled_with_a_copy_is_new(project):
    project.commit(Stub="\n    static List<String> wrap(String text, int width) { return null; }\n")
    project.stage(Stub=WRAP)
    assert project.found() == ["Stub.wrap"]


def test_an_unrelated_method_that_becomes_a_copy_is_new(project):
    header, body = WRAP.split("{", 1)[0], CHECKSUM.split("{", 1)[1]
    project.commit(Other=header + "{" + RETRY.split("{", 1)[1])
    project.stage(Other=header + "{" + body)
    assert project.found() == ["Other.wrap"]


def test_a_copy_answers_even_when_its_original_is_edited_too(project):
    project.stage(A=WRAP, Text=WRAP.replace("text.trim()", "text.strip()"))
    assert project.found() == ["A.wrap"]


def test_a_method_is_no_clone_of_the_one_that_encloses_it(project):
    project.stage(Outer=inside_anonymous_class("helper", RETRY))
    assert project.found() == []


def test_a_copy_with_an_anonymous_class_is_one_finding(project):
    project.commit(Outer=inside_anonymous_class("helper", RETRY))
    project.stage(Copy=inside_anonymous_class("helper", RETRY))
    assert project.found() == ["Copy.helper"]


def test_a_method_copied_into_an_anonymous_class_is_one_finding(project):
    project.stage(Copy=inside_anonymous_class("helper", WRAP))
    assert len(project.found()) == 1


def test_an_id_outlives_shifted_lines(project):
    project.stage(Copy=WRAP)
    [before] = project.json("check")["findings"]
    project.stage(Copy=RETRY + WRAP, Text=TINY + WRAP)
    [after] = project.json("check")["findings"]
    assert after["id"] == before["id"]
    assert after["method"]["start_line"] > before["method"]["start_line"]


def test_layout_and_comments_alone_need_no_check(project):
    project.write(path_of("Text"), "// Reformatted.\n" + java_class("Text", WRAP).replace("    ", "\t"))
    project.stage()
    assert project.run("check").stdout == "Checked nothing: only comments and layout changed.\n"


def test_a_crowd_of_new_copies_does_not_hide_the_original(repo):
    repo.commit(Text=WRAP)
    repo.stage(**{f"Copy{number}": RENAMED_WRAP for number in range(35)})
    findings = repo.json("check")["findings"]
    assert len(findings) == 35
    assert findings[0]["matches"][0]["name"] == "Text.wrap"
