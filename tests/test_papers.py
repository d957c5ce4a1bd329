"""The papers' recipes in `evaluate`, on a small made-up set with BigCloneBench's flaw."""

import gzip
import json
import random
from itertools import combinations

import numpy as np
import pytest
from samples import CHECKSUM, RETRY, WRAP
from workspace import java_class, run_clonegate

from clonegate.java.analysis import analysed_code

pytest.importorskip("sklearn")
pytest.importorskip("gensim")

from clonegate.cli import main
from clonegate.evaluation.datasets import read_dataset
from clonegate.evaluation.papers.ensemble import over_sample
from clonegate.evaluation.papers.gcforest import GcForest
from clonegate.evaluation.papers.outcome import class_figures, clone_figures
from clonegate.evaluation.papers.pairs import Pairs, across_groups, joined, read_pairs
from clonegate.evaluation.papers.plan import SPLITS, make_plan
from clonegate.evaluation.papers.review_set import convert
from clonegate.evaluation.papers.splits import rounds_of

FAMILY_SIZE = 18


def variant(code, statement, count):
    return code.replace("{\n", "{\n" + f"        {statement}\n" * count, 1)


def write_set(folder, code, rows):
    folder.mkdir()
    (folder / "methods.jsonl").write_text("".join(json.dumps({"id": k, "code": v}) + "\n" for k, v in code.items()))
    (folder / "pairs.csv").write_text("a,b,label,type\n" + "".join(",".join(row) + "\n" for row in rows))
    return folder


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """Two families of clones. Every non-clone starts with a method of a third, which is in no clone pair."""
    code, rows, chooser = {}, [], random.Random(0)
    for family, method in (("wrap", WRAP), ("sum", CHECKSUM), ("other", RETRY)):
        for n in range(FAMILY_SIZE):
            code[f"{family}{n}"] = variant(method, f"log({n // 2});", 1 + n // 6)
    for family in ("wrap", "sum"):
        for a, b in combinations(range(FAMILY_SIZE), 2):
            kind = "T1" if a // 2 == b // 2 else "T2" if a // 6 == b // 6 else "ST3" if family == "wrap" else "MT3"
            rows.append((f"{family}{a}", f"{family}{b}", "1", kind))
        for a, b in chooser.sample([(a, b) for a in range(FAMILY_SIZE) for b in range(FAMILY_SIZE)], 60):
            rows.append((f"other{a}", f"{family}{b}", "0", "none"))
    return write_set(tmp_path_factory.mktemp("sets") / "made-up", code, rows)


@pytest.fixture
def loaded(made_up):
    methods = []
    return read_pairs(read_dataset(made_up), methods, 1), methods


@pytest.fixture
def evaluate(capsys):
    """In this process, which saves importing scikit-learn for every run."""

    def run(*arguments):
        code = main(["evaluate", *map(str, arguments), "--format", "json"])
        printed = capsys.readouterr()
        return json.loads(printed.out) if code == 0 else (code, printed.err)

    return run


def test_the_ensemble_passes_its_own_test_without_comparing_methods(made_up, evaluate):
    result = evaluate(made_up, "--recipe", "ensemble", "--trees", 10)
    trial = result["splits"]["ten-fold"]
    assert trial["overall"]["pairs"] == result["pairs"] == 426
    assert set(trial["types"]) == {"T1", "T2", "ST3", "MT3"}
    assert all(figures["f1"] > 0.95 for figures in trial["types"].values())
    assert trial["others"]["across groups"]["false_alarms"] > 0.9


def test_hard_negatives_replace_the_given_ones_and_the_gates_features_learn_them(made_up, evaluate):
    trial = evaluate(made_up, "--recipe", "features", "--split", "hard", "--classes", 2)["splits"]["hard"]
    assert trial["trained"] + trial["predicted"] == 426
    assert trial["overall"]["f1"] > 0.95
    assert trial["others"] == {}


def test_gcforest_prints_a_confusion_matrix_and_judges_another_set(made_up, tmp_path):
    other = write_set(
        tmp_path / "other", {"a": WRAP, "b": WRAP, "c": "int x;"}, [("a", "b", "1", ""), ("a", "c", "0", "")]
    )
    done = run_clonegate(tmp_path, "evaluate", made_up, "--recipe", "gcforest", "--trees", 6, "--also", other.name)
    rows = {line.split()[0]: line.split()[1:] for line in done.stdout.splitlines() if line}
    assert done.returncode == 0
    assert rows["true"][2:6] == ["NT1", "NT2", "NT3", "NT4"]
    assert all(float(rows[name][-1]) > 0.8 for name in ("NT1", "NT2", "NT3", "NT4"))
    assert rows["other"][:3] == ["1", "1", "1"]
    assert "left out 1 pair " in done.stderr


def test_the_seed_and_the_sample_decide_the_figures(made_up, evaluate):
    def confusion(seed):
        options = ("--sample", 100, "--trees", 3, "--scan-trees", 3, "--stride", 100, "--likeness", "--seed", seed)
        return evaluate(made_up, "--recipe", "gcforest", *options)["splits"]["random"]["confusion"]

    first = confusion(0)
    assert first == confusion(0) != confusion(1)
    assert abs(np.sum(first) - 20) <= 1


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("seed", range(3))
def test_no_pair_is_both_trained_on_and_tested(loaded, split, seed):
    given, methods = loaded
    pairs = joined([given, across_groups(given, 50, np.random.default_rng(seed))])
    is_across = np.arange(len(pairs.sides)) >= len(given.sides)
    rounds = rounds_of(split, pairs, is_across, methods, seed)
    for trained, tested in rounds:
        assert trained.any() and tested.any() and not (trained & tested).any()
        assert set(is_across[trained & ~pairs.is_clone].tolist()) == {split == "hard"}
        digests = [{methods[n].digest for n in pairs.sides[mask].ravel()} for mask in (trained, tested)]
        assert digests[0].isdisjoint(digests[1]) == (split == "methods")
    if split == "ten-fold":
        assert (sum(tested.astype(int) for _, tested in rounds) == 1).all()


def test_hard_negatives_join_the_two_clone_groups_once_each(loaded):
    given, methods = loaded
    sides = across_groups(given, 1000, np.random.default_rng(0)).sides.tolist()
    assert len({frozenset(pair) for pair in sides}) == len(sides) == FAMILY_SIZE**2
    assert {(methods[a].path[:3], methods[b].path[:3]) for a, b in sides} == {("wra", "sum"), ("sum", "wra")}


def test_over_sampling_repeats_the_smaller_class_evenly():
    labels = np.array([0] * 10 + [1] * 3)
    uses = np.bincount(over_sample(labels, np.random.default_rng(0)))
    assert uses[:10].tolist() == [1] * 10
    assert sorted(uses[10:]) == [3, 3, 4]


def test_syntax_trees_are_read_in_preorder_without_comments():
    assert analysed_code("int f() { /* sum */ return a + 1; }").node_types() == [
        *("method_declaration", "integral_type", "identifier", "formal_parameters", "block", "return_statement"),
        *("binary_expression", "identifier", "decimal_integer_literal"),
    ]


def test_a_window_holds_the_same_stretch_of_both_methods_padded_with_zeros(loaded):
    methods = loaded[1]
    forest = GcForest(methods, len(methods), make_plan("gcforest", {"nodes": 400}))
    early, late = forest.windows(np.array([[0, 30], [0, 30]]), np.array([5, 375]), 25).reshape(2, 2, 25, 64)
    assert np.array_equal(early, [forest.vectors[forest.sequences[n][5:30]] for n in (0, 30)])
    assert early.any() and not late.any()


def test_class_figures_are_those_that_riocc_reports_for_its_matrix():
    matrix = np.array([[3892, 67, 59, 53], [17, 2285, 68, 62], [11, 33, 11921, 3621], [0, 15, 3952, 12264]])
    assert [round(figures.f1, 3) for figures in class_figures(matrix)] == [0.974, 0.946, 0.755, 0.761]


def test_a_false_alarm_counts_against_every_type():
    pairs = Pairs(np.zeros((3, 2), int), np.array([True, True, False]), np.array(["T1", "MT3", "none"]))
    figures = clone_figures(pairs, np.ones(3, bool))
    assert [(row.name, row.precision) for row in figures] == [("all", 2 / 3), ("T1", 0.5), ("MT3", 0.5)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--split random", "--split is for recipes"),
        ("--recipe ensemble --stride 5", "has no --stride"),
        ("--recipe ensemble --threshold 0.5", "--threshold sets the gate"),
        ("--recipe ensemble --sample 4", "too few clones or non-clones"),
        ("--recipe ensemble --min-lines 500", "long enough"),
        ("--recipe gcforest --nodes 99", "widest window"),
        ("--recipe gcforest --nodes 5000 --stride 1", "do not fit"),
    ],
)
def test_bad_options_name_their_cause(made_up, evaluate, options, cause):
    code, message = evaluate(made_up, *options.split())
    assert code == 2
    assert cause in message


def test_a_set_without_types_or_a_second_group_says_what_it_cannot_do(tmp_path, evaluate):
    rows = [("a", "b", "1", ""), ("a", "c", "0", "")] * 10
    folder = write_set(tmp_path / "plain", {"a": WRAP, "b": WRAP, "c": RETRY}, rows)
    assert "confusion" not in evaluate(folder, "--recipe", "gcforest", "--trees", 3)["splits"]["random"]
    assert "Use --classes 2" in evaluate(folder, "--recipe", "gcforest", "--classes", 4)[1]
    assert "the hard split leaves too few" in evaluate(folder, "--recipe", "gcforest", "--split", "hard")[1]


def test_a_recipe_asks_for_the_train_extra(made_up, evaluate, monkeypatch):
    monkeypatch.setattr("clonegate.commands.extras.find_spec", lambda name: None)
    code, message = evaluate(made_up, "--recipe", "ensemble")
    assert code == 2
    assert "`train` extra" in message and "gensim" in message


def test_the_review_set_is_cut_out_of_the_named_projects(tmp_path):
    source = java_class("Café", WRAP, RETRY).encode()
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "A.java").write_bytes(source)
    starts = {side: source.index(code.encode()) for side, code in (("a", WRAP), ("b", RETRY))}
    ends = {"a": starts["b"], "b": starts["b"] + len(RETRY)}
    places = {side: {"path": "A.java", "start_byte": starts[side], "end_byte": ends[side]} for side in "ab"}
    labels = [("shop", "clone"), ("shop", "forced"), ("absent", "clone")]
    lines = [json.dumps({"id": n, "project": name, "label": label, **places}) for n, (name, label) in enumerate(labels)]
    (tmp_path / "pairs.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    convert(tmp_path / "pairs.gz", tmp_path, ["shop"], tmp_path / "out")
    code, pairs = read_dataset(tmp_path / "out")
    assert [(code[pair.a], code[pair.b], pair.is_clone) for pair in pairs] == [
        (WRAP, RETRY, True),
        (WRAP, RETRY, False),
    ]
