"""What `init` offers beside the hook, and how it is taken back."""

import json
import random
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from adopting import files_of, init, run_init
from invented import invented_classes
from samples import RENAMED_WRAP, WRAP
from workspace import assert_refused, java_class

from clonegate.adoption import documents
from clonegate.adoption.managers import LEFTHOOK, PRE_COMMIT

ACTION = "OWNER/clonegate@" + "0" * 40


def text_of(repo, path):
    return (repo.root / path).read_text("utf-8-sig")


def settings_of(repo):
    return tomllib.loads(text_of(repo, ".clonegate.toml"))


@pytest.fixture
def back_ends(repo):
    """Two stores that repeat each other, the second in a commit of its own."""
    classes = list(invented_classes().items())[:8]
    for module in ("mysql-store", "postgres-store"):
        repo.write(f"{module}/pom.xml", f"<project><artifactId>{module}</artifactId></project>")
        for name, members in classes:
            repo.write(f"{module}/src/main/java/app/{name}.java", java_class(name, members))
        repo.commit(module)
    return repo


def test_yes_shows_history_by_module_caps_the_total_and_loosens_nothing(back_ends):
    said = init(back_ends, "--commits=5")
    assert "between mysql-store and postgres-store" in said
    assert list(settings_of(back_ends)) == ["budget"]
    [budget] = settings_of(back_ends)["budget"]
    assert budget["max-total"] > 0 and back_ends.run("scan", "--ratchet").returncode == 0
    assert settings_of(back_ends)["budget"] == [budget], "the cap is today's count"
    [advised] = (line.split("`")[1] for line in said.splitlines() if "--apart" in line)
    subprocess.run(advised, shell=True, cwd=back_ends.root, check=True, capture_output=True)
    assert settings_of(back_ends)["apart"] == ["/*-store/"]


def test_a_family_is_set_apart_when_the_user_says_so(back_ends):
    back_ends.write("common-store/pom.xml", "<project/>")
    back_ends.write(".clonegate.toml", "# Ours.\n[[budget]]\npaths = ['old/']\nmax-new = 1\n")
    done = back_ends.run("init", "--commits=0", input="n\nperhaps\ny\n\n")
    assert done.returncode == 0 and "Answer y or n" in done.stdout, done.stderr
    assert settings_of(back_ends)["apart"] == [["/mysql-store/", "/postgres-store/"]]
    assert text_of(back_ends, ".clonegate.toml").count("# Ours.") == 1 and len(settings_of(back_ends)["budget"]) == 2
    assert not (back_ends.root / ".git/hooks/pre-commit").exists()


def test_a_question_names_only_the_files_that_will_be_written(repo):
    repo.write(".cursor/mcp.json", "{ broken")
    assert "to Cursor, in .cursor/hooks.json? " in repo.run("init", input="n\ny\n").stdout


def test_large_modules_that_share_a_few_groups_are_no_family(back_ends):
    for module in ("mysql-store", "postgres-store"):
        getters = (f"    int size{n}() {{ return {n}; }}\n" for n in range(600))
        back_ends.write(f"{module}/src/main/java/app/Sizes.java", java_class("Sizes", *getters))
    said = back_ends.run("init", "--commits=0", input="n\nn\n").stdout
    assert "Cloned methods" in said and "postgres-store share" not in said


def test_with_nobody_to_ask_or_broken_settings_nothing_is_written(project):
    project.write(".clonegate.toml", "")
    before = files_of(project.root)
    assert_refused(project.run("init", input=""), "--yes")
    assert_refused(run_init(project, "--yes", "--action=x: y"), "names no action")
    project.write(".clonegate.toml", "mode = 1")
    assert_refused(run_init(project, "--yes"), "`mode`")
    assert files_of(project.root).keys() == before.keys()


def test_a_repository_without_commits_whose_gate_only_warns(repo):
    repo.write(".clonegate.toml", 'mode = "warn"')
    repo.stage(Text=WRAP, Copy=RENAMED_WRAP)
    assert "it will only warn" in init(repo, "--commits=5")


def test_the_workflow_is_the_example_and_a_step_for_the_cap(project):
    init(project, f"--action={ACTION}")
    written = yaml.safe_load(text_of(project, ".github/workflows/clonegate.yml"))
    assert written["jobs"]["clonegate"]["steps"].pop()["with"] == {"mode": "scan"}
    assert written == yaml.safe_load((Path(__file__).parent.parent / "examples/clonegate.yml").read_text())


def test_assistants_files_are_merged_into_and_later_edits_survive_undoing(project):
    theirs = {"permissions": {"allow": ["Bash(ls)"]}, "hooks": {"Stop": [{"hooks": [{"command": "say größe"}]}]}}
    project.write(".claude/settings.json", json.dumps(theirs, indent="\t").replace("\n", "\r\n").encode("utf-8-sig"))
    project.write(".codex/config.toml", 'model = "x" # ours\n')
    project.write(".gemini/settings.json", "{ // ours\n}")
    project.write(".cursor/rules/ours.mdc", "")
    project.write(".github/copilot-instructions.md", "")
    before = files_of(project.root)
    said = init(project)
    assert "Left .gemini/settings.json alone: it cannot be parsed" in said
    assert json.loads(next(line for line in said.splitlines() if "hook gemini" in line))["mcpServers"]["clonegate"]
    claude = json.loads(text_of(project, ".claude/settings.json"))
    assert [entry["hooks"][0]["command"] for entry in claude["hooks"]["Stop"]] == ["say größe", "clonegate hook claude"]
    assert tomllib.loads(text_of(project, ".codex/config.toml"))["mcp_servers"]["clonegate"]["args"] == ["mcp"]
    assert "clonegate hook copilot" in text_of(project, ".github/hooks/clonegate.json")
    assert "Nothing was changed" in init(project)

    project.write(".claude/settings.json", json.dumps(claude | {"model": "y"}))
    project.write(".clonegate.toml", text_of(project, ".clonegate.toml").replace("= 0", "= 7"))
    undone = run_init(project, "--undo")
    assert undone.returncode == 1 and "Left .clonegate.toml alone" in undone.stdout
    assert json.loads(text_of(project, ".claude/settings.json")) == theirs | {"model": "y"}
    changed = {path for path, _ in files_of(project.root).items() ^ before.items()}
    assert changed == {".claude/settings.json", ".clonegate.toml"}


@pytest.mark.parametrize("manager", [PRE_COMMIT, LEFTHOOK], ids=lambda manager: manager.name)
@pytest.mark.parametrize("seed", range(20))
def test_yaml_gains_only_lines_however_it_is_laid_out(manager, seed):
    chance = random.Random(seed)
    step = {"id": "a", "args": ["-x"], "run": "one\ntwo\n"}
    parts = [("repos", [{"repo": "local", "hooks": [step]}] * 2), ("pre-commit", {"commands": {"a": step}}), ("z", 1)]
    chosen = json.loads(json.dumps(dict(chance.sample(parts, chance.randint(1, 3)))))
    text = yaml.safe_dump(chosen, indent=chance.choice([2, 4]), sort_keys=False, explicit_start=chance.random() < 0.5)
    before = f"# top\n{text}{chance.choice(['', '# end'])}\n".replace("\n", chance.choice(["\n", "\r\n"])).encode()
    after = documents.with_additions(".yml", before, manager.additions)
    assert documents.names_clonegate(yaml.safe_load(after))
    assert documents.with_additions(".yml", after, manager.additions) == after
    assert documents.without_additions(".yml", before, after, after) == before


def test_a_family_that_is_apart_is_not_offered_again_for_sharing_groups_through_a_third_module(back_ends):
    shutil.copytree(back_ends.root / "mysql-store", back_ends.root / "legacy")
    assert "mysql-store and postgres-store share" not in init(back_ends, "--apart=/*-store/")
