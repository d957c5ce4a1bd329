"""Edits, of kinds seen in real histories, that leave few of a method's token runs where they were."""

from samples import CHECKSUM, OVERDUE, RENAMED_WRAP, RETRY, WRAP

BY_CHARACTER = """
    static boolean isWord(CharSequence text) {
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isLetter(text.charAt(i))) { return false; }
        }
        return true;
    }
"""
BY_CODE_POINT = """
    static boolean isWord(CharSequence text) {
        for (int i = 0; i < text.length();) {
            final int point = Character.codePointAt(text, i);
            if (!Character.isLetter(point)) { return false; }
            i += Character.charCount(point);
        }
        return true;
    }
"""


def body_of(method):
    return method[method.index("{") :]


def test_a_fix_to_a_short_method_passes_though_it_now_equals_another(repo):
    repo.commit(Names=BY_CHARACTER, Words=BY_CODE_POINT)
    repo.stage(Names=BY_CODE_POINT.replace("text)", "text, boolean strict)", 1), Labels=BY_CODE_POINT)
    assert repo.found("--threshold", "0.95") == ["Labels.isWord"]


def test_code_moved_into_an_anonymous_class_is_not_new(repo):
    repo.commit(Text=WRAP, Mail=RENAMED_WRAP)
    header = RENAMED_WRAP[: RENAMED_WRAP.index("{")]
    repo.stage(Mail=f"{header}{{ return later(new Job() {{ List<String> call() {body_of(RENAMED_WRAP)} }}); }}")
    assert repo.found() == []


def test_methods_merged_into_one_all_pass_on_their_history(repo):
    repo.commit(Text=WRAP, Steps=CHECKSUM + RETRY + OVERDUE + RENAMED_WRAP)
    bodies = map(body_of, (CHECKSUM, RETRY, OVERDUE, RENAMED_WRAP))
    repo.stage(Steps=f"Object step(int kind) {{ {''.join(f'if (kind == {n}) {b}' for n, b in enumerate(bodies))} }}")
    assert repo.found() == []


def test_a_few_statements_that_equal_a_private_method_elsewhere_pass(repo):
    steps = "Entry entry = new Entry(topic()); entry.setOwner(session.user().id()); attachHistory(entry, null);"
    helper = f"Entry openEntry(Session session) {{ {steps} return entry; }}"
    for access, expected in (("private", []), ("public", ["Text.wrap"])):
        repo.commit(Text=WRAP, Journal=f"{access} {helper}")
        repo.stage(Text=WRAP.replace("        for (", f"        {steps}\n        for ("))
        assert repo.found("--min-tokens", 36) == expected


def test_a_new_field_is_not_taken_for_an_unreadable_method(project):
    project.stage(Text=f"int width;{WRAP}")
    assert project.json("check")["nothing_checked"] == "no method was added or edited"
