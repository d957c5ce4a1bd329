import json
import os

import pytest
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, RETRY, WRAP, renamed
from test_pasted_blocks import BLOCK, HANDLER, IMPORTER
from workspace import assert_refused, java_class, path_of, run_clonegate

OWN_CODE = (
    """\
        for (Auditor auditor : registry.auditorsOf(file.getParent())) {
            synchronized (auditor) {
                auditor.expect(new Delivery(file, Files.size(file), clock.instant().plus(GRACE)));
            }
        }
        Checksum sum = new CRC32();
        sum.update(Files.readAllBytes(file));
        journal.record(file.getFileName(), Long.toHexString(sum.getValue()), Operator.current().badge());
""",
    """\
        int status = switch (request.verb()) {
            case GET, HEAD -> cache.isFresh(request.path()) ? 304 : 200;
            case POST -> quota.consume(session.user(), request.length() >> 10) ? 201 : 429;
            default -> 405;
        };
        metrics.timer("http." + status).stop(request.startedAt(), TimeUnit.NANOSECONDS);
        request.headers().forEach((name, value) -> tracer.active().tag(name, redact(value)));
""",
)
# Enough code of their own that only the block is alike.
HOST, OTHER_HOST = (
    host.replace("HERE", BLOCK + own) for host, own in ((IMPORTER, OWN_CODE[0]), (HANDLER, OWN_CODE[1]))
)
ANONYMOUS = f"\n    Object wrapper() {{\n        return new Wrapper() {{{WRAP}        }};\n    }}\n"


@pytest.fixture(autouse=True)
def user_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def members(report):
    return [sorted(member["name"] for member in group["members"]) for group in report["groups"]]


def test_groups_are_ranked_by_lines_saved_and_totalled_by_module(repo):
    repo.write("billing/src/A.java", java_class("A", WRAP, CHECKSUM, RETRY))
    repo.write("shop/src/B.java", java_class("B", RENAMED_WRAP, CHECKSUM))
    repo.write("shop/src/C.java", java_class("C", WRAP))
    repo.write("quiet/src/D.java", java_class("D", OVERDUE))
    repo.commit()
    report = repo.json("scan")
    assert members(report) == [["A.wrap", "B.fold", "C.wrap"], ["A.passesLuhn", "B.passesLuhn"]]
    assert [group["lines_saved"] for group in report["groups"]] == [2 * 15, 12]
    assert (report["totals"]["cloned_methods"], report["totals"]["lines_saved"]) == (5, 42)
    assert {m["name"]: m["cloned_methods"] for m in report["modules"]} == {"billing": 2, "shop": 3, "quiet": 0}
    done = repo.run("scan", "--top", "1")
    assert done.returncode == 0
    assert "shop/src/B.java:5" in done.stdout and report["groups"][0]["id"] in done.stdout
    assert "1 more group" in done.stdout and "passesLuhn" not in done.stdout


def test_every_pair_that_check_reports_is_in_one_group_after_the_commit(project):
    project.stage(Copy=WRAP + CHECKSUM, Edit=EDITED_WRAP, Host=HOST, Other=OTHER_HOST)
    findings = project.json("check")["findings"]
    assert len(findings) == 4 and any("block" in finding["matches"][0] for finding in findings)
    project.commit()
    report = project.json("scan")
    for finding in findings:
        for match in finding["matches"]:
            assert any({finding["method"]["name"], match["name"]} <= set(group) for group in members(report))
    assert {finding["id"] for finding in findings} <= {p["id"] for group in report["groups"] for p in group["pairs"]}
    assert [group["kind"] for group in report["groups"] if "Host.importLedger" in str(group)] == ["block"]


def test_methods_of_a_copied_anonymous_class_make_no_second_group(repo):
    repo.commit(One=ANONYMOUS, Two=ANONYMOUS)
    assert members(repo.json("scan")) == [["One.wrapper", "Two.wrapper"]]


def test_a_block_in_an_anonymous_class_is_listed_once(repo):
    repo.commit(One=HOST, Two=ANONYMOUS.replace(WRAP, OTHER_HOST))
    [names] = members(repo.json("scan"))
    assert len(names) == 2 and "Two.wrapper" not in names


def test_the_table_of_modules_accounts_for_every_method(repo):
    repo.write("shop/src/A.java", java_class("A", WRAP))
    repo.write("shop/src/B.java", java_class("B", WRAP))
    repo.write("quiet/src/C.java", java_class("C", OVERDUE))
    repo.commit()
    printed = repo.run("scan").stdout
    assert "... and 1 more module (1 method, 0 cloned)" in printed and "Scanned 3 methods" in printed


def test_a_crowd_is_one_group_without_judging_every_pair(repo):
    repo.commit(**{f"Copy{number}": WRAP for number in range(120)})
    [group] = repo.json("scan")["groups"]
    assert len(group["members"]) == 120 and len(group["pairs"]) < 3 * 120


def test_a_warm_a_damaged_and_a_cold_cache_agree_after_lines_have_moved(project):
    project.commit(Copy=RENAMED_WRAP, Host=HOST, Other=OTHER_HOST)
    project.json("scan")
    project.commit(Host=OVERDUE + HOST, Copy=CHECKSUM + EDITED_WRAP)
    warm = project.json("scan")
    assert {group["kind"] for group in warm["groups"]} == {"method", "block"}
    [memo] = (project.root / ".git" / "clonegate").glob("*/pairs.memo")
    written = memo.stat().st_mtime_ns
    assert project.json("scan") == warm and memo.stat().st_mtime_ns == written
    memo.write_bytes(memo.read_bytes()[:-9])
    assert project.json("scan") == warm
    assert project.clone(project.root.parent / "cold").json("scan") == warm


def test_the_working_tree_is_scanned_without_what_git_ignores(project):
    project.commit(Gone=CHECKSUM, Edited=RETRY)
    (project.root / path_of("Gone")).unlink()
    project.write(path_of("Edited"), java_class("Edited", WRAP))
    project.write(path_of("Untracked"), java_class("Untracked", WRAP))
    project.write(".gitignore", "build/\n")
    project.write("build/Built.java", java_class("Built", WRAP, RENAMED_WRAP))
    assert members(project.json("scan")) == [["Edited.wrap", "Text.wrap", "Untracked.wrap"]]
    assert members(project.json("scan", "build")) == [["Built.fold", "Built.wrap"]]


def test_a_path_picks_the_groups_that_reach_into_it(project):
    project.write("shop/Copy.java", java_class("Copy", WRAP))
    project.commit(Other=CHECKSUM)
    report = project.json("scan", "shop")
    assert members(report) == [["Copy.wrap", "Text.wrap"]]
    assert (report["totals"]["methods"], report["totals"]["cloned_methods"]) == (1, 1)


def test_a_plain_folder_is_left_as_it_was(tmp_path, user_cache):
    folder = tmp_path / "plain"
    folder.mkdir()
    (folder / "A.java").write_text(java_class("A", WRAP))
    (folder / "B.java").write_text(java_class("B", WRAP), encoding="utf-8-sig", newline="\r\n")
    (folder / "Wide.java").write_text(java_class("Wide", WRAP), encoding="utf-16")
    report = json.loads(run_clonegate(tmp_path, "scan", "plain", "--format", "json").stdout)
    assert members(report) == [["A.wrap", "B.wrap"]]
    assert [skipped["path"] for skipped in report["skipped"]] == ["Wide.java"]
    assert sorted(os.listdir(folder)) == ["A.java", "B.java", "Wide.java"] and any(user_cache.rglob("*.segment"))
    assert_refused(run_clonegate(folder, "scan", "--history"), "git repository")
    assert_refused(run_clonegate(folder, "scan", "missing"), "missing")


def test_an_empty_repository_says_that_nothing_was_scanned(repo):
    done = repo.run("scan")
    assert done.returncode == 0 and done.stdout.startswith("Scanned nothing")


def test_markers_decisions_and_paths_set_apart_leave_pairs_out(project):
    project.write("port/Cards.java", java_class("Cards", CHECKSUM))
    project.write(".clonegate.toml", 'apart = [["/src/", "/port/"]]')
    project.commit(Marked=f"    // clonegate: ignore kept on purpose{WRAP}", A=RETRY, B=RETRY, C=RETRY)
    report = project.json("scan")
    assert members(report) == [["A.withRetries", "B.withRetries", "C.withRetries"]]
    assert report["totals"]["accepted_pairs"] == 1
    assert project.run("accept", report["groups"][0]["id"], "--reason", "three ports").returncode == 0
    report = project.json("scan")
    assert (report["groups"], report["totals"]["accepted_pairs"]) == ([], 4)


def test_history_follows_the_count_over_commits(project):
    project.commit(Copy=WRAP)
    project.commit(Again=renamed(WRAP, wrap="again"))
    project.commit(Copy=None, Again=None)
    history = project.json("scan", "--history")["history"]
    assert [point["cloned_methods"] for point in history] == [0, 2, 3, 0]
    commits = project.git("rev-list", "--reverse", "HEAD").stdout.split()
    assert [point["commit"] for point in project.json("scan", "--history", "2")["history"]] == commits[::3]
    assert_refused(project.run("scan", "--history", "--since", "2099-01-01"), "no commit since")
