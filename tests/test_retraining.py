"""`train` in a repository: what it learns, what it refuses to promote, and what it leaves alone."""

import json
from random import Random

import numpy as np
import pytest
from invented import invented_classes, invented_method
from samples import CHECKSUM, WRAP, renamed
from workspace import assert_refused, path_of

from clonegate.cli import main
from clonegate.features.lexicon import term_hashes
from clonegate.java.methods import parse_snippet
from clonegate.model.bundle import default_model, load_model, save_model
from clonegate.ragged import locate

pytest.importorskip("gensim")
pytest.importorskip("sklearn")

from clonegate.training import local_examples, retrain
from clonegate.training.added_words import with_words_of

TEAM_MODEL = ".clonegate/team.model"


@pytest.fixture
def harbour(repo):
    """A repository that is large enough, with one edit in its history."""
    repo.commit(Text=WRAP, **invented_classes())
    repo.commit(Text=WRAP.replace("text.trim()", "text.strip().toLowerCase()"))
    return repo


@pytest.fixture
def train(repo, monkeypatch, capsys):
    """In this process, since importing the train extra takes longer than these trainings."""
    monkeypatch.chdir(repo.root)

    def run(*arguments):
        assert main(["train", *arguments]) == 0
        report = capsys.readouterr().out
        return json.loads(report) if "--format=json" in arguments else report

    return run


def test_a_promoted_model_is_published_used_and_reproducible(harbour, train):
    harbour.write(".clonegate.toml", 'model = "branch:clonegate-model"\n')
    harbour.commit()
    report = train("--publish", "--format=json")
    assert report["promoted"] and report["model"] == report["candidate"] != report["current"] == default_model().id
    assert report["examples"]["versions"] == 1 and report["examples"]["copies"] and report["added_words"]
    for both in report["figures"].values():
        assert both["candidate"]["f1"] >= both["current"]["f1"] > 0.5
    assert harbour.git("status", "--porcelain").stdout == ""
    published = harbour.git("rev-parse", "clonegate-model").stdout

    again = harbour.json("train", "--publish")  # in another process, where sets have another order
    assert not again["promoted"] and again["model"] == again["candidate"] == report["model"]
    assert harbour.git("rev-parse", "clonegate-model").stdout == published
    harbour.stage(Copy=WRAP)
    verdict = harbour.json("check")
    assert verdict["model"] == report["model"] and not verdict["passed"]


def test_the_report_names_the_findings_that_would_change(harbour, train):
    harbour.commit(Copy=WRAP)
    deaf = default_model()._replace(id="deaf", calibration=np.array([[0, 1], [0, 0]], np.float32))
    save_model(deaf, harbour.root / TEAM_MODEL)
    report = train()
    assert "1 finding would change" in report
    assert "added" in report and "`Copy.wrap` looks like a clone of `Text.wrap`" in report
    assert f"Promoted {load_model(harbour.root / TEAM_MODEL).id}" in report and f'model = "{TEAM_MODEL}"' in report


def test_a_candidate_that_learned_nonsense_is_not_promoted(harbour, train, monkeypatch):
    def mislabelled(*arguments):
        examples = local_examples.gather(*arguments)
        return [
            *examples,
            *(e._replace(label="forced", source="decisions") for e in examples * 9 if e.group == "fitted"),
        ]

    monkeypatch.setattr(retrain, "gather", mislabelled)
    monkeypatch.setattr(retrain, "STRENGTHS", (1.0,))
    report = train("--publish", f"--save={TEAM_MODEL}", "--commits=0", "--format=json")
    assert not report["promoted"] and report["model"] == default_model().id and "F1 is lower" in report["reason"]
    assert not (harbour.root / TEAM_MODEL).exists() and "clonegate-model" not in harbour.git("branch").stdout


@pytest.mark.parametrize("trees_fail", [False, True], ids=["with trees", "whose trees fail"])
def test_decisions_lower_the_score_of_pairs_like_them(harbour, train, monkeypatch, trees_fail):
    def scheme(number):
        return renamed(CHECKSUM, passesLuhn=f"passes{number}").replace("10", str(11 + number))

    harbour.commit(Cards=CHECKSUM)
    harbour.stage(**{f"Scheme{number}": scheme(number) for number in range(8)})
    for finding in harbour.json("check")["findings"][-3:]:
        assert harbour.run("accept", finding["id"], "--not-a-clone", "--reason", "one for each scheme").returncode == 0
    # These are clones, so the check might go either way.
    monkeypatch.setattr(retrain, "_is_worse", lambda trial: trees_fail and trial.candidate is not trial.current)
    report = train("--commits=0", "--format=json")
    assert report["promoted"] and report["examples"]["decisions"] >= 3 and report["strength"] == (not trees_fail)
    harbour.stage(Later=scheme(20), Latest=scheme(21), Copy=WRAP)

    def score(first, second, *model):
        return harbour.json("compare", f"{path_of(first)}:6", f"{path_of(second)}:6", *model)["score"]

    before, after = score("Later", "Latest"), score("Later", "Latest", "--model", TEAM_MODEL)
    assert before >= 0.5 and after / (1 - after) < before / (1 - before) / 5 and (trees_fail or after < 0.5)
    assert score("Copy", "Text", "--model", TEAM_MODEL) > 0.9


def test_an_interrupted_training_leaves_the_current_model(harbour, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    save_model(default_model(), harbour.root / TEAM_MODEL)
    before = (harbour.root / TEAM_MODEL).read_bytes()
    monkeypatch.chdir(harbour.root)
    monkeypatch.setattr(retrain, "added_trees", interrupt)
    assert main(["train", "--publish", f"--save={TEAM_MODEL}"]) == 130
    assert (harbour.root / TEAM_MODEL).read_bytes() == before and "clonegate-model" not in harbour.git("branch").stdout


def test_a_small_repository_keeps_the_default(project, train):
    report = train("--publish")
    assert f"Kept {default_model().id}" in report and "too small to learn from" in report
    assert project.git("branch").stdout == "* main\n" and project.git("status", "--porcelain").stdout == ""


def test_a_damaged_current_model_does_not_stop_training(project, train):
    project.write(".clonegate.toml", f'model = "{TEAM_MODEL}"\n')
    project.write(TEAM_MODEL, "")
    assert train("--format=json")["current"] == default_model().id


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--publish", "main"], "other than published models"),
        (["--publish", "a b"], "name of a model branch"),
        (["--save", path_of("Text")], "would be overwritten"),
        (["--model", "absent.model"], "cannot read the model"),
        (["--seed", "-1"], "--seed"),
        (["--commits", "-1"], "--commits"),
        (["--classifier", "cascade"], "--sources"),
        (["--sources", "."], "--save"),
    ],
)
def test_bad_usage_is_refused_before_training(project, arguments, cause):
    assert_refused(project.run("train", *arguments), cause)


def test_new_words_join_those_that_are_used_alike_and_the_shipped_ones_do_not_move():
    chance, shipped = Random(0), default_model().lexicon
    methods = [parse_snippet(invented_method(chance)) for _ in range(100)]
    methods += [parse_snippet(renamed(CHECKSUM, charAt="snarf"))] * 20
    lexicon = with_words_of(methods, shipped, 0)
    kept = locate(lexicon.words, shipped.words)
    assert np.array_equal(lexicon.word_vectors[kept], shipped.word_vectors)
    assert np.array_equal(lexicon.word_weights[kept], shipped.word_weights) and lexicon.is_sound()
    found = locate(lexicon.words, np.array(term_hashes(0, ["quorple", "zindle", "snarf"]), np.uint32))
    quorple, zindle, snarf = lexicon.word_vectors[found] / 127
    assert found.min() >= 0 and quorple @ zindle > quorple @ snarf
