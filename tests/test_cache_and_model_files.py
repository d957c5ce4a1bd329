"""The cache changes how long a check takes and nothing else; a model file is checked before it is trusted."""

import pickle
import shutil
import subprocess

import pytest
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RETRY, WRAP
from workspace import CLONEGATE, assert_refused, path_of

from clonegate import arrayfile
from clonegate.config import Settings
from clonegate.git import Repository
from clonegate.index.compaction import MOST_SEGMENTS
from clonegate.index.indexer import Indexer
from clonegate.model.bundle import DEFAULT_MODEL
from clonegate.snapshot.stored import Stored

DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "one bit flipped": lambda content: content[:-9] + bytes([content[-9] ^ 1]) + content[-8:],
    "a pickle": lambda content: pickle.dumps({"threshold": 0.5}),
}


def cache_of(repo):
    return repo.root / ".git/clonegate"


def test_index_counts_methods_and_names_skipped_files(project):
    project.stage(Broken="void broken( {")
    report = project.json("index")
    assert report["files"] == 3 and [skipped["path"] for skipped in report["skipped"]] == [path_of("Broken")]
    project.stage(Broken=None)
    assert project.run("index").stdout == "Indexed 2 methods in 2 files.\n"


def test_an_empty_repository_can_be_indexed(repo):
    assert repo.run("index").stdout == "Indexed 0 methods in 0 files.\n"


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_is_rebuilt(project, damage):
    project.stage(Copy=EDITED_WRAP)
    expected = project.json("check")
    files = [path for path in cache_of(project).rglob("*") if path.is_file()]
    assert files and expected["findings"]
    for path in files:
        path.write_bytes(damage(path.read_bytes()))
    assert project.json("check") == expected


def test_a_cache_that_cannot_be_written_does_not_change_the_verdict(project):
    cache_of(project).write_text("in the way")
    project.stage(Copy=WRAP)
    report = project.json("check")
    assert not report["passed"] and "could not be saved" in report["notices"][0]
    assert_refused(project.run("index"), "cannot save the index")


def test_a_warm_cache_and_a_cold_one_agree(project):
    repository = Repository.discover(project.root)
    methods = [WRAP, CHECKSUM, RETRY, OVERDUE, EDITED_WRAP]
    for step in range(2 * MOST_SEGMENTS):
        project.commit(**{f"Class{step % 6}": f"int step = {step};" + methods[step % len(methods)]})
        Indexer(repository, Settings()).index(Stored(repository))
    assert len(list(cache_of(project).rglob("*.segment"))) <= MOST_SEGMENTS + 1
    project.git("reset", "--quiet", "--hard", "HEAD~3")
    project.stage(Text=None, Copy=RETRY + OVERDUE)
    warm = project.json("check")
    shutil.rmtree(cache_of(project))
    assert len(warm["findings"]) == 2 and project.json("check") == warm


def test_checks_can_race_for_a_cold_cache(project):
    project.stage(Copy=WRAP)
    racers = [subprocess.Popen([*CLONEGATE, "check"], cwd=project.root, stdout=subprocess.PIPE) for _ in range(3)]
    assert len({racer.communicate()[0] for racer in racers}) == 1
    assert [racer.returncode for racer in racers] == [1, 1, 1]


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_model_is_refused(project, tmp_path, damage):
    (tmp_path / "team.model").write_bytes(damage(DEFAULT_MODEL.read_bytes()))
    project.stage(Copy=WRAP)
    assert_refused(project.run("check", "--model", tmp_path / "team.model"), "team.model", "damaged")


def test_a_model_whose_trees_loop_is_refused(project, tmp_path):
    facts, arrays = arrayfile.read(DEFAULT_MODEL)
    looping = arrays | {"forest.rights": arrays["forest.rights"] * 0}
    arrayfile.write(tmp_path / "team.model", arrayfile.ArrayFile(facts, looping))
    project.stage(Copy=WRAP)
    assert_refused(project.run("check", "--model", tmp_path / "team.model"), "damaged")


def test_a_model_for_other_features_gives_way_to_the_default(project, tmp_path):
    facts, arrays = arrayfile.read(DEFAULT_MODEL)
    arrayfile.write(tmp_path / "old.model", arrayfile.ArrayFile(facts | {"id": "old", "features": ["gone"]}, arrays))
    project.stage(Copy=WRAP)
    report = project.json("check", "--model", tmp_path / "old.model")
    assert not report["passed"] and report["model"] == facts["id"] and "retrain" in report["notices"][0]
