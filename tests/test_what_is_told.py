"""What a stopped developer reads: a copied class once, notes in brief, and the same way out in every format."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from in_process import report_of
from jsonschema import validators
from samples import CHECKSUM, RETRY, WRAP, renamed
from test_formats import commands_in, reports, results_of
from workspace import path_of

from clonegate.gate import findings
from clonegate.git import Repository
from clonegate.records.patches import Attempt, Declined, Patch
from clonegate.records.verdict import LeftOut
from clonegate.report.check import alerts, concise, text
from clonegate.report.ci import github, markdown, sarif
from clonegate.report.fix import render_attempts
from clonegate.workspace import Workspace

COPY = renamed(CHECKSUM, passesLuhn="isValid")
GAP_WRAP = WRAP.replace("+ 1 >", "+ GAP >")


def run_as_printed(repo, printed, verb):
    return repo.run(*shlex.split(re.search(f"`clonegate ({verb} [^`]+)`", printed)[1]))


def validate(log):
    if "SARIF_SCHEMA" in os.environ:
        schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_bytes())
        validators.validator_for(schema)(schema).validate(json.loads(log))


@pytest.fixture
def copied(repo):
    repo.commit(Tools=f"static final int GAP = 1;\n{GAP_WRAP}{CHECKSUM}{RETRY}\nint size() {{ return 0; }}\n")
    repo.stage(Kit=f"static final int GAP = 2;\n{GAP_WRAP}{CHECKSUM.replace('% 10', '% 11')}{RETRY}")
    return repo


def test_a_copied_class_is_told_once_in_every_format(copied):
    written = reports(copied, "check")
    report = json.loads(written["json"])
    [told] = report["copied_classes"]
    assert (told["class"]["name"], told["original"]["name"]) == ("Kit", "Tools")
    assert told["findings"] == [finding["id"] for finding in report["findings"]] and len(told["findings"]) == 3
    assert told["differs"] == "`GAP` is `2` here and `1` there; in `passesLuhn`, `11` here is `10` there"

    assert written["text"].startswith("error[copied-class]: `Kit` repeats 3 of the 4 methods of `Tools`\n")
    assert written["text"].count("\n") < 12 and "3 new clones, 0 allowed" in written["text"]
    assert "findings=3\n" in written["outputs"]
    [(_, _, annotation)], [result] = commands_in(written["github"]), results_of(written["sarif"])
    [issue] = json.loads(written["gitlab"])
    assert written["markdown"].count("###") == 1 and result["ruleId"] == "copied-class"
    line, _ = copied.run("check", "--format", "concise").stdout.splitlines()
    for said in (written["text"], annotation, result["message"]["text"], issue["description"], line):
        assert told["advice"]["text"][1:] in said
    validate(written["sarif"])


def test_the_printed_command_accepts_a_whole_class(copied):
    assert run_as_printed(copied, copied.run("check").stdout, "accept").returncode == 0
    report = copied.json("check")
    assert (report["findings"], report["copied_classes"], len(report["accepted"])) == ([], [], 3)


def stage_public_classes(repo, old, new):
    repo.write(path_of("Tools"), f"package app;\n\npublic class Tools {{\n{old}}}\n")
    repo.commit()
    repo.write(path_of("Kit"), f"package app;\n\npublic class Kit {{\n{new}}}\n")
    repo.stage()


def test_an_identical_class_is_advised_away_and_fix_is_not_offered(repo):
    members = f"private static final Map<String, String> SEEN = new HashMap<>();\n{WRAP}{CHECKSUM}{RETRY}"
    stage_public_classes(repo, members, members)
    printed = repo.run("check").stdout
    assert "help: delete this class, and use `Tools` in its place" in printed and "the static `SEEN`" in printed
    assert "clonegate fix" not in printed + repo.run("check", "--format", "sarif").stdout


def test_fix_is_offered_for_a_class_where_it_does_what_is_advised(repo):
    members = re.sub(
        r"^    (?:(?:public|private|static) )*(?=[\w<].*\(.*{$)", "    public static ", WRAP + CHECKSUM, flags=re.M
    )
    stage_public_classes(repo, members, members + "int size;\n")
    printed = repo.run("check").stdout
    assert "help: replace the copied methods by calls to those of `Tools`" in printed
    assert run_as_printed(repo, printed, "fix").returncode == 0
    assert (repo.root / path_of("Kit")).read_text().count("return Tools.") == 2


def test_fix_is_not_offered_for_a_class_where_it_does_something_else(copied):
    printed = copied.run("check").stdout
    assert any(finding["advice"]["fixable"] for finding in copied.json("check")["findings"])
    assert "static helpers of `Tools`" in printed and "clonegate fix" not in printed


def test_a_clone_that_is_patched_in_part_is_not_said_to_be_left_whole():
    attempts = [Attempt("ab", "`f`", Patch("extract", "extract it", (), ())), Attempt("ab", "`f`", Declined("", "why"))]
    assert render_attempts(attempts, []) == "fixed ab: extract it\nleft the rest of ab, `f`: why\n"


def test_copies_from_several_classes_are_no_copied_class(project):
    project.stage(Kit=WRAP + CHECKSUM)
    report = project.json("check")
    assert len(report["findings"]) == 2 and report["copied_classes"] == []


@pytest.mark.parametrize("base", [[], ["--base", "HEAD~"]], ids=["staged", "committed"])
def test_the_way_out_comes_first_and_works_as_printed(project, base):
    (project.commit if base else project.stage)(Copy=COPY)
    printed = project.run("check", *base).stdout
    assert re.findall(r"(?m)^ += (\w+):", printed) == ["differs", "help", "fix", "note", "keep"]
    assert run_as_printed(project, printed, "fix").returncode == 0
    project.commit()
    assert project.found("--base", "HEAD~2" if base else "HEAD~") == []


def test_sarif_and_the_summary_carry_the_patch(project):
    project.stage(Copy=COPY.replace("static", "/* \U0001f600 */ static"))
    written = reports(project, "check")
    validate(written["sarif"])
    [fix] = results_of(written["sarif"])[0]["fixes"]
    patched = {
        change["artifactLocation"]["uri"]: replaced(project.root / change["artifactLocation"]["uri"], change)
        for change in fix["artifactChanges"]
    }
    assert project.run("fix", "--diff").stdout in written["markdown"]
    assert all("clonegate fix" in written[name] for name in ("github", "gitlab", "markdown"))
    project.run("fix")
    assert patched and patched == {path: (project.root / path).read_text("utf-8") for path in patched}


def replaced(file, change):
    lines = [line.encode("utf-16-le") for line in file.read_text("utf-8").splitlines(keepends=True)]
    content = b"".join(lines)
    for replacement in reversed(change["replacements"]):
        region = replacement["deletedRegion"]
        start, end = (
            sum(map(len, lines[: region[f"{edge}Line"] - 1])) + 2 * (region[f"{edge}Column"] - 1)
            for edge in ("start", "end")
        )
        content = content[:start] + replacement["insertedContent"]["text"].encode("utf-16-le") + content[end:]
    return content.decode("utf-16-le")


@pytest.fixture
def verdict(project):
    project.stage(Copy=COPY)
    return Workspace(Repository.discover(project.root)).check_disk()


def test_a_concise_line_has_the_place_the_signature_and_no_way_to_silence(verdict):
    line, summary = concise.render_concise(verdict).splitlines()
    assert line.startswith(
        f"{path_of('Copy')}:5:5: error: `Copy.isValid` looks like a clone of `Cards.passesLuhn(String)`"
    )
    assert f"({path_of('Cards')}:5)" in line and "clonegate fix" in line and not re.search("accept|ignore", line)
    assert summary.startswith("Over budget")


def test_past_the_limit_a_finding_still_counts_and_its_advice_is_plain(repo, monkeypatch):
    monkeypatch.setattr(findings, "MOST_ADVISED", 1)
    repo.commit(Cards=CHECKSUM, Text=WRAP)
    repo.stage(First=CHECKSUM, Second=WRAP)
    first, second = report_of(repo, "check")["findings"]
    assert first["advice"]["action"] != "merge" and first["matches"][0]["reachable"] is not None
    assert second["counted"] and second["advice"]["text"] == "merge by hand with `Text.wrap`"


def test_notes_never_flood(verdict):
    note = verdict.findings[0]._replace(counted=False, exemption="doubtful")
    verdict = verdict._replace(findings=(note,) * 40)
    printed, items = text.render_verdict(verdict, colour=False), alerts.verdict_alerts(verdict)
    assert printed.count("\n") == 8 and "37 more possible clones" in printed and "error" not in printed
    assert concise.render_concise(verdict).count("\n") == 5
    assert [name for name, _, _ in commands_in(github.render_annotations(items))] == ["notice"] * 3
    assert "findings=0\n" in github.render_outputs(items)
    assert markdown.render_markdown(items).count("may repeat") == 3
    validate(sarif.render_sarif(items))


def test_warnings_leave_the_screen_to_errors(verdict):
    [finding] = verdict.findings
    verdict = verdict._replace(findings=(*(finding._replace(counted=False, exemption="migration"),) * 40, finding))
    printed = text.render_verdict(verdict, colour=False)
    assert printed.startswith("error[") and printed.count("warning[") == 5 and printed.count("= help") == 1
    assert "35 more not counted" in printed and "40 in migrations not counted" in printed


def test_a_forbidden_marker_is_not_advised_and_what_was_left_out_is_counted(verdict):
    verdict = verdict._replace(markers="forbid", left_out=(LeftOut("Kotlin file", 2), LeftOut("generated method", 1)))
    printed = text.render_verdict(verdict, colour=False)
    assert "clonegate: ignore" not in printed + sarif.render_sarif(alerts.verdict_alerts(verdict))
    assert "Not checked: 2 Kotlin files, 1 generated method." in printed


def test_a_body_without_its_return_is_not_whole(project):
    body = CHECKSUM.partition("{\n")[2].rpartition("    }")[0]
    host = "boolean handle(String digits) {{\n{}\n{}    }}\n"
    work = "".join(f"        audit.step{n}(digits, clock.now().plus({n}));\n" for n in range(12))
    for pasted, is_whole in ((body, True), (body.rpartition("        return")[0] + "return true;\n", False)):
        project.stage(Web=host.format(work, pasted))
        assert project.json("check")["findings"][0]["matches"][0]["block"]["whole_body"] is is_whole


def test_the_summary_counts_skipped_files_but_not_one_that_was_partly_checked(project):
    project.write("src/main/java/app/Huge.java", "class Huge {}" + " " * 2_100_000)
    project.write("src/main/java/app/Broken.java", "class Broken { void f() { if (a) { g(); }")
    project.stage()
    assert "Not checked: 1 skipped file." in project.run("check").stdout
