"""An ID stands for one thing, and accepting it settles that and nothing else."""

import subprocess
from contextlib import chdir

import pytest
from in_process import report_of
from samples import CHECKSUM, RENAMED_WRAP, RETRY, WRAP, renamed
from test_pasted_blocks import BLOCK, HANDLER, IMPORTER, RENAMED_BLOCK, holding
from workspace import Repo, assert_refused, java_class, run_clonegate

from clonegate.cli import main

OTHER_BLOCK = """\
        byte[] buffer = new byte[8192];
        long copied = 0;
        try (InputStream input = source.openStream(); OutputStream output = target.create()) {
            for (int read = input.read(buffer); read >= 0; read = input.read(buffer)) {
                output.write(buffer, 0, read);
                digest.update(buffer, 0, read);
                copied += read;
                progress.report(copied, source.length());
            }
            output.flush();
        }
        audit.record(source.name(), copied, HexFormat.of().formatHex(digest.digest()));
"""


def accept(repo, *arguments, reason="on purpose"):
    with chdir(repo.root):
        assert main(["accept", *arguments, "--reason", reason]) == 0


def group_ids(repo):
    return [group["id"] for group in report_of(repo, "scan")["groups"]]


def finding_ids(repo):
    return [finding["id"] for finding in report_of(repo, "check")["findings"]]


def decisions(repo):
    return report_of(repo, "suppressions")["suppressions"]


def with_two_blocks():
    """Two methods that share two blocks, in opposite order."""
    first = holding(IMPORTER, BLOCK).replace("        Files.move", f"{OTHER_BLOCK}        Files.move")
    second = holding(HANDLER, RENAMED_BLOCK).replace("        Session s", f"{OTHER_BLOCK}        Session s")
    return {"Importer": first, "Handler": second}


def test_two_blocks_of_one_pair_of_methods_are_accepted_apart_and_followed_through_edits(repo):
    classes = with_two_blocks()
    repo.commit(**classes)
    first, second = group_ids(repo)
    assert first != second
    accept(repo, first)
    assert group_ids(repo) == [second]
    accept(repo, second)
    grown = classes["Importer"].replace(
        "        if (!Files", '        log.info("importing");\n' * 9 + "        if (!Files"
    )
    repo.commit(Importer=None, Ledgers=grown)
    assert group_ids(repo) == []


def test_a_group_of_blocks_leaves_the_whole_methods_among_its_members(repo):
    importer = holding(IMPORTER, BLOCK)
    repo.commit(Importer=importer, Loader=importer, Handler=holding(HANDLER, RENAMED_BLOCK))
    wholes, blocks = sorted(report_of(repo, "scan")["groups"], key=lambda group: len(group["members"]))
    accept(repo, blocks["id"])
    assert group_ids(repo) == [wholes["id"]]


def test_a_block_that_repeats_one_of_its_own_method_is_accepted(repo):
    once = holding(IMPORTER, BLOCK)
    repo.commit(Importer=once)
    repo.stage(Importer=once.replace("        Files.move", f"{RENAMED_BLOCK}        Files.move"))
    accept(repo, *finding_ids(repo))
    assert finding_ids(repo) == group_ids(repo) == []


def test_an_accepted_block_does_not_let_the_next_one_in(repo):
    classes = with_two_blocks()
    repo.commit(Importer=classes["Importer"], Handler=holding(HANDLER))
    repo.stage(Handler=holding(HANDLER, RENAMED_BLOCK))
    accept(repo, "--all")
    assert finding_ids(repo) == []
    repo.commit()
    repo.stage(**classes)
    assert len(finding_ids(repo)) == 1


def test_methods_with_one_signature_have_their_own_ids_and_decisions(project):
    project.stage(Jobs="".join(f"    Job {name} = new Job() {{{WRAP}}};\n" for name in "ab"))
    first, second = finding_ids(project)
    accept(project, second)
    assert finding_ids(project) == [first]


def test_accepting_again_changes_only_what_is_asked(project):
    def ruling():
        [decision] = decisions(project)
        return decision["reason"], decision["not_a_clone"], decision["until"]

    project.stage(Mail=RENAMED_WRAP)
    [wanted] = finding_ids(project)
    accept(project, wanted, "--not-a-clone", "--until", "2999-01-01")
    accept(project, wanted, reason="better")
    assert ruling() == ("better", True, "2999-01-01")
    accept(project, wanted, "--keep", "--until", "never", reason="last")
    assert ruling() == ("last", False, None)


def test_several_ids_are_accepted_together_or_not_at_all(project):
    project.stage(Mail=RENAMED_WRAP, Iban=renamed(CHECKSUM, passesLuhn="isValid"), A=RETRY, B=RETRY)
    first, second, third = finding_ids(project)
    assert_refused(project.run("accept", first, "00000000", "--reason", "why"), "00000000")
    assert_refused(project.run("accept", first, "--reason", "..."), "reason")
    assert decisions(project) == []
    accept(project, first, second)
    assert finding_ids(project) == [third]
    accept(project, "--all")
    assert finding_ids(project) == []
    assert_refused(project.run("accept", "--all", "--reason", "why"), "no finding")


def test_a_group_is_accepted_in_a_plain_folder(tmp_path):
    for name in "AB":
        (tmp_path / f"{name}.java").write_text(java_class(name, WRAP))
    folder = Repo(tmp_path)
    done = folder.run("accept", *group_ids(folder), "--reason", "two ports")
    assert done.returncode == 0 and "git add" not in done.stdout
    assert group_ids(folder) == []


def test_one_decision_covers_a_copied_class_and_no_further_copy(repo):
    members = WRAP + CHECKSUM + RETRY
    repo.commit(Orders=members)
    repo.stage(Invoices=members)
    [copied] = report_of(repo, "check")["copied_classes"]
    accept(repo, copied["id"])
    assert (finding_ids(repo), group_ids(repo), len(decisions(repo))) == ([], [], 1)
    repo.commit()
    repo.stage(Quotes=members)
    assert len(finding_ids(repo)) == 3
    accept(repo, "--all")
    assert (finding_ids(repo), len(decisions(repo))) == ([], 2)


def test_committed_decisions_hold_in_a_sparse_checkout(project):
    project.git("switch", "--quiet", "--create", "work")
    project.stage(Mail=RENAMED_WRAP)
    accept(project, "--all")
    project.commit()
    project.git("sparse-checkout", "set", "src")
    assert not (project.root / ".clonegate").exists()
    assert len(report_of(project, "check", "--base", "main")["accepted"]) == 1


def test_committed_decisions_hold_for_a_branch_that_is_not_checked_out(project):
    project.git("switch", "--quiet", "--create", "work")
    project.stage(Mail=RENAMED_WRAP)
    accept(project, "--all")
    project.commit()
    [file] = (project.root / ".clonegate/decisions").iterdir()
    file.unlink()
    assert len(report_of(project, "check", "--base", "main")["findings"]) == 1  # withdrawn on disk
    project.git("switch", "--quiet", "--force", "main")
    assert len(report_of(project, "check", "--base", "main", "--head", "work")["accepted"]) == 1


@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_advised_command_stages_the_decision_from_any_folder(project, is_sparse):
    if is_sparse:
        project.git("sparse-checkout", "set", "src")
    project.stage(Mail=WRAP)
    folder = project.root / "src/main"
    advised = run_clonegate(folder, "accept", "--all", "--reason", "two layouts").stdout.split("with the code: ")[1]
    subprocess.run(advised, shell=True, cwd=folder, check=True)
    assert ".clonegate/decisions/" in project.git("diff", "--cached", "--name-only").stdout


def test_a_decision_on_a_field_covers_the_lambdas_that_were_in_it(repo):
    """A field that is one lambda is compared whole, as every field was in 0.1.0."""
    bodies = [code[code.index("{") :] for code in (WRAP, CHECKSUM)]

    def rules(form):
        return f"Object rules = {form.format(*bodies)};"

    repo.commit(Old=rules("x -> List.of(a -> {}, b -> {})"))
    repo.stage(New=rules("x -> List.of(a -> {}, b -> {})"))
    assert repo.run("accept", "--all", "--reason", "two schemes").returncode == 0
    repo.commit(Old=rules("List.of(a -> {}, b -> {})"), New=rules("List.of(a -> {}, b -> {})"))
    assert report_of(repo, "scan")["groups"] == []
    repo.stage(Third=rules("List.of(a -> {}, b -> {})"))
    assert len(report_of(repo, "check")["findings"]) == 2
