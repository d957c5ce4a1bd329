"""`accept` and `suppressions`."""

import re
import shlex

import pytest
from samples import CHECKSUM, EDITED_WRAP, RENAMED_WRAP, RETRY, TINY, WRAP, renamed
from workspace import Repo


def decision_files(repo):
    return sorted((repo.root / ".clonegate/decisions").glob("*"))


def accept_first(repo, *options, check=()):
    finding = repo.json("check", *check)["findings"][0]
    done = repo.run("accept", finding["id"], "--reason", "two formats", *options)
    assert done.returncode == 0, done.stderr
    return finding["id"]


def statuses(repo):
    return [entry["status"] for entry in repo.json("suppressions")["suppressions"]]


@pytest.fixture
def branch(repo):
    """A branch off main, with a copy staged."""
    repo.commit(Text=WRAP, Card=CHECKSUM)
    repo.git("switch", "--quiet", "--create", "work")
    repo.stage(Mail=RENAMED_WRAP)
    return repo


def test_the_printed_command_settles_the_finding(branch):
    printed = branch.run("check").stdout
    assert f"`clonegate accept {accept_first(branch)} --reason" in printed
    assert "is not staged" in branch.run("check").stdout
    branch.stage()
    done = branch.run("check")
    assert done.returncode == 0
    assert "1 accepted" in done.stdout and "This change adds 1 decision." in done.stdout
    assert "is not staged" not in done.stdout


def test_the_printed_command_works_for_a_branch_that_is_not_checked_out(branch):
    branch.commit()
    branch.git("switch", "--quiet", "main")
    printed = branch.run("check", "--base", "main", "--head", "work").stdout
    assert (
        branch.run(*shlex.split(re.search("`clonegate (accept .*)`", printed)[1].replace("...", "why"))).returncode == 0
    )
    assert branch.found("--base", "main", "--head", "work") == []


@pytest.mark.parametrize("options", [(), ("--base", "main")])
def test_one_accept_settles_every_match_of_a_finding_on_a_branch(repo, options):
    repo.commit(Text=WRAP, Page=EDITED_WRAP)
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit(Mail=RENAMED_WRAP)
    accept_first(repo, *options, check=("--base", "main"))
    report = repo.json("check", "--base", "main")
    assert report["findings"] == []
    assert [len(finding["matches"]) for finding in report["accepted"]] == [2]
    assert len(repo.json("scan")["groups"]) == 1  # the old pair is still debt


def test_a_group_of_scan_is_accepted_whole(repo):
    repo.commit(Text=WRAP, Page=EDITED_WRAP, Mail=RENAMED_WRAP)
    [group] = repo.json("scan")["groups"]
    assert repo.run("accept", group["id"], "--reason", "legacy").returncode == 0
    assert repo.json("scan")["groups"] == []


def test_a_decision_follows_moves_renames_and_edits_into_a_shallow_clone(branch, tmp_path):
    accept_first(branch)
    branch.commit()
    branch.commit(Mail=None, Letter=RETRY + RENAMED_WRAP)
    branch.commit(Letter=RETRY + renamed(EDITED_WRAP, fold="reflow"))
    branch.commit(Text=TINY, Layout=renamed(WRAP, wrap="breakLines"))
    assert branch.found("--base", "main") == []
    branch.git("clone", "--quiet", "--depth=1", branch.root.as_uri(), tmp_path / "shallow")
    [entry] = Repo(tmp_path / "shallow").json("suppressions")["suppressions"]
    assert entry["status"] == "active"
    assert {method["name"] for method in entry["methods"]} == {"Letter.reflow", "Layout.breakLines"}


def test_a_third_copy_is_never_covered(branch):
    accept_first(branch)
    branch.commit()
    branch.stage(Fax=RENAMED_WRAP)
    assert branch.found() == ["Fax.fold"]
    branch.stage(Mail=None, Letter=RENAMED_WRAP)
    assert len(branch.found()) == 1
    branch.commit(Fax=None, Letter=None)
    assert statuses(branch) == ["stale"]
    branch.stage(Fax=RENAMED_WRAP)
    assert branch.found() == ["Fax.fold"]


def test_two_branches_that_accept_at_once_merge(branch):
    accept_first(branch)
    branch.commit()
    branch.git("switch", "--quiet", "--create", "other", "main")
    branch.stage(Iban=renamed(CHECKSUM, passesLuhn="isValid"))
    accept_first(branch, "--not-a-clone")
    branch.commit()
    branch.git("merge", "--quiet", "--no-edit", "work")
    report = branch.json("check", "--base", "main")
    assert (len(report["findings"]), len(report["accepted"])) == (0, 2)


def test_an_expired_decision_lets_the_finding_return_until_it_is_renewed(branch):
    accept_first(branch, "--until", "2999-01-01")
    assert branch.found() == []
    [file] = decision_files(branch)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"2999", b"2001").replace(b"\n", b"\r\n"))
    assert (branch.found(), statuses(branch)) == (["Mail.fold"], ["expired"])
    accept_first(branch)
    assert statuses(branch) == ["active"]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("reason:", "<<<<<<< HEAD\nreason:", 4), ('"keep"', "keep", 3), ("format: 1", "format: 3", 2)],
)
def test_a_damaged_decision_is_named_with_its_line_and_left_alone(branch, old, new, line):
    finding_id = accept_first(branch)
    [file] = decision_files(branch)
    damaged = file.read_text().replace(old, new)
    file.write_text(damaged)
    for command in (["check"], ["suppressions"], ["accept", finding_id, "--reason", "again"]):
        done = branch.run(*command)
        assert done.returncode == 2
        assert f"{file.name}:{line}:" in done.stderr
    assert file.read_text() == damaged


def test_bad_requests_write_nothing(branch):
    finding_id = branch.json("check")["findings"][0]["id"]
    requests = {
        finding_id: ["00000000", "--reason", "why"],
        "reason is empty": [finding_id, "--reason", " "],
        "YYYY-MM-DD": [finding_id, "--reason", "why", "--until", "2001-01-01"],
    }
    for expected, request in requests.items():
        done = branch.run("accept", *request)
        assert done.returncode == 2
        assert expected in done.stderr
    assert decision_files(branch) == []


def test_a_reason_stays_text(branch):
    reason = 'naïve "copy"\n<<<<<<< \x1b[31m'
    branch.run("accept", branch.json("check")["findings"][0]["id"], "--reason", reason)
    assert branch.json("suppressions")["suppressions"][0]["reason"] == reason
    assert "\x1b" not in branch.run("suppressions").stdout


def test_markers_are_listed_with_their_reasons(repo):
    repo.commit(
        Text=WRAP,
        Mail="    // clonegate: ignore the mail format is frozen" + RENAMED_WRAP,
        Card='    @SuppressWarnings("DuplicatedCode")' + CHECKSUM,
    )
    assert [(entry["status"], entry["reason"]) for entry in repo.json("suppressions")["suppressions"]] == [
        ("stale", '@SuppressWarnings("DuplicatedCode")'),
        ("active", "the mail format is frozen"),
    ]
