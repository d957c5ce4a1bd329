"""The example workflows and the action, run by act. pytest collects this file only when it is named: `make action`.

The action really installs clonegate, and fetches from a private remote on loopback. The remote actions that it uses
are replaced by those in stand-ins/.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from hosting import NO_COMMIT, Hosted
from invented import invented_classes
from old_git import with_git
from private_remote import TOKEN, served
from samples import RENAMED_WRAP, RETRY, WRAP
from workspace import path_of

from clonegate.git import Repository
from clonegate.model.bundle import DEFAULT_MODEL, default_model
from clonegate.publishing.branch import ModelBranch

ROOT = Path(__file__).parent.parent
STAND_INS = ROOT / "tests" / "stand-ins"
SHIPPED = ("action.yml", "action", "clonegate", "pyproject.toml", "README.md", "LICENSE")
# No Docker, no downloads, and none of act's servers.
OFFLINE = [
    *("--platform=ubuntu-latest=-self-hosted", "--container-daemon-socket=-", "--action-offline-mode"),
    *("--no-cache-server", "--cache-server-addr=127.0.0.1", "--artifact-server-addr=127.0.0.1"),
]
NOTE_PYTHON = 'echo "$PATH ${VIRTUAL_ENV-} ${PYTHONPATH-}" >>"$STAND_IN_STORE/pythons"'
NOTE_RESULTS = """
echo "$OUTPUTS" >"$STAND_IN_STORE/outputs"
git status --porcelain >"$STAND_IN_STORE/status"
cp -Rp .git "$STAND_IN_STORE/git"
"""


@dataclass
class Run:
    passed: bool
    log: str
    outputs: dict
    store: Path  # what the stand-ins and the last step kept

    @property
    def annotations(self):
        return re.findall(r"::(error|warning|notice) (.*?)::", self.log)

    def segments(self, folder):
        return {file.name for file in (self.store / folder).rglob("*.segment")}


@dataclass
class GitHub:
    hosted: Hosted
    folder: Path
    url: str

    def run(self, example, event, payload, ref, **inputs):
        store = self.folder / "store"
        shutil.rmtree(store / "git", ignore_errors=True)
        store.mkdir(exist_ok=True)
        (self.folder / "event.json").write_text(json.dumps(payload))
        (self.folder / "workflow.yml").write_text(workflow(example, inputs))
        variables = {
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": "team/app",
            "STAND_IN_REMOTE": self.hosted.remote.root.as_uri(),
            "STAND_IN_REF": ref,
            "STAND_IN_PYTHON": sys.executable,
            "STAND_IN_STORE": store,
        }
        command = [
            *("act", event, *OFFLINE, "--no-skip-checkout", f"--secret=GITHUB_TOKEN={TOKEN}"),
            *(f"--eventpath={self.folder}/event.json", f"--workflows={self.folder}/workflow.yml"),
            f"--action-cache-path={self.folder}/act",
            f"--local-repository=OWNER/clonegate@{NO_COMMIT}={self.folder}/clonegate",
            *(f"--local-repository={name}@{commit}={STAND_INS / name}" for name, commit in remote_actions(example)),
            *(f"--env={name}={value}" for name, value in variables.items()),
        ]
        environment = os.environ | {"ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=self.hosted.author.root, env=environment, capture_output=True, text=True)
        log = done.stdout + done.stderr
        print(log)
        assert len(set((store / "pythons").read_text().splitlines())) == 1, "the caller's Python changed"
        assert not (store / "status").read_text(), "the checkout changed"
        assert TOKEN not in (store / "git" / "config").read_text()
        (store / "pythons").unlink()
        return Run(done.returncode == 0, log, json.loads((store / "outputs").read_text()), store)


def workflow(example, inputs):
    """The example as users copy it, with the inputs added and with steps that look on."""
    document = yaml.load((ROOT / "examples" / example).read_text(), yaml.BaseLoader)
    (job,) = document["jobs"].values()
    job["steps"][-1].setdefault("with", {}).update({name.replace("_", "-"): value for name, value in inputs.items()})
    outputs = {"OUTPUTS": "${{ toJSON(steps.clonegate.outputs) }}"}
    after = {"if": "always()", "env": outputs, "run": f"{NOTE_PYTHON}{NOTE_RESULTS}"}
    job["steps"] = [{"run": NOTE_PYTHON}, *job["steps"], after]
    document["on"] = list(document["on"])
    return json.dumps(document)


def remote_actions(example):
    text = (ROOT / "action.yml").read_text() + (ROOT / "examples" / example).read_text()
    return set(re.findall(r"uses: ((?:actions|github)/[\w-]+)\S*@([0-9a-f]{40})", text))


@pytest.fixture
def github(project, tmp_path):
    (tmp_path / "clonegate").mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / "clonegate" / name)
    # Were the checkout on Python's path, these would be imported.
    for module in ("pip", "venv", "clonegate"):
        project.write(f"{module}.py", "raise SystemExit('imported from the checkout')\n")
    project.commit()
    with served(tmp_path) as url:
        yield GitHub(Hosted.of(project), tmp_path, url)


def propose(github, **classes):
    github.hosted.author.git("switch", "--quiet", "--force-create", "topic", "main")
    github.hosted.author.commit(**classes)
    return github.hosted.pull_request("topic")


def test_a_push_that_only_warns_then_a_clean_merge_group_on_its_index(github):
    github.hosted.author.commit(Layout=RENAMED_WRAP)
    push = github.run("clonegate.yml", "push", github.hosted.push("main"), "main", mode="warn")
    assert push.passed and [level for level, _ in push.annotations] == ["warning"]
    assert (push.outputs["passed"], push.outputs["over-budget"]) == ("true", "true")
    saved = push.segments("cache")

    group = {"base_sha": github.hosted.id("HEAD"), "base_ref": "refs/heads/main"}
    github.hosted.author.commit(Retry=RETRY)
    group["head_sha"] = github.hosted.push("queue")["after"]
    clean = github.run("clonegate.yml", "merge_group", {"merge_group": group}, "queue", upload_sarif="true")
    assert clean.passed and not clean.annotations and "No new clones" in clean.log
    assert clean.outputs["findings"] == "0" and not list(clean.store.glob("*.sarif"))
    assert saved and saved < clean.segments("git")


def test_a_pull_request_with_a_clone_fails_after_saving_the_index_and_uploading(github):
    github.hosted.author.write(".clonegate.toml", "max-new = 1\n")
    event = propose(github, Layout=RENAMED_WRAP)
    inputs = {"upload_sarif": "true", "settings_from": "base", "args": "--exclude $(false)\n--exclude *.py"}
    run = github.run("clonegate.yml", "pull_request", event, "refs/pull/1/merge", **inputs)
    assert not run.passed and (run.outputs["passed"], run.outputs["findings"]) == ("false", "1")
    assert ("error", f"file={path_of('Layout')},line=5,title=New clone of Text.wrap") in run.annotations
    merge = github.hosted.remote.git("rev-parse", "refs/pull/1/merge").stdout.strip()
    assert f"({github.url}/team/app/blob/{merge}/{path_of('Layout')}#L5-L20)" in run.log  # act prints the summary
    assert run.segments("cache")
    assert len(json.loads((run.store / "clonegate-check.sarif").read_text())["runs"][0]["results"]) == 1


def test_a_retraining_publishes_a_model_that_another_clones_hook_uses(github, tmp_path):
    author = github.hosted.author
    author.write(".clonegate.toml", 'model = "branch:clonegate-model"\n')
    author.commit(**invented_classes())
    author.commit(Text=WRAP.replace("text.trim()", "text.strip().toLowerCase()"))
    github.hosted.push("main")
    colleague = github.hosted.remote.clone(tmp_path / "colleague")
    colleague.install_hook(command=[sys.executable, "-I", "-m", "clonegate"])
    colleague.stage(Layout=RENAMED_WRAP)
    assert "has not been fetched" in colleague.git("commit", "--message", "copy", check=False).stderr

    run = github.run("clonegate-retrain.yml", "schedule", {}, "main")
    assert run.passed and run.outputs["promoted"] == "true" and run.outputs["model"].startswith("team-")
    assert "versions 1" in run.log, "the shallow checkout's history was not fetched"

    colleague.git("fetch", "--quiet")
    done = colleague.git("commit", "--message", "copy", check=False)
    assert done.returncode and "error[new-clone]" in done.stderr and f"Model {run.outputs['model']}." in done.stderr


def run_script(name, job, **variables):
    """One of the action's scripts without act, which would install everything again. Returns its log and outputs."""
    outputs = job.root.with_suffix(".outputs")
    outputs.write_text("")
    environment = os.environ | dict.fromkeys(("ARGS", "CLONEGATE_TOKEN"), "")
    environment |= {"GITHUB_ACTION_PATH": ROOT, "GITHUB_WORKSPACE": job.root, "INDEX": ".git/clonegate"}
    environment |= {"GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": os.devnull, "RUNNER_TEMP": job.root.parent}
    environment |= {"BASE_PYTHON": sys.executable, "PYTHON": sys.executable, "RUNNER_OS": "Linux"}
    command = ["bash", ROOT / "action" / name]
    done = subprocess.run(command, cwd=job.root, env=environment | variables, capture_output=True, text=True)
    return done.stdout + done.stderr, dict(line.split("=", 1) for line in outputs.read_text().splitlines())


def test_later_retrainings_replace_the_branch_only_with_a_promoted_model(project):
    project.commit(**invented_classes())
    hosted = Hosted.of(project)
    ModelBranch("models").publish(Repository.discover(project.root), default_model().id, DEFAULT_MODEL.read_bytes())
    project.git("push", "--quiet", "origin", "models")

    def retrain(arguments="--commits=0"):
        log, outputs = run_script(
            "run.sh", hosted.checkout("main"), MODE="retrain", MODEL_BRANCH="models", ARGS=arguments
        )
        return log, outputs, hosted.remote.git("ls-tree", "--name-only", "models").stdout.split()

    _, outputs, files = retrain("--seed=-1")
    assert outputs["exit-code"] == "2" and len(files) == 1
    hosted.remote.git("config", "receive.denyNonFastForwards", "true")
    log, outputs, files = retrain()
    assert outputs["exit-code"] == "2" and "must allow force pushes" in log and len(files) == 1
    hosted.remote.git("config", "receive.denyNonFastForwards", "false")
    for promoted in ("true", "false"):
        _, outputs, files = retrain()
        assert (outputs["exit-code"], outputs["promoted"]) == ("0", promoted)
        assert files[1:] == [f"0002-{outputs['model']}.model"]


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"MODE": "chekc"}, "Set the input mode"),
        ({"UPLOAD_SARIF": "yes"}, "true or false"),
        ({"MODE": "retrain"}, "A pull request may not publish"),
        ({"MODE": "scan", "GITHUB_EVENT_NAME": "pull_request_target"}, "not the pull request"),
    ],
)
def test_bad_inputs_are_refused_before_anything_is_installed(project, variables, words):
    given = {"MODE": "check", "CACHE": "true", "UPLOAD_SARIF": "false", "GITHUB_EVENT_NAME": "pull_request"}
    given["GITHUB_SHA"] = project.git("rev-parse", "HEAD").stdout.strip()
    log, outputs = run_script("install.sh", project, **given | variables)
    assert log.startswith("::error ") and words in log and not outputs


def test_a_container_with_old_git_and_another_users_checkout(project, tmp_path):
    """2.35.3 checks ownership as Ubuntu's patched 2.34 does: it takes `safe.directory` from no variable."""
    hosted = Hosted.of(project)
    project.commit(Layout=RENAMED_WRAP)
    hosted.push("topic")
    job = hosted.checkout("topic")
    # The job's own configuration must still count: only it leads to the remote.
    job.git("remote", "set-url", "origin", "team:app")
    job.git("config", "--file", tmp_path / "config", f"url.{hosted.remote.root.as_uri()}.insteadOf", "team:app")
    job.git("config", "--file", tmp_path / "config", "safe.directory", hosted.remote.root)
    container = with_git("2.35.3") | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": tmp_path / "config"}
    assert subprocess.run(["git", "status"], cwd=job.root, env=container, capture_output=True).returncode
    log, outputs = run_script("run.sh", job, **container | {"MODE": "check", "SETTINGS_FROM": "head", "BASE": "main"})
    assert (outputs["exit-code"], outputs.get("findings")) == ("1", "1"), log


def test_a_git_that_is_too_old_for_the_action_is_refused(project):
    given = {"MODE": "check", "CACHE": "true", "UPLOAD_SARIF": "false", "PATH": with_git("2.25.0")["PATH"]}
    assert "git 2.32 or later" in run_script("install.sh", project, **given)[0]
