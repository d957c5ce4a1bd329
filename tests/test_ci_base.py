"""`check --ci` in the clones that CI systems make, against a local remote."""

import json

import pytest
from hosting import NO_COMMIT, Hosted, run_on_event
from samples import CHECKSUM, OVERDUE, RENAMED_WRAP, RETRY, WRAP, renamed
from workspace import assert_refused, path_of

from clonegate.git import Repository
from clonegate.model.bundle import DEFAULT_MODEL, default_model
from clonegate.publishing.branch import ModelBranch

RENAMED_CHECKSUM = renamed(CHECKSUM, passesLuhn="isValid", digits="number", sum="total")


@pytest.fixture
def hosted(project):
    return Hosted.of(project)


def report(job, name, payload, *arguments):
    done = run_on_event(job, name, payload, "--format", "json", *arguments)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def found(*arguments):
    return [finding["method"]["name"] for finding in report(*arguments)["findings"]]


def diverge(repo, padding=0):
    """`topic` copies `wrap`. Meanwhile `main` gains a clone of its own, which is never the topic's fault."""
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(Layout=RENAMED_WRAP)
    repo.commit(Retry=RETRY)
    repo.git("switch", "--quiet", "main")
    repo.commit(Numbers=RENAMED_CHECKSUM)
    for _ in range(padding):
        repo.git("commit", "--quiet", "--allow-empty", "--message", "more")
    repo.git("push", "--quiet", "origin", "main")


def commits_in(job):
    return job.git("cat-file", "--batch-check", "--batch-all-objects").stdout.count(" commit ")


def is_shallow(job):
    return job.git("rev-parse", "--is-shallow-repository").stdout == "true\n"


def test_a_pull_request_from_a_fork_costs_one_more_commit(hosted):
    stale = hosted.id("main")
    diverge(hosted.author)
    event = hosted.pull_request("topic")
    event["pull_request"]["base"]["sha"] = stale
    job = hosted.checkout("refs/pull/1/merge")
    assert found(job, "pull_request", event) == ["Layout.fold"]
    assert commits_in(job) == 2


def test_a_checkout_of_the_pull_requests_own_commit_is_deepened_to_the_merge_base(hosted):
    diverge(hosted.author, padding=20)
    event = hosted.pull_request("topic")
    assert found(hosted.checkout("refs/pull/1/head"), "pull_request", event) == ["Layout.fold"]


def test_a_checkout_of_the_base_does_not_pass_for_the_pull_request(hosted):
    diverge(hosted.author)
    event = hosted.pull_request("topic")
    assert_refused(run_on_event(hosted.checkout("main"), "pull_request", event), "nothing of the pull request")


def test_a_full_clone_stays_full(hosted):
    diverge(hosted.author)
    event = hosted.pull_request("topic")
    job = hosted.checkout("refs/pull/1/head", "--quiet")
    assert found(job, "pull_request", event) == ["Layout.fold"]
    assert not is_shallow(job)


def test_a_partial_clone_downloads_the_replaced_files(hosted):
    hosted.author.commit(Cards=CHECKSUM + RENAMED_WRAP)
    event = hosted.push("main")
    assert found(hosted.checkout("main", "--depth=1", "--filter=blob:none"), "push", event) == ["Cards.fold"]


def test_annotations_have_the_lines_of_the_pull_requests_own_commit(hosted):
    repo = hosted.author
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(Cards=CHECKSUM + RENAMED_WRAP)
    lines = (repo.root / path_of("Cards")).read_text().split("\n")
    repo.git("switch", "--quiet", "main")
    repo.commit(Cards=RETRY + CHECKSUM)
    event = hosted.pull_request("topic")
    log = run_on_event(hosted.checkout("refs/pull/1/merge"), "pull_request", event, "--format", "github").stdout
    line = next(number for number, text in enumerate(lines, 1) if " fold(" in text)
    assert f"::error file={path_of('Cards')},line={line}," in log


def test_a_merge_group_is_checked_against_the_group_before_it(hosted):
    hosted.author.commit(Numbers=RENAMED_CHECKSUM)
    base = hosted.id("HEAD")
    hosted.author.commit(Layout=RENAMED_WRAP)
    hosted.author.commit(Retry=RETRY)
    hosted.push("queue")
    event = {"merge_group": {"base_sha": base, "head_sha": hosted.id("HEAD"), "base_ref": "refs/heads/main"}}
    assert found(hosted.checkout("queue"), "merge_group", event) == ["Layout.fold"]


def test_a_push_is_all_of_its_commits(hosted):
    hosted.author.commit(Numbers=RENAMED_CHECKSUM)
    hosted.push("main")
    hosted.author.commit(Layout=RENAMED_WRAP)
    hosted.author.commit(Retry=RETRY)
    event = hosted.push("main")
    assert found(hosted.checkout("main"), "push", event) == ["Layout.fold"]


def test_a_new_branch_then_a_merge_into_it_then_a_force_push(hosted):
    repo = hosted.author
    diverge(repo)
    repo.git("switch", "--quiet", "topic")
    event = hosted.push("topic")
    assert found(hosted.checkout("topic"), "push", event) == ["Layout.fold"]

    repo.git("merge", "--quiet", "--no-edit", "main")
    repo.commit(Second=renamed(RETRY, withRetries="again"))
    event = hosted.push("topic")
    assert found(hosted.checkout("topic"), "push", event) == ["Second.again"]

    repo.git("rebase", "--quiet", "main")
    event = hosted.push("topic")
    assert event["forced"]
    assert found(hosted.checkout("topic"), "push", event) == ["Layout.fold", "Second.again"]


def test_a_branch_whose_earlier_commit_is_gone_is_compared_with_the_default_branch(hosted):
    diverge(hosted.author)
    hosted.author.git("switch", "--quiet", "topic")
    event = hosted.push("topic") | {"before": "1" * 40, "created": False}
    assert found(hosted.checkout("topic"), "push", event) == ["Layout.fold"]


def test_a_force_push_to_the_default_branch_is_not_compared_with_itself(hosted):
    hosted.author.commit(Loans=OVERDUE)
    hosted.push("main")
    hosted.author.git("reset", "--quiet", "--hard", "HEAD~")
    hosted.author.commit(Layout=RENAMED_WRAP)
    event = hosted.push("main")
    assert found(hosted.checkout("main"), "push", event) == ["Layout.fold"]
    assert_refused(run_on_event(hosted.checkout("main"), "push", event | {"before": "1" * 40}), "gone", "`base`")


def test_in_a_repositorys_first_push_everything_is_new(hosted):
    hosted.author.commit(Layout=WRAP)
    event = hosted.push("main") | {"before": NO_COMMIT, "created": True}
    assert len(found(hosted.checkout("main"), "push", event)) == 1


def test_a_shortcut_in_the_history_does_not_give_too_old_a_merge_base(hosted):
    """An old side branch, merged late, reaches the root in two steps; the true base is twenty steps down."""
    repo = hosted.author
    repo.git("branch", "side")
    repo.commit(Numbers=RENAMED_CHECKSUM)
    repo.git("branch", "topic")
    for _ in range(20):
        repo.git("commit", "--quiet", "--allow-empty", "--message", "more")
    repo.git("switch", "--quiet", "side")
    repo.commit(Retry=RETRY)
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-edit", "side")
    hosted.push("main")
    repo.git("switch", "--quiet", "topic")
    repo.commit(Layout=RENAMED_WRAP)
    event = hosted.push("topic")
    assert found(hosted.checkout("topic"), "push", event) == ["Layout.fold"]


@pytest.mark.parametrize("base", ["main", "origin/main", "v1", "HEAD~2", "id"])
def test_a_named_base_is_fetched(hosted, base):
    diverge(hosted.author)
    hosted.author.git("tag", "--annotate", "--message", "release", "v1")
    hosted.author.git("push", "--quiet", "origin", "v1", "topic")
    job = hosted.checkout("topic")
    assert job.found("--ci", "--base", hosted.id("main") if base == "id" else base) == ["Layout.fold"]


def test_without_a_base_it_fails_and_says_why(hosted):
    hosted.author.commit(Layout=RENAMED_WRAP)
    event = hosted.push("main")
    job = hosted.checkout("main")
    assert_refused(job.run("check", "--ci"), "--base")
    assert_refused(job.run("check", "--ci", "--base", "mian"), "`mian`")
    assert_refused(run_on_event(job, "schedule", {}), "schedule", "`base`")
    assert_refused(run_on_event(job, "pull_request_target", {}), "pull_request_target")
    assert_refused(run_on_event(job, "pull_request", []), "pull_request.base.ref")
    assert_refused(run_on_event(job, "push", event | {"after": "1" * 40}), "is checked out")
    job.git("remote", "set-url", "origin", job.root / "missing")
    done = run_on_event(job, "push", event, "--format", "github", "--report", "markdown=summary.md")
    assert_refused(done, "out of reach", "`git fetch` failed")
    assert done.stdout.startswith("::error title=clonegate could not run::")
    assert "Could not run" in (job.root / "summary.md").read_text()


def test_a_deleted_branch_checks_nothing_and_says_so(hosted):
    assert report(hosted.checkout("main"), "push", {"deleted": True})["nothing_checked"]


def test_the_named_model_is_fetched(hosted):
    repo = hosted.author
    repo.write(".clonegate.toml", 'model = "branch:clonegate-model"\n')
    repo.commit(Layout=RENAMED_WRAP)
    event = hosted.push("main")
    job = hosted.checkout("main", "--depth=1", "--filter=blob:none")
    assert "has not been fetched" in report(job, "push", event)["notices"][0]
    branch = ModelBranch("clonegate-model")
    branch.publish(Repository.discover(repo.root), default_model().id, DEFAULT_MODEL.read_bytes())
    repo.git("push", "--quiet", "origin", branch.name)
    assert report(job, "push", event)["notices"] == []


def test_with_the_bases_settings_a_change_cannot_excuse_itself(hosted):
    repo = hosted.author
    repo.write(".clonegate.toml", 'model = "team.model"\n')
    repo.write("team.model", DEFAULT_MODEL.read_bytes())
    repo.commit()
    repo.git("switch", "--quiet", "--create", "topic")
    repo.stage(Layout=RENAMED_WRAP)
    assert repo.run("accept", repo.json("check")["findings"][0]["id"], "--reason", "mine").returncode == 0
    repo.write(".clonegate.toml", "max-new = 5\n")
    repo.write("team.model", "not a model")
    repo.commit()
    event = hosted.pull_request("topic")
    job = hosted.checkout("refs/pull/1/merge")
    assert report(job, "pull_request", event)["passed"]
    strict = report(job, "pull_request", event, "--settings-from", "base")
    assert not strict["passed"] and [finding["method"]["name"] for finding in strict["findings"]] == ["Layout.fold"]
    assert "the base's settings" in strict["notices"][-1]


def test_the_bases_settings_and_decisions_do_apply(project):
    project.write(".clonegate.toml", "max-new = 1\n")
    project.commit(Numbers=RENAMED_CHECKSUM)
    accepted = project.json("check", "--base", "HEAD~")["findings"][0]["id"]
    assert project.run("accept", accepted, "--base", "HEAD~", "--reason", "agreed").returncode == 0
    project.commit()
    project.git("switch", "--quiet", "--create", "topic", "HEAD~2")
    project.commit(Numbers=RENAMED_CHECKSUM, Layout=RENAMED_WRAP)
    verdict = project.json("check", "--base", "main", "--settings-from", "base")
    assert verdict["passed"] and len(verdict["findings"]) == len(verdict["accepted"]) == 1


@pytest.mark.parametrize("arguments", [(), ("--base", "main")])
def test_pull_request_target_checks_the_pull_request_without_checking_it_out(hosted, arguments):
    diverge(hosted.author)
    event = hosted.pull_request("topic")
    job = hosted.checkout("main", "--depth=1", "--filter=blob:none")
    assert found(job, "pull_request_target", event, *arguments) == ["Layout.fold"]
    assert not (job.root / path_of("Layout")).exists()


def test_a_base_that_holds_the_commit_never_passes_for_a_check(hosted):
    hosted.author.commit(Layout=RENAMED_WRAP)
    event = hosted.push("main")
    job = hosted.checkout("main")
    assert found(job, "push", event, "--base", "main") == ["Layout.fold"]
    assert_refused(run_on_event(job, "workflow_run", {}, "--base", "main"), "nothing would be checked")
    assert_refused(job.run("check", "--ci", "--base", "origin/main"), "nothing would be checked")


@pytest.mark.parametrize("names_the_commit", [True, False])
def test_an_annotated_tag_whose_object_was_not_fetched(hosted, names_the_commit):
    diverge(hosted.author)
    hosted.author.git("switch", "--quiet", "topic")
    hosted.author.git("tag", "--annotate", "--message", "release", "v1")
    hosted.author.git("push", "--quiet", "origin", "v1")
    event = hosted.push("topic") | {"ref": "refs/tags/v1", "after": hosted.id("v1")}
    event["head_commit"] = {"id": hosted.id("topic")} if names_the_commit else None
    assert found(hosted.checkout("topic"), "push", event) == ["Layout.fold"]
    assert_refused(run_on_event(hosted.checkout("main"), "push", event), "is checked out")


def sparse_checkout(hosted, branch):
    """Of no file at all, and with none downloaded."""
    job = hosted.remote.clone(hosted.author.root.with_name("sparse"), "--filter=blob:none", "--no-checkout")
    job.git("config", "core.sparseCheckout", "true")
    job.write(".git/info/sparse-checkout", "/README\n")
    job.git("switch", "--quiet", "--detach", f"origin/{branch}")
    return job


def test_a_sparse_blobless_checkout_gets_the_bases_rules_and_the_originals(hosted):
    repo = hosted.author
    repo.write("README", "")
    repo.write(".clonegate.toml", 'max-new = 1\nmodel = "models/team.model"\n')
    repo.write("models/team.model", DEFAULT_MODEL.read_bytes())
    repo.stage(Numbers=RENAMED_CHECKSUM)
    assert repo.run("accept", repo.json("check")["findings"][0]["id"], "--reason", "agreed").returncode == 0
    repo.commit(Numbers=None)
    hosted.push("main")
    repo.commit(Numbers=RENAMED_CHECKSUM, Layout=RENAMED_WRAP)
    hosted.push("topic")
    verdict = sparse_checkout(hosted, "topic").json("check", "--ci", "--base=main", "--settings-from=base")
    assert verdict["passed"] and len(verdict["findings"]) == len(verdict["accepted"]) == 1


def test_settings_and_a_model_that_are_not_downloaded_never_read_as_absent(hosted):
    hosted.author.write("README", "")
    hosted.author.write(".clonegate.toml", 'model = "team.model"\n')
    hosted.author.write("team.model", DEFAULT_MODEL.read_bytes())
    hosted.author.commit(Layout=RENAMED_WRAP)
    hosted.push("main")
    job = sparse_checkout(hosted, "main")
    job.git("diff", "HEAD~", "HEAD", "--", "src")
    for name in (".clonegate.toml", "team.model"):
        refused = job.run("check", "--base=HEAD~")
        assert_refused(refused, f"{name} is not downloaded")
        job.git(*refused.stderr.split("`")[1].split()[1:])
    assert job.run("check", "--base=HEAD~").returncode != 2
