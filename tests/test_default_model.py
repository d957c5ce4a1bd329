"""`train --sources`: the command that builds the shipped model, on two made-up releases."""

import csv
import json
import tarfile
from random import Random

import pytest
from invented import invented_classes, invented_method
from samples import CHECKSUM, EDITED_WRAP, OVERDUE, RENAMED_WRAP, RETRY, REWRITTEN_OVERDUE, WRAP
from test_helpers import HELPER, HOST
from workspace import Repo, assert_refused, path_of, run_clonegate

from clonegate.model.bundle import DEFAULT_MODEL, load_model

pytest.importorskip("gensim")
pytest.importorskip("sklearn")

from clonegate.training.default_model import examples_path
from clonegate.training.examples import Table
from clonegate.training.fit_model import REFERENCE

TRAIN = ("train", "--sources", "sources", "--data", "data", "--classifier", "random-forest", "--save")
COLUMNS = "project version unit a_path a_lines b_path b_lines label kind sure sample".split()


@pytest.fixture
def inputs(tmp_path):
    """One release is a folder and the other an archive."""
    chance = Random(0)
    labels, tickets = [], [{"solutions": [WRAP, EDITED_WRAP]}, {"solutions": [CHECKSUM, CHECKSUM]}]
    for project, folder in (("alpha", tmp_path / "sources" / "alpha"), ("beta", tmp_path / "unpacked")):
        folder.mkdir(parents=True)
        methods = [WRAP, RENAMED_WRAP, OVERDUE, RETRY, *(invented_method(chance) for _ in range(12))]
        for number, method in enumerate(methods):
            (folder / f"C{number}.java").write_text(f"class C{number} {{\n{method.strip()}\n}}\n")
        for a, b, label in ((0, 1, "clone"), (2, 3, "different"), (4, 5, "forced"), (6, 7, "forced")):
            labels.append(
                [project, "1", "method", f"C{a}.java", "2-3", f"C{b}.java", "2-3", label, "", 1, "neighbours"]
            )
        tickets.append({"project": project, "path": "C2.java", "lines": "2-3", "solutions": [REWRITTEN_OVERDUE]})
    with tarfile.open(tmp_path / "sources" / "beta.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "unpacked", ".")
    (tmp_path / "data").mkdir()
    with (tmp_path / "data" / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *labels])
    (tmp_path / "data" / "rewrites.jsonl").write_text("".join(json.dumps(ticket) + "\n" for ticket in tickets))
    return tmp_path


def test_the_same_inputs_give_the_same_model(inputs):
    first, second = (run_clonegate(inputs, *TRAIN, name, "--format", "json") for name in ("1.model", "2.model"))
    assert first.returncode == 0, first.stderr
    report = json.loads(first.stdout)
    assert report["model"] == load_model(inputs / "1.model").id == json.loads(second.stdout)["model"]
    assert report["held_out"]["neighbours"]["pairs"] == 8
    assert report["held_out"]["copies"]["recall"] > 0.5
    assert "rewrites" in Table.load(examples_path(inputs / "1.model")).sources


def test_an_application_is_read_at_the_commits_that_its_labels_name(inputs):
    clone = Repo.create(inputs / "sources" / "gamma")
    clone.commit(One=WRAP, Two=RENAMED_WRAP, Host=HOST, Helper=HELPER)
    old = clone.git("rev-parse", "HEAD").stdout.strip()
    clone.commit(One=None, Two=None, **invented_classes())
    (inputs / "data" / "applications.json").write_text(json.dumps({"gamma": {"head": "HEAD"}}))
    with (inputs / "data" / "applications.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                [*COLUMNS[:8], "sure", "second_label", "sample"],
                ["gamma", old, "method", path_of("One"), "6-7", path_of("Two"), "6-7", "clone", 0, "forced", "near"],
                ["gamma", old, "inline", path_of("Helper"), "6-7", path_of("Host"), "6-7", "clone", 1, "", "inline"],
            ]
        )
    done = run_clonegate(inputs, *TRAIN, "new.model", "--format", "json")
    assert done.returncode == 0, done.stderr
    held_out = json.loads(done.stdout)["held_out"]
    assert [held_out[name]["clones"] for name in ("near", "second opinions", "inline")] == [1, 0, 1]


def test_a_missing_release_is_named(inputs):
    (inputs / "sources" / "beta.tar.xz").unlink()
    assert_refused(run_clonegate(inputs, *TRAIN, "new.model"), "beta")
    assert not (inputs / "new.model").exists()


def test_the_shipped_model_fits_the_shipped_reference_pairs():
    shipped, model = Table.load(examples_path(DEFAULT_MODEL)), load_model(DEFAULT_MODEL)
    reference = shipped.where(shipped.sources == REFERENCE)
    assert len(reference) > 500
    assert ((model.scores(reference.rows) >= model.threshold) == reference.is_clone).mean() > 0.8
