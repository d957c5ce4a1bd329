"""Models published on a branch: a fetch brings them, a pin rolls back, and nothing else is ever overwritten."""

import pytest
from samples import WRAP
from workspace import assert_refused

from clonegate import arrayfile
from clonegate.errors import ClonegateError
from clonegate.git import Repository
from clonegate.model.bundle import DEFAULT_MODEL, MOST_TREES, default_model
from clonegate.publishing.branch import MODELS_KEPT, ModelBranch
from clonegate.publishing.choice import choose_model
from clonegate.snapshot.disk import Folder

BRANCH = ModelBranch("clonegate-model")
SETTING = "branch:clonegate-model"


def publish(repo, model_id, branch=BRANCH, facts=(), arrays=()):
    default = arrayfile.read(DEFAULT_MODEL)
    file = repo.root.parent / "published.model"
    arrayfile.write(
        file, arrayfile.ArrayFile({**default.facts, "id": model_id, **dict(facts)}, default.arrays | dict(arrays))
    )
    branch.publish(Repository.discover(repo.root), model_id, file.read_bytes())


def chosen(repo, setting=SETTING):
    model, notices = choose_model(Folder(repo.root), setting)
    return model.id, " ".join(notices)


def check_a_copy(repo, setting=SETTING):
    repo.write(".clonegate.toml", f'model = "{setting}"\n')
    repo.stage(Copy=WRAP)
    return repo.run("check")


def test_a_fetch_brings_the_model_to_another_clone(project, tmp_path):
    clone = project.clone(tmp_path / "clone")
    publish(project, "team-1")
    before = check_a_copy(clone)
    assert before.returncode == 1 and "has not been fetched" in before.stdout + before.stderr
    clone.git("fetch")
    report = clone.json("check")
    assert (report["model"], report["passed"], report["notices"]) == ("team-1", False, [])
    publish(project, "team-2")
    clone.git("fetch")
    assert chosen(clone) == ("team-2", "")


def test_the_advised_fetch_works_in_a_shallow_clone(project, tmp_path):
    publish(project, "team-1")
    clone = project.clone(tmp_path / "clone", "--depth=1")
    model, notice = chosen(clone)
    assert model == default_model().id
    clone.git(*notice.split("`")[1].split()[1:])
    assert chosen(clone) == ("team-1", "")


def test_what_was_fetched_comes_before_the_local_branch(project, tmp_path):
    publish(project, "team-1")
    clone = project.clone(tmp_path / "clone")
    publish(clone, "team-2")
    assert chosen(clone) == ("team-1", "")
    clone.git("push", "--force", "origin", BRANCH.name)
    assert chosen(clone) == chosen(project) == ("team-2", "")
    assert chosen(project, f"{SETTING}@team-1") == ("team-1", "")


def test_the_branch_keeps_the_last_few_models_and_the_pinned_one(project):
    project.stage(Copy=WRAP)
    status = project.git("status", "--porcelain").stdout
    for number in range(MODELS_KEPT + 2):
        publish(project, f"team-{number}", BRANCH._replace(pinned="team-0"))
    kept = [model.id for model in BRANCH.models(Repository.discover(project.root))]
    assert kept == [f"team-{number}" for number in (*range(MODELS_KEPT + 1, 1, -1), 0)]
    assert project.git("rev-list", "--count", BRANCH.name).stdout == "1\n"
    assert project.git("status", "--porcelain").stdout == status
    assert chosen(project, f"{SETTING}@team-0") == ("team-0", "")
    model, notice = chosen(project, f"{SETTING}@team-1")
    assert model == default_model().id and "pin one of team-6" in notice


def test_a_model_for_other_features_gives_way_to_the_default(project):
    publish(project, "team-1", facts={"features": ["gone"]})
    for _ in ("from the blob", "from its copy"):
        model, notice = chosen(project)
        assert model == default_model().id and "retrain" in notice


def test_a_damaged_model_is_refused_and_an_earlier_one_can_be_pinned(project):
    publish(project, "team-1")
    BRANCH.publish(Repository.discover(project.root), "team-2", DEFAULT_MODEL.read_bytes()[:-1])
    assert_refused(check_a_copy(project), "team-2", "damaged", "pin")
    assert check_a_copy(project, f"{SETTING}@team-1").returncode == 1


def test_a_model_with_too_many_trees_is_refused(project):
    publish(
        project, "team-1", arrays={"forest.roots": default_model().arrays["forest.roots"][:1].repeat(MOST_TREES + 1)}
    )
    with pytest.raises(ClonegateError, match="damaged"):
        chosen(project)


def test_a_damaged_copy_in_the_cache_is_replaced(project):
    publish(project, "team-1")
    chosen(project)
    [copy] = (project.root / ".git/clonegate/models").iterdir()
    whole = copy.read_bytes()
    copy.write_bytes(whole[:-1])
    assert chosen(project) == ("team-1", "") and copy.read_bytes() == whole


@pytest.mark.parametrize("setting", ["branch:", "branch:a b", "branch:*", "branch:-x", f"{SETTING}@", "branch:main"])
def test_a_setting_that_names_no_model_branch_is_refused(project, setting):
    with pytest.raises(ClonegateError):
        chosen(project, setting)


def test_publishing_never_replaces_a_branch_of_code(project):
    project.git("branch", "release")
    with pytest.raises(ClonegateError, match="something other than published models"):
        publish(project, "team-1", ModelBranch("release"))
    assert project.git("rev-parse", "release").stdout == project.git("rev-parse", "main").stdout
