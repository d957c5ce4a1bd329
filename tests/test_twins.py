"""The notice about an edit that missed a method's clones."""

import pytest
from samples import CHECKSUM, RENAMED_WRAP, WRAP, renamed


def fixed(code):
    return code.replace("+ 1 >", "+ 1 >=")


@pytest.fixture
def twins(repo):
    repo.commit(Text=WRAP, Mail=RENAMED_WRAP, Page=WRAP, Card=CHECKSUM)
    return repo


def test_the_clones_that_kept_the_old_line_are_named_and_the_commit_passes(twins):
    twins.stage(Text=fixed(WRAP))
    done = twins.run("check")
    assert done.returncode == 0
    assert "`Text.wrap` was edited (src/main/java/app/Text.java:9)" in done.stdout
    assert "`Mail.fold` (src/main/java/app/Mail.java:9), `Page.wrap`" in done.stdout


def test_an_added_guard_is_missed_only_where_it_was_not_added(twins):
    guarded = WRAP.replace("        for (", "        if (text == null) { return lines; }\n        for (")
    twins.stage(Text=guarded, Page=guarded)
    missed = twins.json("check")["missed_twins"]
    assert [[twin["name"] for twin in entry["twins"]] for entry in missed] == [["Mail.fold"], ["Mail.fold"]]


@pytest.mark.parametrize(
    "change",
    [
        {"Text": fixed(WRAP), "Mail": fixed(RENAMED_WRAP), "Page": fixed(WRAP)},
        {"Text": renamed(WRAP, wrap="layOut", line="current", width="limit")},
        {"Text": WRAP.replace("StringBuilder line", "final StringBuilder line").replace("static", "public static")},
        {"Text": "    static List<String> wrap(String text, int width) { return Page.wrap(text, width); }"},
        {"Card": CHECKSUM.replace("> 4", ">= 5")},
    ],
    ids=["fixed everywhere", "renamed", "tidied", "shared", "no twin"],
)
def test_other_edits_get_no_notice(twins, change):
    twins.stage(**change)
    assert twins.json("check")["missed_twins"] == []


def test_a_migration_that_has_run_is_no_twin_to_be_corrected(twins):
    twins.commit(V2__Wrap=WRAP)
    twins.stage(Text=fixed(WRAP))
    [missed] = twins.json("check")["missed_twins"]
    assert [twin["name"] for twin in missed["twins"]] == ["Mail.fold", "Page.wrap"]


def test_renaming_a_local_to_the_name_of_a_call_is_no_edit(twins):
    twins.stage(Text=WRAP.replace("word", "split"))
    assert twins.json("check")["missed_twins"] == []
