"""The cascade of forests: how it grows, that numpy runs what was fitted, and that a model file holds it safely."""

import numpy as np
import pytest

from clonegate.errors import ClonegateError
from clonegate.features.rows import FEATURE_NAMES
from clonegate.model.bundle import CLASSES, default_model, load_model, save_model
from clonegate.model.cascade import Cascade, with_votes

pytest.importorskip("sklearn")

from clonegate.training.examples import Table
from clonegate.training.fit_cascade import Growth, cross_fit, deal_folds, fit_cascade, make_forest
from clonegate.training.fit_forest import export_together
from clonegate.training.fit_model import fit_forest

SMALL = Growth(trees=6)


def quadrants(count, width=4, seed=0):
    """Three classes, decided by the first two columns."""
    rows = np.random.default_rng(seed).random((count, width), np.float32)
    return rows, (rows[:, 0] > 0.5).astype(np.int8) + (rows[:, 1] > 0.5)


@pytest.fixture(scope="module")
def two_layers():
    rows, labels = quadrants(300, len(FEATURE_NAMES))
    first = fit_cascade(rows, labels, np.ones(300), SMALL, 0).layers[0]
    widened = with_votes(rows, [forest.predict(rows) for forest in first])
    return Cascade((first, fit_cascade(widened, labels, np.ones(300), SMALL, 0).layers[0]))


def saved(cascade, path):
    base = default_model()
    save_model(base._replace(forest=cascade).named("test"), path)
    return path


def test_it_learns_and_the_seed_decides_the_result():
    rows, labels = quadrants(600)
    unseen, truth = quadrants(200, seed=1)
    first, second = (fit_cascade(rows, labels, np.ones(600), SMALL, 0).predict(unseen) for _ in range(2))
    assert np.mean(first.argmax(axis=1) == truth) > 0.95
    assert np.array_equal(first, second)


def test_it_stops_at_one_layer_when_that_is_already_right():
    labels = np.arange(90) % 3
    cascade = fit_cascade(labels[:, None].astype(np.float32), labels, np.ones(90), SMALL, 0)
    assert [len(layer) for layer in cascade.layers] == [4]


def test_the_votes_passed_on_come_from_trees_that_did_not_see_the_row():
    random = np.random.default_rng(0)
    rows, noise = random.random((600, 4), np.float32), random.integers(2, size=600)
    forest, votes = cross_fit(False, rows, noise, np.ones(600), deal_folds(noise, 3, random), 30, random)
    assert np.mean(votes.argmax(axis=1) == noise) < 0.6 < np.mean(forest.predict(rows).argmax(axis=1) == noise)


@pytest.mark.parametrize("completely_random", [False, True])
def test_numpy_agrees_with_scikit_learn_even_if_a_part_missed_a_class(completely_random):
    rows, labels = quadrants(300)
    whole = make_forest(completely_random, 5, 0).fit(rows, labels)
    partial = make_forest(completely_random, 5, 1).fit(rows[labels != 1], labels[labels != 1])
    expected = (whole.predict_proba(rows) + np.insert(partial.predict_proba(rows), 1, 0, axis=1)) / 2
    assert np.allclose(export_together([whole, partial], 3).predict(rows), expected, atol=1e-6)


def test_training_offers_it_as_a_classifier():
    labels = np.arange(60, dtype=np.int8) % len(CLASSES)
    names = np.full(60, "made up")
    table = Table(np.eye(3, dtype=np.float32)[labels], labels, names, names, np.ones(60, bool), np.zeros((60, 2)))
    cascade = fit_forest(table, "cascade", 0)
    assert isinstance(cascade, Cascade)
    assert np.array_equal(cascade.predict(table.rows).argmax(axis=1), labels)


def test_a_model_file_keeps_every_layer(two_layers, tmp_path):
    rows, _ = quadrants(50, len(FEATURE_NAMES), seed=2)
    model = load_model(saved(two_layers, tmp_path / "deep.model"))
    assert np.array_equal(model.shares(rows), two_layers.predict(rows))
    assert not np.array_equal(model.shares(rows), Cascade(two_layers.layers[:1]).predict(rows))
    assert model.scores(rows[:0]).shape == (0,)


def looping(layers):
    forest = layers[1][0]
    return layers[0], (forest._replace(rights=np.zeros_like(forest.rights)),)


def reading_votes_that_do_not_exist(layers):
    return layers[1:]


def voting_for_too_few_classes(layers):
    forest = layers[1][0]
    return layers[0], (forest._replace(leaves=forest.leaves[:, :2]),)


@pytest.mark.parametrize("damage", [looping, reading_votes_that_do_not_exist, voting_for_too_few_classes])
def test_an_unsound_cascade_is_refused_on_loading(two_layers, damage, tmp_path):
    with pytest.raises(ClonegateError, match="do not fit together"):
        load_model(saved(Cascade(damage(two_layers.layers)), tmp_path / "bad.model"))
