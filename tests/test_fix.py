"""The `fix` command: what it writes, what it refuses, and how it treats files as people save them."""

import os
import re
import resource
import subprocess
import sys
from contextlib import chdir
from random import Random

import pytest
from samples import CHECKSUM, WRAP
from workspace import assert_refused, java_class, path_of

from clonegate.cli import main
from clonegate.errors import ClonegateError
from clonegate.refactor.patches import writing
from clonegate.refactor.patches.diffs import file_change

PRIVATE = CHECKSUM.replace("static", "private static")
CALLER = '\n    static String greet(String card) {\n        return passesLuhn(card) ? "Grüße" : "no";\n    }\n'


@pytest.fixture
def pasted(repo):
    """The staged `Checkout` has a copy of a private method of `Cards`, so that a patch changes both."""
    repo.commit(Cards=CALLER + PRIVATE)
    repo.stage(Checkout=CALLER + PRIVATE)
    return repo


def contents(repo):
    files = (file for file in repo.root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(repo.root).as_posix(): file.read_bytes() for file in files}


def fix(repo, capsys, *arguments):
    with chdir(repo.root):
        code = main(["fix", *arguments])
    printed = capsys.readouterr()
    return code, printed.out + printed.err


def test_the_command_that_check_prints_removes_the_clone_and_stages_nothing(pasted):
    [finding] = pasted.json("check")["findings"]
    staged = pasted.git("write-tree").stdout
    done = pasted.run("fix", finding["id"])
    assert done.returncode == 0 and f"fixed {finding['id']}: {finding['advice']['text']}\n" in done.stdout
    assert pasted.git("write-tree").stdout == staged
    pasted.git(*done.stdout.splitlines()[-1].split()[1:])
    assert pasted.found() == []
    assert 'return Cards.passesLuhn(card) ? "Grüße"' in (pasted.root / path_of("Checkout")).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("start", "encoding", "line_end"),
    [(b"\xef\xbb\xbf", "utf-8", "\r\n"), (b"", "latin-1", "\n"), (b"", "utf-8", "\r")],
)
def test_a_file_stays_as_it_was_saved_and_the_diff_applies(repo, capfdbinary, start, encoding, line_end):
    def saved(text):
        return start + text.rstrip().replace("    ", "\t").replace("\n", line_end).encode(encoding)

    repo.write(path_of("Cards"), saved(java_class("Cards", CALLER, PRIVATE)))
    repo.commit()
    repo.write(path_of("Käse"), saved(java_class("Shop", CALLER, PRIVATE)))
    before = contents(repo)
    with chdir(repo.root):
        assert main(["fix", "--diff"]) == 0
    assert contents(repo) == before
    (repo.root / ".git/patch").write_bytes(capfdbinary.readouterr().out)
    repo.git("apply", ".git/patch")
    assert contents(repo) == {
        path_of("Cards"): saved(java_class("Cards", CALLER, CHECKSUM)),
        path_of("Käse"): saved(java_class("Shop", CALLER.replace("passesLuhn", "Cards.passesLuhn"))),
    }


def test_overlapping_patches_are_applied_in_turn(repo, capsys):
    repo.commit(Cards=PRIVATE + WRAP)
    repo.stage(One=CALLER + PRIVATE + WRAP, Two=CALLER + PRIVATE)
    code, printed = fix(repo, capsys)
    assert code == 0 and printed.count("fixed ") == 3, printed
    assert (
        sum(text.count(b"doubled = !doubled") + text.count(b"line.setLength") for text in contents(repo).values()) == 2
    )


def test_a_group_of_a_scan_is_patched_by_its_id(repo, capsys):
    repo.commit(Cards=CHECKSUM, One=CALLER + PRIVATE, Two=CALLER + PRIVATE)
    [group] = repo.json("scan")["groups"]
    assert fix(repo, capsys) == (0, "Nothing to fix: the working tree adds no sure clone.\n")
    assert fix(repo, capsys, group["id"])[0] == 0
    assert repo.json("scan")["groups"] == []


def test_a_new_helper_takes_a_third_copy_too(repo, capsys):
    rates = {name: CHECKSUM.replace("- 9", f"- {9 - at}") for at, name in enumerate(("Cards", "Gifts", "Checkout"))}
    repo.commit(Cards=rates["Cards"], Gifts=rates["Gifts"])
    repo.stage(Checkout=rates["Checkout"])
    [finding] = repo.json("check")["findings"]
    code, printed = fix(repo, capsys)
    assert code == 0 and printed.count("fixed ") == 1 and "all 3" in printed and finding["advice"]["text"] in printed
    repo.stage()
    assert repo.found() == [] and sum(text.count(b"doubled = !doubled") for text in contents(repo).values()) == 1


@pytest.fixture
def nameless(repo):
    """The ID of a scan's pair whose shared code says nothing of what it is for."""
    repo.commit(Cards=CHECKSUM.replace("passesLuhn", "visa") + CHECKSUM.replace("passesLuhn", "amex").replace("9", "8"))
    return repo.json("scan")["groups"][0]


def test_a_guessed_name_is_pointed_out_and_can_be_replaced(repo, capsys, nameless):
    code, printed = fix(repo, capsys, nameless["id"], "--diff")
    assert code == 0 and nameless["fixable"] and re.search("worth a look: .*is a guess", printed)
    assert fix(repo, capsys, nameless["id"], "--name", "Luhn.passes")[0] == 0
    assert b"static boolean passes(" in contents(repo)[path_of("Luhn")]


@pytest.mark.parametrize("name", ["", "_", "class", "a.b", "Two Words", "Dates.", "../Dates"])
def test_a_name_that_java_would_not_take_is_refused(repo, capsys, name):
    code, printed = fix(repo, capsys, "0badc0de", "--name", name)
    assert code == 2 and "cannot name a helper" in printed


def test_a_finding_of_a_branch_is_patched_by_its_id(pasted, capsys):
    pasted.git("checkout", "--quiet", "-b", "topic")
    pasted.commit()
    [finding] = pasted.json("check", "--base", "main")["findings"]
    assert fix(pasted, capsys, finding["id"], "--base", "main")[0] == 0
    pasted.commit()
    assert pasted.found("--base", "main") == []


def test_an_unknown_id_stops_everything(pasted):
    before = contents(pasted)
    assert_refused(pasted.run("fix", pasted.json("check")["findings"][0]["id"], "0badc0de"), "`0badc0de`")
    assert contents(pasted) == before


def break_syntax(file):
    file.write_bytes(file.read_bytes().replace(b'"no";', b'"no"'))


def add_conflict(file):
    file.write_bytes(file.read_bytes().replace(b"class Cards {\n", b"class Cards {\n<<<<<<< a\n=======\n>>>>>>> b\n"))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (break_syntax, "syntax errors"),
        (add_conflict, "conflict markers"),
        (lambda file: file.chmod(0o444), "read-only"),
    ],
)
def test_a_file_that_cannot_be_patched_is_named_in_one_line(pasted, capsys, spoil, words):
    spoil(pasted.root / path_of("Cards"))
    before = contents(pasted)
    code, printed = fix(pasted, capsys)
    assert code == 1 and printed.count("\n") == 1 and words in printed and "Cards.java" in printed, printed
    assert contents(pasted) == before


def test_an_unfixable_finding_says_which_condition_failed(repo, capsys):
    repo.commit(Cards=CHECKSUM)
    repo.stage(Checkout=CHECKSUM.replace("digit * 2 - 9", "9 - digit * 2"))
    code, printed = fix(repo, capsys)
    assert code == 1 and printed.startswith("left ") and printed.count("\n") == 1 and "where the other has" in printed


def test_a_full_disk_leaves_every_file_whole(pasted):
    pasted.stage(Checkout=CALLER + PRIVATE + "    // padding\n" * 20_000)
    before = contents(pasted)
    done = pasted.run("fix", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)))
    assert_refused(done, "no file is changed")
    assert contents(pasted) == before


KILLED_AT_SECOND_RENAME = """
import os
from clonegate.cli import main

def rename(source, target, real=os.replace, done=[]):
    if str(target).endswith(".java") and (done.append(target) or len(done) == 2):
        os.kill(os.getpid(), 9)
    real(source, target)

os.replace = rename
main(["fix"])
"""


def test_a_kill_leaves_every_file_whole_and_the_next_run_finishes(pasted, capsys):
    before = contents(pasted)
    assert subprocess.run([sys.executable, "-c", KILLED_AT_SECOND_RENAME], cwd=pasted.root).returncode == -9
    left = contents(pasted)
    fix(pasted, capsys)
    after = contents(pasted)
    assert all(left[path] in (before[path], after[path]) for path in before) and left != before
    assert after.keys() == before.keys()


def test_a_file_that_changed_since_it_was_read_stops_the_whole_patch(tmp_path):
    for name in "AB":
        (tmp_path / name).write_bytes(b"edited meanwhile" if name == "B" else b"old")
    with pytest.raises(ClonegateError, match="B changed"):
        writing.write_all(tmp_path, [file_change(name, b"old", b"new", "utf-8") for name in "AB"])
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"A": b"old", "B": b"edited meanwhile"}


def test_a_failure_half_way_takes_back_what_was_written(tmp_path, monkeypatch):
    (tmp_path / "A").write_bytes(b"old")
    rename = os.replace

    def failing(source, target):
        if os.path.basename(target) == "A":
            raise PermissionError(13, "in use")
        rename(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(ClonegateError, match="in use"):
        writing.write_all(tmp_path, [file_change("A", b"old", b"new", "utf-8"), file_change("N", None, b"n", "utf-8")])
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"A": b"old"}


def test_nothing_is_written_through_a_link(tmp_path):
    (tmp_path / "repo").mkdir()
    (tmp_path / "outside").mkdir()
    (tmp_path / "repo/src").symlink_to(tmp_path / "outside")
    assert "symbolic link" in writing.objection_to_writing(tmp_path / "repo", "src/New.java")


def test_edits_and_diffs_give_the_new_text(repo):
    chance, changes = Random(0), []
    for number in range(60):
        old, new = (
            "".join(chance.choices(["a\n", "b\r\n", "\n", "é😀\n", "c"], k=chance.randint(1, 14))) for _ in "on"
        )
        change = file_change(f"{number} ß.txt", old.encode(), new.encode(), "utf-8")
        lines, units = [line.encode("utf-16-le") for line in old.splitlines(keepends=True)], old.encode("utf-16-le")
        for edit in reversed(change.edits):
            start, end = (len(b"".join(lines[: line - 1])) + 2 * (column - 1) for line, column in (edit[:2], edit[2:4]))
            units = units[:start] + edit.text.encode("utf-16-le") + units[end:]
        assert units.decode("utf-16-le") == new
        repo.write(change.path, change.old)
        changes += [change] if old != new else []
    repo.write(".git/patch", b"".join(change.diff for change in changes))
    repo.git("apply", ".git/patch")
    assert all((repo.root / change.path).read_bytes() == change.new for change in changes)
